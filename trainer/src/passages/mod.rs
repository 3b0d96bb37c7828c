//! Models that answer with a passage of a manual: BM25 retrieves, and a second stage ranks.
//!
//! `read`, `fit` and `export` are the path from a file to a blob. Every signal but the
//! recursive network's gradient is computed by core, on a blob built for the purpose.

mod assemble;
mod bm25;
mod course;
mod description;
mod export;
mod fit;
mod headings;
mod join;
mod meaning;
mod network;
mod options;
mod picture;
mod plan;
mod read;
mod shortlist;
mod trial;

use serde::{Deserialize, Serialize};

use crate::terminal::{listed, quoted};
pub use description::Description;
pub(crate) use export::export;
pub use fit::{Fitted, fit};
pub use picture::Picture;
pub(crate) use read::open;
pub use read::read;

/// A piece of text that can be the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// What questions call it by, and the model's label for it.
    pub id: String,
    /// It is searched but not shown, and may be empty.
    pub title: String,
    /// What to show the visitor.
    pub text: String,
}

impl Passage {
    /// Its id and its text, as an answer's label and text.
    pub(crate) fn labelled_text(&self) -> (&str, &str) {
        (&self.id, &self.text)
    }

    /// The stems of each sentence, numbered as core numbers them.
    fn sentences(&self) -> Vec<Vec<u32>> {
        [stems(&self.title), stems(&self.text)].concat()
    }
}

/// What to say of a question whose `id` none of `passages` has.
pub(crate) fn unknown_id(id: &str, passages: &[Passage]) -> String {
    let first: Vec<_> = passages.iter().take(3).map(|p| quoted(&p.id)).collect();
    format!(
        "no passage has the id {}: the first ids are {}",
        quoted(id),
        listed(&first)
    )
}

fn stems(text: &str) -> Vec<Vec<u32>> {
    let mut sentences = Vec::new();
    hcnn::passages::sentences(text, &mut |stems| sentences.push(stems.to_vec()));
    sentences
}
