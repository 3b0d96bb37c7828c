//! The kiosk on a Raspberry Pi Pico, over USB serial, with two model slots. A fault resets it.
#![no_std]
#![no_main]

mod flash;

use embedded_hal::digital::InputPin;
use rp2040_hal::{Sio, Timer, Watchdog, clocks, gpio::Pins, pac, usb::UsbBus};
use usb_device::bus::UsbBusAllocator;

#[unsafe(link_section = ".boot2")]
#[unsafe(no_mangle)]
static BOOT2_FIRMWARE: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

// SAFETY: nothing else uses the log's region.
static LOG: memory_map::LogRegion<flash::BootRom> =
    unsafe { memory_map::LogRegion::new(flash::BootRom) };

const CRYSTAL_HZ: u32 = 12_000_000;
const CYCLES_PER_MICROSECOND: u32 = 125;

#[rp2040_hal::entry]
fn main() -> ! {
    cortex_m::interrupt::disable();
    let mut chip = pac::Peripherals::take().unwrap();
    let clocks = clocks::init_clocks_and_plls(
        CRYSTAL_HZ,
        chip.XOSC,
        chip.CLOCKS,
        chip.PLL_SYS,
        chip.PLL_USB,
        &mut chip.RESETS,
        &mut Watchdog::new(chip.WATCHDOG),
    )
    .unwrap();
    let timer = Timer::new(chip.TIMER, &mut chip.RESETS, &clocks);
    // Chips before B2 cannot connect behind a busy hub (erratum E5). The way round that needs the
    // pins out of reset, and borrows GPIO15 for a moment.
    let bank = Sio::new(chip.SIO).gpio_bank0;
    let pins = Pins::new(chip.IO_BANK0, chip.PADS_BANK0, bank, &mut chip.RESETS);
    // GP22 is pin 29, next to ground on pin 28.
    let mut jumper = pins.gpio22.into_pull_up_input();
    cortex_m::asm::delay(100 * CYCLES_PER_MICROSECOND);
    let mut hooks = memory_map::Hooks {
        log: || Some(&LOG as _),
        is_in_maintenance: jumper.is_low() == Ok(true),
        ticks: || timer.get_counter_low().wrapping_mul(CYCLES_PER_MICROSECOND),
        uptime: || {
            let seconds = timer.get_counter().duration_since_epoch().to_secs();
            Some(kiosk::Uptime::from_crystal(seconds as u32))
        },
    };
    let bus = UsbBusAllocator::new(UsbBus::new(
        chip.USBCTRL_REGS,
        chip.USBCTRL_DPRAM,
        clocks.usb_clock,
        true,
        &mut chip.RESETS,
    ));
    let mut serial = kiosk::UsbSerial::new(&bus);
    // SAFETY: nothing else uses the model region.
    let mut flash = unsafe { memory_map::ModelFlash::new(flash::BootRom) };
    // SAFETY: this is the only call.
    let mut workspace = unsafe { memory_map::Workspace::take() };
    loop {
        kiosk::run(&mut serial, &mut flash, &mut workspace, &mut hooks);
    }
}
