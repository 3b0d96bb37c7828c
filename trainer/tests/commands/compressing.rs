//! `export --text`, and the commands that show compressed text.

use crate::folder::Folder;

const WORDS: &str = "the a of to and ticket museum opens closes visitors please desk café floor \
    lift ask may bring children free Monday gallery tour guide entrance 料金 beside";

fn text(answer: u64) -> String {
    let (mut random, words) = (
        fastrand::Rng::with_seed(answer),
        Vec::from_iter(WORDS.split(' ')),
    );
    [(); 300]
        .map(|()| words[random.usize(..words.len())])
        .join(" ")
}

/// Twelve long answers, with ids or without.
fn fitted(has_ids: bool) -> Folder {
    let mut sheet = String::from(if has_ids {
        "id,question,answer\n"
    } else {
        "question,answer\n"
    });
    for (word, number) in WORDS.split(' ').skip(5).zip(0..12) {
        let id = if has_ids {
            format!("a{number},")
        } else {
            String::new()
        };
        sheet += &format!("{id}what about {word},{}\n", text(number));
    }
    let folder = Folder::new();
    folder.write("q.csv", &sheet);
    folder.output("fit q.csv --base none");
    folder
}

/// The bytes of the answers, and whether they are compressed.
fn exported(folder: &Folder, options: &str) -> (u64, bool) {
    folder.output(format!("export {options}").trim_end());
    let info = folder.json("inspect model.hcnn");
    let sections = info["sections"].as_array().unwrap();
    let bytes = sections.iter().map(|own| own["bytes"].as_u64().unwrap());
    assert!(bytes.sum::<u64>() + 200 > info["size_bytes"].as_u64().unwrap());
    let answers = sections
        .iter()
        .find(|own| own["name"] == "answers")
        .unwrap();
    let parts = info["parts"].as_array().unwrap();
    (
        answers["bytes"].as_u64().unwrap(),
        parts.contains(&"compressed-text".into()),
    )
}

#[test]
fn long_answers_are_compressed_and_every_command_sees_their_text() {
    let folder = fitted(true);
    let (plain, compressed) = (exported(&folder, "--text plain"), exported(&folder, ""));
    assert!(!plain.1 && compressed.1 && 2 * compressed.0 < plain.0);
    assert_eq!(folder.json("ask model.hcnn museum")["text"], text(1));

    // This file names its answer by the text alone.
    folder.write(
        "test.csv",
        &format!("question,answer\nwhat about museum,{}\n", text(1)),
    );
    assert_eq!(folder.json("eval model.hcnn test.csv")["accuracy"], 1.0);
    folder.output("export --text plain -o plain.hcnn");
    let changes = |other| folder.output(&format!("eval model.hcnn q.csv --against {other}"));
    assert!(changes("plain.hcnn").contains("changes for 0 of"));
    folder.write("q.csv", &folder.read("q.csv").replace(&text(1), &text(99)));
    folder.output("fit q.csv --base none");
    folder.output("export -o other.hcnn");
    assert!(changes("other.hcnn").contains("1 reworded"));
}

#[test]
fn the_saving_counts_in_a_budget() {
    let folder = fitted(true);
    folder.run("export --max-size 16KiB --text plain", 1);
    assert!(exported(&folder, "--max-size 16KiB").1);
}

#[test]
fn text_stays_plain_for_a_program_that_needs_it_so() {
    let folder = fitted(true);
    for options in ["--board microbit", "--labels-only"] {
        assert!(!exported(&folder, options).1, "{options}");
        let [_, error] = folder.run(&format!("export {options} --text compressed"), 2);
        assert!(error.contains("write --text plain"), "{error}");
    }
    assert!(
        !folder
            .output("export -o model.c")
            .contains("compressed-text")
    );
    assert!(
        folder
            .output("export -o model.c --text compressed")
            .contains("compressed-text")
    );
    folder.write("trainer.toml", "data = ['q.csv']\nexport.text = 'plain'");
    assert!(!exported(&folder, "").1 && exported(&folder, "--text compressed").1);
}

#[test]
fn answers_that_are_their_own_labels_stay_plain() {
    let [output, warning] = fitted(false).run("export --text compressed", 0);
    assert!(!output.contains("compressed-text") && warning.contains("an id column"));
}

#[test]
fn a_short_sheet_is_compressed_only_if_asked_and_converses_alike() {
    use hcnn::conversation::{Context, Conversation};

    let folder = Folder(tempfile::tempdir().unwrap());
    folder.output("init --conversations");
    folder.output("fit --base none");
    let [plain, compressed] = ["", "--text compressed"].map(|options| {
        assert_eq!(exported(&folder, options).1, !options.is_empty());
        let blob = folder.bytes("model.hcnn");
        let model = hcnn::Model::from_bytes(&blob).unwrap();
        let conversation = Conversation::new(&model, &blob).unwrap();
        let mut texts = Vec::new();
        for language in conversation.languages() {
            let mut context = Context::new();
            conversation.set_language(&mut context, language.as_bytes());
            for context in conversation.every_answer(context) {
                let reply = conversation.last_reply(&context);
                texts.extend([reply.text(), reply.understood().unwrap()].map(String::from_iter));
            }
        }
        texts
    });
    assert_eq!(plain, compressed);
}
