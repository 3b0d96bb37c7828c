//! UART0, a CMSDK APB UART, at 115200 baud.

use cortex_m::interrupt::InterruptNumber;
use cortex_m::peripheral::NVIC;
use kiosk::Overrun;

const BASE: *mut u32 = 0x5020_0000 as _;
/// 20 MHz / 115200.
const DIVISOR: u32 = 174;

#[derive(Clone, Copy)]
enum Register {
    Data,
    State,
    Control,
    InterruptClear,
    BaudDivider,
}

// In `State` these mean a full buffer, in `Control` an enable, and in `InterruptClear` an interrupt.
const TRANSMIT: u32 = 1 << 0;
const RECEIVE: u32 = 1 << 1;
const STATE_RECEIVE_OVERRUN: u32 = 1 << 3;
const CONTROL_RECEIVE_INTERRUPT: u32 = 1 << 3;

impl Register {
    fn read(self) -> u32 {
        // SAFETY: the registers are consecutive words, and only this module uses them.
        unsafe { BASE.wrapping_add(self as usize).read_volatile() }
    }

    fn write(self, value: u32) {
        // SAFETY: as in `read`.
        unsafe { BASE.wrapping_add(self as usize).write_volatile(value) }
    }
}

#[derive(Clone, Copy)]
struct ReceiveInterrupt;

// SAFETY: this is UART0's receive interrupt in AN505, and it never changes.
unsafe impl InterruptNumber for ReceiveInterrupt {
    fn number(self) -> u16 {
        32
    }
}

/// A UART that receives by interrupt, and sleeps while it waits for input.
pub struct Uart(());

impl Uart {
    pub fn start() -> Self {
        Register::BaudDivider.write(DIVISOR);
        Register::Control.write(TRANSMIT | RECEIVE | CONTROL_RECEIVE_INTERRUPT);
        // SAFETY: the handler uses only the ring and the receiver's registers.
        unsafe { NVIC::unmask(ReceiveInterrupt) };
        Self(())
    }
}

impl kiosk::Uart for Uart {
    fn receive(&mut self) -> Result<u8, Overrun> {
        // SAFETY: the handler uses only the ring and the receiver's registers.
        let unmask = || unsafe { NVIC::unmask(ReceiveInterrupt) };
        memory_map::wait_for_input(unmask, cortex_m::asm::wfi)
    }

    fn send(&mut self, byte: u8) {
        while Register::State.read() & TRANSMIT != 0 {}
        Register::Data.write(byte.into());
    }
}

/// No other interrupt is ever on.
#[cortex_m_rt::exception]
unsafe fn DefaultHandler(_: i16) {
    let receive = || {
        Register::InterruptClear.write(RECEIVE);
        let state = Register::State.read();
        if state & STATE_RECEIVE_OVERRUN != 0 {
            Register::State.write(STATE_RECEIVE_OVERRUN);
            return Some(Err(Overrun));
        }
        (state & RECEIVE != 0).then(|| Ok(Register::Data.read() as u8))
    };
    // SAFETY: `receive` uses only registers.
    if !unsafe { memory_map::fill_input(receive) } {
        NVIC::mask(ReceiveInterrupt);
        // The UART may hold a byte whose interrupt has been cleared.
        NVIC::pend(ReceiveInterrupt);
    }
}
