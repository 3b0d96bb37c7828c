//! `init` and `fit`.

use crate::folder::Folder;

#[test]
fn three_commands_make_a_useful_model_in_an_empty_folder() {
    let folder = Folder::starter();
    folder.output("fit");
    let exported = folder.output("export");
    for line in ["index", "workspace", "before quantising", "as exported"] {
        assert!(exported.contains(line), "{exported}");
    }
    let figures = folder.json("eval model.hcnn test.csv");
    assert!(figures["accuracy"].as_f64() > Some(0.9), "{figures}");
    assert!(
        figures["out_of_scope"]["declined"].as_f64() > Some(0.6),
        "{figures}"
    );
}

#[test]
fn init_keeps_what_is_there() {
    let folder = Folder::new();
    folder.write("questions.csv", "mine");
    assert!(folder.output("init").contains("kept"));
    assert_eq!(folder.read("questions.csv"), "mine");
    assert!(folder.read("trainer.toml").contains("\n# tables ="));
    assert!(folder.run("init", 1)[1].contains("exists already"));

    folder.output("init \x1b[2J");
    assert!(
        folder
            .read("\x1b[2J/questions.csv")
            .starts_with("\u{feff}id,")
    );
}

#[test]
fn the_starter_has_hours_and_a_directory_that_goes_with_its_questions() {
    let folder = Folder::starter();
    let replies = || {
        let [_, notes] = folder.run("fit", 0);
        folder.output("export");
        let ask = "ask model.hcnn --now 2035-03-16T15:00";
        let [hours, room] = ["open?", "okonjo"].map(|own| folder.output(&format!("{ask} {own}")));
        (notes, hours, room)
    };
    let (_, hours, room) = replies();
    assert!(hours.contains("Open now, until 9 pm"), "{hours}");
    assert!(room.contains("Amara Okonjo"), "{room}");

    folder.write("questions.csv", &Folder::new().read("q.csv"));
    let (notes, _, room) = replies();
    assert!(notes.contains("still the example's"), "{notes}");
    assert!(!room.contains("Amara"), "{room}");
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::starter();
    for data in ["questions.csv", "quiz.jsonl --recipe paper"] {
        let files = |seed: u32, threads: &str| {
            for typed in [&format!("fit {data} --epochs 4 --seed {seed}"), "export"] {
                let output = folder
                    .command(typed)
                    .env("RAYON_NUM_THREADS", threads)
                    .output();
                assert!(output.unwrap().status.success());
            }
            [folder.bytes("model.ckpt"), folder.bytes("model.hcnn")]
        };
        let first = files(1, "1");
        assert!(first == files(1, "5"), "{data}");
        assert!(first != files(2, "1"), "{data}");
    }
}

#[test]
fn the_papers_recipe_learns_with_each_architecture_and_optimiser() {
    let folder = Folder::starter();
    for options in [
        "--seed 1",
        "--optimiser sgd --alpha 0.3 --learning-rate 1",
        "--architecture hcnn --filters 2 --word-window 2",
        "--architecture cnn-2",
    ] {
        folder.output(&format!(
            "fit quiz.jsonl --recipe paper --dimensions 20 {options}"
        ));
        folder.output("export --weights int8");
        let figures = folder.json("eval model.hcnn quiz.jsonl");
        assert!(
            figures["accuracy"].as_f64() > Some(0.9),
            "{options}: {figures}"
        );
        assert!(figures["accuracy_after_sentence"].as_array().unwrap().len() > 2);
    }
}

#[test]
fn divergence_gives_advice_and_keeps_the_last_checkpoint() {
    let folder = Folder::with_model();
    let before = folder.bytes("model.ckpt");
    let [_, error] = folder.run(
        "fit q.csv --recipe paper --optimiser sgd --learning-rate 1e9",
        1,
    );
    assert!(
        error.contains("diverged") && error.contains("--learning-rate"),
        "{error}"
    );
    assert!(folder.bytes("model.ckpt") == before);
}

