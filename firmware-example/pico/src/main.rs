//! The kiosk on a Raspberry Pi Pico, over USB serial, with two model slots. A fault resets it.
#![no_std]
#![no_main]

mod flash;
mod usb;

use cortex_m::peripheral::SCB;
use rp2040_hal::{Watchdog, clocks, pac, usb::UsbBus};
use usb_device::bus::UsbBusAllocator;

#[unsafe(link_section = ".boot2")]
#[unsafe(no_mangle)]
static BOOT2_FIRMWARE: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

const CRYSTAL_HZ: u32 = 12_000_000;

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
    let bus = UsbBusAllocator::new(UsbBus::new(
        chip.USBCTRL_REGS,
        chip.USBCTRL_DPRAM,
        clocks.usb_clock,
        true,
        &mut chip.RESETS,
    ));
    let mut serial = usb::UsbSerial::new(&bus);
    // SAFETY: nothing else uses the model region.
    let mut flash = kiosk::TwoSlots(unsafe { memory_map::ModelFlash::new(flash::BootRom) });
    // SAFETY: this is the only call.
    let workspace = unsafe { memory_map::take_workspace() };
    loop {
        kiosk::run(&mut serial, &mut flash, workspace, &mut ());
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
