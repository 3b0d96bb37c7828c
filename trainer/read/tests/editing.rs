//! An edit changes its own cells, and no other byte of the keeper's file.

use hcnn_read::edit::{Addition, Asked, Cells, Edit, Obstacle, Put, RowKeys, Scope, Sheet, Target};
use hcnn_read::read::{Dataset, Holds, ReadOptions, Source, read_bytes};

const NAMED: &str = "id,question,answer,choices\n\
    hours,When do you open?,At nine.,\nhours,Are you open?,,\nshop,Is there a shop?,Yes.,hours; shop\n";

fn open(bytes: &[u8], options: &ReadOptions) -> Sheet {
    let source = Source::new("q.csv", bytes).unwrap();
    Sheet::open(&source, options, Holds::Questions)
        .unwrap()
        .unwrap()
}

fn data(bytes: &[u8]) -> Dataset {
    read_bytes("q.csv", bytes, &ReadOptions::default()).unwrap()
}

/// A keeper who has begun to edit one row.
struct Editor {
    keys: RowKeys,
    put: Put,
    options: ReadOptions,
}

impl Editor {
    fn new(file: impl AsRef<[u8]>, row: usize, options: ReadOptions) -> Self {
        let (mut grid, mut keys) = (
            open(file.as_ref(), &options).into_grid(),
            RowKeys::default(),
        );
        keys.assign(&mut grid);
        let put = Put {
            key: grid.rows[row].key.clone(),
            seen: Some(
                grid.names()
                    .into_iter()
                    .zip(grid.rows[row].cells.clone())
                    .collect(),
            ),
            ..Put::default()
        };
        Self { keys, put, options }
    }

    fn typing(file: impl AsRef<[u8]>, row: usize, column: &str, text: &str) -> Self {
        let mut editor = Self::new(file, row, ReadOptions::default());
        editor.put.typed.insert(column.into(), text.into());
        editor
    }

    fn apply(&self, file: &[u8], edit: &Edit) -> hcnn_read::Result<Result<Vec<u8>, Obstacle>> {
        open(file, &self.options).apply(&mut self.keys.clone(), edit)
    }

    fn save(&self, file: &str) -> Result<String, Obstacle> {
        let saved = self.apply(file.as_bytes(), &Edit::Put(self.put.clone()));
        saved.unwrap().map(|own| String::from_utf8(own).unwrap())
    }
}

fn changed(file: &str, row: usize, column: &str, text: &str) -> String {
    Editor::typing(file, row, column, text).save(file).unwrap()
}

fn applied(file: &str, row: usize, edit: impl Fn(Put) -> Edit) -> String {
    let editor = Editor::new(file, row, ReadOptions::default());
    String::from_utf8(
        editor
            .apply(file.as_bytes(), &edit(editor.put.clone()))
            .unwrap()
            .unwrap(),
    )
    .unwrap()
}

fn removed(file: &str, row: usize) -> String {
    applied(file, row, |Put { key, seen, .. }| Edit::Remove {
        key,
        seen: seen.unwrap(),
    })
}

fn added(file: &str, question: &str, target: impl Fn(&Dataset) -> Target) -> String {
    let data = data(file.as_bytes());
    let addition = Addition {
        questions: vec![Asked {
            question: question.into(),
            language: "fr".into(),
        }],
        target: target(&data),
        are_tests: false,
    };
    let sheet = open(file.as_bytes(), &ReadOptions::default());
    String::from_utf8(sheet.with(&addition, &data).unwrap()).unwrap()
}

fn new(question: &str, text: &str) -> Target {
    Target::New([("en".into(), [question, text].map(String::from))].into())
}

#[test]
fn every_dialect_keeps_its_other_bytes() {
    for (file, spelt) in [
        ("question,answer\nq\x0b!,OLD\nr,b", "\"a; b, \"\"c\"\"\""),
        (
            "\u{feff}question;answer;notes\r\nq;OLD; kept \r\n\r\nr;\"b\r\nc\";007\r\n",
            "\"a; b, \"\"c\"\"\"",
        ),
        (
            "Our FAQ, 2026\n\nquestion\tanswer\nq\tOLD\n",
            "\"a; b, \"\"c\"\"\"",
        ),
        (
            "sep=|\rquestion|answer\rq|OLD\r\"Dino\" hall|=1+1\r",
            "\"a; b, \"\"c\"\"\"",
        ),
    ] {
        let edited = changed(file, 0, "answer", "a; b, \"c\"");
        assert_eq!(edited, file.replace("OLD", spelt));
        assert_eq!(data(edited.as_bytes()).answers[0].label, "a; b, \"c\"");
    }
    let quoted = "\"question\",\"answer\"\r\n\"q\",\"a\"";
    let typed = Cells::from([
        ("question".into(), "r".into()),
        ("answer".into(), "b".into()),
    ]);
    let edited = applied(quoted, 0, |_| {
        Edit::Put(Put {
            key: "new".into(),
            typed: typed.clone(),
            ..Put::default()
        })
    });
    assert_eq!(edited, format!("{quoted}\r\n\"r\",\"b\"\r\n"));
}

