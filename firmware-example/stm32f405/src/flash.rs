//! Programs flash through the STM32F405's controller, 32 bits at a time, which needs at least 2.7 V.
//! The flash's caches stay off, as they are at reset, so none can go stale.

use memory_map::Cause;
use stm32f4::stm32f405::FLASH;

const FLASH_START: usize = 0x0800_0000;
const UNLOCK: [u32; 2] = [0x4567_0123, 0xCDEF_89AB];
/// The error flags of the status register, which a 1 clears.
const ERRORS: u32 = 0xF2;

pub struct Controller(pub(crate) FLASH);

impl Controller {
    /// Runs `operation` with the controller unlocked.
    fn unlocked(&self, operation: impl FnOnce()) -> Result<(), Cause> {
        // SAFETY: these are the keys, and the status register takes any bits.
        unsafe {
            // A key that is not needed would lock the controller until the next reset.
            if self.0.cr().read().lock().bit_is_set() {
                for key in UNLOCK {
                    self.0.keyr().write(|w| w.bits(key));
                }
            }
            self.0.sr().write(|w| w.bits(ERRORS));
        }
        operation();
        self.0.cr().write(|w| w.lock().set_bit());
        match self.0.sr().read() {
            status if status.wrperr().bit_is_set() => Err("the sector is write-protected"),
            status if status.bits() & ERRORS != 0 => Err("the flash controller reports an error"),
            _ => Ok(()),
        }
    }

    fn wait(&self) {
        cortex_m::asm::dsb();
        while self.0.sr().read().bsy().bit_is_set() {}
    }
}

impl memory_map::Programmer for Controller {
    const PAGE_SIZE: usize = 128 * 1024;

    unsafe fn erase(&mut self, page: *mut u8) -> Result<(), Cause> {
        // Five smaller sectors make up the first 128 KiB.
        let sector = 4 + ((page.addr() - FLASH_START) / Self::PAGE_SIZE) as u8;
        self.unlocked(|| {
            self.0.cr().write(|w| {
                w.lock().clear_bit().psize().psize32().ser().set_bit();
                // SAFETY: the caller gives a sector of the model region.
                unsafe { w.snb().bits(sector) }
            });
            self.0.cr().modify(|_, w| w.strt().set_bit());
            self.wait();
        })?;
        // SAFETY: as above.
        match unsafe { page.cast::<u32>().read_volatile() } {
            u32::MAX => Ok(()),
            _ => Err("a sector is not blank after its erase"),
        }
    }

    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]) -> Result<(), Cause> {
        self.unlocked(|| {
            (self.0.cr()).write(|w| w.lock().clear_bit().psize().psize32().pg().set_bit());
            let mut place = start.cast::<u32>();
            for &word in bytes.as_chunks().0 {
                // SAFETY: the caller gives aligned words of the model region.
                unsafe { place.write_volatile(u32::from_le_bytes(word)) };
                self.wait();
                place = place.wrapping_add(1);
            }
        })
    }
}
