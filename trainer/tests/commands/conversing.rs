//! Tables, follow-ups and languages, on the example that `init --conversations` writes.

use std::fmt::Write as _;
use std::fs::File;
use std::sync::LazyLock;

use hcnn::Model;
use hcnn::conversation::{Context, Conversation};
use hcnn::format::{Body, Dialogue, Header, Saying, SmallTalk, Timetable};
use hcnn_project::clock;
use serde_json::Value;

use crate::folder::Folder;

static TOWN_HALL: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::new();
    for command in ["init --conversations", "fit", "export"] {
        folder.output(command);
    }
    folder
});

/// The replies to `lines`, which are separated by bars.
fn replies(folder: &Folder, options: &str, lines: &str) -> Vec<Value> {
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, lines.replace('|', "\n") + "\n").unwrap();
    let mut command = folder.command(&format!("ask model.hcnn --json{options}"));
    let output = command.stdin(File::open(&input).unwrap()).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn last(folder: &Folder, lines: &str) -> Value {
    replies(folder, " --conversation", lines).pop().unwrap()
}

/// Each case is a conversation, and the answer and the row of its last reply.
#[track_caller]
fn check(folder: &Folder, cases: &[(&str, &str)]) {
    let given = |lines| {
        let reply = last(folder, lines);
        let parts = ["answer", "row"].map(|field| reply[field].as_str().map(String::from));
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    };
    let all = cases
        .iter()
        .map(|&(lines, expected)| (lines, expected, given(lines)));
    let wrong = Vec::from_iter(all.filter(|(_, expected, given)| expected != given));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_row_and_the_kind_of_question_are_found_apart() {
    check(
        &TOWN_HALL,
        &[
            ("tax office", "where tax"),
            ("when does planing close", "hours planning"),
            ("thackeray phone number", "phone helen-thackeray"),
            ("call the mayor", "phone ana-quiroga"),
            ("martin quiroga", "where martin-quiroga"),
            ("horario de urbanismo", "hours planning"),
            ("counter 12", "where counter-12"),
            ("who is in room 214", "occupant martin-quiroga"),
            ("where are the toilets", "toilets"),
            ("the tax office is on fire", "emergency"),
        ],
    );
}

#[test]
fn a_name_that_is_not_listed_is_never_swapped() {
    check(
        &TOWN_HALL,
        &[
            ("counter 21", ""),
            ("where is dr peter thackeray", ""),
            ("phone number of dr smith", ""),
            ("helen jones phone number", ""),
            ("thackeray|phone number of dr smith", ""),
            ("thackeray|where is dr smith|what is his number", ""),
            ("what is the phone number", ""),
        ],
    );
}

#[test]
fn cells_are_filled_in_and_an_empty_one_is_not_listed() {
    let text = |lines| last(&TOWN_HALL, lines)["text"].clone();
    assert_eq!(text("tax office"), "Tax Office is on floor 1, in room 104.");
    assert_eq!(
        text("horario de hacienda"),
        "Oficina de Impuestos: lun-vie 9:00-14:00."
    );
    assert_eq!(
        text("call the council chamber"),
        "Council Chamber: not listed."
    );
    assert_eq!(
        text("dónde venden zapatos"),
        "Lo siento, no lo sé. Pregunte en recepción."
    );
    assert_eq!(text("zzz"), "Sorry, I don't know. Please ask at the desk.");
}

#[test]
fn equal_rows_are_offered_and_a_choice_is_picked_in_any_way() {
    let reply = last(&TOWN_HALL, "quiroga phone");
    assert_eq!(
        (&reply["answer"], &reply["text"]),
        (&Value::Null, &"Did you mean:".into())
    );
    let second = r#"{"answer":"phone","row":"martin-quiroga","question":"What is the phone number of Martín Quiroga?"}"#;
    assert_eq!(
        reply["choices"][1],
        serde_json::from_str::<Value>(second).unwrap()
    );
    check(
        &TOWN_HALL,
        &[
            ("quiroga phone|2", "phone martin-quiroga"),
            ("quiroga phone|the first one", "phone ana-quiroga"),
            ("quiroga phone|martin", "phone martin-quiroga"),
            ("quiroga phone|3", ""),
            ("i need a certificate|2", "marriage"),
            ("i need a certificate|the last one", "residence"),
            ("i need a certificate|birth", "birth"),
            ("necesito copia de un certificado|el segundo", "marriage"),
        ],
    );
}

#[test]
fn what_came_before_carries_over_but_holds_nothing_back() {
    check(
        &TOWN_HALL,
        &[
            ("tax office|what's their number", "phone tax"),
            ("tax office hours|and the archive?", "hours archive"),
            ("tax office hours|archive", "where archive"),
            ("counter 2 hours|and 12?", "hours counter-12"),
            (
                "when are the bins collected|and on holidays?",
                "bins-holiday",
            ),
            ("parking permit|how much", "permit-cost"),
            ("parking permit|where are the toilets", "toilets"),
            ("parking permit||How much does it cost?", ""),
            ("tax office||what's their number", ""),
        ],
    );
    let alone = replies(&TOWN_HALL, "", "tax office|what's their number");
    assert_eq!(alone[1]["answer"], Value::Null);
}

#[test]
fn the_language_is_detected_kept_or_set() {
    let language = |lines| last(&TOWN_HALL, lines)["language"].clone();
    assert_eq!(language("donde estan los aseos"), "es");
    assert_eq!(language("donde estan los aseos|internet"), "es");
    assert_eq!(language("donde estan los aseos||internet"), "en");
    assert_eq!(language("donde estan los aseos|where is the archive"), "en");
    let set = replies(
        &TOWN_HALL,
        " --language es",
        "toilets||where are the toilets",
    );
    assert!(set[2]["text"].as_str().unwrap().starts_with("Los aseos"));
    let [_, error] = TOWN_HALL.run("ask model.hcnn --language fr hello", 2);
    assert!(error.contains(r#"choose from "en""#), "{error}");
}

#[test]
fn a_program_that_holds_no_conversation_shows_no_hole_and_no_follow_up() {
    let blob = TOWN_HALL.bytes("model.hcnn");
    let model = Model::from_bytes(&blob).unwrap();
    for answer in 0..model.answer_count() {
        assert!(!model.text(answer).unwrap().contains('{'));
        assert!(!model.question(answer).unwrap().contains('{'));
        assert_ne!(model.label(answer), Some("permit-cost"));
    }
}

/// Holds a conversation tomorrow, unless `damaged` is refused. Returns how many replies had hours.
fn converse_with(model: &Model<'_>, damaged: &[u8]) -> usize {
    let Ok(mut conversation) = Conversation::new(model, damaged) else {
        return 0;
    };
    conversation.set_time(Some(clock::now().unwrap().after(24 * 60)));
    let mut workspace = vec![0; model.workspace_words()];
    let mut engine = hcnn::Engine::new(model, &mut workspace).unwrap();
    let mut context = Context::new();
    let questions = "quiroga phone|last|certificate|2|counter 2|and 12|when is the tax office open|\
        at the weekend|thanks|wifi and toilets";
    let has_hours = |question: &&str| {
        let reply = conversation.ask(&mut engine, &mut context, question.as_bytes());
        assert!(reply.text().count() < 4000 && reply.choices().count() < 100);
        reply.open().is_some()
    };
    questions.split('|').filter(has_hours).count()
}

#[test]
fn a_damaged_script_or_timetable_is_refused_or_replies() {
    let blob = TOWN_HALL.bytes("model.hcnn");
    let model = Model::from_bytes(&blob).unwrap();
    for (tag, step) in [
        (Dialogue::TAG, 37),
        (SmallTalk::TAG, 37),
        (Timetable::TAG, 11),
    ] {
        let mut sections = hcnn::format::sections(&blob[Header::SIZE..]).flatten();
        let body = sections.find(|own| own.tag == tag).unwrap().body;
        let start = body.as_ptr().addr() - blob.as_ptr().addr();
        let (ends, mut timed) = ((0..12).chain(body.len() - 200..body.len()), 0);
        for place in (0..body.len()).step_by(step).chain(ends) {
            let mut damaged = blob.clone();
            damaged[start + place] ^= 0x55;
            timed += converse_with(&model, &damaged);
        }
        assert!(timed > 200, "{tag}");
    }
}

/// Bounded by their depth alone, they would make billions of pieces.
#[test]
fn sayings_that_name_each_other_come_to_an_end() {
    let blob = TOWN_HALL.bytes("model.hcnn");
    let timetable: Timetable<'_> = hcnn_pipeline::blob::section(&blob).unwrap();
    let offset = |own: &[u8]| own.as_ptr().addr() - blob.as_ptr().addr();
    let (mut damaged, strings) = (blob.clone(), timetable.strings.as_bytes());
    let parts = b"{w".iter().cycle();
    (damaged[offset(strings)..][..strings.len()]
        .iter_mut()
        .zip(parts))
    .for_each(|(to, from)| *to = *from);
    // The first sayings are one part each, and that for "now" has all the rest.
    for (number, end) in damaged[offset(timetable.ends)..][..timetable.ends.len()]
        .chunks_mut(4)
        .enumerate()
    {
        let place = if number < Saying::Now as usize {
            2 * number + 2
        } else {
            strings.len()
        };
        end.copy_from_slice(&(place as u32).to_le_bytes());
    }
    assert!(converse_with(&Model::from_bytes(&blob).unwrap(), &damaged) > 0);
}

#[test]
fn eval_holds_the_conversations_of_a_test_file() {
    let lines = r#"{"question": "their number", "answer": "phone", "row": "tax", "before": ["hacienda"]}
{"question": "tax office", "answer": "where", "row": "archive"}
{"question": "quiroga", "answer": null, "rows": ["ana-quiroga", "martin-quiroga"]}
{"question": "2", "answer": "marriage", "language": "es", "before": ["necesito copia de un certificado"]}"#;
    TOWN_HALL.write("test.jsonl", lines);
    let figures = &TOWN_HALL.json("eval model.hcnn test.jsonl")["conversations"];
    let names = [
        "right_row",
        "rows_offered",
        "right_follow_up",
        "right_language",
    ];
    assert_eq!(
        names.map(|name| figures[name].as_f64().unwrap()),
        [0.5, 1.0, 1.0, 1.0]
    );
}

#[test]
fn mistakes_in_a_sheet_name_their_cell() {
    let folder = Folder::new();
    folder.write("people.csv", "name,room\nAda,1\n");
    for (rows, expected) in [
        ("a,Hello,Hi,b,", r#"s.csv:2: cell D2 names "b""#),
        (
            "a,Hello,Hi,,\nb,Yes,Good,,c",
            r#"s.csv:3: cell E3 names "c""#,
        ),
        (
            "a,Hello,Hi,b,\nb,Bye,Go,a,",
            "cell D2: the only choice after",
        ),
        (
            "a,Hello,Hi,,\nb,Yes,Go,,c\nc,No,Stay,,b",
            "cell E3: nobody can reach",
        ),
        (
            "a,Where is {staff},Here,,",
            r#"cell B2 names the directory "staff""#,
        ),
        (
            "a,Where is {people},{people.floor},,",
            r#"cell C2 names the column "floor""#,
        ),
        ("a,Where is it,{people.room},,", "cell C2 fills in a row"),
    ] {
        folder.write(
            "s.csv",
            &format!("id,question,answer,choices,after\n{rows}\n"),
        );
        let [_, error] = folder.run("fit s.csv --table people.csv", 1);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn braces_stay_text_without_a_table_and_a_missing_translation_falls_back() {
    let folder = Folder::new();
    let sheet = "id,question,answer,question_fr,answer_fr\n\
        json,What is JSON?,Like {name} here.,Quel est ce format ?,\nexit,Where is the exit?,Left.,Où est la sortie ?,À gauche.\n";
    folder.write("s.csv", sheet);
    folder.output("fit s.csv");
    folder.output("export");
    assert_eq!(
        last(&folder, "Quel est ce format ?")["text"],
        "Like {name} here."
    );
    let [findings, _] = folder.run("check s.csv", 1);
    assert!(
        findings.contains(r#"s.csv:2: "json" has no answer_fr"#),
        "{findings}"
    );
}

#[test]
fn qna_makers_context_only_answers_follow_their_prompts() {
    let tsv = "Question\tAnswer\tSource\tMetadata\tIsContextOnly\tPrompts\tQnaId\n\
        cancel my order\tAre you sure?\te\t\tFalse\t[{\"displayOrder\":1,\"qnaId\":3,\"displayText\":\"No\"},{\"displayOrder\":0,\"qnaId\":2,\"displayText\":\"Yes\"}]\t1\n\
        yes\tCancelled.\te\t\tTrue\t[]\t2\nno\tKept.\te\t\tTrue\t[]\t3\nopening hours\tAt nine.\te\t\tFalse\t[]\t4\n";
    let qna = "# ? cancel my order\n```\nAre you sure?\n```\n**Prompts:**\n- [Yes](#2) `context-only`\n\
        - [No](#?keep-it) `context-only`\n\n<a id = \"2\"></a>\n# ? yes\n```\nCancelled.\n```\n\
        # ? keep it\n```\nKept.\n```\n# ? opening hours\n```\nAt nine.\n```\n";
    for (name, text) in [("kb.tsv", tsv), ("kb.qna", qna)] {
        let folder = Folder::new();
        folder.write(name, text);
        folder.output(&format!("fit {name}"));
        folder.output("export");
        assert_eq!(
            last(&folder, "cancel my order")["choices"][1]["question"],
            "No"
        );
        check(
            &folder,
            &[
                ("yes", ""),
                ("opening hours|yes", ""),
                ("cancel my order|yes please", "Cancelled."),
                ("cancel my order|no", "Kept."),
                ("cancel my order|2", "Kept."),
            ],
        );
    }
}

#[test]
fn several_tables_are_told_apart_and_a_large_one_costs_little_more_than_its_text() {
    let folder = Folder::new();
    let word = |number: usize, parts: [&str; 10], length: u32| -> String {
        (0..length)
            .map(|place| parts[number / 10_usize.pow(place) % 10])
            .collect()
    };
    let first = ["ba", "ke", "lo", "mi", "nu", "ra", "si", "to", "vu", "ze"];
    let second = [
        "dor", "fen", "gal", "hum", "jas", "kir", "mon", "pel", "rud", "wex",
    ];
    let name = |row: usize| {
        format!(
            "{} {}",
            word(row % 97, first, 2),
            word(row * 7 % 911, second, 3)
        )
    };
    let (mut people, mut text) = (String::from("name,phone\n"), 0);
    for row in 0..5000 {
        writeln!(people, "{},{row}", name(row)).unwrap();
        text += name(row).len() + row.to_string().len();
    }
    folder.write("people.csv", &people);
    folder.write("dishes.csv", "name,price\nLentil soup,4\n");
    folder.write(
        "s.csv",
        "id,question,answer\nphone,Call {people},{people.phone}\n\
        price,How much is {dishes}?,{dishes.price}\nexit,Where is the exit?,Left.\n",
    );
    folder.output("fit s.csv --table people.csv --table dishes.csv");
    folder.output("export --max-size 1MiB");
    let sizes = hcnn_pipeline::blob::section_sizes(&folder.bytes("model.hcnn")).unwrap();
    let size = sizes.iter().find(|own| own.0 == Dialogue::TAG).unwrap().1;
    assert!(size <= text + 48 * 5000, "{size} for {text}");

    assert_eq!(last(&folder, "lentil soup")["answer"], "price");
    let lines = Vec::from_iter((0..5000).map(name)).join("|");
    for (row, reply) in replies(&folder, "", &lines).iter().enumerate() {
        assert_eq!(reply["text"], row.to_string(), "{}", name(row));
    }
}

#[test]
fn a_common_word_asks_for_the_answer_whose_question_has_it() {
    check(
        &TOWN_HALL,
        &[
            ("where is the tax ofice", "where tax"),
            ("¿Dónde está Hacienda?", "where tax"),
            ("who is in room 104", "occupant tax"),
        ],
    );
}
