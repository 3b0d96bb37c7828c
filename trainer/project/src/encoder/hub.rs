//! Fetches one file from the Hugging Face hub, over a network that may fail.
//!
//! The hf-hub crate would cost users more than it saves us. Its 0.5 ignores the system's
//! certificates, so it fails behind a proxy that inspects TLS. Its 1.0 adds over 100 crates to the
//! build, among them aws-lc, and so minutes to an installation.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow, ensure};
use hcnn_pipeline::{Error, Level, Observer, Progress};
use ureq::Body;
use ureq::http::{Method, Request, Response, Uri};

use super::part::Part;
use super::token;
use crate::http::{self, Environment};

/// In a row, without getting further.
const ATTEMPTS: u32 = 5;
const PATIENCE: Duration = Duration::from_secs(60);
/// The hub counts requests over five minutes. If it asks for more, the user had better come back.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const MOST_REDIRECTS: usize = 10;
/// A model is held in memory.
const MOST_BYTES: u64 = 4 << 30;

pub struct Hub<'a> {
    environment: &'a Environment,
    observer: &'a dyn Observer,
    patience: Duration,
    /// Doubles after each failure.
    first_pause: Duration,
}

enum Failure {
    /// Worth another attempt, after the pause that the server may have asked for.
    Passing(anyhow::Error, Option<Duration>),
    Lasting(anyhow::Error),
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Lasting(error)
    }
}

/// The end of a chain of redirects.
struct Reply {
    response: Response<Body>,
    from: Uri,
    /// The SHA-256 that the hub gives for a large file.
    digest: Option<String>,
}

impl<'a> Hub<'a> {
    pub fn new(
        environment: &'a Environment,
        first_pause: Duration,
        observer: &'a dyn Observer,
    ) -> Self {
        let seconds = environment.get("HF_HUB_DOWNLOAD_TIMEOUT");
        let seconds = seconds.and_then(|text| text.parse::<u16>().ok().filter(|&n| n > 0));
        Self {
            environment,
            observer,
            patience: seconds.map_or(PATIENCE, |seconds| Duration::from_secs(seconds.into())),
            first_pause,
        }
    }

    /// Its address, without any password.
    pub fn name(&self) -> Result<String> {
        Ok(origin(&http::parse(self.address())?))
    }

    fn address(&self) -> &str {
        let mirror = self.environment.get("HF_ENDPOINT");
        (mirror.unwrap_or("https://huggingface.co")).trim_end_matches('/')
    }

    /// A model's file, unless the hub has none. A large one is kept at `saved` until it is whole.
    pub fn fetch(&self, model: &str, file: &str, saved: Option<&Path>) -> Result<Option<Vec<u8>>> {
        let offline = self.environment.get("HF_HUB_OFFLINE").unwrap_or_default();
        ensure!(
            !["1", "on", "yes", "true"].contains(&&*offline.to_ascii_lowercase()),
            "HF_HUB_OFFLINE forbids downloading it; unset that once, or give a folder that holds \
             the model"
        );
        let url = format!("{}/{model}/resolve/main/{file}", self.address());
        let mut part = Part::default();
        if let Some(saved) = saved {
            let ask = |_: &mut Part| self.follow(Method::HEAD, &url, 0);
            if let Some(digest) = self.retry(&mut part, ask)?.digest {
                part = Part::resume(saved, digest)?;
            }
        }
        let found = self.retry(&mut part, |part| self.receive(&url, model, file, part))?;
        Ok(found.then(|| part.finish()))
    }

    fn retry<T>(
        &self,
        part: &mut Part,
        attempt: impl Fn(&mut Part) -> Result<T, Failure>,
    ) -> Result<T> {
        let (mut failures, mut furthest) = (0, part.len());
        loop {
            let (error, asked) = match attempt(part) {
                Ok(done) => return Ok(done),
                Err(Failure::Lasting(error)) => return Err(error),
                Err(Failure::Passing(error, asked)) => (error, asked),
            };
            if part.is_resumable() && part.len() > furthest {
                (failures, furthest) = (0, part.len());
            }
            let pause = (self.first_pause * (1 << failures)).max(asked.unwrap_or_default());
            failures += 1;
            if failures == ATTEMPTS || pause > LONGEST_PAUSE {
                return Err(error);
            }
            let note = format!("the teacher's download is tried again in {pause:.0?}");
            self.observer.tell(Level::Note, &note);
            let start = Instant::now();
            while let Some(left) = pause.checked_sub(start.elapsed()) {
                ensure!(!self.observer.is_cancelled(), Error::Cancelled);
                thread::sleep(left.min(Duration::from_millis(50)));
            }
        }
    }

