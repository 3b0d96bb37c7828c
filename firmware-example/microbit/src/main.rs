//! The kiosk on a BBC micro:bit v1, with two model slots. A fault resets it.
#![no_std]
#![no_main]

mod flash;
mod memory;
mod uart;

use nrf51_pac::Peripherals;

/// The board pulls it up, and a press grounds it.
const BUTTON_A: usize = 17;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this is the only call.
    let mut workspace = unsafe { memory_map::Workspace::take() };
    let chip = Peripherals::take().unwrap();
    let timer = chip.TIMER0;
    timer.bitmode.write(|w| w.bitmode()._32bit());
    // SAFETY: prescaler 0 counts every cycle, and writing 1 is how a task is triggered.
    unsafe {
        timer.prescaler.write(|w| w.bits(0));
        timer.tasks_start.write(|w| w.bits(1));
        // The baud rate needs the crystal, which takes over by itself once it is steady.
        chip.CLOCK.tasks_hfclkstart.write(|w| w.bits(1));
    }
    chip.GPIO.pin_cnf[BUTTON_A].write(|w| w.input().connect().pull().pullup());
    let mut hooks = memory_map::Hooks {
        log: || None,
        is_in_maintenance: chip.GPIO.in_.read().bits() & 1 << BUTTON_A == 0,
        ticks: move || {
            // SAFETY: writing 1 is how a task is triggered.
            timer.tasks_capture[0].write(|w| unsafe { w.bits(1) });
            timer.cc[0].read().bits()
        },
        uptime: || None,
    };
    let mut uart = kiosk::Serial(uart::Uart::new(chip.UART0, &chip.GPIO));
    // SAFETY: nothing else uses the model region.
    let mut flash = unsafe { memory_map::ModelFlash::new(flash::Controller(chip.NVMC)) };
    loop {
        kiosk::run(&mut uart, &mut flash, &mut workspace, &mut hooks);
    }
}
