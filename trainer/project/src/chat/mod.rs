//! A client for the chat completions of OpenAI's API, which Ollama and llama.cpp serve too.

mod dialect;

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};
use hcnn_pipeline::message::plain;
use hcnn_pipeline::suggest::{Chat, Prompt, Reply};
use hcnn_pipeline::{Level, Observer};
use serde_json::Value;
use ureq::Agent;

use crate::http::{self, Environment};
use dialect::Dialect;

/// The variable that holds the key for any endpoint.
pub const KEY: &str = "HCNN_API_KEY";

/// OpenAI's own variable, which no other company's host may see.
const OPENAI_KEY: &str = "OPENAI_API_KEY";

/// The warning for a client that [is exposed](Client::is_exposed).
pub const EXPOSED: &str =
    "the address starts with http:, so others on the network can read what is sent";

const CONNECT: Duration = Duration::from_secs(30);
const TRIES: u32 = 6;
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const MAX_REPLY_BYTES: u64 = 4 << 20;
const SHOWN_CHARS: usize = 300;

/// How much to ask of a server.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Endpoint", about = None, long_about = None)]
pub struct Limits {
    /// The most tokens in one reply, a model's reasoning included
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_tokens, value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// How long to wait for one reply
    #[arg(long, value_name = "SECONDS", default_value_t = Self::USUAL.timeout, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// How many requests to have under way at once
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.jobs, value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,
}

impl Limits {
    pub const USUAL: Self = Self {
        max_tokens: 4096,
        timeout: 600,
        jobs: 1,
    };
}

/// A model at an endpoint. It holds the key, and so has no `Debug`.
pub struct Client {
    agent: Agent,
    url: String,
    /// The address without its query, which may hold a secret.
    pub address: String,
    /// Whether what is sent can be read on its way.
    pub is_exposed: bool,
    /// The variable that the key came from, if there is one.
    pub key_name: Option<&'static str>,
    key: String,
    model: String,
    limits: Limits,
    /// What the server last took.
    dialect: Mutex<Dialect>,
}

impl Client {
    /// Sends nothing yet. `endpoint` is a host, an API's base or the whole address.
    pub fn new(
        endpoint: &str,
        model: &str,
        limits: Limits,
        environment: &Environment,
    ) -> Result<Self> {
        let (base, query) = endpoint.split_at(endpoint.find('?').unwrap_or(endpoint.len()));
        let authority = base.rsplit("://").next().and_then(|a| a.split('/').next());
        ensure!(
            !authority.unwrap_or(base).contains('@'),
            "take the name and password out of --endpoint, and put the key in {KEY}"
        );
        let (base, uri) = (base.trim_end_matches('/'), http::parse(base)?);
        let address = match uri.path().trim_end_matches('/') {
            "" => format!("{base}/v1/chat/completions"),
            path if path.ends_with("/chat/completions") => base.into(),
            _ => format!("{base}/chat/completions"),
        };
        let host = uri.host().unwrap_or_default().to_ascii_lowercase();
        let ip = host.trim_matches(['[', ']']).parse();
        let is_local = host == "localhost" || ip.is_ok_and(|ip: IpAddr| ip.is_loopback());
        let is_exposed = !is_local && uri.scheme_str() == Some("http");
        let key = match is_local || host == "api.openai.com" && !is_exposed {
            true => environment.first(&[KEY, OPENAI_KEY]),
            false => environment.first(&[KEY]),
        };
        if let Some((name, key)) = key {
            ensure!(
                key.bytes().all(|byte| byte.is_ascii_graphic()),
                "{name} holds a space or another character that no key has; set it again"
            );
        }
        let silence = Duration::from_secs(limits.timeout.into());
        Ok(Self {
            agent: http::agent(&address, environment, CONNECT, silence)?,
            url: format!("{address}{query}"),
            address: plain(&address),
            is_exposed,
            key_name: key.map(|(name, _)| name),
            key: key.map_or("", |(_, key)| key).into(),
            model: model.into(),
            limits,
            dialect: Mutex::default(),
        })
    }

    /// The response's status, its `Retry-After` and its body.
    fn post(&self, body: &Value) -> Result<(u16, Option<Duration>, Value), ureq::Error> {
        // A server that keeps the line alive with spaces is never silent.
        let whole = Duration::from_secs(self.limits.timeout.into());
        let request = self.agent.post(&self.url).config();
        let mut request = request.timeout_global(Some(whole)).build();
        if !self.key.is_empty() {
            request = request.header("authorization", format!("Bearer {}", self.key));
        }
        let request = request.content_type("application/json");
        let mut response = request.send(body.to_string())?;
        let wait = http::retry_after(response.headers(), SystemTime::now());
        let reader = response.body_mut().with_config().limit(MAX_REPLY_BYTES);
        let bytes = reader.read_to_vec()?;
        let text = String::from_utf8_lossy(&bytes);
        let body = serde_json::from_str(&text).unwrap_or_else(|_| text.into());
        Ok((response.status().as_u16(), wait, body))
    }

