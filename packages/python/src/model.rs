//! A blob, checked once, and the conversations that visitors have with it.

use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use hcnn::conversation::{Context, Conversation, LocalTime, Reply};
use hcnn::json::{self, Sink};
use hcnn_pipeline::deliver::c_source;
use hcnn_pipeline::learn::Checkpoint;
use hcnn_pipeline::message::{listed, quoted};
use hcnn_pipeline::run::Runner;
use hcnn_project::files;
use pyo3::prelude::*;
use self_cell::self_cell;

use crate::failed;

type Borrowed<'a> = hcnn::Model<'a>;

self_cell!(
    struct Checked {
        owner: Vec<u8>,
        #[covariant]
        dependent: Borrowed,
    }
);

self_cell!(
    struct Opened {
        owner: Checked,
        #[covariant]
        dependent: Conversation,
    }
);

#[pyclass(frozen, module = "hcnn._native")]
pub struct Model(Arc<Opened>);

impl Model {
    fn core(&self) -> &Borrowed<'_> {
        self.0.borrow_owner().borrow_dependent()
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(blob: &[u8]) -> PyResult<Self> {
        if blob.starts_with(&Checkpoint::MAGIC) {
            return Err(failed(
                "this is a checkpoint; Checkpoint.load(path).export() turns it into a model",
            ));
        }
        let checked = Checked::try_new(blob.to_vec(), |blob| Borrowed::from_bytes(blob));
        let opened = Opened::try_new(checked.map_err(failed)?, |checked| {
            Conversation::new(checked.borrow_dependent(), checked.borrow_owner())
        });
        Ok(Self(Arc::new(opened.map_err(failed)?)))
    }

    fn blob(&self) -> &[u8] {
        self.0.borrow_owner().borrow_owner()
    }

    fn content_version(&self) -> &str {
        self.core().content_version()
    }

    fn answer_count(&self) -> usize {
        self.core().answer_count()
    }

    fn languages(&self) -> Vec<&str> {
        self.0.borrow_dependent().languages().collect()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        files::replace(&path, self.blob()).map_err(failed)
    }

    /// Writes the array and its header, whichever of the two `path` names.
    fn save_as_c(&self, path: PathBuf) -> PyResult<()> {
        let name = c_source::identifier(&path.file_stem().unwrap_or_default().to_string_lossy());
        let c = c_source::generate(&name.map_err(failed)?, self.blob()).map_err(failed)?;
        for (extension, text) in [("c", c.source), ("h", c.header)] {
            files::replace(&path.with_extension(extension), text.as_bytes()).map_err(failed)?;
        }
        Ok(())
    }

    fn visit(&self, language: Option<&str>) -> PyResult<Visit> {
        let mut context = Context::new();
        if let Some(code) = language
            && !(self.0.borrow_dependent()).set_language(&mut context, code.as_bytes())
        {
            return Err(failed(format!(
                "the model has no language {}; choose from {}",
                quoted(code),
                listed(self.languages().into_iter().map(quoted))
            )));
        }
        let model = self.0.clone();
        Ok(Visit {
            model,
            context,
            now: None,
        })
    }
}

/// One visitor's conversation. Each reply is a line of `ask --json`.
#[pyclass(module = "hcnn._native")]
pub struct Visit {
    model: Arc<Opened>,
    context: Context,
    now: Option<LocalTime>,
}

/// The model's conversation, which all visitors share, at one visitor's time.
fn at(model: &Opened, now: Option<LocalTime>) -> Conversation<'_> {
    let mut conversation = *model.borrow_dependent();
    conversation.set_time(now);
    conversation
}

#[pymethods]
impl Visit {
    fn ask(&mut self, py: Python<'_>, question: &[u8]) -> PyResult<Vec<u8>> {
        let (conversation, context) = (at(&self.model, self.now), &mut self.context);
        let line = py.detach(|| {
            let mut runner = Runner::new(conversation.model(), None);
            let mut engine = runner.engine()?;
            engine.push(question);
            let (reply, ranking) = conversation.answer(&mut engine, context, question);
            let top = reply
                .top(&ranking)
                .map(|guess| (guess.label, guess.probability));
            let mut line = Line::of(&reply, top);
            if let Some(sentence) = conversation.best_sentence(&mut engine, context) {
                json::string(&mut line, br#","sentence":"#, sentence);
            }
            Ok::<_, hcnn::Error>(line.end())
        });
        line.map_err(failed)
    }

    fn pick(&mut self, place: usize) -> Option<Vec<u8>> {
        let conversation = at(&self.model, self.now);
        let reply = conversation.pick(&mut self.context, place)?;
        Some(Line::of(&reply, iter::empty()).end())
    }

    fn give(&mut self, label: &str, row: Option<&str>) -> Option<Vec<u8>> {
        let conversation = at(&self.model, self.now);
        let reply = conversation.give(&mut self.context, label, row)?;
        Some(Line::of(&reply, iter::empty()).end())
    }

    fn set_time(&mut self, now: &str) {
        self.now = LocalTime::parse(now.as_bytes());
    }

    fn reset(&mut self) {
        self.context.reset();
    }
}

struct Line(Vec<u8>);

impl Sink for Line {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }
}

impl Line {
    fn of<'a>(reply: &Reply<'a>, top: impl Iterator<Item = (&'a str, f32)>) -> Self {
        let mut line = Self(Vec::new());
        json::reply(&mut line, reply, top);
        line
    }

    fn end(mut self) -> Vec<u8> {
        self.write(b"}");
        self.0
    }
}
