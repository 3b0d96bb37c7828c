//! The UART behind the HiFive1's USB port, at 115200 baud.

use e310x::interrupt::{ExternalInterrupt, Priority};
use e310x::{Gpio0, PLIC, Uart0};
use kiosk::Overrun;

/// 16 MHz / 115200 - 1.
const DIVISOR: u32 = 138;

/// A blocking UART that sleeps while it waits for input. The chip does not report overruns.
pub struct Uart(Uart0);

impl Uart {
    pub fn new(uart: Uart0, gpio: &Gpio0) -> Self {
        gpio.iof_sel()
            .modify(|_, w| w.pin16().clear_bit().pin17().clear_bit());
        gpio.iof_en()
            .modify(|_, w| w.pin16().set_bit().pin17().set_bit());
        uart.txctrl().write(|w| w.enable().set_bit());
        uart.rxctrl().write(|w| w.enable().set_bit());
        uart.ie().write(|w| w.rxwm().set_bit());
        PLIC::ctx0().enables().disable_all::<ExternalInterrupt>();
        // SAFETY: any divisor is valid. Interrupts are off as a whole, so this one only ends `wfi`.
        unsafe {
            uart.div().write(|w| w.bits(DIVISOR));
            PLIC::priorities().set_priority(ExternalInterrupt::UART0, Priority::P1);
            PLIC::ctx0().threshold().set_threshold(Priority::P0);
            PLIC::ctx0().enables().enable(ExternalInterrupt::UART0);
            PLIC::enable();
        }
        Self(uart)
    }
}

impl kiosk::Uart for Uart {
    fn receive(&mut self) -> Result<u8, Overrun> {
        loop {
            let claim = PLIC::ctx0().claim();
            if let Some(source) = claim.claim::<ExternalInterrupt>() {
                claim.complete(source);
            }
            let received = self.0.rxdata().read();
            if received.empty().bit_is_clear() {
                return Ok(received.data().bits());
            }
            riscv::asm::wfi();
        }
    }

    fn send(&mut self, byte: u8) {
        while self.0.txdata().read().full().bit_is_set() {}
        // SAFETY: the register takes any byte.
        self.0.txdata().write(|w| unsafe { w.data().bits(byte) });
    }
}
