//! Models made by the real `trainer`, once for all the tests, and what it answers with them.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use xtask::line_mode::Answer;
use xtask::process::{output, root};
use xtask::trainer::{self, SAMPLE_QUESTIONS};

static TRAINER: LazyLock<PathBuf> = LazyLock::new(|| trainer::build().unwrap());

/// The folder of the starter project, with `model.ckpt`, `model.hcnn` and `small.hcnn`.
pub static STARTER: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = empty_dir("starter");
    trainer::starter_model(&TRAINER, &dir).unwrap();
    trainer::small_model(&TRAINER, &dir).unwrap();
    dir
});

/// The folder of the town hall, whose models hold conversations. It has the same files.
pub static TOWN_HALL: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = empty_dir("town-hall");
    trainer::run_steps(&TRAINER, &dir, &["init --conversations", "fit", "export"]).unwrap();
    trainer::small_model(&TRAINER, &dir).unwrap();
    dir
});

/// The folder of the museum whose `model.hcnn` and `model.uf2` are for the touch screen.
pub static MUSEUM: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = empty_dir("museum");
    xtask::touch::museum(&TRAINER, &dir).unwrap();
    dir
});

/// The folder of a `model.hcnn` with opening hours, a dated answer and small talk.
pub static LOBBY: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = empty_dir("lobby");
    let sheet = "id,question,answer,hours,show_until\n\
        hours,When are you open?,See the door.,Mon-Fri 9am-8pm; Sat 10pm-2am; 25 Dec closed,\n\
        fair,When is the craft fair?,On 12 March.,,2027-03-12\n\
        toilets,Where are the toilets?,On the left.,,\nwifi,Is there Wi-Fi?,It is free.,,\n";
    fs::write(dir.join("q.csv"), sheet).unwrap();
    trainer::run_steps(
        &TRAINER,
        &dir,
        &["fit q.csv", "export --board pico --max-size 64KiB"],
    )
    .unwrap();
    dir
});

/// The starter with its text compressed, though it saves too little for that to be the default.
pub static COMPRESSED: LazyLock<PathBuf> = LazyLock::new(|| {
    let options = "--text compressed --only index --max-size 64KiB";
    export(&STARTER, options, "compressed.hcnn")
});

/// The paper's network at every precision, from quiz paragraphs.
pub static QUIZ: LazyLock<[PathBuf; 4]> = LazyLock::new(|| {
    let dir = empty_dir("quiz");
    let fit = "fit --recipe paper --dimensions 21 --filters 2 --epochs 10";
    output(trainer_in(&dir, fit).arg(quiz_data())).unwrap();
    ["f32", "int8", "int4", "int2"].map(|weights| {
        let arithmetic = if weights == "f32" { "f32" } else { "fixed" };
        let options = format!("--weights {weights} --arithmetic {arithmetic}");
        export(&dir, &options, &format!("{weights}.hcnn"))
    })
});

/// A model with so many questions that its network only reranks, and is skipped for some.
pub static RERANKING: LazyLock<PathBuf> = LazyLock::new(|| {
    let rows = (0..130).flat_map(|answer| (0..12).map(move |turn| (answer, turn)));
    let rows = rows.map(|(answer, turn)| format!("{},a{answer}\n", rich_question(answer, turn)));
    let sheet = format!("question,label\n{}", String::from_iter(rows));
    let dir = fitted("reranking", &sheet, "");
    let model = export(&dir, "--board microbit --weights int4", "model.hcnn");
    let info = output(trainer_in(&dir, "inspect").arg(&model)).unwrap();
    assert!(info.contains("reranks 8"), "{info}");
    model
});

/// Made-up words, of which an answer shares some with its neighbours.
fn rich_question(answer: u64, turn: u64) -> String {
    let mut random = fastrand::Rng::with_seed(1000 * answer + turn);
    let word = |number: u64| {
        let mut random = fastrand::Rng::with_seed(number);
        String::from_iter([(); 6].map(|()| random.lowercase()))
    };
    [(); 4]
        .map(|()| word(3 * answer + random.u64(..6)))
        .join(" ")
}

/// For [`RERANKING`]: questions with a plain answer, torn ones, and one too long to hold back.
pub fn rich_questions() -> Vec<Vec<u8>> {
    let ask = |answers: std::ops::Range<u64>| {
        let each = answers.map(|answer| rich_question(7 * answer, 99));
        Vec::from_iter(each).join(". ").into_bytes()
    };
    let starts = (0..6).flat_map(|first| [first..first + 1, first..first + 2]);
    starts.chain(std::iter::once(0..12)).map(ask).collect()
}

/// The default passage model, and one with a recursive network, each in f32 and at int4.
pub static PASSAGES: LazyLock<[PathBuf; 4]> = LazyLock::new(|| {
    let dir = empty_dir("passages");
    let files =
        ["bike-manual.md", "bike-questions.csv"].map(|name| root().join("tests/data").join(name));
    let vectors = "battery 1 0 0\nwash 0 1 0.5\nsoap 0 1 0\nthe 0 0 1\n";
    fs::write(dir.join("vectors.txt"), vectors).unwrap();
    let both = |name: &str, options: &str| {
        let fit = format!("fit {options} --vectors vectors.txt --passages");
        output(trainer_in(&dir, &fit).args(&files)).unwrap();
        let at = |weights| {
            export(
                &dir,
                &format!("--weights {weights}"),
                &format!("{name}-{weights}"),
            )
        };
        [at("f32"), at("int4")]
    };
    let [a, b] = both("default", "");
    let [c, d] = both("trees", "--best-sentences 2 --dimensions 8");
    [a, b, c, d]
});