    /// Adds the rest of the file to `part`, and says whether the hub has it.
    fn receive(
        &self,
        url: &str,
        model: &str,
        file: &str,
        part: &mut Part,
    ) -> Result<bool, Failure> {
        if !part.is_resumable() {
            part.clear()?;
        }
        let failed = |why: &str| anyhow!("the download of {file} failed: {why}; try again");
        let Reply { response, from, .. } = self.follow(Method::GET, url, part.len())?;
        let range = header(&response, "content-range").unwrap_or_default();
        let is_hub = origin(&from) == self.name()?;
        match response.status().as_u16() {
            200 => part.clear()?,
            206 if range.starts_with(&format!("bytes {}-", part.len())) => {}
            416 if part.len() > 0 && part.keeps_promise() => return Ok(true),
            206 | 416 => {
                part.clear()?;
                return Err(Failure::Passing(failed("the wrong part was sent"), None));
            }
            404 if is_hub => return Ok(false),
            status @ (401 | 403) if is_hub => Err(anyhow!(self.refusal(status, model)?))?,
            status => Err(failed(&format!("{} gave status {status}", origin(&from))))?,
        }

        let start = part.len();
        let total = (response.body().content_length().unwrap_or(0)).saturating_add(start as u64);
        let task = format!("teacher: downloading {file}");
        let progress = Progress::new(self.observer, &task, total as usize);
        let mut body = response.into_body().into_reader();
        let mut buffer = vec![0; 1 << 16];
        let mut count = start;
        loop {
            progress.advance(count).map_err(anyhow::Error::from)?;
            if total.max(part.len() as u64) > MOST_BYTES {
                part.clear()?;
                Err(anyhow!("its {file} is over 4 GiB; choose a smaller model"))?;
            }
            count = (body.read(&mut buffer))
                .map_err(|error| Failure::Passing(failed(&error.to_string()), None))?;
            if count == 0 {
                break;
            }
            part.append(&buffer[..count])?;
        }
        if part.keeps_promise() {
            return Ok(true);
        }
        part.clear()?;
        let error = failed("its checksum is not the one that the hub promised");
        // Only if it was resumed may the fault lie in the earlier piece.
        Err(match start {
            0 => Failure::Lasting(error),
            _ => Failure::Passing(error, None),
        })
    }

    fn refusal(&self, status: u16, model: &str) -> Result<String> {
        let hub = self.name()?;
        let cause = match status {
            // The hub answers so for a name that does not exist too, to hide private models.
            401 => {
                "has no public model of that name, and got no valid token (status 401); check \
                    the spelling"
            }
            _ => "forbids this download (status 403); a mirror or a firewall may not allow it",
        };
        let proviso = match is_private(&http::parse(self.address())?) {
            true => "",
            false => ". A token is sent only if HF_ENDPOINT begins with https://",
        };
        Ok(format!(
            "{hub} {cause}. If the model is gated or private, ask for access at {hub}/{model}, and \
             set HF_TOKEN to a token of that account which may read it{proviso}"
        ))
    }

    /// Asks for `url` from the byte `start` on, wherever that leads.
    fn follow(&self, method: Method, url: &str, start: usize) -> Result<Reply, Failure> {
        let (hub, mut from, mut digest) = (self.name()?, http::parse(url)?, None);
        for _ in 0..MOST_REDIRECTS {
            let is_hub = origin(&from) == hub;
            let response = self.send(&method, &from, start, is_hub && is_private(&from))?;
            let status = response.status().as_u16();
            if let 408 | 429 | 500 | 502.. = status {
                let error = anyhow!("{} gave status {status}; try again later", origin(&from));
                let asked = http::retry_after(response.headers(), SystemTime::now());
                return Err(Failure::Passing(error, asked));
            }
            // The storage behind the hub tags files with another kind of hash.
            if is_hub && status < 400 {
                digest = digest.or_else(|| promised_digest(&response));
            }
            match header(&response, "location") {
                Some(location) if response.status().is_redirection() => {
                    from = redirect(&from, location)?;
                }
                _ => {
                    return Ok(Reply {
                        response,
                        from,
                        digest,
                    });
                }
            }
        }
        Err(anyhow!("{hub} redirects without end; check HF_ENDPOINT").into())
    }

