//! What `serve` accepts and refuses. `web/workbench/tests` drives its page.

use serde_json::{Value, json};

use crate::folder::{Folder, QUESTIONS};
use crate::server::Server;

const LOG: &str = r#"{"question": "is Jo Bloggs in rehab", "outcome": "declined"}"#;

/// Every file's text in `folder` and below it.
fn everything(folder: &std::path::Path) -> String {
    let text = |path: std::path::PathBuf| match std::fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into(),
        Err(_) => everything(&path),
    };
    folder
        .read_dir()
        .unwrap()
        .map(|own| text(own.unwrap().path()))
        .collect()
}

#[test]
fn only_the_token_lets_in_and_a_folder_has_one_workbench() {
    let folder = Folder::new();
    let mut server = Server::of_project(&folder, "");
    let [_, refusal] = folder.run("serve --port 0", 1);
    assert!(
        refusal.contains(&format!("{}/{}/", server.address, server.token)),
        "{refusal}"
    );
    let token = std::mem::replace(&mut server.token, "0".repeat(32));
    for request in [
        "GET /",
        "GET /api/overview",
        "GET /preview/index.html",
        "POST /api/undo",
    ] {
        assert_eq!(
            server.send(request, "X-Workbench: 1\r\n", b"").0,
            403,
            "{request}"
        );
    }
    drop(server);
    assert_eq!(Server::of_project(&folder, "").token, token);
    assert_ne!(Server::of_project(&Folder::new(), "").token, token);
    #[cfg(unix)]
    {
        let readable = std::os::unix::fs::PermissionsExt::from_mode(0o644);
        std::fs::set_permissions(folder.0.path().join(".trainer/address"), readable).unwrap();
        assert_ne!(Server::of_project(&folder, "").token, token);
    }
}

#[test]
fn only_its_own_page_is_heard() {
    let folder = Folder::new();
    let server = Server::of_project(&folder, "");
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
        server.upload("file?name=a.png", b"\x89PNG", 422);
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
        server.upload(&format!("file?role=questions&name={name}"), QUESTIONS, 422);
    }
    server.set("screen", "logo", json!("../a.png"), 422);
    server.set("fit", "vectors", json!("../q.csv"), 422);
    server.set("fit", "teacher", json!("../model"), 422);
    server.post("push", json!({"name": "../q.csv"}), 422);
    for path in [
        "/../q.csv",
        "/preview/../../q.csv",
        "/trainer.toml",
        "/download/1/..%2F..%2F..%2Fq.csv",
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
    let server = Server::of_project(&folder, "");
    let titled = server.set("screen", "title", json!("A \"hall\""), 200)["step"].clone();
    let settings = "# Ours\ndata = [\"q.csv\"] # kept\n\n[screen]\ntitle = 'A \"hall\"'\n";
    assert_eq!(folder.read("trainer.toml"), settings);
    server.set("screen", "colour", json!("blueish"), 422);
    let added = server.add("q.csv", "puppy", 200)["done"]["step"].clone();
    server.post("undo", added.clone(), 200);
    assert_eq!(folder.read("q.csv"), QUESTIONS);
    server.post("redo", added.clone(), 200);
    assert_eq!(
        server.post("undo", titled, 200)["message"],
        "undone: change it"
    );
    let theirs = folder.read("q.csv") + "dogs,hound,\n";
    assert!(theirs.contains("puppy") && !folder.read("trainer.toml").contains("hall"));
    folder.write("q.csv", &theirs);
    server.post("undo", added, 422);
    assert_eq!(folder.read("q.csv"), theirs);
}

#[test]
fn a_read_only_sheet_and_a_suggestions_answer_are_not_edited() {
    let folder = Folder::new();
    folder.write("s.csv", "question,label,answer\npuppy,dogs,No dogs.\n");
    let server = Server::of_project(&folder, "suggested = ['s.csv']");
    let mut permissions = folder
        .0
        .path()
        .join("q.csv")
        .metadata()
        .unwrap()
        .permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.0.path().join("q.csv"), permissions).unwrap();
    assert_eq!(server.get("sheet?name=q.csv")["access"], "read-only");
    server.add("q.csv", "puppy", 422);
    assert_eq!(folder.read("q.csv"), QUESTIONS);
    let key = &server.get("sheet?name=s.csv")["grid"]["rows"][0]["key"];
    let edit =
        json!({"kind": "put", "key": key, "typed": {"answer": "Yes."}, "ends_answer": false});
    server.post("edit", json!({"sheet": "s.csv", "edit": edit}), 422);
}

