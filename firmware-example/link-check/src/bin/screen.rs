//! What a screen adds to a conversation: buttons, suggestions, JSON and the log's masking.
#![no_std]
#![no_main]

use core::hint::black_box;

use hcnn::conversation::{Context, Conversation};
use hcnn::json::{self, Sink};
use hcnn::log::Masked;
use hcnn::{Engine, Error, Model};
use link_check as _;

struct Opaque;

impl Sink for Opaque {
    fn write(&mut self, bytes: &[u8]) {
        black_box(bytes);
    }
}

fn show(blob: &[u8], workspace: &mut [u32]) -> Result<(), Error> {
    let model = Model::from_bytes(blob)?;
    let conversation = black_box(Conversation::new(black_box(&model), black_box(blob))?);
    let (mut engine, mut context) = (Engine::new(&model, workspace)?, Context::new());
    let (engine, context) = black_box((&mut engine, &mut context));
    black_box(conversation.complete(engine, context, black_box(&[])));
    black_box(conversation.give(context, black_box(""), black_box(None)));
    black_box(conversation.understood(context));
    if let Some(reply) = conversation.pick(context, black_box(0)) {
        json::reply(&mut Opaque, &reply, black_box(Some(("", 0.5))).into_iter());
    }
    json::integer(&mut Opaque, b"", black_box(0));
    json::displayed(&mut Opaque, b"", &Masked(black_box(&[])));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    _ = black_box(show(black_box(&[]), black_box(&mut [])));
}
