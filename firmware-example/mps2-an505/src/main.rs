//! The kiosk on the Cortex-M33 of Arm's MPS2+ with the AN505 image, with two model slots. A fault
//! resets it.
#![no_std]
#![no_main]

mod flash;
mod uart;

/// The FPGA's counter, which counts the 20 MHz clock from reset.
const COUNTER: *const u32 = 0x5030_2018 as _;

/// Its count of seconds.
const SECONDS: *const u32 = 0x5030_2010 as _;

/// Its push buttons, a bit each.
const BUTTONS: *const u32 = 0x5030_2008 as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this is the only call.
    let mut workspace = unsafe { memory_map::Workspace::take() };
    let mut uart = kiosk::Serial(uart::Uart::start());
    // SAFETY: nothing else uses the model region.
    let mut flash = unsafe { memory_map::ModelFlash::new(flash::Ram) };
    // SAFETY: the registers are always there, and reading them changes nothing.
    let read = |register: *const u32| unsafe { register.read_volatile() };
    let mut hooks = memory_map::Hooks {
        // SAFETY: only the kiosk calls it.
        log: || Some(unsafe { memory_map::log_in_ram() }),
        is_in_maintenance: read(BUTTONS) & 1 != 0,
        ticks: || read(COUNTER),
        uptime: || Some(kiosk::Uptime::from_crystal(read(SECONDS))),
    };
    loop {
        kiosk::run(&mut uart, &mut flash, &mut workspace, &mut hooks);
    }
}
