//! A serial line from a UART that has no `embedded-io` driver.

use embedded_io::{ErrorKind, ErrorType, Read, Write};

/// Input arrived faster than it was read, and some was lost.
pub struct Overrun;

/// A blocking UART.
pub trait Uart {
    /// Waits for a byte.
    fn receive(&mut self) -> Result<u8, Overrun>;

    /// Returns once the hardware has taken the byte.
    fn send(&mut self, byte: u8);
}

/// Gives a [`Uart`] the `Read` and `Write` that [`run`](crate::run) takes.
pub struct Serial<U>(pub U);

impl<U> ErrorType for Serial<U> {
    type Error = ErrorKind;
}

impl<U: Uart> Read for Serial<U> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(first) = buffer.first_mut() else {
            return Ok(0);
        };
        *first = self.0.receive().map_err(|Overrun| ErrorKind::Other)?;
        Ok(1)
    }
}

impl<U: Uart> Write for Serial<U> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        bytes.iter().for_each(|&byte| self.0.send(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}
