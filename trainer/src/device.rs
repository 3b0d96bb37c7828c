//! A running kiosk at the other end of a serial line.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use hcnn::Model;
use hcnn_pipeline::message::plain;
use hcnn_pipeline::{Observer, deliver};
use serial2::SerialPort;

use crate::files;

pub const USUAL_BAUD: u32 = 115_200;

fn open(path: &Path, baud: u32) -> Result<SerialPort> {
    let open = || {
        let mut port = SerialPort::open(path, baud)?;
        port.set_read_timeout(deliver::REPLY_TIME)?;
        port.discard_input_buffer().map(|()| port)
    };
    open().with_context(|| format!("cannot open {} as a serial port", files::name(path)))
}

/// Sends `blob`, and gives what to tell the user.
pub fn push(path: &Path, baud: u32, blob: &[u8], observer: &dyn Observer) -> Result<String> {
    let (port, start) = (open(path, baud)?, Instant::now());
    deliver::push(port, blob, &|| start.elapsed(), observer)?;
    let version = plain(Model::from_bytes(blob)?.content_version());
    Ok(format!("the device now runs version {version}"))
}
