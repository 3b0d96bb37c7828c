//! The host's end of the update protocol.

use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hcnn::Model;
use hcnn::update::UpdateError;
use hcnn::update::frame::Decoder;
use hcnn::update::message::{Capacity, MAX_DATA, Reply, Request};

use crate::message::plain;
use crate::pack::check_fit;
use crate::{Error, Observer, Progress};

/// Long enough to erase a page. A device that is checking a whole model takes several attempts.
pub const REPLY_TIME: Duration = Duration::from_secs(1);
const ATTEMPTS: usize = 15;

pub(super) const NO_REPLY: &str =
    "no reply from the device; check the port and --baud, and close any terminal that has it open";

/// Sends `file`, a blob and whatever follows it, to the device on `port`, whose reads must time out
/// after [`REPLY_TIME`]. `clock` gives the time since any moment. On success the device runs the new
/// model.
pub fn push(
    port: impl Read + Write,
    file: &[u8],
    clock: &dyn Fn() -> Duration,
    observer: &dyn Observer,
) -> crate::Result<()> {
    let model = Model::from_bytes(file)?;
    let mut link = Link {
        port,
        decoder: Decoder::new(),
        clock,
    };
    let progress = Progress::new(observer, "sending", file.len());
    let sent = send(&mut link, &model, file, &progress);
    sent.map_err(|error| match error.downcast_ref::<Error>() {
        Some(own) => own.clone(),
        None => Error::Device(format!("{error:#}")),
    })
}

fn send(
    link: &mut Link<'_, impl Read + Write>,
    model: &Model<'_>,
    file: &[u8],
    progress: &Progress<'_>,
) -> Result<()> {
    let capacity = Capacity::parse(&link.exchange(Request::Hello)?);
    let capacity = capacity.context("the device's reply is too short")?;
    check(&capacity, model, file)?;
    let mut transfer = || -> Result<()> {
        let length = file.len().try_into()?;
        link.exchange(Request::Begin { length })?;
        for (offset, bytes) in (0..).step_by(MAX_DATA).zip(file.chunks(MAX_DATA)) {
            link.exchange(Request::Data { offset, bytes })?;
            progress.advance(bytes.len())?;
        }
        Ok(())
    };
    transfer().context("the transfer failed, and the device keeps its old model")?;
    link.exchange(Request::Commit)
        .context("the device did not confirm the new model")?;
    Ok(())
}

fn check(device: &Capacity, model: &Model<'_>, file: &[u8]) -> Result<()> {
    ensure!(
        device.slots >= 2,
        "the device has one model slot, so it cannot be updated safely; flash the model with a debug probe"
    );
    let (format, readable) = (model.format_version(), device.format_version);
    ensure!(
        u32::from(format) <= readable,
        "the model has format {format} and the device reads up to {readable}; update its firmware, \
         or make the model again with `trainer fit --format-version {readable}` and `trainer export`"
    );
    let (slot, workspace) = (device.slot_bytes as usize, device.workspace_bytes as usize);
    Ok(check_fit(model, file.len(), "the device", slot, workspace)?)
}

struct Link<'c, P> {
    clock: &'c dyn Fn() -> Duration,
    port: P,
    decoder: Decoder,
}

impl<P: Read + Write> Link<'_, P> {
    /// Repeats `request` until the device replies, and returns the reply's data.
    fn exchange(&mut self, request: Request<'_>) -> Result<Vec<u8>> {
        let mut frame = Vec::new();
        request.encode(&mut |byte| frame.push(byte));
        for _ in 0..ATTEMPTS {
            self.port
                .write_all(&frame)
                .context("cannot write to the port")?;
            if let Some(data) = self.await_reply(request)? {
                return Ok(data);
            }
        }
        bail!(NO_REPLY)
    }

    /// Returns `None` when the request should be sent again.
    fn await_reply(&mut self, request: Request<'_>) -> Result<Option<Vec<u8>>> {
        let start = (self.clock)();
        while (self.clock)() < start + REPLY_TIME {
            let mut byte = [0];
            match self.port.read_exact(&mut byte) {
                Err(error) if error.kind() == ErrorKind::TimedOut => break,
                result => result.context("cannot read from the port")?,
            }
            if !self.decoder.push(byte[0]) {
                continue;
            }
            match self.decoder.payload().and_then(Reply::parse) {
                Some(reply) if reply.status == UpdateError::DamagedFrame.code() => break,
                Some(reply) if reply.tag == request.tag() => {
                    let cause = || plain(&String::from_utf8_lossy(reply.data));
                    ensure!(reply.status == 0, "the device says: {}", cause());
                    return Ok(Some(reply.data.to_vec()));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use hcnn::format::Header;

    use super::*;

    #[test]
    fn a_device_of_the_first_format_is_refused_with_the_remedy() {
        let old = include_bytes!("../../../tests/stored/index.hcnn");
        let sections = &old[Header::SIZE..];
        let new = [&Header::for_sections(2, sections).to_bytes(), sections].concat();
        // Protocol 1, format 1, and two slots with room to spare.
        let hello = [1_u32, 1, 1 << 20, 1 << 20, 2].map(u32::to_le_bytes);
        let device = Capacity::parse(hello.as_flattened()).unwrap();
        let checked = |file: &[u8]| check(&device, &Model::from_bytes(file).unwrap(), file);
        checked(old).unwrap();
        let error = checked(&new).unwrap_err().to_string();
        assert!(
            error.contains("`trainer fit --format-version 1`"),
            "{error}"
        );
    }
}
