//! The host's end of the update protocol.

use std::borrow::Cow;
use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use hcnn::format::Header;
use hcnn::update::frame::Decoder;
use hcnn::update::message::{Capacity, MAX_DATA, Reply, Request};
use hcnn::update::{UpdateError, signature};
use hcnn::{Model, Part};

use super::signing::hexadecimal;
use crate::message::plain;
use crate::pack::check_fit;
use crate::{Error, Observer, Progress};

/// Long enough to erase most pages. A device that takes longer is asked again.
pub const REPLY_TIME: Duration = Duration::from_secs(1);

/// How often to send a request, and how many times [`REPLY_TIME`] to wait for each reply.
const fn patience(request: Request<'_>) -> (u32, u32) {
    match request {
        // These check a model and erase a sector, during which a chip may be deaf. A repeat that
        // it half heard would spoil what comes next.
        Request::Begin { .. } | Request::Commit => (5, 10),
        _ => (15, 1),
    }
}

/// Signs a model's file.
pub type Sign<'s> = &'s dyn Fn(&[u8]) -> Result<Vec<u8>>;

pub(super) const NO_REPLY: &str =
    "no reply from the device; check the port and --baud, and close any terminal that has it open";

pub(super) const LOCKED: &str = "the device is locked, as visitors can reach its port. Start it again with its \
    maintenance button held or its jumper fitted, or give its firmware a key";

/// Sends `file`, a blob and whatever follows it, to the device on `port`, whose reads must time out
/// after [`REPLY_TIME`]. If the device has a key and the file has no signature, `sign` is asked for
/// one. `clock` gives the time since any moment. On success the device runs the new model.
pub fn push(
    port: impl Read + Write,
    file: &[u8],
    sign: Sign<'_>,
    clock: &dyn Fn() -> Duration,
    observer: &dyn Observer,
) -> crate::Result<()> {
    let model = Model::from_bytes(file)?;
    let mut link = Link {
        port,
        decoder: Decoder::new(),
        clock,
    };
    let sent = send(&mut link, &model, file, sign, observer);
    sent.map_err(|error| match error.downcast_ref::<Error>() {
        Some(own @ (Error::Cancelled | Error::TooLarge(_))) => own.clone(),
        _ => Error::Device(format!("{error:#}")),
    })
}

fn send(
    link: &mut Link<'_, impl Read + Write>,
    model: &Model<'_>,
    file: &[u8],
    sign: Sign<'_>,
    observer: &dyn Observer,
) -> Result<()> {
    let capacity = Capacity::parse(&link.exchange(Request::Hello)?);
    let capacity = capacity.context("the device's reply is too short; flash newer firmware")?;
    let mut file = Cow::from(file);
    if capacity.public_key.is_some() && file.len() == model.size() {
        file = sign(&file)
            .context("the device takes only signed models")?
            .into();
    }
    check(&capacity, model, &file)?;
    let progress = Progress::new(observer, "sending", file.len());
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
        "the device has one model slot, or a model that fills both, so it cannot be updated safely; \
         flash the model with a debug probe"
    );
    let (format, readable) = (model.format_version(), device.format_version);
    ensure!(
        u32::from(format) <= readable,
        "the model has format {format} and the device reads up to {readable}; update its firmware"
    );
    ensure!(
        model.signal_weights().is_none() || device.has_passages,
        "the device runs no passage model; build its firmware with the feature `passages`"
    );
    let missing = model.parts().filter(|&part| device.lacks(part));
    let missing = Vec::from_iter(missing.map(Part::name)).join(",");
    ensure!(
        missing.is_empty(),
        "the device lacks the engine's parts {missing}; build its firmware with those features of hcnn"
    );
    if let Some(key) = &device.public_key {
        let (header, rest) = file.split_at(Header::SIZE);
        signature::check(key, header, rest, &[])
            .map_err(|error| anyhow!("{error}; the device's public key is {}", hexadecimal(key)))?;
    }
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
        let (attempts, waits) = patience(request);
        for _ in 0..attempts {
            self.port
                .write_all(&frame)
                .context("cannot write to the port")?;
            if let Some(data) = self.await_reply(request, waits)? {
                return Ok(data);
            }
        }
        bail!(NO_REPLY)
    }

    /// Returns `None` when the request should be sent again.
    fn await_reply(&mut self, request: Request<'_>, mut waits: u32) -> Result<Option<Vec<u8>>> {
        let end = (self.clock)() + waits * REPLY_TIME;
        while waits > 0 && (self.clock)() < end {
            let mut byte = [0];
            match self.port.read_exact(&mut byte) {
                Err(error) if error.kind() == ErrorKind::TimedOut => {
                    waits -= 1;
                    continue;
                }
                result => result.context("cannot read from the port")?,
            }
            if !self.decoder.push(byte[0]) {
                continue;
            }
            match self.decoder.payload().and_then(Reply::parse) {
                Some(reply) if reply.status == UpdateError::DamagedFrame.code() => break,
                Some(reply) if reply.tag == request.tag() => {
                    let cause = || plain(&String::from_utf8_lossy(reply.data));
                    ensure!(reply.status != UpdateError::Locked.code(), LOCKED);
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
    use super::*;

    #[test]
    fn a_device_of_an_older_format_is_refused_with_the_remedy() {
        let old = include_bytes!("../../../tests/stored/index.hcnn");
        let sections = &old[Header::SIZE..];
        let new = [&Header::for_sections(2, sections).to_bytes(), sections].concat();
        // Protocol 1, format 1, two slots with room to spare, and every part.
        let hello = [1_u32, 1, 1 << 20, 1 << 20, 2, u32::MAX, 0].map(u32::to_le_bytes);
        let device = Capacity::parse(hello.as_flattened()).unwrap();
        let checked = |file: &[u8]| check(&device, &Model::from_bytes(file).unwrap(), file);
        checked(old).unwrap();
        let error = checked(&new).unwrap_err().to_string();
        assert!(error.contains("update its firmware"), "{error}");
    }
}
