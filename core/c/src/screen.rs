//! What a screen shows besides the replies.

use core::ffi::c_char;

use hcnn::conversation::Word;

use crate::buttons::write_button;
use crate::conversation::{hcnn_context, hcnn_conversation, hcnn_topic, opened, screen_of};
use crate::engine::hcnn_text;
use crate::pointers::{output, shared};
use crate::status::{Failure, HCNN_OUT_OF_RANGE, hcnn_status, status_of};

/// The keeper's settings under `[screen]`. A model that lacks them has the usual colour and idle
/// time, empty words and no tiles.
#[repr(C)]
pub struct hcnn_screen {
    /// That of the top and of the buttons, as 0xRRGGBB.
    pub colour: u32,
    /// How long after the last touch to start again; 0 for never.
    pub idle_seconds: u32,
    /// Whether to show `hcnn_complete`'s questions during typing.
    pub suggests: bool,
    /// How many tiles exist today.
    pub tile_count: usize,
    /// The name at the top.
    pub title: hcnn_text,
    /// The heading above the field.
    pub welcome: hcnn_text,
    /// What an empty field says.
    pub field: hcnn_text,
    /// The key that asks.
    pub ask: hcnn_text,
    /// Where to turn when the kiosk does not know, in Markdown.
    pub help: hcnn_text,
    /// The warning before the idle reset.
    pub idle: hcnn_text,
    /// What tells visitors that their questions are kept. Show it if you keep them.
    pub notice: hcnn_text,
    /// The keyboard: a character a key, with a line feed between rows and a tab between layers.
    pub keys: hcnn_text,
}

/// Describes the screen, in the language of `context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_get_screen(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    screen: *mut hcnn_screen,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, settings) = unsafe { (opened(conversation)?, screen_of(conversation)?) };
        // SAFETY: the crate's contract.
        let (context, screen) = unsafe { (shared(context.cast())?, output(screen)?) };
        let word = |word| settings.word(context, word).into();
        let [red, green, blue] = settings.colour();
        screen.write(hcnn_screen {
            colour: u32::from_be_bytes([0, red, green, blue]),
            idle_seconds: settings.idle_seconds(),
            suggests: settings.suggests(),
            tile_count: settings.tiles(own, context).count(),
            title: word(Word::Title),
            welcome: word(Word::Welcome),
            field: word(Word::Field),
            ask: word(Word::Ask),
            help: word(Word::Help),
            idle: word(Word::Idle),
            notice: word(Word::Notice),
            keys: word(Word::Keys),
        });
        Ok(())
    })
}

/// Describes today's starting question at `place`, from 0, for `hcnn_give`, and writes the words
/// for its button as `hcnn_turn_text` does. Past the last it gives `HCNN_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_list_tile(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    place: usize,
    topic: *mut hcnn_topic,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, settings) = unsafe { (opened(conversation)?, screen_of(conversation)?) };
        // SAFETY: the crate's contract.
        let mut tiles = settings.tiles(own, unsafe { shared(context.cast()) }?);
        let tile = tiles.nth(place).ok_or(Failure(HCNN_OUT_OF_RANGE))?;
        let button = (own.last_reply(&tile.context), tile.question);
        // SAFETY: the crate's contract.
        unsafe { write_button(button, topic, buffer, capacity, length) }
    })
}
