//! Keeps the latest questions that got no answer, for `trainer fetch`.
//!
//! Each is held as its line of the log, so it still means the same after a model update. The line stops
//! at `"picked":`, as flash cannot be rewritten; a choice that is then picked is its sequel.

use hcnn::Outcome;
use hcnn::conversation::{Choice, Context, Conversation, Reply};
use hcnn::json::{self, Sink};
use hcnn::log::Masked;

use crate::Board;
use crate::journal::{Draft, Journal, Kind};
use crate::lock::{AUTHORISE, Lock};

const KEEP: u8 = b'K';
const READ: u8 = b'R';
const ERASE: u8 = b'E';

const ENDING: &[u8] = br#"],"picked":"#;

pub struct Misses {
    /// There is none if the board gives it no working flash.
    journal: Option<Journal>,
    /// The board's choice, until the keeper makes one.
    keeps_at_first: bool,
    /// Whether the newest item is the record of the last question.
    is_open: bool,
    pub lock: Lock,
}

impl Misses {
    pub fn new(board: &mut impl Board, is_locked: bool) -> Self {
        Self {
            journal: board.log_flash().and_then(Journal::open),
            keeps_at_first: board.keeps_misses(),
            is_open: false,
            lock: Lock::new(is_locked),
        }
    }

    pub fn is_keeping(&self) -> bool {
        (self.journal.as_ref()).is_some_and(|own| own.state.keeps.unwrap_or(self.keeps_at_first))
    }

    /// Hears of a turn, and of the context `before` it. An empty `question` is not kept.
    // Not inlined, so that its draft is off the stack while the engine works.
    #[inline(never)]
    pub fn note(
        &mut self,
        conversation: &Conversation<'_>,
        before: &Context,
        question: &[u8],
        reply: &Reply<'_>,
    ) {
        self.lock.close();
        let was_open = core::mem::take(&mut self.is_open);
        let (true, Some(journal)) = (self.is_keeping(), &mut self.journal) else {
            return;
        };
        let draft = &mut Draft::new();
        if reply.outcome() == Outcome::Answer {
            let offered = conversation.last_reply(before);
            let is_given =
                |own: &Choice<'_>| (Some(own.label), own.row) == (reply.label(), reply.row());
            if was_open && let Some(picked) = offered.choices().find(is_given) {
                write_choice(draft, b"", &picked);
                // A failing flash must not keep a visitor from their answer.
                _ = journal.add(Kind::Sequel, draft);
            }
        } else if !question.trim_ascii().is_empty() {
            json::displayed(draft, br#"{"question":"#, &Masked(question));
            let outcome = reply.choice(0).map_or("declined", |_| "choices");
            json::string(draft, br#","outcome":"#, outcome);
            json::string(draft, br#","language":"#, reply.language());
            let version = conversation.model().content_version();
            json::string(draft, br#","content_version":"#, version);
            draft.write(br#","choices":["#);
            // A label may be a whole answer, and the question matters more.
            let mut comma: &[u8] = b"";
            for choice in reply.choices() {
                if draft.write_if_room(ENDING.len(), |own| write_choice(own, comma, &choice)) {
                    comma = b",";
                }
            }
            draft.write(ENDING);
            self.is_open = journal.add(Kind::Record, draft).is_ok();
        }
    }

    /// Forgets the last question, which turned out to be only the start of one.
    pub fn retract(&mut self) {
        if let (true, Some(journal)) = (core::mem::take(&mut self.is_open), &mut self.journal) {
            journal.take_back();
        }
    }

    /// Whether a request of this kind is for [`Self::serve`].
    pub const fn serves(kind: u8) -> bool {
        matches!(kind, AUTHORISE | KEEP | READ | ERASE)
    }

    pub fn serve(&mut self, port: &mut impl Sink, kind: u8, text: &[u8], board: &mut impl Board) {
        let text = str::from_utf8(text).unwrap_or("?");
        self.lock.stir(board.ticks());
        let outcome = match (kind, text.parse::<u32>().ok(), &mut self.journal) {
            (AUTHORISE, ..) if self.lock.serve(port, text) => Ok(()),
            (AUTHORISE, ..) => return,
            _ if !self.lock.is_open() => return refuse(port, "locked"),
            (.., None) => return refuse(port, "the log has no flash; see `Board::log_flash`"),
            (KEEP, None, _) if text.is_empty() => Ok(()),
            (KEEP, Some(switch @ (0 | 1)), Some(journal)) => {
                self.is_open = false;
                journal.choose(switch == 1)
            }
            (ERASE, Some(end), Some(journal)) => {
                self.is_open = false;
                journal.erase(end)
            }
            (READ, Some(number), Some(journal)) => {
                json::integer(port, br#"{"number":"#, number.into());
                port.write(br#","miss":"#);
                let ending: &[u8] = match journal.read(number, port) {
                    Kind::Nothing => b"null}\r\n",
                    Kind::Record => b"null}}\r\n",
                    Kind::Sequel => b"}}\r\n",
                };
                return port.write(ending);
            }
            _ => return refuse(port, "bad number"),
        };
        if outcome.is_err() {
            return refuse(port, "the log's flash cannot be written");
        }
        let (first, next) =
            (self.journal.as_ref()).map_or((0, 0), |own| (own.first(), own.state.next));
        port.write(br#"{"keeping":"#);
        port.write(if self.is_keeping() { b"true" } else { b"false" });
        json::integer(port, br#","first":"#, first.into());
        json::integer(port, br#","next":"#, next.into());
        port.write(b"}\r\n");
    }
}

fn write_choice(draft: &mut Draft, before: &[u8], choice: &Choice<'_>) {
    draft.write(before);
    json::string(draft, br#"{"answer":"#, choice.label);
    json::optional(draft, br#","row":"#, choice.row);
    draft.write(b"}");
}

fn refuse(port: &mut impl Sink, cause: &str) {
    json::string(port, br#"{"error":"#, cause);
    port.write(b"}\r\n");
}
