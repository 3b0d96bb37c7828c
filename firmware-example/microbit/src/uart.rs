//! The UART behind the micro:bit's USB port, at 115200 baud.

use cortex_m::peripheral::NVIC;
use kiosk::Overrun;
use nrf51_pac::{GPIO, Interrupt, UART0};

const TX_PIN: usize = 24;
const RX_PIN: usize = 25;

/// A blocking UART that sleeps while it waits for input.
pub struct Uart(UART0);

impl Uart {
    pub fn new(uart: UART0, gpio: &GPIO) -> Self {
        gpio.outset.write(|w| w.pin24().set());
        gpio.pin_cnf[TX_PIN].write(|w| w.dir().output());
        gpio.pin_cnf[RX_PIN].write(|w| w.input().connect().pull().pullup());
        uart.baudrate.write(|w| w.baudrate().baud115200());
        // SAFETY: both pins exist, and writing 1 is how a task is triggered. Interrupts are off as
        // a whole, so this one only ends `wfi`.
        unsafe {
            uart.pseltxd.write(|w| w.bits(TX_PIN as u32));
            uart.pselrxd.write(|w| w.bits(RX_PIN as u32));
            uart.enable.write(|w| w.enable().enabled());
            uart.intenset.write(|w| w.rxdrdy().set());
            uart.tasks_starttx.write(|w| w.bits(1));
            uart.tasks_startrx.write(|w| w.bits(1));
            NVIC::unmask(Interrupt::UART0);
        }
        Self(uart)
    }
}

impl kiosk::Uart for Uart {
    fn receive(&mut self) -> Result<u8, Overrun> {
        if self.0.errorsrc.read().overrun().is_present() {
            self.0.errorsrc.write(|w| w.overrun().set_bit());
            return Err(Overrun);
        }
        loop {
            NVIC::unpend(Interrupt::UART0);
            if self.0.events_rxdrdy.read().bits() != 0 {
                self.0.events_rxdrdy.reset();
                return Ok(self.0.rxd.read().bits() as u8);
            }
            cortex_m::asm::wfi();
        }
    }

    fn send(&mut self, byte: u8) {
        self.0.events_txdrdy.reset();
        // SAFETY: the register takes any byte.
        self.0.txd.write(|w| unsafe { w.bits(byte.into()) });
        while self.0.events_txdrdy.read().bits() == 0 {}
    }
}
