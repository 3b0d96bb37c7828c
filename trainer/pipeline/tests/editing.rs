//! An edit changes its own cells, and no other byte of the keeper's file.

use hcnn_pipeline::edit::{Addition, Conflict, Edit, Sheet, Target, side_sheet};
use hcnn_pipeline::read::{Dataset, Grid, Holds, ReadOptions, Source, read_bytes};

const NAMED: &str = "id,question,answer,choices\n\
    hours,When do you open?,At nine.,\nhours,Are you open?,,\nshop,Is there a shop?,Yes.,hours; shop\n";

fn open(bytes: &[u8], options: &ReadOptions) -> Sheet {
    let source = Source::new("q.csv", bytes).unwrap();
    Sheet::open(&source, options, Holds::Questions)
        .unwrap()
        .unwrap()
}

fn grid(bytes: &[u8]) -> Grid {
    open(bytes, &ReadOptions::default()).into_grid()
}

fn data(bytes: &[u8]) -> Dataset {
    read_bytes("q.csv", bytes, &ReadOptions::default()).unwrap()
}

/// The edit that gives one cell of a `grid` another text.
fn change(grid: &Grid, row: usize, column: usize, text: &str) -> Edit {
    let (row, mut cells) = (grid.rows[row].clone(), grid.rows[row].cells.clone());
    cells[column] = text.into();
    Edit::Change { row, cells }
}

fn applied(file: &str, edit: impl Fn(&Grid) -> Edit) -> String {
    let grid = grid(file.as_bytes());
    let sheet = open(file.as_bytes(), &ReadOptions::default());
    String::from_utf8(sheet.apply(&grid.columns, &edit(&grid)).unwrap().unwrap()).unwrap()
}

fn added(file: &str, question: &str, target: impl Fn(&Dataset) -> Target) -> String {
    let data = data(file.as_bytes());
    let addition = Addition {
        questions: vec![(question.into(), Some("fr".into()))],
        target: target(&data),
    };
    let sheet = open(file.as_bytes(), &ReadOptions::default());
    String::from_utf8(sheet.with(&addition, &data).unwrap()).unwrap()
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
        let edited = applied(file, |grid| change(grid, 0, 1, "a; b, \"c\""));
        assert_eq!(edited, file.replace("OLD", spelt));
        assert_eq!(data(edited.as_bytes()).answers[0].label, "a; b, \"c\"");
    }
    let quoted = "\"question\",\"answer\"\r\n\"q\",\"a\"";
    let cells = vec!["r".to_owned(), "b".into()];
    let edited = applied(quoted, |_| Edit::Add {
        below: None,
        cells: cells.clone(),
    });
    assert_eq!(edited, format!("{quoted}\r\n\"r\",\"b\"\r\n"));
}

#[test]
fn an_encoding_stays_and_refuses_what_it_cannot_hold() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let file = utf16("\u{feff}question\tanswer\r\noù\tici\r\n");
    let (seen, mut options) = (grid(&file), ReadOptions::default());
    let edited = open(&file, &options).apply(&seen.columns, &change(&seen, 0, 1, "北"));
    assert_eq!(
        edited.unwrap().unwrap(),
        utf16("\u{feff}question\tanswer\r\noù\t北\r\n")
    );

    options.encoding = Some("windows-1252".into());
    let edit = |text| {
        open(b"question\tanswer\no\xf9\tici\n", &options)
            .apply(&seen.columns, &change(&seen, 0, 1, text))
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
fn a_moved_row_is_found_and_a_changed_one_is_not_overwritten() {
    let seen = grid(NAMED.as_bytes());
    let apply = |file: String| {
        let sheet = open(file.as_bytes(), &ReadOptions::default());
        sheet
            .apply(&seen.columns, &change(&seen, 2, 2, "No."))
            .unwrap()
    };
    let moved = NAMED.replace("shop,Is", "cafe,Cafe?,Up.,\nshop,Is");
    assert_eq!(
        apply(moved.clone()).unwrap(),
        moved.replace("Yes.", "No.").as_bytes()
    );
    let theirs = apply(NAMED.replace("Yes.", "Two.")).unwrap_err();
    assert_eq!(theirs.now.unwrap().cells[2], "Two.");
    assert_eq!(
        apply(NAMED.replace("choices", "notes")),
        Err(Conflict { now: None })
    );
}

#[test]
fn the_rows_of_an_answer_stay_in_step() {
    let remove = |grid: &Grid| Edit::Remove {
        row: grid.rows[0].clone(),
    };
    assert!(applied(NAMED, remove).contains("choices\nhours,Are you open?,At nine.,\nshop"));
    assert_eq!(
        applied(NAMED, |grid| change(grid, 0, 0, "times")),
        NAMED.replace("hours", "times")
    );
    let moved = applied(NAMED, |grid| change(grid, 1, 0, "shop"));
    assert_eq!(moved, NAMED.replace("hours,Are", "shop,Are"));

    let moved = applied(NAMED, |grid| change(grid, 0, 0, "shop"));
    assert!(
        moved.contains("shop,When do you open?,,\nhours,Are you open?,At nine.,"),
        "{moved}"
    );

    let unnamed = "question,answer\nq,Nine\nr,Nine\ns,Yes\n";
    assert_eq!(
        applied(unnamed, |grid| change(grid, 1, 1, "Ten")),
        unnamed.replace("Nine", "Ten")
    );
    assert_eq!(
        applied(unnamed, |grid| change(grid, 1, 1, "Yes")),
        unnamed.replace("r,Nine", "r,Yes")
    );
}

#[test]
fn a_faulty_sheet_can_be_mended_and_widened() {
    let file = "Title\n\nquestion,answer\n\"open,a\nr,\n";
    assert_eq!(
        applied(file, |grid| change(grid, 0, 0, "open")),
        file.replace('"', "")
    );
    let widened = applied("\"A\nB\"\nquestion,answer\nq,a\n", |_| Edit::AddColumn {
        name: "always".into(),
    });
    assert_eq!(widened, "\"A\nB\"\nquestion,answer,always\nq,a,\n");
}

#[test]
fn a_visitors_question_joins_its_answer_in_the_sheets_own_manner() {
    let first = |data: &Dataset| Target::Answer(data.answers[0].clone());
    assert_eq!(
        added(NAMED, "times", first),
        NAMED.replace("shop,Is", "hours,times,,\nshop,Is")
    );
    assert_eq!(
        added("answer;question\nA;q\nB;r\n", "s", first),
        "answer;question\nA;q\nA;s\nB;r\n"
    );
    let french = "id,question,answer,question_fr\na,q,A,\n";
    assert_eq!(added(french, "où", first), format!("{french}a,,,où\n"));
    assert!(
        added(NAMED, "Got lockers?", |_| Target::New("No.".into()))
            .ends_with("\ngot-lockers,Got lockers?,No.,\n")
    );
    let numbered = "id,question,answer\n1,q,A\n7,r,B\n";
    assert!(added(numbered, "s", |_| Target::New("C".into())).ends_with("\n8,s,C\n"));
    let declined = added(numbered, "s", |_| Target::Decline);
    assert_eq!(data(declined.as_bytes()).questions[2].answer, None);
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

#[test]
fn a_side_sheet_has_the_columns_that_the_options_name() {
    let mut options = ReadOptions::default();
    (options.question_column, options.answer_column) =
        (Some("Frage".into()), Some("Antwort".into()));
    assert_eq!(
        side_sheet(&options, false).unwrap(),
        "\u{feff}label,Frage,Antwort\r\n".as_bytes()
    );
}
