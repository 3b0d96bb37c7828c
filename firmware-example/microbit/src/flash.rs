//! The model region, programmed through the nRF51's flash controller.

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use memory_map::model_region;
use nrf51_pac::NVMC;

pub struct ModelFlash(pub NVMC);

impl ModelFlash {
    fn wait(&self) {
        cortex_m::asm::dmb();
        while self.0.ready.read().ready().is_busy() {}
    }
}

impl AsRef<[u8]> for ModelFlash {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: programming takes `&mut self`, so it cannot overlap this borrow.
        unsafe { &*model_region() }
    }
}

impl ErrorType for ModelFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for ModelFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        nor_flash::check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.as_ref()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        model_region().len()
    }
}

impl NorFlash for ModelFlash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        self.0.config.write(|w| w.wen().een());
        for offset in (from..to).step_by(Self::ERASE_SIZE) {
            self.wait();
            let address = model_region().addr() as u32 + offset;
            // SAFETY: the page was checked to lie in the model region.
            self.0.erasepage().write(|w| unsafe { w.bits(address) });
        }
        self.wait();
        self.0.config.write(|w| w.wen().ren());
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        self.0.config.write(|w| w.wen().wen());
        let mut place = model_region().cast::<u32>().cast_mut();
        place = place.wrapping_byte_add(offset as usize);
        for &word in bytes.as_chunks().0 {
            self.wait();
            // SAFETY: the word was checked to be aligned and in the model region.
            unsafe { place.write_volatile(u32::from_le_bytes(word)) };
            place = place.wrapping_add(1);
        }
        self.wait();
        self.0.config.write(|w| w.wen().ren());
        Ok(())
    }
}
