//! The kiosk on an ESP32-C3, over the chip's own USB serial port, with two model slots. A fault
//! resets it.
#![no_std]
#![no_main]

mod flash;

use core::cell::RefCell;

use esp_hal::clock::CpuClock;
use esp_hal::gpio::{Input, InputConfig, Pull};
use esp_hal::time::Instant;
use esp_hal::usb::usb_serial_jtag::UsbSerialJtag;

esp_bootloader_esp_idf::esp_app_desc!();

const WORKSPACE_WORDS: usize = 64 * 1024 / 4;

/// A jumper from GPIO10 to ground. The BOOT button would start the boot loader.
struct Hooks(Input<'static>);

impl kiosk::Board for Hooks {
    fn is_in_maintenance(&mut self) -> bool {
        self.0.is_low()
    }

    fn log_flash(&mut self) -> Option<&'static dyn kiosk::LogFlash> {
        static mut RAM: RefCell<[u8; 16 * 1024]> = RefCell::new([0; _]);
        let ram = &raw const RAM;
        // SAFETY: there are only shared references, and no interrupt has one.
        Some(unsafe { &*ram })
    }

    fn uptime(&mut self) -> Option<kiosk::Uptime> {
        let seconds = Instant::now().duration_since_epoch().as_secs();
        Some(kiosk::Uptime::from_crystal(seconds as u32))
    }

    fn ticks(&mut self) -> u32 {
        Instant::now().duration_since_epoch().as_micros() as u32
    }
}

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));
    let mut hooks = Hooks(Input::new(
        chip.GPIO10,
        InputConfig::default().with_pull(Pull::Up),
    ));
    let mut serial = UsbSerialJtag::new(chip.USB_DEVICE);
    let mut flash = kiosk::TwoSlots::new(flash::Partition::new(chip.FLASH));
    let mut workspace = [0; WORKSPACE_WORDS];
    loop {
        kiosk::run(&mut serial, &mut flash, &mut workspace, &mut hooks);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    esp_hal::system::software_reset()
}
