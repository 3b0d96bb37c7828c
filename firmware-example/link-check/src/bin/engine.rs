//! Loading and answering. Its size is the engine's code size.
#![no_std]
#![no_main]

use core::hint::black_box;

use hcnn::{Engine, Error, Model};
use link_check as _;

fn answer(blob: &[u8], workspace: &mut [u32]) -> Result<(), Error> {
    let model = Model::from_bytes(blob)?;
    let index = black_box(0);
    black_box((
        model.label(index),
        model.text(index),
        model.workspace_words(),
    ));
    let mut engine = Engine::new(black_box(&model), workspace)?;
    black_box(&mut engine).set_threshold(black_box(0.0));
    black_box(&mut engine).reset();
    black_box(&mut engine).push(black_box(&[]));
    let ranking = black_box(black_box(&mut engine).rank());
    black_box((ranking.answer(), ranking.text(), ranking.confidence()));
    black_box(ranking.outcome());
    ranking.choices().for_each(|guess| _ = black_box(guess));
    ranking.top().for_each(|guess| _ = black_box(guess));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    if let Err(error) = answer(black_box(&[]), black_box(&mut [])) {
        black_box(error.message());
    }
}
