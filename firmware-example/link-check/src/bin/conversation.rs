//! Holding a conversation, with a screen's buttons, suggestions, JSON and log. It is apart, as it is
//! not in the engine's code size.
#![no_std]
#![no_main]

use core::hint::black_box;

use hcnn::conversation::{Context, Conversation, LocalTime};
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

fn talk(blob: &[u8], workspace: &mut [u32]) -> Result<(), Error> {
    let model = Model::from_bytes(blob)?;
    let mut conversation = Conversation::new(black_box(&model), black_box(blob))?;
    if cfg!(feature = "time") {
        let (year, month, day, hour, minute) = black_box((0, 0, 0, 0, 0));
        let now =
            LocalTime::new(year, month, day, hour, minute).or(LocalTime::parse(black_box(&[])));
        conversation.set_time(now.map(|own| own.after(black_box(0))));
    }
    let conversation = black_box(conversation);
    let (mut engine, mut context) = (Engine::new(&model, workspace)?, Context::new());
    black_box(&mut context).reset();
    black_box(conversation.set_language(black_box(&mut context), black_box(&[])));
    conversation
        .languages()
        .for_each(|code| _ = black_box(code));
    black_box(conversation.last_reply(black_box(&context)));
    let (engine, context) = black_box((&mut engine, &mut context));
    black_box(conversation.ask(engine, context, black_box(&[])));
    let (reply, ranking) = black_box(conversation.answer(engine, context, black_box(&[])));
    reply.top(&ranking).for_each(|guess| _ = black_box(guess));
    black_box((
        reply.outcome(),
        reply.label(),
        reply.row(),
        reply.language(),
        reply.open(),
    ));
    black_box(reply.text()).for_each(|piece| _ = black_box(piece));
    reply.choices().for_each(|choice| _ = black_box(choice));
    json::reply(&mut Opaque, &reply, black_box(Some(("", 0.5))).into_iter());
    black_box(conversation.complete(engine, context, black_box(&[])));
    black_box(conversation.give(context, black_box(""), black_box(None)));
    black_box(conversation.understood(context));
    black_box(conversation.pick(context, black_box(0)));
    json::integer(&mut Opaque, b"", black_box(0));
    json::displayed(&mut Opaque, b"", &Masked(black_box(&[])));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    _ = black_box(talk(black_box(&[]), black_box(&mut [])));
}
