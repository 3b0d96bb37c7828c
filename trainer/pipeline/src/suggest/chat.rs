//! Puts the prompts to a model that the front end reaches.

use super::reply::{self, List};
use super::{Prompt, Subject, Suggestions};
use crate::message::shortened;
use crate::{Level, Observer, Progress, Result, require};

/// A model that gives nothing this many times, and has never given anything, is asked no more.
const PATIENCE: usize = 5;

/// What a model made of one prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Its whole text.
    Whole(String),
    /// Its text, up to a limit on the length.
    Cut(String),
    /// Its text, up to where the server's context was full.
    Crowded(String),
    /// Why it gave nothing for this prompt, though it may for others.
    Refused(String),
}

/// A language model.
pub trait Chat {
    /// Asks each of `prompts`, and gives `hear` each reply with its prompt's position, in any order.
    /// It stops at the first error, its own or that of `hear`.
    fn ask(
        &self,
        prompts: &[Prompt],
        observer: &dyn Observer,
        hear: &mut dyn FnMut(usize, Reply) -> Result<()>,
    ) -> Result<()>;
}

impl Suggestions<'_> {
    /// Asks `chat` about all that is pending, and calls `save` after each reply with questions.
    pub fn ask(
        &mut self,
        chat: &dyn Chat,
        save: &mut dyn FnMut(&Self) -> Result<()>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let subjects = self.pending();
        let prompts: Vec<_> = subjects.iter().map(|&s| self.prompt(s)).collect();
        let progress = Progress::new(observer, "asking for questions", prompts.len());
        let (mut failures, mut has_worked) = (0, false);
        chat.ask(&prompts, observer, &mut |position, reply| {
            let subject = subjects[position];
            match list_in(reply) {
                Ok(list) => {
                    has_worked = true;
                    self.take(subject, &list);
                    save(self)?;
                }
                Err(cause) => {
                    let subject = match subject {
                        Subject::Answer(answer) => self.describe_answer(answer),
                        Subject::Decline(_) => "questions to decline".into(),
                    };
                    observer.tell(Level::Warning, &format!("nothing for {subject}: {cause}"));
                    failures += 1;
                    let limit = match self.rows() {
                        0 => PATIENCE.min(prompts.len()),
                        _ => prompts.len(),
                    };
                    require!(
                        has_worked || failures < limit,
                        Input,
                        "the model wrote no questions; try another, or --print-prompt"
                    );
                }
            }
            progress.advance(1)
        })
    }
}

/// The questions in a reply to one prompt, or why there are none.
fn list_in(reply: Reply) -> Result<List, String> {
    let (text, remedy) = match reply {
        Reply::Whole(text) => (text, None),
        Reply::Cut(text) => (text, Some("raise --max-tokens")),
        Reply::Crowded(text) => (
            text,
            Some(
                "the server's context is full, so give the model a longer one (in Ollama, OLLAMA_CONTEXT_LENGTH)",
            ),
        ),
        Reply::Refused(cause) => return Err(cause),
    };
    let is_cut = remedy.is_some();
    let lists = reply::lists(&text, Some(is_cut)).into_iter();
    let questions: Vec<_> = lists.flat_map(|list| list.questions).collect();
    match (questions.is_empty(), remedy, text.trim()) {
        (false, ..) => Ok(List {
            id: None,
            questions,
            is_cut,
        }),
        (_, Some(remedy), _) => Err(format!(
            "the reply ended before its first question; {remedy}"
        )),
        (_, _, "") => Err("the reply was empty".into()),
        (_, _, text) => Err(format!("the reply was \"{}\"", shortened(text))),
    }
}
