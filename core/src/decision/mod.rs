//! From scores to a reply: probabilities, a confidence, and whether to answer, offer choices or decline.

mod evidence;
pub(crate) mod outcome;
pub(crate) mod ranking;
mod softmax;
