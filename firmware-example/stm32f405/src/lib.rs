//! An STM32F405 on its 16 MHz reset clock, with the console on USART1. A fault resets it.
#![no_std]

mod uart;

use cortex_m::peripheral::SCB;
use stm32f4::stm32f405::{Peripherals, TIM2};

pub use uart::Uart;

/// The counter and the stack gauge behind measured questions.
pub struct Meters {
    timer: TIM2,
}

impl kiosk::Board for Meters {
    fn ticks(&mut self) -> u32 {
        self.timer.cnt().read().bits()
    }

    fn stack_used_by(&mut self, work: &mut dyn FnMut(&mut Self)) -> usize {
        // SAFETY: interrupts are off.
        unsafe { memory_map::stack_used_by(&mut || work(self)) }
    }
}

/// Starts the peripherals. Panics if called twice.
pub fn start() -> (kiosk::Serial<Uart>, Meters) {
    cortex_m::interrupt::disable();
    let chip = Peripherals::take().unwrap();
    chip.RCC.apb1enr().modify(|_, w| w.tim2en().set_bit());
    let uart = Uart::new(chip.USART1, &chip.GPIOA, &chip.RCC);
    let timer = chip.TIM2;
    timer.cr1().write(|w| w.cen().set_bit());
    (kiosk::Serial(uart), Meters { timer })
}

/// The model region.
pub fn model() -> &'static [u8] {
    // SAFETY: this firmware never programs its flash.
    unsafe { &*memory_map::model_region() }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    SCB::sys_reset()
}

#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    SCB::sys_reset()
}
