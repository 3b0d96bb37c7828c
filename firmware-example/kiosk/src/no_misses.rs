//! Stands in for `misses.rs` without the feature, and takes no flash and no RAM.

use hcnn::conversation::{Context, Conversation, Reply};
use hcnn::json::Sink;

pub struct Misses;

impl Misses {
    pub const fn new(_: bool, _: bool) -> Self {
        Self
    }

    pub const fn is_keeping(&self) -> bool {
        false
    }

    pub fn note(&mut self, _: &Conversation<'_>, _: &Context, _: &[u8], _: &Reply<'_>) {}

    pub fn retract(&mut self) {}

    pub fn serve(&mut self, _: &mut impl Sink, _: u8, _: &[u8], _: &mut impl crate::Board) {}

    pub const fn serves(_: u8) -> bool {
        false
    }
}
