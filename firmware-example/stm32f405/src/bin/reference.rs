//! The plain forward pass on an STM32F405, for `cargo xtask emulate --reference`.
#![no_std]
#![no_main]

use kiosk::Workspace;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut chip = stm32f405::start();
    // SAFETY: this program never uses `chip.flash`.
    let model = unsafe { &*memory_map::model_region() };
    let mut question = [0; 8192];
    // SAFETY: any word is a valid f32.
    let (_, scratch, _) = unsafe { chip.workspace.lend(12288).align_to_mut() };
    loop {
        kiosk::reference::run(
            &mut chip.uart,
            model,
            &mut question,
            scratch,
            &mut chip.meters,
        );
    }
}
