//! Suggestions, from a pasted reply to a sheet, and through the keeper's edits of both sheets.

use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::read::{ReadOptions, Source, read_bytes};
use hcnn_pipeline::suggest::{Earlier, Subject, Suggestions, Tally, examples};
use serde_json::Value;

const FAQ: &str = "label,question,answer\n\
    hours,When do you open?,At nine.\n\
    dogs,Can my dog come?,Only guide dogs.\n\
    007,What is your phone number?,+44 20 7946 0000\n";

const UNLABELLED: &str = "question,answer\nCan my dog come?,No.\nIs there a lift?,Yes.\n";

fn content(faq: &str) -> Content {
    let data = read_bytes("faq.csv", faq.as_bytes(), &ReadOptions::default()).unwrap();
    Content::new(None, &data, None, &Silent).unwrap()
}

fn source(name: &str, text: &str) -> Source {
    Source::new(name, text.as_bytes()).unwrap()
}

/// The two files that a run leaves.
#[derive(Default)]
struct Files {
    sheet: Option<String>,
    record: Option<String>,
}

impl Files {
    fn open<'c>(&self, content: &'c Content) -> Suggestions<'c> {
        let earlier = Earlier {
            sheet: self.sheet.as_ref().map(|text| source("s.csv", text)),
            record: self.record.as_ref().map(|text| source("s.json", text)),
            ..Earlier::default()
        };
        Suggestions::open(content, 4, &earlier, &Silent).unwrap()
    }

    /// Replies to each entry of the prompt that holds one of the texts with the questions beside it.
    fn run(&mut self, faq: &str, replies: &[(&str, &str)]) -> Tally {
        let content = content(faq);
        let mut suggestions = self.open(&content);
        let (prompt, mut reply) = (suggestions.parts().concat(), String::new());
        let entries = prompt.lines().filter_map(|line| line.parse::<Value>().ok());
        let entries: Vec<_> = entries.collect();
        for (text, questions) in replies {
            let fits = |entry: &&Value| entry["answer"].as_str().unwrap_or("(decline)") == *text;
            reply += entries.iter().find(fits).unwrap()["id"].as_str().unwrap();
            reply += &format!("\n- {}\nEND\n", questions.replace('|', "\n- "));
        }
        if !reply.is_empty() {
            (suggestions.read_reply(&source("r.txt", &reply), &Silent)).unwrap();
        }
        self.sheet = String::from_utf8(suggestions.sheet().unwrap()).ok();
        self.record = String::from_utf8(suggestions.record()).ok();
        suggestions.tally()
    }

    fn edit(&mut self, change: impl Fn(&str) -> String) {
        self.sheet = self.sheet.as_deref().map(change);
    }

    /// The texts of the answers that a rerun would ask about.
    fn pending(&self, faq: &str) -> Vec<String> {
        let content = content(faq);
        let text = |subject| match subject {
            Subject::Answer(answer) => content.answers[answer].shown().to_owned(),
            Subject::Decline(_) => "(decline)".into(),
        };
        self.open(&content)
            .pending()
            .into_iter()
            .map(text)
            .collect()
    }

    /// What a fit would learn, as "question > answer".
    fn learnt(&self, faq: &str) -> Vec<String> {
        let (content, sheet) = (content(faq), self.sheet.as_ref().unwrap());
        let data = read_bytes("s.csv", sheet.as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!(data.notes, [""; 0]);
        let mut learnt = Vec::new();
        for example in examples(&content, &data, &Silent) {
            let answer = example.answer.map(|a| content.answers[a].shown());
            learnt.push(format!("{} > {}", example.text, answer.unwrap_or("-")));
        }
        learnt.sort();
        learnt
    }
}

fn filled() -> Files {
    let mut files = Files::default();
    let replies = [
        ("At nine.", "opening times|what time, roughly"),
        ("Only guide dogs.", "pets allowed|bring a puppy"),
        ("+44 20 7946 0000", "=call(you)"),
        ("(decline)", "are there lockers"),
    ];
    files.run(FAQ, &replies);
    files
}

#[test]
fn the_ordinary_reader_reads_the_sheet_and_no_cell_is_a_formula() {
    let files = filled();
    let expected = [
        "=call(you) > +44 20 7946 0000",
        "are there lockers > -",
        "bring a puppy > Only guide dogs.",
        "opening times > At nine.",
        "pets allowed > Only guide dogs.",
        "what time, roughly > At nine.",
    ];
    assert_eq!(files.learnt(FAQ), expected);
    assert_eq!(files.pending(FAQ), [""; 0]);
    let sheet = files.sheet.unwrap();
    assert!(sheet.starts_with("\u{feff}question,label,answer,category\r\n"));
    let row = "\n\u{200b}=call(you),\u{200b}007,\u{200b}+44 20 7946 0000,model-written\r\n";
    assert!(sheet.contains(row), "{sheet}");
}

#[test]
fn repeats_and_questions_for_another_answer_are_left_out() {
    let mut files = Files::default();
    let replies = [
        (
            "At nine.",
            "WHEN do you open|hours|Hours?|can a dog come|help",
        ),
        ("Only guide dogs.", "help|pets"),
        ("(decline)", "what is the phone number"),
    ];
    let tally = files.run(FAQ, &replies);
    assert_eq!((tally.added, tally.repeats, tally.misplaced), (2, 2, 4));
    assert_eq!(
        files.learnt(FAQ),
        ["hours > At nine.", "pets > Only guide dogs."]
    );
}

