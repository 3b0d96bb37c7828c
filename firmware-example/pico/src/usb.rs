//! A USB serial port that serves the bus whenever it waits.

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use rp2040_hal::usb::UsbBus;
use usb_device::bus::UsbBusAllocator;
use usb_device::prelude::*;
use usbd_serial::{SerialPort, USB_CLASS_CDC};

/// The pid.codes identifier for testing. A product needs its own.
const IDENTIFIER: UsbVidPid = UsbVidPid(0x1209, 0x0001);

pub struct UsbSerial<'a> {
    device: UsbDevice<'a, UsbBus>,
    port: SerialPort<'a, UsbBus>,
}

impl<'a> UsbSerial<'a> {
    pub fn new(bus: &'a UsbBusAllocator<UsbBus>) -> Self {
        let port = SerialPort::new(bus);
        let device = UsbDeviceBuilder::new(bus, IDENTIFIER)
            .strings(&[StringDescriptors::default().product("hcnn kiosk")])
            .unwrap()
            .device_class(USB_CLASS_CDC)
            .build();
        Self { device, port }
    }

    fn wait<T>(
        &mut self,
        mut attempt: impl FnMut(&mut SerialPort<'a, UsbBus>) -> usb_device::Result<T>,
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

impl ErrorType for UsbSerial<'_> {
    type Error = ErrorKind;
}

impl Read for UsbSerial<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.wait(|port| port.read(buffer))
    }
}

impl Write for UsbSerial<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.wait(|port| port.write(bytes))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.wait(SerialPort::flush)
    }
}