/// Two versions of a model small enough to update thousands of times.
pub static VERSIONS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let rows = "question,label,answer\n\
        when do you open,opening_hours,\"At \"\"nine\"\".\nDaily.\"\n\
        what are your hours,opening_hours,\"At \"\"nine\"\".\nDaily.\"\n\
        where is the cafe,cafe,Upstairs.\ni want coffee,cafe,Upstairs.\n\
        where is the shop,shop,Downstairs.\ni want a postcard,shop,Downstairs.\n";
    let dir = fitted("versions", rows, "--base none");
    ["old", "new"].map(|version| {
        let options =
            format!("--content-version {version} --threshold 0.7 --decline-text \x1b[2JPardon?");
        fs::read(export(&dir, &options, version)).unwrap()
    })
});

/// The file of the `old` or the `new` of [`VERSIONS`].
pub fn version_file(version: &str) -> PathBuf {
    LazyLock::force(&VERSIONS);
    scratch().join("versions").join(version)
}

pub fn starter() -> PathBuf {
    STARTER.join("small.hcnn")
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("device")
}

pub fn empty_dir(name: &str) -> PathBuf {
    let dir = scratch().join(name);
    _ = fs::remove_dir_all(&dir);
    fs::create_dir_all(&dir).unwrap();
    dir
}

/// `trainer` with arguments separated by spaces.
pub fn trainer_in(dir: &Path, arguments: &str) -> Command {
    let mut command = Command::new(&*TRAINER);
    command.current_dir(dir).args(arguments.split_whitespace());
    command
}

/// What that prints, or its complaint.
pub fn try_trainer(dir: &Path, arguments: &str) -> Result<String, String> {
    output(trainer_in(dir, arguments)).map_err(|error| error.to_string())
}

pub fn trainer(dir: &Path, arguments: &str) -> String {
    try_trainer(dir, arguments).unwrap()
}

/// A new folder, with a checkpoint that is fitted to `sheet`.
pub fn fitted(name: &str, sheet: &str, options: &str) -> PathBuf {
    let dir = empty_dir(name);
    fs::write(dir.join("questions.csv"), sheet).unwrap();
    trainer(&dir, &format!("fit questions.csv {options}"));
    dir
}

pub fn export(dir: &Path, options: &str, name: &str) -> PathBuf {
    trainer(dir, &format!("export {options} -o {name}"));
    dir.join(name)
}

fn quiz_data() -> PathBuf {
    root().join("tests/data/quiz.jsonl")
}

pub fn quiz_paragraphs() -> Vec<Vec<u8>> {
    let rows = fs::read_to_string(quiz_data()).unwrap();
    let rows = rows
        .lines()
        .step_by(4)
        .map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
    rows.map(|row| row["question"].as_str().unwrap().into())
        .collect()
}

/// Ordinary questions, and lines that could upset a serial protocol or a tokeniser.
pub fn questions() -> Vec<Vec<u8>> {
    let awkward: [&[u8]; 7] = [
        b"",
        b"\x01I",
        b"\x02H tickets\x10\x11\x13\x00 price\x08\x7f\x1b[A\x03",
        b"opening\rhours",
        b"caf\xC3 \xFF\xFE toilet",
        "O\u{f9} est le CAF\u{c9}? \u{5395}\u{6240} \u{1f37d}".as_bytes(),
        b"{\"error\":\"no\"}",
    ];
    let ordinary = SAMPLE_QUESTIONS.map(str::as_bytes);
    let long = "Où are the toilets? And the shop. ".repeat(60).into_bytes();
    ordinary
        .into_iter()
        .chain(awkward)
        .map(<[u8]>::to_vec)
        .chain([long])
        .collect()
}

/// A hundred that the starter model has not seen.
pub fn visitors_questions() -> Vec<Vec<u8>> {
    let file = [root().join("tests/data/museum-test.csv")];
    let rows = hcnn_trainer::read(&file, &Default::default())
        .unwrap()
        .questions;
    Vec::from_iter(rows[..100].iter().map(|row| row.text.as_bytes().to_vec()))
}

/// What `command` prints when it reads `typed`.
pub fn printed_for(command: &mut Command, typed: &[u8]) -> String {
    let mut input: File = tempfile::tempfile().unwrap();
    input.write_all(typed).unwrap();
    input.rewind().unwrap();
    output(command.stdin(input)).unwrap()
}

/// Runs `command` with one question a line, and reads one answer a line.
pub fn answers_from(command: &mut Command, questions: &[Vec<u8>]) -> Vec<Answer> {
    let lines = printed_for(command, &[questions.join(&b'\n'), vec![b'\n']].concat());
    let answers: Vec<_> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(answers.len(), questions.len());
    answers
}

pub fn host_answers(model: &Path, questions: &[Vec<u8>]) -> Vec<Answer> {
    answers_from(trainer_in(root(), "ask --json").arg(model), questions)
}
