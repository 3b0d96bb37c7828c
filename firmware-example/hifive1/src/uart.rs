//! The UART behind the HiFive1's USB port, at 115200 baud.

use e310x::interrupt::{ExternalInterrupt, Priority};
use e310x::{Gpio0, PLIC, Uart0};
use kiosk::Overrun;

/// 16 MHz / 115200 - 1.
const DIVISOR: u32 = 138;

/// A UART that receives by interrupt, and sleeps while it waits for input. The chip does not report
/// overruns.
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
        // SAFETY: any divisor is valid. The handler uses only the ring and the receiver's registers.
        unsafe {
            uart.div().write(|w| w.bits(DIVISOR));
            PLIC::priorities().set_priority(ExternalInterrupt::UART0, Priority::P1);
            PLIC::ctx0().threshold().set_threshold(Priority::P0);
            PLIC::ctx0().enables().enable(ExternalInterrupt::UART0);
            PLIC::enable();
            riscv::interrupt::enable();
        }
        Self(uart)
    }
}

impl kiosk::Uart for Uart {
    fn receive(&mut self) -> Result<u8, Overrun> {
        // SAFETY: the handler uses only the ring and the receiver's registers.
        let unmask = || unsafe { PLIC::enable() };
        memory_map::wait_for_input(unmask, riscv::asm::wfi)
    }

    fn send(&mut self, byte: u8) {
        while self.0.txdata().read().full().bit_is_set() {}
        // SAFETY: the register takes any byte.
        self.0.txdata().write(|w| unsafe { w.data().bits(byte) });
    }
}

#[unsafe(export_name = "MachineExternal")]
extern "C" fn on_interrupt() {
    let claim = PLIC::ctx0().claim();
    let source = claim.claim::<ExternalInterrupt>();
    // SAFETY: only this handler reads the data register.
    let uart = unsafe { Uart0::steal() };
    let receive = || {
        let received = uart.rxdata().read();
        (received.empty().bit_is_clear()).then(|| Ok(received.data().bits()))
    };
    // SAFETY: `receive` uses only registers.
    if !unsafe { memory_map::fill_input(receive) } {
        PLIC::disable();
    }
    if let Some(source) = source {
        claim.complete(source);
    }
}
