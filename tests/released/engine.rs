//! `hcnn`.

use std::fmt::{Debug, Display};
use std::panic::RefUnwindSafe;
use std::sync::Mutex;

use hcnn::{Engine, Error, FORMAT_VERSION, Guess, Model, Ranking, Tag, Workspace};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::BLOB;

implements!(Model, Ranking => Copy + Debug);
implements!(Guess => Copy + Debug + PartialEq);
implements!(Error => Copy + Eq + std::error::Error);
implements!(Tag => Copy + Debug + Display + Eq + Serialize + DeserializeOwned);
implements!(Workspace<1> => Default);

const _: u16 = FORMAT_VERSION;
const _: &str = Error::Erased.message();

fn _signatures<'a>(engine: Engine<'a>) -> impl Send + Sync + Unpin + RefUnwindSafe {
    let _: fn(&'a [u8]) -> Result<Model<'a>, Error> = Model::from_bytes;
    let _: [fn(&Model<'a>) -> usize; 3] =
        [Model::size, Model::workspace_words, Model::answer_count];
    let _: fn(&Model<'a>, usize) -> Option<&'a str> = Model::label;
    let _: fn(&Model<'a>, usize) -> Option<&'a str> = Model::text;
    let _: [fn(&Model<'a>) -> &'a str; 2] = [Model::decline_text, Model::content_version];
    let _: fn(&Model<'a>) -> f32 = Model::threshold;

    let _: fn(&'a mut Workspace<1>, &'a Model<'a>) -> Result<Engine<'a>, Error> = Workspace::engine;
    let _: fn(&'a Model<'a>, &'a mut [u32]) -> Result<Engine<'a>, Error> = Engine::new;
    let _: fn(&mut Engine<'a>) = Engine::reset;
    let _: fn(&mut Engine<'a>, &[u8]) = Engine::push;
    let _: for<'r> fn(&'r mut Engine<'a>) -> Ranking<'r> = Engine::rank;
    let _: fn(&mut Engine<'a>, f32) = Engine::set_threshold;

    let _: fn(&Ranking<'a>) -> Option<Guess<'a>> = Ranking::answer;
    let _: fn(&Ranking<'a>) -> &'a str = Ranking::text;
    let _: [fn(&Ranking<'a>) -> f32; 2] = [Ranking::confidence, Ranking::known_share];
    has_fields!(Guess<'a> { index: usize, label: &'a str, text: &'a str });
    has_fields!(Guess<'a> { probability: f32, score: f32 });

    let _: fn(&Error) -> &'static str = Error::message;
    let _: fn([u8; 4]) -> Tag = Tag;
    engine
}

const fn _constants<'a>(model: &Model<'a>, ranking: &Ranking) -> (usize, [&'a str; 2], f32) {
    (
        model.size() + model.answer_count(),
        [model.decline_text(), model.content_version()],
        model.threshold() + ranking.confidence() + ranking.known_share(),
    )
}

/// The iterators outlive the ranking's own borrow.
fn _guesses(ranking: Ranking<'_>) -> impl Iterator<Item = Guess<'_>> + Send + Sync + Unpin {
    ranking.top().chain(ranking.guesses())
}

fn _lifetimes_shorten<'a>(
    long: (
        Model<'static>,
        Engine<'static>,
        Ranking<'static>,
        Guess<'static>,
    ),
) -> (Model<'a>, Engine<'a>, Ranking<'a>, Guess<'a>) {
    long
}

#[test]
fn a_static_workspace_answers_and_declines() {
    static WORKSPACE: Mutex<Workspace<1024>> = Mutex::new(Workspace::new());
    let model = Model::from_bytes(BLOB).unwrap();
    assert_eq!(model.size(), BLOB.len());
    assert_eq!(model.label(model.answer_count()), None);
    let mut workspace = WORKSPACE.lock().unwrap();
    let mut engine = workspace.engine(&model).unwrap();

    engine.push(b"When do you OP");
    engine.push(b"EN on Sundays?");
    let ranking = engine.rank();
    let guess = ranking.answer().unwrap();
    assert_eq!(guess.label, "opening_hours");
    assert_eq!(model.label(guess.index), Some(guess.label));
    assert_eq!(model.text(guess.index), Some(ranking.text()));
    assert_eq!(ranking.top().next(), Some(guess));
    assert_eq!(ranking.guesses().count(), model.answer_count());
    assert!(ranking.confidence() >= model.threshold());

    engine.reset();
    engine.set_threshold(0.0);
    let ranking = engine.rank();
    assert_eq!(ranking.answer(), None);
    assert_eq!(ranking.text(), model.decline_text());
}

#[test]
fn errors_keep_their_variants_and_fields() {
    let refusal = |bytes: &[u8]| Model::from_bytes(bytes).unwrap_err();
    assert_eq!(refusal(&[0xFF; 64]), Error::Erased);
    assert_eq!(refusal(&[b'?'; 64]), Error::NotAModel);
    let (needed, given) = (BLOB.len(), 100_usize);
    assert_eq!(refusal(&BLOB[..given]), Error::Truncated { needed, given });
    let mut damaged = BLOB.to_vec();
    damaged[100] ^= 1;
    assert_eq!(refusal(&damaged), Error::Damaged);

    let model = Model::from_bytes(BLOB).unwrap();
    let (needed, given) = (model.workspace_words(), 1);
    let error = Engine::new(&model, &mut [0]).err();
    assert_eq!(error, Some(Error::WorkspaceTooSmall { needed, given }));

    let newer = Error::UnsupportedVersion { found: 999_u16 };
    assert!(newer.to_string().contains("999"));
    for variant in [
        Error::UnknownSection,
        Error::MissingSection,
        Error::InvalidSection,
    ] {
        assert!(variant(Tag(*b"ABCD")).to_string().contains("ABCD"));
    }
}
