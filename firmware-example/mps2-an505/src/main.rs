//! The kiosk on the Cortex-M33 of Arm's MPS2+ with the AN505 image. A fault resets it.
#![no_std]
#![no_main]

mod uart;

use cortex_m::peripheral::SCB;

/// The FPGA's counter, which counts the 20 MHz clock from reset.
const COUNTER: *const u32 = 0x5030_2018 as _;

struct Meters;

impl kiosk::Board for Meters {
    fn ticks(&mut self) -> u32 {
        // SAFETY: the register is always there, and reading it changes nothing.
        unsafe { COUNTER.read_volatile() }
    }

    fn stack_used_by(&mut self, work: &mut dyn FnMut(&mut Self)) -> usize {
        // SAFETY: interrupts are off.
        unsafe { memory_map::stack_used_by(&mut || work(self)) }
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    cortex_m::interrupt::disable();
    let mut uart = kiosk::Serial(uart::Uart::start());
    // SAFETY: this firmware never writes to the model region.
    let mut flash = kiosk::OneSlot(unsafe { &*memory_map::model_region() });
    // SAFETY: this is the only call.
    let workspace = unsafe { memory_map::take_workspace() };
    loop {
        kiosk::run(&mut uart, &mut flash, workspace, &mut Meters);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    SCB::sys_reset()
}

#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    SCB::sys_reset()
}