    /// A server's `text` without the key. Local servers take stand-ins such as "x", which are no secret.
    fn redacted(&self, text: &str) -> String {
        match self.key.len() {
            0..8 => text.into(),
            _ => text.replace(&self.key, "[key]"),
        }
    }

    /// The start of a server's `text`, safe to print.
    fn shown(&self, text: &str) -> String {
        let start: String = self
            .redacted(text.trim())
            .chars()
            .take(SHOWN_CHARS)
            .collect();
        plain(&start)
    }

    fn complete(&self, prompt: &Prompt, observer: &dyn Observer) -> Result<Reply> {
        let shared = || self.dialect.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut dialect, address) = (*shared(), &self.address);
        let (mut tries, mut has_timed_out) = (0, false);
        loop {
            let request = dialect.request(prompt, &self.model, self.limits.max_tokens);
            let (cause, wait) = match self.post(&request) {
                Ok((200..300, _, body)) if body["error"].is_null() => {
                    let reply = self.reply_in(&body)?;
                    // With a format to keep to, LM Studio takes a reasoning model's reply for its thoughts.
                    if let Some(free) = dialect
                        .without_format()
                        .filter(|_| reply == Reply::Whole(String::new()))
                    {
                        dialect = free;
                        continue;
                    }
                    *shared() = dialect;
                    return Ok(reply);
                }
                Ok((status, wait, body)) => {
                    // A gateway reports a failure that comes after its headers in the body.
                    let inner = body["error"]["code"].as_u64().filter(|_| status < 300);
                    let status = inner.map_or(status, |code| code.min(999) as u16);
                    let message = self.shown(message_in(&body));
                    if status == 413 || is_about_the_prompt(&body) {
                        return Ok(Reply::Refused(message));
                    } else if let Some(plainer) = dialect.plainer(status, message_in(&body)) {
                        dialect = plainer;
                        continue;
                    }
                    self.check_is_passing(status, &body, &message)?;
                    (format!("{address} answered {status}: {message}"), wait)
                }
                Err(ureq::Error::Timeout(_)) if has_timed_out => bail!(
                    "{address} did not answer in time; raise --timeout, or choose a smaller model"
                ),
                Err(ureq::Error::Timeout(_)) => {
                    has_timed_out = true;
                    (format!("{address} did not answer in time"), None)
                }
                Err(ureq::Error::Io(error)) if is_dropped(&error) => {
                    (format!("{address} closed the connection"), None)
                }
                Err(ureq::Error::BodyExceedsLimit(_)) => bail!(
                    "{address} sent more than {} MiB, the limit for a reply; check --endpoint",
                    MAX_REPLY_BYTES >> 20
                ),
                Err(error) => bail!(
                    "cannot reach {address} ({}); check --endpoint, and that the server is running",
                    self.shown(&error.to_string().replace(&self.url, address))
                ),
            };
            let wait = wait.unwrap_or(Duration::from_secs(2 << tries));
            let seconds = wait.as_secs_f64().ceil();
            tries += 1;
            ensure!(tries < TRIES, "{cause}; try again later");
            ensure!(wait <= LONGEST_WAIT, "{cause}; try again in {seconds} s");
            observer.tell(
                Level::Note,
                &format!("{cause}; trying again in {seconds} s"),
            );
            std::thread::sleep(wait);
        }
    }

    /// Fails, with the remedy, unless waiting may help.
    fn check_is_passing(&self, status: u16, body: &Value, message: &str) -> Result<()> {
        let is_unpaid = ["type", "code"]
            .iter()
            .any(|field| body["error"][field] == "insufficient_quota");
        let remedy = match (status, self.key_name) {
            // The message is left out, as OpenAI's quotes part of the key.
            (401, Some(name)) => bail!("{} refused the key in {name}; check it", self.address),
            (401, None) => bail!("{} needs a key; put it in {KEY}", self.address),
            _ if is_unpaid || status == 402 => "check the account's credit",
            (408 | 409 | 429 | 500 | 502.., _) => return Ok(()),
            (300..=399, _) => "give --endpoint the address that it has moved to",
            (403, _) => "check that the key may use this model",
            _ => "check --model, and --endpoint, which usually ends in /v1",
        };
        bail!("{} answered {status}: {message}; {remedy}", self.address)
    }

    fn reply_in(&self, body: &Value) -> Result<Reply> {
        let choice = &body["choices"][0];
        ensure!(
            body["choices"].is_array(),
            "{} sent no chat completion; check --endpoint, which usually ends in /v1",
            self.address
        );
        // Reasoning that a server sets apart, in another field or another kind of part, is not read.
        let text = self.redacted(&match &choice["message"]["content"] {
            Value::Array(parts) => parts.iter().filter_map(|p| p["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        });
        let refusal = choice["message"]["refusal"].as_str().unwrap_or_default();
        let written = body["usage"]["completion_tokens"].as_u64();
        Ok(match choice["finish_reason"].as_str() {
            _ if !refusal.is_empty() => {
                Reply::Refused(format!("the model refused: {}", self.shown(refusal)))
            }
            Some("content_filter") => Reply::Refused("the service's filter held it back".into()),
            Some("length") if written.is_some_and(|own| own < self.limits.max_tokens.into()) => {
                Reply::Crowded(text)
            }
            Some("length") => Reply::Cut(text),
            _ => Reply::Whole(text.trim().into()),
        })
    }
}

/// An error's message, wherever this server puts it.
fn message_in(body: &Value) -> &str {
    let (error, listed) = (&body["error"], &body[0]["error"]["message"]);
    let places = [
        &error["message"],
        error,
        listed,
        &body["message"],
        &body["detail"],
        body,
    ];
    let message = places.into_iter().find_map(Value::as_str);
    message.unwrap_or("no reason was given")
}

/// Whether the error is this prompt's alone: too long for the model, or filtered.
fn is_about_the_prompt(body: &Value) -> bool {
    let error = &body["error"];
    error["type"] == "exceed_context_size_error"
        || error["code"] == "context_length_exceeded"
        || error["code"] == "content_filter"
}

fn is_dropped(error: &std::io::Error) -> bool {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(
        error.kind(),
        BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
    )
}

impl Chat for Client {
    fn ask(
        &self,
        prompts: &[Prompt],
        observer: &dyn Observer,
        hear: &mut dyn FnMut(usize, Reply) -> hcnn_pipeline::Result<()>,
    ) -> hcnn_pipeline::Result<()> {
        let (next, has_failed) = (&AtomicUsize::new(0), &AtomicBool::new(false));
        let (sender, replies) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in vec![sender; self.limits.jobs.into()] {
                scope.spawn(move || {
                    while !has_failed.load(Ordering::SeqCst) {
                        let position = next.fetch_add(1, Ordering::SeqCst);
                        let Some(prompt) = prompts.get(position) else {
                            break;
                        };
                        // No more is asked until this reply is saved, or has stopped the run.
                        let (heard, wait) = mpsc::channel::<()>();
                        let _ = sender.send((position, self.complete(prompt, observer), heard));
                        let _ = wait.recv();
                    }
                });
            }
            // Replies that are under way at a failure have been paid for, so they are still heard.
            let mut result = Ok(());
            for (position, reply, _heard) in replies {
                let reply = reply.map_err(hcnn_pipeline::Error::from);
                result = result.and(reply.and_then(|reply| hear(position, reply)));
                has_failed.store(result.is_err(), Ordering::SeqCst);
            }
            result
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is sent.
    fn client(endpoint: &str, variable: &str) -> Result<Client> {
        let limits = Limits {
            max_tokens: 1,
            timeout: 1,
            jobs: 1,
        };
        Client::new(
            endpoint,
            "m",
            limits,
            &[(variable, "key")].into_iter().collect(),
        )
    }

    #[test]
    fn an_endpoint_is_a_host_a_base_or_the_whole_address() {
        for path in ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1?secret"] {
            let client = client(&format!("https://a.test{path}"), KEY).unwrap();
            assert_eq!(client.address, "https://a.test/v1/chat/completions");
            assert_eq!(
                client.url.ends_with("completions?secret"),
                path.contains('?')
            );
        }
        let error = client("https://me:secret@a.test", KEY).err().unwrap();
        assert!(!error.to_string().contains("secret"));
    }

    #[test]
    fn openais_key_goes_to_no_other_computer() {
        for (endpoint, is_sent) in [
            ("https://api.openai.com/v1", true),
            ("http://[::1]:8080", true),
            ("http://api.openai.com/v1", false),
            ("https://api.openai.com.a.test/v1", false),
        ] {
            let has_key = |variable| client(endpoint, variable).unwrap().key_name.is_some();
            assert_eq!([has_key(OPENAI_KEY), has_key(KEY)], [is_sent, true]);
        }
    }
}