#[test]
fn a_log_is_no_step_and_leaves_nothing_once_deleted() {
    let folder = Folder::new();
    let server = Server::of_project(&folder, "");
    let log = format!("{LOG}\n{{\"quest\n");
    let added = server.upload("file?name=week.jsonl", &log, 200);
    assert!(
        added["message"]
            .as_str()
            .unwrap()
            .contains("left out a damaged record")
    );
    server.settle("is Jo Bloggs in rehab", json!({"kind": "set-aside"}));
    let again = server.upload("file?name=week.jsonl", &log, 200);
    assert!(again["step"].is_null() && again["message"].as_str().unwrap().contains("here already"));
    server.post("forget-log", json!({"name": "logs/week.jsonl"}), 200);
    assert!(!everything(folder.0.path()).contains("Bloggs"));
}

#[test]
fn a_visitors_words_are_never_shown_or_sent() {
    let folder = Folder::new();
    folder.write(
        "q.csv",
        "id,question,answer,question_es,answer_es\na,Where is the lift?,Left.,,Izquierda.\n",
    );
    let server = Server::of_project(&folder, "");
    let texts = json!({"en": ["Is a patient here?", "Ask at the desk."], "es": ["", "Pregunte."]});
    server.settle(
        "is Jo Bloggs in rehab",
        json!({"kind": "new", "texts": texts}),
    );
    let questions = [json!({"question": "donde esta Jo Bloggs", "language": "es"})];
    server.post(
        "settle",
        json!({"questions": questions, "decision": {"kind": "answer", "answer": "a"}}),
        200,
    );
    let sheet = folder.read("q.csv");
    assert!(
        sheet.contains("a,,,donde esta Jo Bloggs,,visitor")
            && sheet.contains("Ask at the desk.,,Pregunte.")
    );
    // Not even once they are the answer's only question.
    folder.write("q.csv", &sheet.replace("Is a patient here?", ""));
    folder.output("publish");
    assert_eq!(
        folder.json("ask model.hcnn is Jo Bloggs in rehab")["text"],
        "Ask at the desk."
    );
    assert!(!String::from_utf8_lossy(&folder.bytes("model.hcnn")).contains("Bloggs"));
    assert!(!folder.output("suggest --print-prompt").contains("Bloggs"));
    assert!(folder.run("check", 1)[0].contains("has only visitors' words"));
}

#[test]
fn each_file_has_its_own_role_and_way_of_reading() {
    let folder = Folder::new();
    let server = Server::new(&folder, "serve --port 0");
    let staff = server.upload("file?name=Staff%20list.csv", "Name,Room\nAnn,1\n", 200);
    assert_eq!(staff["kind"], "sheet");
    server.upload(
        "file?role=questions&name=old.csv",
        b"Eingang,Ausgang\nCaf\xe9?,Oben\n",
        200,
    );
    let options = json!({"encoding": "windows-1252", "question-column": "Eingang", "answer-column": "Ausgang"});
    server.post(
        "read-as",
        json!({"name": "old.csv", "role": "questions", "options": options}),
        200,
    );
    server.upload(
        "file?role=tests&name=new.csv",
        "question,answer\nRadiología?,Arriba\n",
        200,
    );
    server.post(
        "read-as",
        json!({"name": "new.csv", "role": "questions", "options": {}}),
        200,
    );
    let topics = server.get("topics").to_string();
    assert!(
        topics.contains("Café?") && topics.contains("Radiología?"),
        "{topics}"
    );
    let staff = server.get("sheet?name=Staff%20list.csv");
    assert_eq!(staff["role"], "table");
    assert_eq!(staff["findings"], json!([]));
    server.settle(
        "annie",
        json!({"kind": "alias", "directory": "Staff list.csv", "row": "Ann", "alias": "Annie"}),
    );
    assert_eq!(
        folder.read("Staff list.csv"),
        "Name,Room,aliases\nAnn,1,Annie\n"
    );
}

