//! The plain forward pass on an STM32F405, for `cargo xtask emulate --reference`.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    let (mut uart, mut meters) = stm32f405::start();
    let mut question = [0; 8192];
    let mut scratch = [0.0; 12288];
    loop {
        let model = stm32f405::model();
        kiosk::reference::run(&mut uart, model, &mut question, &mut scratch, &mut meters);
    }
}
