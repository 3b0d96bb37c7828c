//! `export --format web` and `ask --log`. The page itself is tested in `web/`.

use std::fs;

use serde_json::Value;

use crate::folder::Folder;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

fn project(answer: &str, screen: &str) -> Folder {
    let folder = Folder::new();
    let sheet =
        format!("id,question,answer\nmap,Is there a map?,{answer}\ncafe,Is there a cafe?,No.\n");
    folder.write("q.csv", &sheet);
    folder.write("trainer.toml", "data = ['q.csv']");
    folder.output("fit");
    set(&folder, screen);
    folder
}

fn set(folder: &Folder, screen: &str) {
    folder.write(
        "trainer.toml",
        &format!("data = ['q.csv']\n[screen]\n{screen}"),
    );
}

fn pictures(folder: &Folder) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(folder.0.path().join("site/pictures"))
        .into_iter()
        .flatten();
    let mut found: Vec<_> = entries
        .map(|own| fs::read(own.unwrap().path()).unwrap())
        .collect();
    found.sort();
    found
}

#[test]
fn a_site_replaces_only_an_earlier_site() {
    let folder = project("![map](a.png)", "title = 'Museum'");
    let picture = |bytes: &[u8]| fs::write(folder.0.path().join("a.png"), bytes).unwrap();
    picture(PNG);
    let [output, notes] = folder.run("export --format web", 0);
    assert!(
        output.ends_with("index.html\n") && !notes.contains("warning"),
        "{notes}"
    );
    folder.write("site/pictures/mine.png", "mine");
    let newer = [PNG, b"2"].concat();
    picture(&newer);
    folder.output("export --format web -o site");
    assert_eq!(pictures(&folder), [b"mine".to_vec(), newer]);

    folder.write("site/index.html", "<h1>My own page</h1>");
    assert!(folder.run("export --format web", 2)[1].contains("did not write it"));
    assert_eq!(folder.read("site/index.html"), "<h1>My own page</h1>");
    for output in ["q.csv", "kiosk.html"] {
        let [_, error] = folder.run(&format!("export --format web -o {output}"), 2);
        assert!(error.contains("a site is a folder"), "{error}");
    }
}

#[test]
fn only_pictures_inside_the_project_are_published() {
    let elsewhere = tempfile::tempdir().unwrap();
    let private = elsewhere.path().join("private.png");
    fs::write(&private, PNG).unwrap();
    let beside = elsewhere.path().file_name().unwrap().display();
    let answer = format!(
        "![]({}) ![](../{beside}/private.png) ![](link.png) ![](q.csv)",
        private.display()
    );
    let folder = project(&answer, "");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&private, folder.0.path().join("link.png")).unwrap();
    let [_, warnings] = folder.run("export --format web", 0);
    assert_eq!(
        warnings.matches("is not in the project's folder").count(),
        3,
        "{warnings}"
    );
    assert!(
        warnings.contains("\"q.csv\" is not a picture"),
        "{warnings}"
    );
    assert!(pictures(&folder).is_empty());
}

#[test]
fn a_bad_setting_gets_its_remedy() {
    let folder = project("Yes.", "");
    for (screen, status, message) in [
        (
            "colour = 'red'",
            1,
            "trainer.toml:3: \"red\" is not a colour; write its",
        ),
        (
            "title = 3",
            1,
            "expected a text in quotation marks, or one for each",
        ),
        ("tiles = 'map'", 1, "Put the value in square brackets"),
        (
            "logo = 'logo.png'",
            1,
            "the logo \"logo.png\" is not in the project's folder",
        ),
        ("idle-seconds = 1", 1, "from 5 to 86400"),
        ("log-pin = 'abc'", 1, "must be digits"),
        (
            "words.en.hello = 'x'",
            1,
            "no word \"hello\"; choose from title, ",
        ),
        (
            "tiles = ['map', 'cafe_hours']",
            0,
            "the tile \"cafe_hours\" is left out",
        ),
        (
            "title.de = 'x'",
            0,
            "words in \"de\", which the model does not speak",
        ),
    ] {
        set(&folder, screen);
        let [_, error] = folder.run("export --format web", status);
        assert!(error.contains(message), "{error}");
        assert_eq!(folder.0.path().join("site").exists(), status == 0);
    }
}

#[test]
fn an_unknown_extension_gets_a_warning() {
    let folder = project("Yes.", "");
    let warns =
        |rest: &str| folder.run(&format!("export -o {rest}"), 0)[1].contains("--format web");
    assert!(warns("model.js") && warns("kiosk.html"));
    assert!(folder.bytes("model.js").starts_with(b"HCNN"));
    for quiet in [
        "model.js --format blob",
        "model.BIN",
        "model",
        "model.hcnn",
        "model.h",
    ] {
        assert!(!warns(quiet), "{quiet}");
    }
}

#[test]
fn a_log_is_added_to_within_its_bound_and_no_other_file_is() {
    let folder = Folder::with_model();
    let sheet = folder.read("q.csv");
    assert!(folder.run("ask model.hcnn dog --log q.csv", 1)[1].contains("q.csv is not a log"));
    assert_eq!(folder.read("q.csv"), sheet);

    let ask = |question: &str| {
        folder.output(&format!("ask model.hcnn {question} --log log.jsonl"));
        folder.read("log.jsonl")
    };
    let line = ask("my dog is 1234567");
    let record: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(
        [&record["question"], &record["answer"]],
        ["my dog is [number]", "dogs"]
    );

    folder.write("log.jsonl", &(line.clone() + &line[..30]));
    assert!(ask("shop").lines().nth(2).unwrap().starts_with("{\"day\""));

    folder.write("log.jsonl", &line.repeat(5000));
    let full = ask("shop");
    assert_eq!(full.lines().count(), 4501);
    assert!(
        full.lines()
            .last()
            .unwrap()
            .contains("\"question\":\"shop\"")
    );
}

#[test]
fn a_question_that_two_answers_share_makes_one_tile() {
    let folder = Folder::new();
    let sheet = "question,answer\nAny maps?,Yes.\nany maps?,Ask.\nIs there a cafe?,No.\n";
    folder.write("q.csv", sheet);
    folder.output("fit q.csv");
    let [_, said] = folder.run("export --format web -o site", 0);
    let tiles = said.lines().find(|line| line.contains("starts with"));
    assert_eq!(tiles.unwrap().matches("maps?").count(), 1, "{said}");
}
