//! The display's share of the SPI bus. The HAL's own write waits for each byte's echo, which takes
//! twice as long.

use core::cell::RefCell;

use embedded_hal::digital::OutputPin;
use embedded_hal::spi::{ErrorKind, ErrorType, Operation, SpiBus, SpiDevice};
use embedded_hal_nb::spi::FullDuplex;

pub struct DisplayPort<'b, B, S> {
    pub bus: &'b RefCell<B>,
    pub select: S,
}

impl<B, S> ErrorType for DisplayPort<'_, B, S> {
    type Error = ErrorKind;
}

impl<B: SpiBus + FullDuplex, S: OutputPin> SpiDevice for DisplayPort<'_, B, S> {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), ErrorKind> {
        let [Operation::Write(bytes)] = operations else {
            return Err(ErrorKind::Other);
        };
        let bus = &mut *self.bus.borrow_mut();
        _ = self.select.set_low();
        for &byte in *bytes {
            while FullDuplex::write(bus, byte).is_err() {}
        }
        _ = bus.flush();
        _ = self.select.set_high();
        // The touch controller's readings must not come after these echoes.
        while FullDuplex::read(bus).is_ok() {}
        Ok(())
    }
}
