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

    fn wait<T>(
        &mut self,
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
        }
    }
}

impl<B: UsbBus> ErrorType for UsbSerial<'_, B> {
    type Error = ErrorKind;
}

impl<B: UsbBus> Read for UsbSerial<'_, B> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.wait(|port| port.read(buffer))
    }
}

impl<B: UsbBus> Write for UsbSerial<'_, B> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.wait(|port| port.write(bytes))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.wait(SerialPort::flush)
    }
}
