//! Rows and answers keep their identity, and whatever names them follows.

use fastrand::Rng;
use hcnn_trainer::{ReadOptions, read_bytes};
use serde_json::{Value, json};

use crate::folder::{Folder, QUESTIONS};
use crate::server::Server;

#[test]
fn a_command_has_tests_tiles_and_suggestions_follow_another_programs_edits() {
    let folder = Folder::new();
    folder.write("trainer.toml", "data = ['q.csv']\ntests = ['t.csv']\nsuggested = ['s.csv']\nscreen.tiles = ['2', 'Any dogs?']");
    folder.write("t.csv", "question,label,my notes\nlift,2,007\n");
    folder.write("s.csv", "question,label,answer\npuppy,Q: Any dogs?,No.\n");
    for rows in [
        "1,When?,Nine.\n2,A lift?,Yes.\n,Any dogs?,No.",
        "1,A lift?,Yes.\n,Any dogs?,Never.",
        "1,A lift?,Yes.\n,Are pets welcome?,Never.",
    ] {
        folder.write("q.csv", &format!("id,question,answer\n{rows}"));
        folder.output("fit");
    }
    assert_eq!(
        folder.read("t.csv"),
        "question,label,my notes\nlift,1,007\n"
    );
    assert!(
        folder
            .read("s.csv")
            .ends_with("puppy,Q: Are pets welcome?,Never.\n")
    );
    assert!(
        folder
            .read("trainer.toml")
            .contains(r#"["1", "Are pets welcome?"]"#)
    );
}

#[test]
fn a_deleted_answers_tile_is_marked_until_it_comes_back() {
    let folder = Folder::new();
    let server = Server::of_project(&folder, "screen.tiles = ['hours']");
    let without =
        Vec::from_iter(QUESTIONS.lines().filter(|own| !own.starts_with("hours"))).join("\n");
    for (sheet, tile) in [
        (QUESTIONS, "hours"),
        (&without, "(gone) hours"),
        (QUESTIONS, "hours"),
    ] {
        folder.write("q.csv", sheet);
        assert_eq!(
            server.get("overview")["settings"]["screen"]["tiles"][0],
            tile
        );
    }
}

/// What the keeper means the sheet to say.
#[derive(Clone, Default)]
struct Model {
    has_ids: bool,
    /// Each row's question and answer, and its key once the page has seen it.
    rows: Vec<(String, usize, Option<Value>)>,
    /// Each answer's id and text. Its emergency phrase never changes.
    answers: Vec<[String; 2]>,
    /// Whether another program has put a column before the rest.
    has_notes: bool,
}

impl Model {
    fn file(&self) -> String {
        let notes = if self.has_notes { "notes," } else { "" };
        let mut lines = vec![format!("{notes}id,question,answer,always")];
        for (position, (question, answer, _)) in self.rows.iter().enumerate() {
            let ([id, text], is_first) = (
                &self.answers[*answer],
                self.first(*answer) == Some(position),
            );
            let id = if self.has_ids { id } else { "" };
            let text = if is_first || !self.has_ids { text } else { "" };
            let phrase = if is_first {
                format!("alarm{answer}")
            } else {
                String::new()
            };
            lines.push(format!("{notes}{id},{question},{text},{phrase}"));
        }
        lines.join("\n") + "\n"
    }

    fn first(&self, answer: usize) -> Option<usize> {
        self.rows.iter().position(|own| own.1 == answer)
    }

    /// Holds the files to the model, and learns the keys of new rows.
    fn check(&mut self, folder: &Folder, server: &Server, case: &str) {
        let rows = server.get("sheet?name=q.csv")["grid"]["rows"].take();
        let read =
            |name| read_bytes(name, &folder.bytes(name), &ReadOptions::default()).expect(case);
        let (data, tests) = (read("q.csv"), read("t.csv"));
        let shown = |answer: Option<usize>| data.answers[answer.unwrap()].shown();
        let found = Vec::from_iter(
            data.questions
                .iter()
                .map(|own| (&*own.text, shown(own.answer))),
        );
        assert_eq!(
            found,
            Vec::from_iter(
                self.rows
                    .iter()
                    .map(|own| (&*own.0, &*self.answers[own.1][1]))
            ),
            "{case}"
        );
        for (position, row) in self.rows.iter_mut().enumerate() {
            assert_eq!(
                row.2.get_or_insert(rows[position]["key"].clone()),
                &rows[position]["key"],
                "{case}"
            );
        }
        for (answer, test) in tests.questions.iter().enumerate() {
            let (label, [id, text]) = (
                &tests.answers[test.answer.unwrap()].label,
                &self.answers[answer],
            );
            if self.first(answer).is_none() {
                assert!(label.starts_with("(gone)"), "{case}: {label}");
                continue;
            }
            assert_eq!(label, if self.has_ids { id } else { text }, "{case}");
            let trigger = data
                .triggers
                .iter()
                .find(|own| own.phrase == format!("alarm{answer}"));
            assert_eq!(shown(trigger.expect(case).answer), text, "{case}");
        }
    }

    /// Makes a random change, and gives the edit that the page would send for it.
    fn change(&mut self, draws: &mut Rng, word: &str, sheet: &Value) -> Value {
        let mut position = draws.usize(..self.rows.len());
        let (answer, kind) = (self.rows[position].1, draws.usize(..5));
        if kind < 2 {
            position = self.first(answer).unwrap();
        }
        let row = &sheet["grid"]["rows"][position];
        let names = sheet["grid"]["columns"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own.as_str().unwrap());
        let seen = Value::from_iter(names.zip(row["cells"].as_array().unwrap().clone()));
        let put = |typed| json!({"kind": "put", "key": row["key"], "seen": seen, "typed": typed, "scope": "all", "ends_answer": false});
        match kind {
            0 if self.has_ids => {
                self.answers[answer][0] = word.into();
                put(json!({"id": word}))
            }
            0 | 1 => {
                self.answers[answer][1] = format!("{word}.");
                put(json!({"answer": format!("{word}.")}))
            }
            2 => {
                self.rows[position].0 = word.into();
                put(json!({"question": word}))
            }
            3 if self.rows.iter().any(|own| own.1 != answer) => {
                self.rows.remove(position);
                json!({"kind": "remove", "key": row["key"], "seen": seen})
            }
            _ => {
                self.rows
                    .insert(position + 1, (word.into(), answer, Some(word.into())));
                let [id, text] = &self.answers[answer];
                let typed = if self.has_ids {
                    json!({"question": word, "id": id})
                } else {
                    json!({"question": word, "answer": text})
                };
                json!({"kind": "put", "key": word, "below": row["key"], "typed": typed, "ends_answer": false})
            }
        }
    }
}

#[test]
fn random_edits_undos_and_outside_changes_lose_nothing() {
    for seed in 0..6 {
        let (folder, mut draws) = (Folder::new(), Rng::with_seed(seed));
        let mut model = Model {
            has_ids: seed % 2 == 0,
            rows: Vec::from_iter((0..10).map(|row| (format!("question{row}"), row % 6, None))),
            answers: Vec::from_iter(
                (0..6).map(|own| [format!("name{own}"), format!("Text {own}.")]),
            ),
            has_notes: false,
        };
        let tests = model
            .answers
            .iter()
            .map(|own| format!("test,{}\n", own[usize::from(!model.has_ids)]));
        folder.write(
            "t.csv",
            &format!("question,label\n{}", String::from_iter(tests)),
        );
        folder.write("q.csv", &model.file());
        let (server, mut steps) = (Server::of_project(&folder, "tests = ['t.csv']"), Vec::new());
        for turn in 0..50 {
            let case = format!("seed {seed}, turn {turn}");
            model.check(&folder, &server, &case);
            let (sheet, before) = (server.get("sheet?name=q.csv"), model.clone());
            let word = format!("word{turn}");
            match draws.usize(..10) {
                0..2 if !steps.is_empty() => {
                    let (step, earlier): (Value, Model) = steps.pop().unwrap();
                    server.post("undo", step, 200);
                    model = earlier;
                    model.rows.iter_mut().for_each(|row| row.2 = None);
                }
                0..5 => {
                    model.change(&mut draws, &word, &sheet);
                    // A new row gets a key of the server's, as may one of which most has changed.
                    let is_same =
                        |row: &(String, usize, _)| before.rows.iter().any(|own| own.0 == row.0);
                    model
                        .rows
                        .iter_mut()
                        .filter(|row| !is_same(row))
                        .for_each(|row| row.2 = None);
                    model.has_notes ^= draws.u8(..4) == 0;
                    folder.write("q.csv", &model.file());
                    steps.clear();
                }
                _ => {
                    let edit = model.change(&mut draws, &word, &sheet);
                    // While the keeper types, another program may add a row at the top.
                    let is_crossed = draws.u8(..3) == 0;
                    if is_crossed {
                        let notes = if model.has_notes { "," } else { "" };
                        let id = if model.has_ids {
                            format!("new{turn}")
                        } else {
                            String::new()
                        };
                        let row = format!("\n{notes}{id},new{turn},New {turn}.,\n");
                        folder.write("q.csv", &folder.read("q.csv").replacen('\n', &row, 1));
                        model
                            .rows
                            .insert(0, (format!("new{turn}"), model.answers.len(), None));
                        model.answers.push([id, format!("New {turn}.")]);
                        steps.clear();
                    }
                    let edited = server.post("edit", json!({"sheet": "q.csv", "edit": edit}), 200);
                    assert!(edited["obstacle"].is_null(), "{case}: {edited}");
                    steps.extend((!is_crossed).then(|| (edited["done"]["step"].clone(), before)));
                }
            }
        }
    }
}
