//! The kiosk on an STM32F405 at its 16 MHz reset clock, with two model slots and the console on
//! USART1. A fault resets it.
#![no_std]
#![no_main]

mod flash;
mod uart;

use core::sync::atomic::{AtomicU32, Ordering};

use cortex_m::peripheral::syst::SystClkSource;
use memory_map::{Hooks, ModelFlash, Workspace};
use stm32f4::stm32f405::{DBGMCU, Peripherals};

use flash::Controller;
use uart::Uart;

const CLOCK_HZ: u32 = 16_000_000;

/// That clock is no crystal: the data sheet gives it 1% at room temperature.
const DRIFT_PPM: u32 = 10_000;

static SECONDS: AtomicU32 = AtomicU32::new(0);

#[cortex_m_rt::entry]
fn main() -> ! {
    let chip = Peripherals::take().unwrap();
    // SAFETY: `take` lets only one call get here.
    let (mut workspace, flash) =
        unsafe { (Workspace::take(), ModelFlash::new(Controller(chip.FLASH))) };
    allow_probe();
    let mut clock = cortex_m::Peripherals::take().unwrap().SYST;
    clock.set_clock_source(SystClkSource::Core);
    clock.set_reload(CLOCK_HZ - 1);
    clock.clear_current();
    clock.enable_interrupt();
    clock.enable_counter();
    chip.RCC.apb1enr().modify(|_, w| w.tim2en().set_bit());
    let uart = Uart::new(chip.USART1, &chip.GPIOA, &chip.RCC);
    let timer = chip.TIM2;
    timer.cr1().write(|w| w.cen().set_bit());
    let (mut uart, mut flash) = (kiosk::Serial(uart), flash.or_one_slot());
    // PA0, where Discovery boards have their button, is high when pressed.
    chip.GPIOA.pupdr().modify(|_, w| w.pupdr0().pull_down());
    cortex_m::asm::delay(CLOCK_HZ / 10_000);
    let mut hooks = Hooks {
        // SAFETY: only the kiosk calls it.
        log: || Some(unsafe { memory_map::log_in_ram() }),
        is_in_maintenance: chip.GPIOA.idr().read().idr0().bit_is_set(),
        ticks: || timer.cnt().read().bits(),
        uptime: || {
            Some(kiosk::Uptime {
                seconds: SECONDS.load(Ordering::Relaxed),
                drift_ppm: DRIFT_PPM,
            })
        },
    };
    loop {
        kiosk::run(&mut uart, &mut flash, &mut workspace, &mut hooks);
    }
}

/// Keeps the bus clocked during `wfi`, or a probe could attach only under reset.
fn allow_probe() {
    // SAFETY: nothing else in this program uses the register.
    let debug = unsafe { &*DBGMCU::ptr() };
    debug.cr().modify(|_, w| w.dbg_sleep().set_bit());
}

/// Once a second.
#[cortex_m_rt::exception]
fn SysTick() {
    SECONDS.fetch_add(1, Ordering::Relaxed);
    // probe-rs takes the permission away again as it leaves.
    allow_probe();
}
