//! A running kiosk at the other end of a serial line.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use hcnn::Model;
use hcnn_pipeline::deliver::{Misses, log::Record};
use hcnn_pipeline::message::plain;
use hcnn_pipeline::{Observer, deliver};
use serial2::SerialPort;

use crate::files;

pub const USUAL_BAUD: u32 = 115_200;

pub struct Device(SerialPort);

impl Device {
    pub fn open(path: &Path, baud: u32) -> Result<Self> {
        let open = || {
            let mut port = SerialPort::open(path, baud)?;
            port.set_read_timeout(deliver::REPLY_TIME)?;
            port.discard_input_buffer().map(|()| Self(port))
        };
        open().with_context(|| format!("cannot open {} as a serial port", files::name(path)))
    }

    /// Sends `blob`, and gives what to tell the user.
    pub fn push(self, blob: &[u8], observer: &dyn Observer) -> Result<String> {
        let start = Instant::now();
        deliver::push(self.0, blob, &|| start.elapsed(), observer)?;
        let version = plain(Model::from_bytes(blob)?.content_version());
        Ok(format!("the device now runs version {version}"))
    }

    /// Has `store` take its misses, if it has any, and only then erases them there. `keeps` turns their
    /// keeping on or off. Gives how many there were, and whether it keeps any more.
    pub fn fetch(
        self,
        keeps: Option<bool>,
        store: impl FnOnce(&[Record]) -> Result<()>,
        observer: &dyn Observer,
    ) -> Result<(usize, bool)> {
        let start = Instant::now();
        let clock = || start.elapsed();
        let mut misses = Misses::new(self.0, &clock);
        let kept = misses.keep(keeps)?;
        let records = misses.read(kept, observer)?;
        if !records.is_empty() {
            store(&records)?;
            let erased = misses.erase(kept);
            erased.context("the device still has them, so the next fetch adds them again")?;
        }
        Ok((records.len(), kept.keeping))
    }
}
