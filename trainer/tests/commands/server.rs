//! `trainer serve`, asked as its page asks.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::folder::Folder;

pub struct Server {
    child: Child,
    pub address: String,
    /// Starts every path.
    pub token: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Server {
    pub fn new(folder: &Folder, typed: &str) -> Self {
        let mut child = folder
            .command(typed)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let [address, token] = [2, 3].map(|part| line.split('/').nth(part).unwrap().into());
        Self {
            child,
            address,
            token,
        }
    }

    /// For a project of `q.csv`, with these further `settings`.
    pub fn of_project(folder: &Folder, settings: &str) -> Self {
        folder.write(
            "trainer.toml",
            &format!("# Ours\ndata = [\"q.csv\"] # kept\n{settings}"),
        );
        Self::new(folder, "serve --port 0")
    }

    /// The status and the body. `headers` each end in a line break.
    pub fn send(&self, request: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let (status, body) = self.exchange(request, headers, body);
        (status, String::from_utf8(body).unwrap())
    }

    pub fn exchange(&self, request: &str, headers: &str, body: &[u8]) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = request.replacen(" /", &format!(" /{}/", self.token), 1);
        let mut head = format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}");
        for (name, value) in [
            ("Host", self.address.clone()),
            ("Content-Length", body.len().to_string()),
        ] {
            if !headers.contains(name) {
                head += &format!("{name}: {value}\r\n");
            }
        }
        stream
            .write_all(&[head.as_bytes(), b"\r\n", body].concat())
            .unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let head = response.windows(4).position(|own| own == b"\r\n\r\n");
        let status = str::from_utf8(&response[9..12]).unwrap().parse().unwrap();
        (status, response.split_off(head.unwrap() + 4))
    }

    pub fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.send(&format!("GET /api/{path}"), "", b"").1).unwrap()
    }

    #[track_caller]
    pub fn upload(&self, path: &str, body: impl AsRef<[u8]>, status: u16) -> Value {
        let headers = "X-Workbench: 1\r\nContent-Type: application/json\r\n";
        let response = self.send(&format!("POST /api/{path}"), headers, body.as_ref());
        assert_eq!(response.0, status, "{path}: {}", response.1);
        serde_json::from_str(&response.1).unwrap()
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value, status: u16) -> Value {
        self.upload(path, body.to_string(), status)
    }

    /// Adds a question about dogs.
    #[track_caller]
    pub fn add(&self, sheet: &str, question: &str, status: u16) -> Value {
        let edit = json!({"kind": "put", "key": question, "typed": {"id": "dogs", "question": question}, "ends_answer": false});
        self.post("edit", json!({"sheet": sheet, "edit": edit}), status)
    }

    #[track_caller]
    pub fn set(&self, table: &str, key: &str, value: Value, status: u16) -> Value {
        self.post(
            "setting",
            json!({"table": table, "key": key, "value": value, "name": "it"}),
            status,
        )
    }

    #[track_caller]
    pub fn settle(&self, question: &str, decision: Value) -> Value {
        let questions = [json!({"question": question, "language": "en"})];
        self.post(
            "settle",
            json!({"questions": questions, "decision": decision}),
            200,
        )
    }
}
