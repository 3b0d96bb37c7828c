//! A scratch folder to run `trainer` in.

use std::process::Command;

use serde_json::Value;

/// Markup and control sequences stand wherever the user's text can.
pub const QUESTIONS: &str = "id,question,answer\n\
    hours,when do you open,At nine.\nhours,what time do you open,\nhours,are you open today,\n\
    <b>shop</b>,where is the shop,\x1b[2JBy the exit.\n<b>shop</b>,is there a gift shop,\n\
    <b>shop</b>,shop for souvenirs,\n\
    dogs,can my dog come,No dogs.\ndogs,is a dog allowed,\ndogs,dog on a lead,\n";

pub const TEST: &str = "question,answer\nwhen do you open please,At nine.\nmy dog,dogs\n\
    <script>\x1b[2J & Shop,dogs\nzzz,(decline)\n";

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("q.csv", QUESTIONS);
        folder.write("test.csv", TEST);
        folder
    }

    /// The starter project, with its test questions and some quiz paragraphs.
    pub fn starter() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.output("init");
        folder.write(
            "test.csv",
            include_str!("../../../tests/data/museum-test.csv"),
        );
        folder.write("quiz.jsonl", include_str!("../../../tests/data/quiz.jsonl"));
        folder
    }

    pub fn with_model() -> Self {
        let folder = Self::new();
        folder.output("fit q.csv");
        folder.output("export --threshold 0");
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, typed: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trainer"));
        command.args(typed.split(' ')).current_dir(&self.0);
        command
    }

    /// Standard output and standard error of a command that must exit with `status`.
    #[track_caller]
    pub fn run(&self, typed: &str, status: i32) -> [String; 2] {
        let output = self.command(typed).output().unwrap();
        let streams = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{typed}: {streams:?}");
        assert!(!streams.concat().contains('\x1b'), "{typed}: {streams:?}");
        streams
    }

    #[track_caller]
    pub fn output(&self, typed: &str) -> String {
        let [output, _] = self.run(typed, 0);
        output
    }

    #[track_caller]
    pub fn json(&self, typed: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{typed} --json"))).unwrap()
    }
}