    fn send(
        &self,
        method: &Method,
        uri: &Uri,
        start: usize,
        with_token: bool,
    ) -> Result<Response<Body>, Failure> {
        if self.observer.is_cancelled() {
            return Err(Failure::Lasting(Error::Cancelled.into()));
        }
        let mut request = Request::builder().method(method).uri(uri);
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        let token = with_token.then(|| token::authorization(self.environment));
        let token = token.transpose()?.flatten();
        if let Some(token) = &token {
            request = request.header("authorization", token);
        }
        let connect = self.patience.min(PATIENCE);
        let agent = http::agent(&uri.to_string(), self.environment, connect, self.patience)?;
        match agent.run(request.body(()).map_err(anyhow::Error::from)?) {
            // A token that has expired must not bar a public model.
            Ok(response) if response.status() == 401 && token.is_some() => {
                self.send(method, uri, start, false)
            }
            Ok(response) => Ok(response),
            Err(error) => {
                let is_tls = match &error {
                    ureq::Error::Io(error) => error.kind() == ErrorKind::InvalidData,
                    other => matches!(other, ureq::Error::Tls(_) | ureq::Error::Rustls(_)),
                };
                let error = anyhow::Error::from(error).context(format!(
                    "cannot reach {}; check the network, or give a folder that holds the model",
                    origin(uri)
                ));
                Err(match is_tls {
                    true => Failure::Lasting(error),
                    false => Failure::Passing(error, None),
                })
            }
        }
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn promised_digest(response: &Response<Body>) -> Option<String> {
    let own = header(response, "etag").filter(|_| response.status().is_success());
    let tag = header(response, "x-linked-etag").or(own)?.trim_matches('"');
    let is_digest = tag.len() == 64 && tag.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest.then(|| tag.to_ascii_lowercase())
}

/// The scheme, host and port.
fn origin(uri: &Uri) -> String {
    let port = uri.port().map(|port| format!(":{port}"));
    let [scheme, host, port] =
        [uri.scheme_str(), uri.host(), port.as_deref()].map(Option::unwrap_or_default);
    format!("{scheme}://{host}{port}").to_ascii_lowercase()
}

/// Whether nobody on the way can read a request.
fn is_private(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https") || http::is_loopback(uri)
}

fn redirect(from: &Uri, location: &str) -> Result<Uri> {
    let scheme = from.scheme_str().unwrap_or_default();
    let authority = from.authority().map_or("", |authority| authority.as_str());
    let folder = from.path().rsplit_once('/').unwrap_or_default().0;
    let to = http::parse(location).or_else(|_| {
        http::parse(&match location.as_bytes() {
            [b'/', b'/', ..] => format!("{scheme}:{location}"),
            [b'/', ..] => format!("{scheme}://{authority}{location}"),
            _ => format!("{scheme}://{authority}{folder}/{location}"),
        })
    })?;
    ensure!(
        is_private(&to) || !is_private(from),
        "{} redirects to {}, which is not encrypted; set HF_ENDPOINT to another mirror",
        origin(from),
        origin(&to)
    );
    Ok(to)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_may_be_relative_but_may_not_drop_encryption() {
        let from = http::parse("https://hub.test/a/b?c").unwrap();
        for (location, expected) in [
            ("https://store.test/x?y", "https://store.test/x?y"),
            ("//store.test/x", "https://store.test/x"),
            ("/x?y", "https://hub.test/x?y"),
            ("x", "https://hub.test/a/x"),
        ] {
            assert_eq!(redirect(&from, location).unwrap(), expected);
        }
        let error = redirect(&from, "http://hub.test/x").unwrap_err();
        assert!(error.to_string().contains("not encrypted"));
    }
}
