//! A hub and the storage behind it, each on a loopback port.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, thread};

use hcnn_pipeline::{Observer, Silent};
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use crate::encoder::Encoder;
use crate::encoder::files::{Files, WEIGHTS};
use crate::encoder::hub::Hub;
use crate::http::Environment;

pub const NAME: &str = "museum/tiny";
pub const TOKEN: &str = "hf_secret";

/// What goes wrong when the storage sends the weights.
#[derive(Clone, Copy)]
pub enum Fault {
    /// Hangs up after this many bytes.
    CutAfter(usize),
    FlippedBit,
    IgnoresRange,
    /// A status line, and any headers.
    Status(&'static str),
}

#[derive(Default)]
pub struct State {
    pub files: Files,
    /// One for each of the next downloads of the weights.
    pub faults: VecDeque<Fault>,
    /// The status for a request with a token other than [`TOKEN`], and for one with none.
    pub gate: [Option<&'static str>; 2],
    pub promises_nothing: bool,
    pub hangs_up: bool,
    pub requests: Vec<String>,
}

pub struct MockHub {
    state: Arc<Mutex<State>>,
    pub variables: Vec<(&'static str, String)>,
    pub cache: TempDir,
}

impl MockHub {
    pub fn serving(files: Files) -> Self {
        let state = Arc::new(Mutex::new(State {
            files,
            ..State::default()
        }));
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [hub, storage] =
            (listeners.each_ref()).map(|port| format!("http://{}", port.local_addr().unwrap()));
        for listener in listeners {
            let (state, storage) = (state.clone(), storage.clone());
            thread::spawn(move || {
                for mut stream in listener.incoming().map(Result::unwrap) {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                    let reply = state.lock().unwrap().reply(&head.join("\n"), &storage);
                    // A client that is cancelled does not wait for it.
                    let _ = stream.write_all(&reply);
                }
            });
        }
        Self {
            state,
            variables: vec![("HF_ENDPOINT", hub)],
            cache: tempdir().unwrap(),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn open(&self, name: &str) -> anyhow::Result<Encoder> {
        self.open_observed(name, &Silent)
    }

    pub fn open_observed(&self, name: &str, observer: &dyn Observer) -> anyhow::Result<Encoder> {
        let environment: Environment = self.variables.iter().cloned().collect();
        let hub = Hub::new(&environment, Duration::from_millis(1), observer);
        Encoder::open_with(name, hub, self.cache.path(), observer)
    }

    pub fn error(&self, name: &str) -> String {
        format!("{:#}", self.open(name).err().unwrap())
    }

    /// Checks that opening fails with `message`, and leaves nothing in the cache.
    pub fn refuses(&self, name: &str, message: &str) {
        let error = self.error(name);
        assert!(
            error.contains(message) && !error.contains("secret"),
            "{error}"
        );
        assert_eq!(files_under(self.cache.path()), [] as [PathBuf; 0]);
    }

    /// The byte at which each download of the weights began, since this was last asked.
    pub fn starts(&self) -> Vec<usize> {
        let requests = std::mem::take(&mut self.state().requests);
        let downloads = requests.iter().filter(|r| r.starts_with("GET /store"));
        downloads.map(|request| start(request)).collect()
    }
}

impl State {
    /// Like the real hub, gives a large file's checksum and redirects to where it is stored.
    fn reply(&mut self, request: &str, storage: &str) -> Vec<u8> {
        self.requests.push(request.to_owned());
        if self.hangs_up {
            return Vec::new();
        }
        let path = request.split(' ').nth(1).unwrap();
        if path == "/store" {
            return self.weights(request);
        }
        let refusal = match header(request, "authorization: Bearer ") {
            Some(TOKEN) => None,
            Some(_) => self.gate[0],
            None => self.gate[1],
        };
        if let Some(status) = refusal {
            return head(status, 0);
        }
        let Some(file) = path.strip_prefix(&format!("/{NAME}/resolve/main/")) else {
            return head("401 Unauthorized", 0);
        };
        match self.files.0.get(file) {
            Some(bytes) if file == WEIGHTS => {
                let mut found = format!("302 Found\r\nlocation: {storage}/store");
                if !self.promises_nothing {
                    found += &format!("\r\nx-linked-etag: \"{:x}\"", Sha256::digest(bytes));
                }
                head(&found, 0)
            }
            Some(bytes) if request.starts_with("HEAD") => head("200 OK", bytes.len()),
            Some(bytes) => [head("200 OK", bytes.len()), bytes.clone()].concat(),
            None => head("404 Not Found", 0),
        }
    }

    fn weights(&mut self, request: &str) -> Vec<u8> {
        let mut bytes = self.files.0[WEIGHTS].clone();
        let (mut start, length) = (start(request), bytes.len());
        if request.starts_with("HEAD") {
            // The storage's own tag is as long as a SHA-256, and is not one.
            return head(&format!("200 OK\r\netag: \"{:064}\"", 0), length);
        }
        match self.faults.pop_front() {
            Some(Fault::CutAfter(count)) => bytes.truncate(start + count),
            Some(Fault::FlippedBit) => bytes[length - 4] ^= 1,
            Some(Fault::IgnoresRange) => start = 0,
            Some(Fault::Status(status)) => return head(status, 0),
            None => {}
        }
        let status = match start {
            0 => "200 OK".to_owned(),
            _ if start >= length => return head("416 Range Not Satisfiable", 0),
            _ => format!(
                "206 Partial\r\ncontent-range: bytes {start}-{}/{length}",
                length - 1
            ),
        };
        [&head(&status, length - start), &bytes[start..]].concat()
    }
}

fn head(status: &str, length: usize) -> Vec<u8> {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n").into()
}

fn header<'a>(request: &'a str, beginning: &str) -> Option<&'a str> {
    request
        .lines()
        .find_map(|line| line.strip_prefix(beginning))
}

fn start(request: &str) -> usize {
    header(request, "range: bytes=").map_or(0, |range| range.trim_end_matches('-').parse().unwrap())
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        return vec![path.to_owned()];
    };
    entries
        .flat_map(|entry| files_under(&entry.unwrap().path()))
        .collect()
}
