//! A whole kiosk: a Raspberry Pi Pico on Waveshare's Pico-ResTouch-LCD-2.8. A fault resets it.
#![no_std]
#![no_main]

mod display_port;
#[path = "../../pico/src/flash.rs"]
mod flash;
mod touch;
mod visitor;

use core::cell::RefCell;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_hal::digital::{InputPin, PinState};
use embedded_hal::spi::MODE_0;
use mipidsi::{interface::SpiInterface, models::ST7789, options::ColorInversion};
use rp2040_hal::gpio::{FunctionSpi, Pins};
use rp2040_hal::{Clock, Sio, Spi, Timer, Watchdog, clocks, fugit::HertzU32, pac, usb::UsbBus};
use usb_device::bus::UsbBusAllocator;

#[unsafe(link_section = ".boot2")]
#[unsafe(no_mangle)]
static BOOT2_FIRMWARE: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

const CRYSTAL_HZ: u32 = 12_000_000;
const CYCLES_PER_MICROSECOND: u32 = 125;

/// The two share a bus, and take these rates at most.
const DISPLAY_RATE: HertzU32 = HertzU32::kHz(62_500);
const TOUCH_RATE: HertzU32 = HertzU32::MHz(2);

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
    let mut timer = Timer::new(chip.TIMER, &mut chip.RESETS, &clocks);
    let bank = Sio::new(chip.SIO).gpio_bank0;
    let pins = Pins::new(chip.IO_BANK0, chip.PADS_BANK0, bank, &mut chip.RESETS);
    // GP28 is pin 34, next to ground on pin 33. The module uses the Pico's GP22 for its card.
    let mut jumper = pins.gpio28.into_pull_up_input();
    let mut touch = touch::Touch::new(
        pins.gpio16.into_push_pull_output_in_state(PinState::High),
        pins.gpio17.into_pull_up_input(),
    );
    let _card_select = pins.gpio22.into_push_pull_output_in_state(PinState::High);
    let display_select = pins.gpio9.into_push_pull_output_in_state(PinState::High);

    let lines = (
        pins.gpio11.into_function::<FunctionSpi>(),
        pins.gpio12.into_function::<FunctionSpi>(),
        pins.gpio10.into_function::<FunctionSpi>(),
    );
    let rate = clocks.peripheral_clock.freq();
    let spi =
        Spi::<_, _, _, 8>::new(chip.SPI1, lines).init(&mut chip.RESETS, rate, DISPLAY_RATE, MODE_0);
    let (spi, mut pixels) = (RefCell::new(spi), [0; 256]);
    let device = display_port::DisplayPort {
        bus: &spi,
        select: display_select,
    };
    let interface = SpiInterface::new(device, pins.gpio8.into_push_pull_output(), &mut pixels);
    let mut display = mipidsi::Builder::new(ST7789, interface)
        .reset_pin(pins.gpio15.into_push_pull_output())
        // The maker's example inverts through the XINV bit of LCMCTRL, to the same effect.
        .invert_colors(ColorInversion::Inverted)
        .init(&mut timer)
        .unwrap();
    _ = display.clear(Rgb565::WHITE);
    let _backlight = pins.gpio13.into_push_pull_output_in_state(PinState::High);

    let mut visitor = visitor::Visitor {
        display,
        timer,
        is_in_maintenance: jumper.is_low() == Ok(true),
        // Holding the panel at start-up calibrates it again.
        calibration: touch::stored_calibration().filter(|_| !touch.is_touched()),
        calibrating: kiosk_screen::Calibrating::default(),
        screen: kiosk_screen::Screen::with_touch(),
        touch: || {
            let mut spi = spi.borrow_mut();
            spi.set_baudrate(rate, TOUCH_RATE);
            let reading = touch.poll(&mut *spi);
            spi.set_baudrate(rate, DISPLAY_RATE);
            reading
        },
    };
    let bus = UsbBusAllocator::new(UsbBus::new(
        chip.USBCTRL_REGS,
        chip.USBCTRL_DPRAM,
        clocks.usb_clock,
        true,
        &mut chip.RESETS,
    ));
    let mut serial = kiosk::UsbSerial::new(&bus).impatient(|| visitor::milliseconds(timer));
    // SAFETY: nothing else uses the model region.
    let mut flash = unsafe { memory_map::ModelFlash::new(flash::BootRom) };
    // SAFETY: this is the only call.
    let mut workspace = unsafe { memory_map::Workspace::take() };
    loop {
        kiosk::run(&mut serial, &mut flash, &mut workspace, &mut visitor);
    }
}
