//! HCNN-E in f32, and how it learns.

mod convolution;
mod lexicon;
pub mod linear;
mod loss;
mod optimiser;
mod pass;
mod skip_gram;
mod train;
mod weights;

#[cfg(test)]
mod tests;

pub use lexicon::{Entry, Lexicon, Paragraph};
pub use loss::{Objective, add_loss};
pub(crate) use optimiser::Moments;
pub use optimiser::{Method, Optimiser};
pub use pass::{Gradient, Pass};
pub use skip_gram::start_from_skip_gram;
pub use train::{Labelled, Schedule, descend, train};
pub use weights::{Architecture, Network, Shape, Tensor};
