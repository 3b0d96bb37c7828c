//! The kiosk on an STM32F405, with two model slots.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut chip = stm32f405::start();
    loop {
        kiosk::run(
            &mut chip.uart,
            &mut chip.flash,
            &mut chip.workspace,
            &mut chip.meters,
        );
    }
}
