//! The kiosk on an STM32F405.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    let (mut uart, mut meters) = stm32f405::start();
    let mut flash = kiosk::OneSlot(stm32f405::model());
    // SAFETY: this is the only call.
    let workspace = unsafe { memory_map::take_workspace() };
    loop {
        kiosk::run(&mut uart, &mut flash, workspace, &mut meters);
    }
}
