//! The kiosk on a SiFive HiFive1 Rev B, on its 16 MHz crystal. A fault restarts it.
#![no_std]
#![no_main]

mod uart;

#[riscv_rt::entry]
fn main() -> ! {
    // SAFETY: this is the only call, and this firmware never programs its flash.
    let (mut workspace, model) =
        unsafe { (memory_map::Workspace::take(), &*memory_map::model_region()) };
    let chip = e310x::Peripherals::take().unwrap();
    let prci = chip.prci;
    prci.hfxosccfg().write(|w| w.enable().set_bit());
    while prci.hfxosccfg().read().ready().bit_is_clear() {}
    prci.pllcfg()
        .modify(|_, w| w.refsel().set_bit().bypass().set_bit());
    prci.plloutdiv().write(|w| w.divby1().set_bit());
    prci.pllcfg().modify(|_, w| w.sel().set_bit());
    // The flash's clock is an eighth of the core's at reset. Half is the most, and well within what
    // the flash allows.
    // SAFETY: any divisor is valid.
    chip.qspi0.sckdiv().write(|w| unsafe { w.div().bits(0) });

    let mut uart = kiosk::Serial(uart::Uart::new(chip.uart0, &chip.gpio0));
    let mut flash = kiosk::OneSlot(model);
    // This firmware takes no updates and keeps neither log nor time, so it has nothing to unlock.
    let mut hooks = memory_map::Hooks {
        log: || None,
        is_in_maintenance: false,
        ticks: || riscv::register::mcycle::read() as u32,
        uptime: || None,
    };
    loop {
        kiosk::run(&mut uart, &mut flash, &mut workspace, &mut hooks);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: the start-up code sets up the stack and all statics again.
    unsafe { core::arch::asm!("tail _start", options(noreturn)) }
}