#[test]
fn every_problem_shows_at_once_in_the_pages_words() {
    let folder = Folder::new();
    folder.write(
        "q.csv",
        "id,question,answer\na,A?,\nb,B?,one,two\n,C?,\nd,\"D?,x\ne,E?,E\n",
    );
    let server = Server::of_project(&folder, "");
    let errors = server.get("overview")["errors"].as_array().unwrap().clone();
    let mut lines = Vec::from_iter(errors.iter().map(|own| own["line"].as_u64().unwrap()));
    lines.sort_unstable();
    assert_eq!(lines, [2, 3, 4, 5]);
    assert_eq!(folder.run("fit", 1)[1].matches("q.csv:").count(), 4);

    folder.write("q.csv", QUESTIONS);
    let refusals = [
        server.upload("file?name=junk.zip", "PK\x03\x04 junk", 422),
        server.upload("file?name=logo.png", "junk", 422),
        server.set("screen", "idle-seconds", json!(2), 422),
        server.set("screen", "log-pin", json!("abc"), 422),
    ];
    let said = errors
        .iter()
        .map(|own| &own["message"])
        .chain(refusals.iter().map(|own| &own["error"]));
    for message in said.map(Value::to_string) {
        assert!(
            !["--", "[screen]", "EOCD", "toml"]
                .iter()
                .any(|own| message.contains(own)),
            "{message}"
        );
    }

    folder.write(
        "q.csv",
        "id,question,answer,answer_es\na,A?,,Sí.\nb,B?,No.,No.\n",
    );
    assert!(
        server.get("sheet?name=q.csv")["findings"]
            .to_string()
            .contains("has no answer in en")
    );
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
    server.upload("file?name=faq.xlsx", &bytes, 200);
    assert_eq!(server.get("sheet?name=faq.xlsx")["access"], "foreign");
    server.add("faq.xlsx", "puppy", 422);
    for (question, decision) in [
        ("what time", json!({"kind": "answer", "answer": "At nine."})),
        (
            "lockers",
            json!({"kind": "new", "texts": {"en": ["Lockers?", "Downstairs."]}}),
        ),
        ("which way", json!({"kind": "answer", "answer": "-1, left"})),
        ("football", json!({"kind": "decline"})),
    ] {
        assert!(
            server.settle(question, decision)["message"]
                .to_string()
                .contains("additions.csv")
        );
    }
    assert_eq!(
        server.post("copy", json!({"name": "faq.xlsx"}), 200)["file"],
        "faq.csv"
    );
    let overview = server.get("overview");
    assert_eq!([&overview["answers"], &overview["questions"]], [3, 6]);
    assert_eq!(folder.bytes("faq.xlsx"), bytes);

    // The added question follows its answer's new text and new question, and says so if it loses them.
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
    folder.output("publish");
    assert!(
        folder
            .read("additions.csv")
            .contains("what time,(same as) Open?")
    );
    folder.write(
        "faq.csv",
        &folder.read("faq.csv").replace("Open?,At ten.", ""),
    );
    assert!(folder.run("check", 1)[1].contains("additions.csv:2: no row asks \"Open?\""));
}

#[test]
fn markdown_is_a_manual_unless_its_headings_ask() {
    for (mark, key) in [("?", "data"), ("", "passages")] {
        let folder = Folder::new();
        let text = format!("## Priming{mark}\n\nFill it first.\n\n## Storage{mark}\n\nDrain it.\n");
        Server::new(&folder, "serve --port 0").upload(
            "file?name=pump.md&is_checked=true",
            text,
            200,
        );
        assert!(folder.read("trainer.toml").starts_with(key));
    }
}

#[test]
fn a_copy_that_would_lose_something_is_not_made() {
    let folder = Folder::new();
    let server = Server::new(&folder, "serve --port 0");
    let faq = r#"[{"id": "a", "questions": ["one", "two"], "answer": "A", "always": "fire"}]"#;
    server.upload("file?name=faq.json", faq, 200);
    server.post("copy", json!({"name": "faq.json"}), 422);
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
        let bytes = std::fs::read(cases.join(name)).unwrap();
        let taken = server.upload(&format!("file?name={name}"), &bytes, 200);
        // What a document seems to hold is shown before it counts.
        assert_eq!(
            taken["kind"] == "unchecked",
            [".html", ".md", ".txt"]
                .iter()
                .any(|own| name.ends_with(own))
        );
        if taken["kind"] == "unchecked" {
            assert!(
                taken["pairs"].to_string().contains("When do you open?")
                    && server.get("overview")["answers"] == 0
            );
            server.upload(&format!("file?name={name}&is_checked=true"), bytes, 200);
        }
        let sheet = server.get(&format!("sheet?name={name}"));
        assert_eq!(sheet["role"], "questions", "{name}");
        assert!(
            sheet["grid"]["rows"]
                .to_string()
                .contains("When do you open?"),
            "{sheet}"
        );
        server.post("copy", json!({ "name": name }), 200);
    }
    let folder = Folder::new();
    let server = Server::new(&folder, "serve --port 0");
    server.upload("file?name=scan.pdf", "%PDF-1.4", 422);
    server.upload("file?name=manual.html", "<h2>Tyres</h2><p>Pump them.", 200);
    let sheet = server.get("sheet?name=manual.html");
    assert_eq!(sheet["role"], "passages");
    assert_eq!(sheet["grid"]["rows"][0]["cells"][2], "Pump them.");
}

#[test]
fn a_newer_file_replaces_edited_rows_only_once_they_were_shown() {
    let folder = Folder::new();
    let server = Server::of_project(&folder, "");
    let (path, newer) = (
        "file?name=q.csv&replaces=q.csv",
        format!("{QUESTIONS}cats,cat,No.\n"),
    );
    assert_eq!(server.upload(path, &newer, 200)["kind"], "sheet");
    server.add("q.csv", "puppy", 200);
    let rows = &server.upload(path, &newer, 200)["rows"];
    assert_eq!(*rows, json!([["dogs", "puppy"]]));
    assert!(folder.read("q.csv").contains("puppy"));
    server.upload(&format!("{path}&is_checked=true"), &newer, 200);
    assert_eq!(folder.read("q.csv"), newer);
}