#[test]
fn one_question_an_answer_is_all_used_and_said_to_be_unmeasured() {
    let folder = Folder::new();
    let rows = "question,answer\nWhen do you open?,At nine.\nWhere is the shop?,Beside the exit.\n\
        Can I bring a dog?,Only guide dogs may enter.\n";
    folder.write("q.csv", rows);
    assert!(folder.run("fit q.csv", 0)[1].contains("unmeasured"));
    assert!(folder.output("export").contains("unmeasured"));
    assert_eq!(
        folder.json("eval model.hcnn q.csv")["answered_correctly"],
        1.0
    );
    // Only the answer's own text has this word.
    assert_eq!(
        folder.json("ask model.hcnn exit")["answer"],
        "Beside the exit."
    );
}

#[test]
fn a_single_answer_and_questions_to_decline_make_a_model() {
    let folder = Folder::new();
    let rows = "question,answer\nwhere is the shop,shop\nwhere is the moon,(decline)\n\
        where is the sea,(decline)\nwhere is the zoo,(decline)\n";
    folder.write("q.csv", rows);
    assert!(
        folder
            .output("fit q.csv")
            .contains("read 1 question for 1 answer, and 3 to decline")
    );
    folder.output("export");
    let confidence = |word| folder.json(&format!("ask model.hcnn {word}"))["confidence"].as_f64();
    assert!(confidence("shop") > confidence("moon"));
}

#[test]
fn mistakes_name_their_cause_and_exit_by_kind() {
    let folder = Folder::new();
    folder.write(
        "bad.jsonl",
        "{\"question\": \"a\", \"answer\": \"b\"}\n{\"question\": \n",
    );
    folder.write("alike.csv", "text,label\nq,shop\nr,Shop\n");
    folder.write("marks.csv", "question,answer\n???,a\n!!!,b\n");
    for (typed, status, cause) in [
        ("fit", 2, "trainer init"),
        ("fit q.csv --dimensions 0", 2, "--dimensions"),
        ("fit q.csv --dropout 1", 2, "--dropout"),
        ("fit q.csv -o q.csv", 2, "is an input"),
        ("fit q.csv --encoding ansi", 2, "windows-1252"),
        ("fit q.csv --delimiter ab", 2, "one ASCII"),
        ("fit alike.csv --epochs 1", 0, "is spelt almost like"),
        ("fit bad.jsonl", 1, "bad.jsonl:2"),
        ("fit marks.csv", 1, "no question has a word"),
        ("fit q.csv --min-count 99", 1, "--min-count"),
        ("fit q.csv --dev marks.csv", 1, "no dev question"),
        ("fit q.csv -o nowhere/model.ckpt", 1, "cannot write"),
    ] {
        let [_, error] = folder.run(typed, status);
        assert!(error.contains(cause), "{typed}: {error}");
    }
    for (project, cause) in [
        ("[fit]\nsede = 1\n", "trainer.toml:2: unknown field `sede`"),
        ("data = \"q.csv\"", "square brackets"),
        ("read.decline = \"x\"", "square brackets"),
        ("data = [“q.csv”]", "curly quotation marks"),
        ("data =\u{a0}[]", "no-break space"),
        ("data = [\"C:\\Users\\q.csv\"]", "Write a path with /"),
    ] {
        folder.write("trainer.toml", project);
        let [_, error] = folder.run("fit", 1);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_dev_file_that_could_only_mislead_is_not_trusted() {
    let folder = Folder::new();
    folder.write(
        "one.csv",
        "question,id\nwhere can i buy a gift,<b>shop</b>\n",
    );
    for (dev, message) in [
        ("one.csv", "not 1, so they are not used"),
        ("q.csv", "left out 9 dev questions"),
    ] {
        let [_, notes] = folder.run(&format!("fit q.csv --dev {dev}"), 0);
        assert!(notes.contains(message), "{notes}");
        assert!(folder.output("export").contains("unmeasured"));
    }
}
