//! What `serve` accepts and refuses. `web/workbench/tests` drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::folder::{Folder, QUESTIONS};

struct Server {
    child: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Server {
    fn new(folder: &Folder, typed: &str) -> Self {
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
        let address = line
            .split("//")
            .nth(1)
            .unwrap()
            .trim_end_matches('/')
            .into();
        Self { child, address }
    }

    fn of_project(folder: &Folder) -> Self {
        folder.write("trainer.toml", "# Ours\ndata = [\"q.csv\"] # kept\n");
        Self::new(folder, "serve --port 0")
    }

    /// The status and the body. `headers` each end in a line break.
    fn send(&self, request: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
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
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (
            response[9..12].parse().unwrap(),
            response.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.send(&format!("GET /api/{path}"), "", b"").1).unwrap()
    }

    #[track_caller]
    fn post(&self, path: &str, body: impl AsRef<[u8]>, status: u16) -> Value {
        let response = self.send(
            &format!("POST /api/{path}"),
            "X-Workbench: 1\r\n",
            body.as_ref(),
        );
        assert_eq!(response.0, status, "{path}: {}", response.1);
        serde_json::from_str(&response.1).unwrap()
    }

    /// Adds a row to a sheet of three columns.
    #[track_caller]
    fn add(&self, sheet: &str, question: &str, status: u16) -> Value {
        let (columns, cells) = (["id", "question", "answer"], ["dogs", question, ""]);
        let edit = json!({"sheet": sheet, "columns": columns, "kind": "add", "cells": cells});
        self.post("edit", edit.to_string(), status)
    }
}

#[test]
fn only_its_own_page_is_heard() {
    let folder = Folder::new();
    let server = Server::of_project(&folder);
    assert!(server.address.starts_with("127.0.0.1:"));
    for headers in [
        "Host: other.example\r\n",
        "Host: localhost.other.example:80\r\n",
        "Origin: http://other.example\r\n",
        "Origin: http://127.0.0.1:1\r\n",
        "Origin: null\r\n",
        "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n",
        "Sec-Fetch-Site: same-site\r\n",
    ] {
        assert_eq!(
            server.send("GET /api/sheet?name=q.csv", headers, b"").0,
            403,
            "{headers}"
        );
        let headers = format!("{headers}X-Workbench: 1\r\n");
        assert_eq!(
            server.send("POST /api/undo", &headers, b"").0,
            403,
            "{headers}"
        );
    }
    for request in ["POST /api/undo", "OPTIONS /api/undo"] {
        assert_eq!(server.send(request, "", b"").0, 403, "{request}");
    }
    let link = "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n";
    assert_eq!(server.send("GET /", link, b"").0, 200);
    let huge = "X-Workbench: 1\r\nContent-Length: 99999999999\r\n";
    assert_eq!(server.send("POST /api/file?name=a.csv", huge, b"").0, 413);
}

#[test]
fn no_path_leads_out_of_the_folder() {
    let folder = Folder::new();
    let inner = folder.0.path().join("inner");
    let server = Server::new(&folder, "serve inner --port 0");
    let mut sheets = vec!["../q.csv"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../q.csv", inner.join("link.csv")).unwrap();
        std::os::unix::fs::symlink("..", inner.join("pictures")).unwrap();
        server.post("file?name=a.png", "picture", 422);
        sheets.push("link.csv");
    }
    std::fs::write(inner.join("trainer.toml"), format!("data = {sheets:?}")).unwrap();
    for sheet in sheets.into_iter().chain(["../test.csv", "trainer.toml"]) {
        assert!(
            server.get(&format!("sheet?name={sheet}"))["error"].is_string(),
            "{sheet}"
        );
        server.add(sheet, "puppy", 422);
    }
    for name in [
        "../a.csv",
        "..%2Fa.csv",
        "..%5Ca.csv",
        ".hidden.csv",
        "NUL.csv",
        "trainer.toml",
    ] {
        server.post(&format!("file?role=questions&name={name}"), QUESTIONS, 422);
    }
    for setting in [
        json!({"screen": {"logo": "../a.png"}}),
        json!({"fit": {"vectors": "../q.csv"}}),
        json!({"fit": {"teacher": "../model"}}),
    ] {
        server.post("settings", setting.to_string(), 422);
    }
    server.post("push", json!({"name": "../q.csv"}).to_string(), 422);
    for path in [
        "/../q.csv",
        "/preview/../../q.csv",
        "/trainer.toml",
        "/download?number=1&file=../../../q.csv",
    ] {
        assert!(
            [404, 422].contains(&server.send(&format!("GET {path}"), "", b"").0),
            "{path}"
        );
    }
    assert_eq!(folder.read("q.csv"), QUESTIONS);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn undo_never_overwrites_another_programs_edit() {
    let folder = Folder::new();
    let server = Server::of_project(&folder);
    server.post(
        "settings",
        json!({"screen": {"title": "A \"hall\""}}).to_string(),
        200,
    );
    let settings = "# Ours\ndata = [\"q.csv\"] # kept\n\n[screen]\ntitle = 'A \"hall\"'\n";
    assert_eq!(folder.read("trainer.toml"), settings);
    server.post(
        "settings",
        json!({"screen": {"colour": "blueish"}}).to_string(),
        422,
    );
    server.add("q.csv", "puppy", 200);
    server.post("undo", "", 200);
    assert_eq!(folder.read("q.csv"), QUESTIONS);
    server.post("redo", "", 200);
    let theirs = folder.read("q.csv") + "dogs,hound,\n";
    folder.write("q.csv", &theirs);
    server.post("undo", "", 422);
    assert_eq!(folder.read("q.csv"), theirs);
    assert_eq!(server.post("undo", "", 200), "change the settings");
}

#[test]
fn a_workbook_is_never_rewritten() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let rows = [
        ["Our FAQ", ""],
        ["Question", "Answer"],
        ["When?", "At nine."],
        ["Where?", "-1, left"],
    ];
    workbook
        .add_worksheet()
        .write_row_matrix(0, 0, rows)
        .unwrap();
    let (folder, bytes) = (Folder::new(), workbook.save_to_buffer().unwrap());
    let server = Server::new(&folder, "serve --port 0");
    server.post("file?name=faq.xlsx", &bytes, 200);
    assert_eq!(server.get("sheet?name=faq.xlsx")["is_editable"], false);
    server.add("faq.xlsx", "puppy", 422);
    for decision in [
        json!({"questions": [["what time", null]], "kind": "answer", "answer": "At nine."}),
        json!({"questions": [["lockers", null]], "kind": "new", "text": "Downstairs."}),
        json!({"questions": [["which way", null]], "kind": "answer", "answer": "-1, left"}),
        json!({"questions": [["football", null]], "kind": "decline"}),
    ] {
        assert_eq!(
            server.post("settle", decision.to_string(), 200),
            "additions.csv"
        );
    }
    assert_eq!(
        server.post("copy", json!({"name": "faq.xlsx"}).to_string(), 200),
        "faq.csv"
    );
    let overview = server.get("overview");
    assert_eq!([&overview["answers"], &overview["questions"]], [3, 6]);
    assert_eq!(folder.bytes("faq.xlsx"), bytes);

    // The added question follows its answer's new text, and says so if it loses its question.
    folder.write(
        "faq.csv",
        &folder.read("faq.csv").replace("At nine.", "At ten."),
    );
    folder.output("publish");
    assert_eq!(
        folder.output("ask model.hcnn what time"),
        "At ten.\n  answering: When?\n"
    );
    folder.write("faq.csv", &folder.read("faq.csv").replace("When?", "Open?"));
    assert!(folder.run("check", 1)[1].contains("additions.csv:2: no row asks \"When?\""));
}

#[test]
fn markdown_is_a_manual_unless_its_headings_ask() {
    for (mark, key) in [("?", "data"), ("", "passages")] {
        let folder = Folder::new();
        let text = format!("## Priming{mark}\n\nFill it first.\n\n## Storage{mark}\n\nDrain it.\n");
        Server::new(&folder, "serve --port 0").post("file?name=pump.md", text, 200);
        assert!(folder.read("trainer.toml").starts_with(key));
    }
}

#[test]
fn a_copy_that_would_lose_something_is_not_made() {
    let folder = Folder::new();
    let server = Server::new(&folder, "serve --port 0");
    let faq = r#"[{"id": "a", "questions": ["one", "two"], "answer": "A", "always": "fire"}]"#;
    server.post("file?name=faq.json", faq, 200);
    server.post("copy", json!({"name": "faq.json"}).to_string(), 422);
    assert_eq!(folder.read("trainer.toml"), "data = [\"faq.json\"]\n");
    assert!(!folder.0.path().join("faq.csv").exists());
}

#[test]
fn a_dropped_export_or_document_finds_its_role() {
    let cases = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    for name in [
        "dialogflow.zip",
        "details.html",
        "luis.json",
        "rasa-nlu.md",
        "q-a.txt",
        "old-excel.xls",
    ] {
        let folder = Folder::new();
        let server = Server::new(&folder, "serve --port 0");
        server.post(
            &format!("file?name={name}"),
            std::fs::read(cases.join(name)).unwrap(),
            200,
        );
        let sheet = server.get(&format!("sheet?name={name}"));
        assert_eq!(sheet["role"], "questions", "{name}");
        assert!(
            sheet["grid"]["rows"]
                .to_string()
                .contains("When do you open?"),
            "{sheet}"
        );
        server.post("copy", json!({ "name": name }).to_string(), 200);
    }
    let folder = Folder::new();
    let server = Server::new(&folder, "serve --port 0");
    server.post("file?name=scan.pdf", "%PDF-1.4", 422);
    server.post("file?name=manual.html", "<h2>Tyres</h2><p>Pump them.", 200);
    let sheet = server.get("sheet?name=manual.html");
    assert_eq!(sheet["role"], "passages");
    assert_eq!(sheet["grid"]["rows"][0]["cells"][2], "Pump them.");
}
