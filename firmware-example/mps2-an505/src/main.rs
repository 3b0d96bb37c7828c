//! The kiosk on the Cortex-M33 of Arm's MPS2+ with the AN505 image, with two model slots. A fault
//! resets it.
#![no_std]
#![no_main]

mod flash;
mod uart;

use cortex_m::peripheral::SCB;

/// The FPGA's counter, which counts the 20 MHz clock from reset.
const COUNTER: *const u32 = 0x5030_2018 as _;

/// Its push buttons, a bit each.
const BUTTONS: *const u32 = 0x5030_2008 as _;

struct Hooks;

impl kiosk::Board for Hooks {
    fn is_in_maintenance(&mut self) -> bool {
        // SAFETY: the register is always there, and reading it changes nothing.
        unsafe { BUTTONS.read_volatile() & 1 != 0 }
    }

    fn ticks(&mut self) -> u32 {
        // SAFETY: the register is always there, and reading it changes nothing.
        unsafe { COUNTER.read_volatile() }
    }

    fn stack_used_by(&mut self, work: &mut dyn FnMut(&mut Self)) -> usize {
        memory_map::stack_used_by(&mut || work(self))
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this is the only call.
    let mut workspace = unsafe { memory_map::Workspace::take() };
    let mut uart = kiosk::Serial(uart::Uart::start());
    // SAFETY: nothing else uses the model region.
    let mut flash = unsafe { memory_map::ModelFlash::new(flash::Ram) };
    loop {
        kiosk::run(&mut uart, &mut flash, &mut workspace, &mut Hooks);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    SCB::sys_reset()
}

#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    SCB::sys_reset()
}
