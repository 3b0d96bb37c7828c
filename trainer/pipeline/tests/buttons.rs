//! Core's buttons and suggestions, on the town hall's sheet.

use std::sync::LazyLock;

use hcnn::conversation::{Context, Conversation};
use hcnn::{Engine, Model};
use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::learn::{FitOptions, fit};
use hcnn_pipeline::pack::{ExportOptions, export};
use hcnn_pipeline::read::script::Directory;
use hcnn_pipeline::read::{ReadOptions, Source, read_bytes};
use hcnn_pipeline::run::Runner;

static BLOB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sheet = include_bytes!("../../project/starter/town-hall/questions.csv");
    let table = include_bytes!("../../project/starter/town-hall/directory.csv");
    let options = ReadOptions::default();
    let mut data = read_bytes("questions.csv", sheet, &options).unwrap();
    let table = Directory::read(&Source::new("directory.csv", &table[..]).unwrap(), &options);
    data.set_tables(vec![table.unwrap()]).unwrap();
    let content = Content::new(None, &data, None, &Silent).unwrap();
    let checkpoint = fit(content, &FitOptions::default(), None, None, &Silent).unwrap();
    export(&checkpoint, &ExportOptions::default(), &Silent)
        .unwrap()
        .blob
});

fn with(test: impl FnOnce(&Conversation<'_>, &mut Engine<'_>, &mut Context)) {
    let model = Model::from_bytes(&BLOB).unwrap();
    let conversation = Conversation::new(&model, &BLOB).unwrap();
    let mut runner = Runner::new(&model, None);
    test(
        &conversation,
        &mut runner.engine().unwrap(),
        &mut Context::new(),
    );
}

fn questions(conversation: &Conversation<'_>, offer: &Context) -> Vec<String> {
    let reply = conversation.last_reply(offer);
    reply.choices().map(|own| own.question.collect()).collect()
}

#[test]
fn a_button_does_what_typing_its_number_does() {
    with(|conversation, engine, context| {
        for question in ["How do I get a certificate?", "Quiroga"] {
            conversation.ask(engine, context, question.as_bytes());
            let (mut typed, before) = (*context, *context);
            assert!(conversation.pick(context, 3).is_none() && *context == before);
            conversation.ask(engine, &mut typed, b"2");
            assert!(conversation.pick(context, 1).is_some());
            assert_eq!(*context, typed);
        }
    });
}

#[test]
fn an_answer_is_given_by_its_label_and_row_and_the_conversation_goes_on() {
    with(|conversation, engine, context| {
        for (label, row) in [
            ("where", None),
            ("wifi", Some("tax")),
            ("where", Some("x")),
            ("x", None),
        ] {
            assert!(conversation.give(context, label, row).is_none());
        }
        assert!(conversation.understood(context).is_none());
        assert!(conversation.give(context, "permit-cost", None).is_some());
        conversation
            .give(context, "where", Some("archive"))
            .unwrap();
        let understood = conversation.understood(context).unwrap().question;
        assert_eq!(understood.to_string(), "Where is Town Archive?");
        let reply = conversation.ask(engine, context, b"when is it open");
        assert_eq!(
            (reply.label(), reply.row()),
            (Some("hours"), Some("archive"))
        );
    });
}

#[test]
fn the_start_of_a_question_is_completed_in_its_language() {
    with(|conversation, engine, context| {
        for (typed, first) in [
            ("toi", "Where are the toilets?"),
            ("when are the b", "When are the bins collected?"),
            ("where is the arc", "Where is Town Archive?"),
            ("arch", "Where is Town Archive?"),
            (
                "phone number of the tax o",
                "What is the phone number of Tax Office?",
            ),
            ("cuando recogen la bas", "¿Cuándo recogen la basura?"),
            ("I need the restroom", "Where are the toilets?"),
        ] {
            let offer = conversation.complete(engine, context, typed.as_bytes());
            let mut found = questions(conversation, &offer);
            assert_eq!(found[0], first, "{typed}");
            let count = found.len();
            found.sort();
            found.dedup();
            assert_eq!(found.len(), count, "{typed}");
        }
        for typed in ["", "w", "??", "zzzz qq", &"where ".repeat(50)] {
            let offer = conversation.complete(engine, context, typed.as_bytes());
            assert_eq!(questions(conversation, &offer), [""; 0], "{typed}");
        }
        conversation.set_language(context, b"es");
        let offer = conversation.complete(engine, context, b"toile");
        assert_eq!(
            questions(conversation, &offer)[0],
            "¿Dónde están los aseos?"
        );
    });
}
