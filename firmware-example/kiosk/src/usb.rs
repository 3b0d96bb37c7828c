//! A USB serial port that serves the bus whenever it waits.

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use usb_device::bus::{UsbBus, UsbBusAllocator};
use usb_device::prelude::*;
use usbd_serial::{SerialPort, USB_CLASS_CDC};

/// The pid.codes identifier for testing. A product needs its own.
const IDENTIFIER: UsbVidPid = UsbVidPid(0x1209, 0x0001);

/// With the usual 8 bytes, an RP2040 can lose a race with Windows as it is plugged in.
const CONTROL_PACKET_SIZE: u8 = 64;

/// A serial line on a chip's own USB. The host waits while it is busy, so no input is lost.
pub struct UsbSerial<'a, B: UsbBus> {
    device: UsbDevice<'a, B>,
    port: SerialPort<'a, B>,
}

impl<'a, B: UsbBus> UsbSerial<'a, B> {
    /// Makes the port the bus's only function.
    pub fn new(bus: &'a UsbBusAllocator<B>) -> Self {
        let port = SerialPort::new(bus);
        let device = UsbDeviceBuilder::new(bus, IDENTIFIER)
            .strings(&[StringDescriptors::default().product("hcnn kiosk")])
            .and_then(|builder| builder.max_packet_size_0(CONTROL_PACKET_SIZE))
            .unwrap()
            .device_class(USB_CLASS_CDC)
            .build();
        Self { device, port }
    }

    /// For a board that has more to do than wait. `milliseconds` reads a counter, which may wrap.
    pub fn impatient<T: Fn() -> u32>(self, milliseconds: T) -> Impatient<'a, B, T> {
        Impatient {
            serial: self,
            milliseconds,
            is_heard: false,
        }
    }

    fn wait<T>(
        &mut self,
        gives_up: impl Fn() -> bool,
        mut attempt: impl FnMut(&mut SerialPort<'a, B>) -> usb_device::Result<T>,
    ) -> Result<T, ErrorKind> {
        loop {
            self.device.poll(&mut [&mut self.port]);
            if self.device.state() == UsbDeviceState::Configured {
                match attempt(&mut self.port) {
                    Err(UsbError::WouldBlock) => {}
                    result => return result.map_err(|_| ErrorKind::Other),
                }
            }
            if gives_up() {
                return Err(ErrorKind::TimedOut);
            }
        }
    }
}

impl<B: UsbBus> ErrorType for UsbSerial<'_, B> {
    type Error = ErrorKind;
}

impl<B: UsbBus> Read for UsbSerial<'_, B> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.wait(|| false, |port| port.read(buffer))
    }
}

impl<B: UsbBus> Write for UsbSerial<'_, B> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.wait(|| false, |port| port.write(bytes))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.wait(|| false, SerialPort::flush)
    }
}

/// A [`UsbSerial`] that needs no host. Its reads time out, and it writes only while one listens.
pub struct Impatient<'a, B: UsbBus, T> {
    serial: UsbSerial<'a, B>,
    milliseconds: T,
    is_heard: bool,
}

/// How long a read waits, and a write, in milliseconds.
const PATIENCE: [u32; 2] = [4, 2000];

fn deadline(milliseconds: &impl Fn() -> u32, patience: u32) -> impl Fn() -> bool {
    let start = milliseconds();
    move || milliseconds().wrapping_sub(start) >= patience
}

impl<B: UsbBus, T> ErrorType for Impatient<'_, B, T> {
    type Error = ErrorKind;
}

impl<B: UsbBus, T: Fn() -> u32> Read for Impatient<'_, B, T> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let deadline = deadline(&self.milliseconds, PATIENCE[0]);
        (self.serial.wait(deadline, |port| port.read(buffer))).inspect(|_| self.is_heard = true)
    }
}

impl<B: UsbBus, T: Fn() -> u32> Write for Impatient<'_, B, T> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        if !self.is_heard {
            return Ok(bytes.len());
        }
        let deadline = deadline(&self.milliseconds, PATIENCE[1]);
        (self.serial.wait(deadline, |port| port.write(bytes)))
            .inspect_err(|_| self.is_heard = false)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.serial
            .wait(deadline(&self.milliseconds, PATIENCE[1]), SerialPort::flush)
    }
}
