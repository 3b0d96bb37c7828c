//! A chat endpoint on the loopback interface, which replies as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

/// A response that may be tried again at once.
pub fn response(status: u16, body: &Value) -> Option<String> {
    let body = body.to_string();
    Some(format!(
        "HTTP/1.1 {status} -\r\nRetry-After: 0\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    ))
}

pub fn completion(message: Value, finish_reason: &str) -> Option<String> {
    let choice = json!({"message": message, "finish_reason": finish_reason});
    response(200, &json!({"choices": [choice]}))
}

/// A question that no other request's number gives.
pub fn numbered(number: usize) -> Option<String> {
    let content = json!({"questions": [format!("query x{number}")]}).to_string();
    completion(json!({"content": content}), "stop")
}

impl Server {
    /// `reply` gets each request and its number, from 0. With `None` the server stays silent.
    pub fn new(reply: impl Fn(usize, &Value) -> Option<String> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let log = requests.clone();
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for (number, stream) in listener.incoming().enumerate() {
                let (mut reader, mut head) = (BufReader::new(stream.unwrap()), String::new());
                while reader.read_line(&mut head).unwrap() > 2 {}
                let length = head
                    .lines()
                    .find_map(|l| l.strip_prefix("content-length: "));
                let mut body = vec![0; length.unwrap().parse().unwrap()];
                reader.read_exact(&mut body).unwrap();
                let body = serde_json::from_slice(&body).unwrap();
                let response = reply(number, &body);
                log.lock().unwrap().push(Request { head, body });
                match response {
                    Some(response) => drop(reader.get_mut().write_all(response.as_bytes())),
                    None => silent.push(reader),
                }
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The command that asks it about the folder's three answers.
    pub fn command(&self) -> String {
        format!("suggest q.csv --endpoint {} --model m", self.url)
    }
}
