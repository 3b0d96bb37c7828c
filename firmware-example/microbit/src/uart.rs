//! The UART behind the micro:bit's USB port, at 115200 baud.

use cortex_m::peripheral::NVIC;
use kiosk::Overrun;
use nrf51_pac::{GPIO, Interrupt, UART0, interrupt};

const TX_PIN: usize = 24;
const RX_PIN: usize = 25;

/// A UART that receives by interrupt, and sleeps while it waits for input.
pub struct Uart(UART0);

impl Uart {
    pub fn new(uart: UART0, gpio: &GPIO) -> Self {
        gpio.outset.write(|w| w.pin24().set());
        gpio.pin_cnf[TX_PIN].write(|w| w.dir().output());
        gpio.pin_cnf[RX_PIN].write(|w| w.input().connect().pull().pullup());
        uart.baudrate.write(|w| w.baudrate().baud115200());
        // SAFETY: both pins exist, and writing 1 is how a task is triggered. The handler uses only
        // the ring and the receiver's registers.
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
        // SAFETY: the handler uses only the ring and the receiver's registers.
        let unmask = || unsafe { NVIC::unmask(Interrupt::UART0) };
        memory_map::wait_for_input(unmask, cortex_m::asm::wfi)
    }

    fn send(&mut self, byte: u8) {
        self.0.events_txdrdy.reset();
        // SAFETY: the register takes any byte.
        self.0.txd.write(|w| unsafe { w.bits(byte.into()) });
        while self.0.events_txdrdy.read().bits() == 0 {}
    }
}

#[interrupt]
fn UART0() {
    // SAFETY: only this handler uses the receiver's registers.
    let uart = unsafe { &*UART0::ptr() };
    let receive = || {
        if uart.errorsrc.read().overrun().is_present() {
            uart.errorsrc.write(|w| w.overrun().set_bit());
            return Some(Err(Overrun));
        }
        (uart.events_rxdrdy.read().bits() != 0).then(|| {
            uart.events_rxdrdy.reset();
            Ok(uart.rxd.read().bits() as u8)
        })
    };
    // SAFETY: `receive` uses only registers.
    if !unsafe { memory_map::fill_input(receive) } {
        NVIC::mask(Interrupt::UART0);
    }
}
