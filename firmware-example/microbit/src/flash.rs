//! Programs flash through the nRF51's controller, which reports no errors.

use memory_map::Cause;
use nrf51_pac::NVMC;

pub struct Controller(pub NVMC);

impl Controller {
    fn wait(&self) {
        cortex_m::asm::dmb();
        while self.0.ready.read().ready().is_busy() {}
    }
}

impl memory_map::Programmer for Controller {
    const PAGE_SIZE: usize = 1024;

    unsafe fn erase(&mut self, page: *mut u8) -> Result<(), Cause> {
        self.0.config.write(|w| w.wen().een());
        self.wait();
        // SAFETY: the caller gives a page of the model region.
        self.0
            .erasepage()
            .write(|w| unsafe { w.bits(page.addr() as u32) });
        self.wait();
        self.0.config.write(|w| w.wen().ren());
        Ok(())
    }

    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]) -> Result<(), Cause> {
        self.0.config.write(|w| w.wen().wen());
        let mut place = start.cast::<u32>();
        for &word in bytes.as_chunks().0 {
            self.wait();
            // SAFETY: the caller gives aligned words of the model region.
            unsafe { place.write_volatile(u32::from_le_bytes(word)) };
            place = place.wrapping_add(1);
        }
        self.wait();
        self.0.config.write(|w| w.wen().ren());
        Ok(())
    }
}
