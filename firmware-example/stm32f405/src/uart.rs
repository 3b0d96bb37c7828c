//! USART1 at 115200 baud: TX on PA9, RX on PA10.

use cortex_m::peripheral::NVIC;
use kiosk::Overrun;
use stm32f4::stm32f405::{GPIOA, Interrupt, RCC, USART1, interrupt};

/// 16 MHz / 115200.
const DIVISOR: u16 = 139;

/// A UART that receives by interrupt, and sleeps while it waits for input.
pub struct Uart(USART1);

impl Uart {
    pub(crate) fn new(usart: USART1, gpio: &GPIOA, rcc: &RCC) -> Self {
        rcc.ahb1enr().modify(|_, w| w.gpioaen().set_bit());
        rcc.apb2enr().modify(|_, w| w.usart1en().set_bit());
        // A peripheral needs two cycles after its clock starts.
        cortex_m::asm::dsb();
        gpio.afrh().modify(|_, w| w.afrh9().af7().afrh10().af7());
        gpio.pupdr().modify(|_, w| w.pupdr10().pull_up());
        gpio.moder()
            .modify(|_, w| w.moder9().alternate().moder10().alternate());
        // SAFETY: the register takes any divisor from 16 up.
        usart.brr().write(|w| unsafe { w.bits(DIVISOR) });
        usart.cr1().write(|w| {
            w.te().set_bit().re().set_bit();
            w.rxneie().set_bit().ue().set_bit()
        });
        // SAFETY: the handler uses only the ring and the receiver's registers.
        unsafe { NVIC::unmask(Interrupt::USART1) };
        Self(usart)
    }
}

impl kiosk::Uart for Uart {
    fn receive(&mut self) -> Result<u8, Overrun> {
        // SAFETY: the handler uses only the ring and the receiver's registers.
        let unmask = || unsafe { NVIC::unmask(Interrupt::USART1) };
        memory_map::wait_for_input(unmask, cortex_m::asm::wfi)
    }

    fn send(&mut self, byte: u8) {
        while self.0.sr().read().txe().bit_is_clear() {}
        self.0.dr().write(|w| w.dr().set(byte.into()));
    }
}

#[interrupt]
fn USART1() {
    // SAFETY: only this handler reads the data register.
    let usart = unsafe { &*USART1::ptr() };
    let receive = || {
        let status = usart.sr().read();
        let overrun = status.ore().bit_is_set();
        (overrun || status.rxne().bit_is_set()).then(|| {
            // Reading the byte also clears an overrun.
            let byte = usart.dr().read().bits() as u8;
            if overrun { Err(Overrun) } else { Ok(byte) }
        })
    };
    // SAFETY: `receive` uses only registers.
    if !unsafe { memory_map::fill_input(receive) } {
        NVIC::mask(Interrupt::USART1);
    }
}