#[test]
fn an_encoding_stays_and_refuses_what_it_cannot_hold() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let file = utf16("\u{feff}question\tanswer\r\noù\tici\r\n");
    let editor = Editor::typing(&file, 0, "answer", "北");
    let edited = editor.apply(&file, &Edit::Put(editor.put.clone()));
    assert_eq!(
        edited.unwrap().unwrap(),
        utf16("\u{feff}question\tanswer\r\noù\t北\r\n")
    );

    let (file, mut options) = (b"question\tanswer\no\xf9\tici\n", ReadOptions::default());
    options.encoding = Some("windows-1252".into());
    let edit = |text: &str| {
        let mut editor = Editor::new(file, 0, options.clone());
        editor.put.typed.insert("answer".into(), text.into());
        editor.apply(file, &Edit::Put(editor.put.clone()))
    };
    assert_eq!(
        edit("=\u{e9}").unwrap().unwrap(),
        b"question\tanswer\no\xf9\t\xa0=\xe9\n"
    );
    assert!(
        edit("北")
            .unwrap_err()
            .to_string()
            .contains("has no \"北\"")
    );
}

#[test]
fn an_edit_merges_with_another_programs_unless_they_clash() {
    let editor = Editor::typing(NAMED, 2, "answer", "No.");
    for theirs in [
        NAMED.replace("shop,Is", "cafe,Cafe?,Up.,\nshop,Is"),
        NAMED.replace("hours; shop", "hours"),
        NAMED
            .replace("id,", "notes,id,")
            .replace("\nh", "\nold,h")
            .replace("\ns", "\nnew,s"),
    ] {
        assert_eq!(editor.save(&theirs), Ok(theirs.replace("Yes.", "No.")));
    }
    for (old, new) in [("Yes.", "Two."), ("Is there a shop?", "Is there a bar?")] {
        let saved = editor.save(&NAMED.replace(old, new));
        assert!(
            matches!(saved, Err(Obstacle::Changed { now }) if now.values().any(|own| own == new))
        );
    }
    let renamed = editor.save(&NAMED.replace(",answer,", ",reply,"));
    assert_eq!(
        renamed,
        Err(Obstacle::ColumnGone {
            name: "answer".into()
        })
    );
}

#[test]
fn an_edit_of_a_deleted_row_lands_in_no_other() {
    let people = "question,answer,room\nAnn?,101,North\nBob?,102,North\n";
    let editor = Editor::typing(people, 0, "answer", "555");
    for other in ["", "Cy?,103,North\n"] {
        assert_eq!(
            editor.save(&people.replace("Ann?,101,North\n", other)),
            Err(Obstacle::Deleted)
        );
    }
}

#[test]
fn the_rows_of_an_answer_stay_in_step() {
    assert!(removed(NAMED, 0).contains("choices\nhours,Are you open?,At nine.,\nshop"));
    assert_eq!(
        changed(NAMED, 0, "id", "times"),
        NAMED.replace("hours", "times")
    );
    assert_eq!(
        changed(NAMED, 1, "id", "shop"),
        NAMED.replace("hours,Are", "shop,Are")
    );
    let moved = changed(NAMED, 0, "id", "shop");
    assert!(
        moved.contains("shop,When do you open?,,\nhours,Are you open?,At nine.,"),
        "{moved}"
    );
}

#[test]
fn with_no_ids_the_keeper_says_which_rows_get_a_new_text() {
    let file = "question,answer\nDogs?,Yes.\nA lift?,Yes.\nWhen?,Nine\n";
    let mut editor = Editor::typing(file, 0, "answer", "No.");
    assert_eq!(
        editor.save(file),
        Err(Obstacle::Shared {
            questions: vec!["A lift?".into()]
        })
    );
    editor.put.scope = Some(Scope::This);
    assert_eq!(editor.save(file), Ok(file.replacen("Yes.", "No.", 1)));
    editor.put.scope = Some(Scope::All);
    assert_eq!(editor.save(file), Ok(file.replace("Yes.", "No.")));
    assert_eq!(
        changed(file, 2, "answer", "Yes."),
        file.replace("Nine", "Yes.")
    );
}