#[test]
fn a_sheet_stays_as_the_keeper_left_it() {
    let mut files = filled();
    let left = "\u{feff}label;question;answer;category;My notes\r\n\
         007;ring you;+44 20 7946 0000;model-written;=A2\r\n\
         ;;;;Checked on 1/2/2026\r\n\
         hours;what time, roughly;At nine.;model-written;007\r\n\
         hours;;At nine.;model-written;\r\n";
    files.edit(|_| left.into());
    assert_eq!(files.pending(FAQ), [""; 0]);

    let faq = FAQ.replace("Only guide dogs.", "All dogs.") + "tea,Where is the cafe?,Upstairs.\n";
    assert_eq!(files.pending(&faq), ["All dogs.", "Upstairs."]);
    let replies = [
        ("All dogs.", "Pets allowed?|on a lead"),
        ("Upstairs.", "coffee"),
    ];
    assert_eq!(files.run(&faq, &replies).repeats, 1);
    let added =
        "dogs;on a lead;All dogs.;model-written;\r\ntea;coffee;Upstairs.;model-written;\r\n";
    assert_eq!(files.sheet.unwrap(), format!("{left}{added}"));
}

#[test]
fn either_file_may_be_deleted_and_so_may_every_row() {
    let mut files = filled();
    files.record = None;
    assert_eq!(files.pending(FAQ), [""; 0]);
    files = filled();
    files.edit(|sheet| sheet.lines().next().unwrap().into());
    assert_eq!(files.pending(FAQ), [""; 0]);
    files.sheet = None;
    assert_eq!(files.pending(FAQ).len(), 4);
}

#[test]
fn a_row_that_the_keeper_relabels_moves() {
    let mut files = filled();
    files.edit(|sheet| sheet.replace("opening times,hours", "opening times,dogs"));
    files.run(FAQ, &[]);
    assert!((files.learnt(FAQ)).contains(&"opening times > Only guide dogs.".into()));
}

#[test]
fn suggestions_follow_an_answer_with_no_label_through_edits() {
    for (faq, [lift, dog]) in [
        (UNLABELLED.replace("No.", "Never."), ["Yes.", "Never."]),
        (UNLABELLED.replace("No.", "Yes."), ["Yes.", "Yes."]),
        (
            UNLABELLED.replace("Can my dog come", "Dogs"),
            ["Yes.", "No."],
        ),
        (
            "question,answer\nCan my dog come?,Yes.\nIs there a lift?,No.\n".into(),
            ["No.", "Yes."],
        ),
    ] {
        let mut files = Files::default();
        files.run(UNLABELLED, &[("No.", "pets"), ("Yes.", "elevator")]);
        let expected = [format!("elevator > {lift}"), format!("pets > {dog}")];
        assert_eq!(files.learnt(&faq), expected, "before a rerun");
        files.run(&faq, &[]);
        assert_eq!(files.learnt(&faq), expected);
    }
}

#[test]
fn renumbering_gives_no_answer_the_suggestions_of_one_that_is_gone() {
    let before = "label,question,answer\n1,Can my dog come?,No.\n2,Is there a lift?,Yes.\n";
    let after = "label,question,answer\n1,Is there a lift?,Yes.\n";
    let mut files = Files::default();
    files.run(before, &[("No.", "pets"), ("Yes.", "elevator")]);
    for _ in 0..3 {
        assert_eq!(files.learnt(after), ["elevator > Yes."]);
        files.run(after, &[]);
    }
    files.run(before, &[]);
    assert_eq!(files.learnt(before), ["elevator > Yes.", "pets > No."]);
}

#[test]
fn a_long_faq_goes_in_parts_that_name_each_answer_once_with_its_neighbours() {
    let rows = (0..200).map(|n| format!("Where is room{n} {}?,Floor {n}.\n", n / 2));
    let content = content(&format!("question,answer\n{}", rows.collect::<String>()));
    let parts = Files::default().open(&content).parts();
    assert!(parts.iter().all(|part| part.len() < 9000));
    let prompt = parts.concat();
    assert_eq!(prompt.matches("\"answer\":").count(), 200);
    assert_eq!(prompt.matches("\"covered\":").count(), 2);
    let entry = prompt.lines().find(|line| line.contains("\"Floor 150.\""));
    assert!(entry.unwrap().contains("Where is room151 75?"));
}

#[test]
fn a_list_that_is_cut_early_is_kept_and_asked_for_again() {
    let content = content(UNLABELLED);
    let mut suggestions = Files::default().open(&content);
    let prompt = suggestions.parts().concat();
    let ids: Vec<_> = (prompt
        .match_indices("faq-")
        .map(|(at, _)| &prompt[at..at + 14]))
    .collect();
    // The whole conversation is copied, the prompt too.
    let reply = format!(
        "{prompt}{}\n- pets\n{}\n- elevator\n- sta\n",
        ids[0], ids[1]
    );
    (suggestions.read_reply(&source("r.txt", &reply), &Silent)).unwrap();
    assert_eq!((suggestions.rows(), suggestions.tally().repeats), (2, 0));
    assert_eq!(
        suggestions.pending(),
        [Subject::Answer(1), Subject::Decline(0)]
    );
}
