//! The kiosk on a Raspberry Pi Pico 2, over USB serial, with two model slots. A fault resets it.
#![no_std]
#![no_main]

mod flash;

use cortex_m::peripheral::DWT;
use embedded_hal::digital::InputPin;
use rp235x_hal::{Sio, Timer, Watchdog, block::ImageDef, clocks, gpio::Pins, pac, usb::UsbBus};
use usb_device::bus::UsbBusAllocator;

#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE: ImageDef = ImageDef::secure_exe();

// SAFETY: nothing else uses the log's region.
static LOG: memory_map::LogRegion<flash::BootRom> =
    unsafe { memory_map::LogRegion::new(flash::BootRom) };

const CRYSTAL_HZ: u32 = 12_000_000;

#[rp235x_hal::entry]
fn main() -> ! {
    cortex_m::interrupt::disable();
    let mut core = cortex_m::Peripherals::take().unwrap();
    core.DCB.enable_trace();
    core.DWT.enable_cycle_counter();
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
    let timer = Timer::new_timer0(chip.TIMER0, &mut chip.RESETS, &clocks);
    let bank = Sio::new(chip.SIO).gpio_bank0;
    let pins = Pins::new(chip.IO_BANK0, chip.PADS_BANK0, bank, &mut chip.RESETS);
    // GP22 is pin 29, next to ground on pin 28.
    let mut jumper = pins.gpio22.into_pull_up_input();
    cortex_m::asm::delay(15_000);
    let mut hooks = memory_map::Hooks {
        log: || Some(&LOG as _),
        is_in_maintenance: jumper.is_low() == Ok(true),
        ticks: DWT::cycle_count,
        uptime: || {
            let seconds = timer.get_counter().duration_since_epoch().to_secs();
            Some(kiosk::Uptime::from_crystal(seconds as u32))
        },
    };
    let (usb, clock) = (chip.USB, clocks.usb_clock);
    let bus = UsbBusAllocator::new(UsbBus::new(
        usb,
        chip.USB_DPRAM,
        clock,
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