#[test]
fn an_answers_only_text_is_not_given_up_unasked() {
    let file = format!("{NAMED}(decline),Football?,,\n");
    for (id, row) in [
        ("hours", "hours,Is there a shop?,,"),
        ("(decline)", "(decline),Is there a shop?,Yes.,"),
    ] {
        let mut editor = Editor::typing(&file, 2, "id", id);
        assert_eq!(
            editor.save(&file),
            Err(Obstacle::LastOfAnswer {
                text: "Yes.".into()
            })
        );
        editor.put.ends_answer = true;
        assert!(editor.save(&file).unwrap().contains(row));
    }
}

#[test]
fn an_emergency_phrase_stays_with_its_answer() {
    let file = "id,question,answer,always\nhelp,I am ill,Call 999.,chest pain\nhelp,A doctor?,,bleeding\nb,B?,B,\n";
    let kept = "help,A doctor?,Call 999.,bleeding; chest pain\n";
    assert!(removed(file, 0).contains(kept));
    assert!(changed(file, 0, "id", "b").contains(&format!("b,I am ill,,\n{kept}")));
}

#[test]
fn a_faulty_sheet_can_be_mended_and_widened() {
    let file = "Title\n\nquestion,answer\n\"open,a\nr,\n";
    assert_eq!(changed(file, 0, "question", "open"), file.replace('"', ""));
    let widened = applied("\"A\nB\"\nquestion,answer\nq,a\n", 0, |_| Edit::AddColumn {
        name: "always".into(),
    });
    assert_eq!(widened, "\"A\nB\"\nquestion,answer,always\nq,a,\n");
}

#[test]
fn a_visitors_question_joins_its_answer_in_the_sheets_own_manner() {
    let first = |data: &Dataset| Target::Answer(data.answers[0].clone());
    assert!(added(NAMED, "times", first).contains("\nhours,times,,,visitor\nshop,Is"));
    assert_eq!(
        added("answer;question\nA;q\nB;r\n", "s", first),
        "answer;question;asked by\nA;q;\nA;s;visitor\nB;r;\n"
    );
    let french = "id,question,answer,question_fr,asked by\na,q,A,r,\n";
    assert_eq!(
        added(french, "où", first),
        format!("{french}a,,,où,visitor\n")
    );
    let lockers = added(NAMED, "lokers", |_| new("Got lockers?", "No."));
    assert!(lockers.ends_with("\ngot-lockers,Got lockers?,No.,,\ngot-lockers,lokers,,,visitor\n"));
    let numbered = "id,question,answer\n1,q,A\n7,r,B\n";
    assert!(added(numbered, "s", |_| new("t", "C")).contains("\n8,t,C,\n"));
    let declined = added(numbered, "s", |_| Target::Decline);
    assert_eq!(data(declined.as_bytes()).questions[2].answer, None);
}

#[test]
fn an_alias_finds_its_row_by_the_name_that_the_directory_gives_it() {
    let file = "First name,Surname\nAda,Quill\nAda,Marlowe\n";
    let source = Source::new("a.csv", file.as_bytes()).unwrap();
    let sheet = Sheet::open(&source, &ReadOptions::default(), Holds::Table);
    let edited = sheet.unwrap().unwrap().with_alias("Ada Marlowe", "Addy");
    assert!(edited.unwrap().ends_with(b"Quill,\nAda,Marlowe,Addy\n"));
}

#[test]
fn a_visitors_text_is_no_formula_whatever_splits_the_cells() {
    for question in [
        "=cmd|'/c calc'!A1",
        "+1",
        "-1",
        "@SUM(A1)",
        "\t=1",
        "a;=1+1",
        "a,\"=1+1",
    ] {
        let file = added(NAMED, question, |_| Target::Decline);
        let mut cells = file[NAMED.len()..].split([',', ';', '\t']);
        assert!(
            !cells.any(|own| own
                .trim_start_matches(['"', ' '])
                .starts_with(['=', '+', '-', '@'])),
            "{file}"
        );
        let read = &data(file.as_bytes()).questions[3].text;
        assert_eq!(read.replace('\u{200b}', ""), question.trim());
    }
}
