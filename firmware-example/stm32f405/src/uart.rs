//! USART1 at 115200 baud: TX on PA9, RX on PA10.

use cortex_m::peripheral::NVIC;
use embedded_io::{ErrorKind, ErrorType, Read, Write};
use stm32f4::stm32f405::{GPIOA, Interrupt, RCC, USART1};

/// 16 MHz / 115200.
const DIVISOR: u16 = 139;

/// A blocking UART that sleeps while it waits for input.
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
        // SAFETY: interrupts are off as a whole, so this one only ends `wfi`.
        unsafe { NVIC::unmask(Interrupt::USART1) };
        Self(usart)
    }
}

impl ErrorType for Uart {
    type Error = ErrorKind;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(first) = buffer.first_mut() else {
            return Ok(0);
        };
        loop {
            NVIC::unpend(Interrupt::USART1);
            let status = self.0.sr().read();
            let overrun = status.ore().bit_is_set();
            if overrun || status.rxne().bit_is_set() {
                *first = self.0.dr().read().bits() as u8;
                return if overrun {
                    Err(ErrorKind::Other)
                } else {
                    Ok(1)
                };
            }
            cortex_m::asm::wfi();
        }
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        for &byte in bytes {
            while self.0.sr().read().txe().bit_is_clear() {}
            self.0.dr().write(|w| w.dr().set(byte.into()));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while self.0.sr().read().tc().bit_is_clear() {}
        Ok(())
    }
}
