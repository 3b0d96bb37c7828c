//! What a program may ask besides the answer. It is apart, as it is not in the engine's code size.
#![no_std]
#![no_main]

use core::hint::black_box;

use hcnn::format::keys::Phrase;
use hcnn::text::Phrasing;
use hcnn::{Error, Model, Workspace};
use link_check as _;

fn describe(blob: &[u8]) -> Result<(), Error> {
    let model = Model::from_bytes(blob)?;
    let model = black_box(&model);
    black_box((model.size(), model.answer_count(), model.threshold()));
    black_box((model.content_version(), model.decline_text()));
    black_box((model.format_version(), model.question(black_box(0))));
    black_box((Phrasing::of(blob), Phrase::new(blob)));
    let mut workspace = Workspace::<64>::new();
    let mut engine = black_box(&mut workspace).engine(model)?;
    black_box(&mut engine).trace(&mut |step| _ = black_box(step));
    black_box(black_box(&mut engine).score_of(black_box(0)));
    black_box(black_box(&mut engine).best_sentence(black_box(0)));
    let ranking = black_box(black_box(&mut engine).rank());
    black_box((ranking.known_share(), ranking.heading()));
    ranking.guesses().for_each(|guess| _ = black_box(guess));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    _ = black_box(describe(black_box(&[])));
}
