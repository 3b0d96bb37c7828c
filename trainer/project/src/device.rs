//! A running kiosk at the other end of a serial line.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use hcnn::Model;
use hcnn::format::{Body, Header, Timetable, sections};
use hcnn_pipeline::deliver::Misses;
use hcnn_pipeline::deliver::log::Record;
use hcnn_pipeline::message::plain;
use hcnn_pipeline::{Level, Observer, deliver};
use serial2::SerialPort;

use crate::{files, signing};

pub const USUAL_BAUD: u32 = 115_200;

/// This computer's serial ports, with those that look like USB's first.
pub fn ports() -> Vec<PathBuf> {
    let mut ports = SerialPort::available_ports().unwrap_or_default();
    ports.sort_by_key(|port| (!is_usb(port), port.clone()));
    ports
}

/// By the names that Linux and macOS give. On Windows, COM1 and COM2 are kept for built-in ports.
fn is_usb(port: &Path) -> bool {
    let name = port.file_name().unwrap_or_default().to_string_lossy();
    let starts = ["ttyACM", "ttyUSB", "cu.usb", "cu.wchusb", "cu.SLAB", "COM"];
    starts.iter().any(|start| name.starts_with(start)) && !["COM1", "COM2"].contains(&&*name)
}

/// Several are never tried in turn, as merely opening a port restarts some devices.
pub fn only_usb_port(mut ports: Vec<PathBuf>) -> Result<PathBuf> {
    ports.retain(|port| is_usb(port));
    match &ports[..] {
        [] => {
            bail!("no USB serial port was found; connect the device, or name its port with --port")
        }
        [port] => Ok(port.clone()),
        _ => bail!(
            "there are several USB serial ports; choose one with --port: {}",
            Vec::from_iter(ports.iter().map(|port| files::name(port))).join(", ")
        ),
    }
}

pub struct Device(SerialPort);

impl Device {
    pub fn open(path: &Path, baud: u32) -> Result<Self> {
        let open = || {
            let mut port = SerialPort::open(path, baud)?;
            port.set_read_timeout(deliver::REPLY_TIME)?;
            // Windows leaves both low, and pico-sdk's stdio says nothing until DTR is high.
            set_lines(true, |own| port.set_dtr(own), |own| port.set_rts(own));
            let device = Self(port);
            device.0.discard_input_buffer().map(|()| device)
        };
        open().with_context(|| format!("cannot open {} as a serial port", files::name(path)))
    }

    /// Sends `blob`, and gives what to tell the user. If the device wants it signed, that is done with
    /// `key`, or else with the project's. A model with hours or dates gets this computer's time too.
    pub fn push(self, blob: &[u8], key: Option<&Path>, observer: &dyn Observer) -> Result<String> {
        let start = Instant::now();
        let sign =
            |file: &[u8]| Ok(signing::chosen_key(key)?.sign(file, signing::sequence_now()?)?);
        let clock = || start.elapsed();
        deliver::push(&self.0, blob, &sign, &clock, observer)?;
        let model = Model::from_bytes(blob)?;
        let mut sections = sections(&blob[Header::SIZE..model.size()]).flatten();
        if sections.any(|own| own.tag == Timetable::TAG) {
            let mut line = Misses::new(&self.0, &clock);
            let now = || chrono::Local::now().format("%FT%T").to_string();
            let opened = line.open(&|| signing::chosen_key(key));
            match opened.and_then(|()| line.set_time(&now())) {
                Ok(()) => observer.tell(Level::Note, "the device has this computer's time"),
                Err(cause) => {
                    let warning = format!(
                        "the device's time, which hours and dates need, was not set: {cause}"
                    );
                    observer.tell(Level::Warning, &warning);
                }
            }
            // The next to use the port may be a visitor.
            _ = line.challenge();
        }
        let version = plain(model.content_version());
        Ok(format!("the device now runs version {version}"))
    }

    /// Has `store` take its misses, if it has any, and only then erases them there. `keeps` turns their
    /// keeping on or off, and `key` is as for a push. Gives how many there were, and whether it keeps any more.
    pub fn fetch(
        self,
        keeps: Option<bool>,
        key: Option<&Path>,
        store: impl FnOnce(&[Record]) -> Result<()>,
        observer: &dyn Observer,
    ) -> Result<(usize, bool)> {
        let start = Instant::now();
        let clock = || start.elapsed();
        let mut misses = Misses::new(&self.0, &clock);
        misses.open(&|| signing::chosen_key(key))?;
        let kept = misses.keep(keeps)?;
        let records = misses.read(kept, observer)?;
        if !records.is_empty() {
            store(&records)?;
            let erased = misses.erase(kept);
            erased.context("the device still has them, so the next fetch adds them again")?;
        }
        // The next to use the port may be a visitor.
        _ = misses.challenge();
        Ok((records.len(), kept.keeping))
    }
}

impl Drop for Device {
    /// Closing the port on Windows would lower DTR first.
    fn drop(&mut self) {
        set_lines(false, |own| self.0.set_dtr(own), |own| self.0.set_rts(own));
    }
}

/// Raises or lowers DTR and RTS. RTS is never high alone, as that resets an ESP32. A pseudo-terminal
/// has neither, so a failure is ignored.
fn set_lines(
    is_high: bool,
    dtr: impl Fn(bool) -> io::Result<()>,
    rts: impl Fn(bool) -> io::Result<()>,
) {
    _ = match is_high {
        true => dtr(true).and_then(|()| rts(true)),
        false => rts(false).and_then(|()| dtr(false)),
    };
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn the_lines_go_up_and_down_without_resetting_an_esp32() {
        let (dtr, rts) = (Cell::new(false), Cell::new(false));
        let set = |line: &Cell<bool>, level| {
            line.set(level);
            assert!(dtr.get() || !rts.get(), "RTS is high alone");
            Ok(())
        };
        for is_high in [true, false] {
            set_lines(is_high, |own| set(&dtr, own), |own| set(&rts, own));
            assert_eq!([dtr.get(), rts.get()], [is_high; 2]);
        }
    }

    #[test]
    fn the_only_usb_port_is_chosen_and_several_are_listed() {
        let choose =
            |names: &str| match only_usb_port(names.split(' ').map(PathBuf::from).collect()) {
                Ok(port) => files::name(&port),
                Err(error) => error.to_string(),
            };
        assert_eq!(choose("/dev/ttyS0 /dev/ttyACM0"), "/dev/ttyACM0");
        assert_eq!(choose("COM1 COM12"), "COM12");
        let mac = "/dev/cu.Bluetooth-Incoming-Port /dev/tty.usbmodem1 /dev/cu.usbmodem1";
        assert_eq!(choose(mac), "/dev/cu.usbmodem1");
        assert!(choose("/dev/ttyS0").starts_with("no USB serial port"));
        assert!(choose("COM3 COM4").ends_with("--port: COM3, COM4"));
    }
}
