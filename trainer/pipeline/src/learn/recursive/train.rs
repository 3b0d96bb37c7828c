//! Sets each question against its candidates, and trains each fold's network on that.

use hcnn::passages::MAX_WORDS;

use super::pass::add_loss;
use super::weights::{RecursiveNetwork, Sentence, leaf_words};
use crate::blob::Sections;
use crate::content::folds::MIN_HELD_OUT;
use crate::content::{Example, answerable};
use crate::learn::descent::{Schedule, Trainee, train};
use crate::learn::optimiser::Gradient;
use crate::learn::options::OF_RECURSIVE;
use crate::learn::retrieval::{FirstStage, SIGNALS, TermCounts};
use crate::learn::scorer::{Fitting, Learnt, Settings};
use crate::learn::teacher::{Teacher, directions};
use crate::learn::{Checkpoint, Method, Negatives};
use crate::maths::draws::{Draws, key, mix};
use crate::maths::regression::{self, Case};
use crate::maths::similarity::principal_axes;
use crate::message::listed;
use crate::run::{self, Shortlist};
use crate::words::stems;
use crate::{Level, Observer, Progress, Result};

const DIMENSIONS: usize = 16;

/// A stem in fewer passages keeps the vector that its hash gives it.
const MIN_COUNT: usize = 3;
const BEST_SENTENCES: u8 = 2;

/// With more, the words' vectors learn the training questions by heart.
const EPOCHS: usize = 2;

/// The two layers' learning rates, as multiples of the leaves'.
const COMPOSE_RATE: f32 = 0.1;
const LOGISTIC_RATE: f32 = 1.5;

/// A question, and the passages that compete for it.
pub(super) struct Contest<'p> {
    pub(super) question: Vec<Sentence>,
    /// The sentences to compare of each, and what the other signals give it, so that the network
    /// learns only what they miss.
    pub(super) passages: Vec<(Vec<&'p Sentence>, f32)>,
    pub(super) right: usize,
    /// Whether the passages are the first stage's.
    pub(super) is_retrieved: bool,
}

impl Trainee<&Contest<'_>> for RecursiveNetwork {
    fn parameters(&mut self) -> &mut Vec<f32> {
        &mut self.parameters
    }

    fn add_loss(&self, contest: &&Contest<'_>, _: [u64; 2], gradient: &mut Gradient) -> f32 {
        add_loss(
            self,
            &contest.question,
            (&contest.passages, contest.right),
            gradient,
        )
    }
}

pub(super) fn train_all(fitting: &Fitting<'_>) -> Result<Learnt> {
    let (checkpoint, observer) = (fitting.checkpoint, fitting.observer);
    let (options, content) = (&checkpoint.options, &checkpoint.content);
    let is_wanted = options
        .best_sentences
        .map_or(answerable(&content.questions) >= MIN_HELD_OUT, |count| {
            count > 0
        });
    if !is_wanted && !options.is_paper() {
        if let unused @ [_, ..] = &options.given(|name| OF_RECURSIVE.contains(&name))[..] {
            let note = format!(
                "not using {}, as no network is fitted; that takes {MIN_HELD_OUT} questions, or --best-sentences above 0",
                listed(unused)
            );
            observer.tell(Level::Note, &note);
        }
        return Ok(None);
    }
    let course = Course::new(checkpoint, fitting.teacher, observer)?;
    let contests = course.contests(&content.questions, observer)?;
    let steps = (checkpoint.whole() + 1) * options.epochs.unwrap_or(EPOCHS);
    let progress = Progress::new(observer, "fitting the network", steps);
    let records =
        checkpoint.learn_folds(|fold| Ok(course.train(&contests, fold, &progress)?.to_record()))?;
    Ok(Some(("recursive".into(), records)))
}

/// What every fold's network starts from.
pub(super) struct Course<'c> {
    checkpoint: &'c Checkpoint,
    pub(super) start: RecursiveNetwork,
    passages: Vec<Vec<Sentence>>,
}

impl<'c> Course<'c> {
    pub(super) fn new(
        checkpoint: &'c Checkpoint,
        teacher: Option<&dyn Teacher>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (options, content) = (&checkpoint.options, &checkpoint.content);
        let d = options.dimensions.unwrap_or(DIMENSIONS);
        let counts = TermCounts::new(content);
        let sentences = options
            .best_sentences
            .or((!options.is_paper()).then_some(BEST_SENTENCES));
        let words = leaf_words(&counts, options.min_count.unwrap_or(MIN_COUNT));
        // The paper too shortens its pretrained vectors to their principal axes.
        let pretrained = teacher
            .map(|teacher| directions(teacher, &counts.spelt(&words), observer))
            .transpose()?;
        let pretrained = pretrained.map(|all| principal_axes(&all * all.transpose(), d) * all);
        let start = RecursiveNetwork::new(
            (d, sentences),
            &words,
            &counts,
            pretrained.as_ref().map(|all| all.as_slice()),
        );

        let read = start.reader();
        let passages: Vec<_> = content
            .passages()
            .map(|passage| read(&passage.map(stems).concat()))
            .collect();
        Ok(Self {
            checkpoint,
            start,
            passages,
        })
    }

    /// The network that is trained without a fold's held-out questions.
    pub(super) fn train(
        &self,
        contests: &[Option<Contest<'_>>],
        fold: usize,
        progress: &Progress<'_>,
    ) -> Result<RecursiveNetwork> {
        let Self {
            checkpoint, start, ..
        } = self;
        let (options, content, d) = (&checkpoint.options, &checkpoint.content, start.dimensions);
        let method = options.optimiser.unwrap_or(Method::Adam);
        let epochs = options.epochs.unwrap_or(EPOCHS);
        let schedule = Schedule {
            method,
            epochs,
            last_epoch: epochs,
            patience: epochs,
            batch: options.batch.unwrap_or(32),
            rate: options.learning_rate.unwrap_or(match method {
                Method::Sgd => 0.3,
                Method::Adam if options.is_paper() => 0.007,
                Method::Adam => 0.012,
            }),
            seed: mix(options.seed()),
        };
        let mut rates = vec![1.0; start.parameters.len()];
        rates[..start.leaf(0).start].fill(LOGISTIC_RATE);
        rates[..2 * d * d + d].fill(COMPOSE_RATE);
        let kept = (0..contests.len()).filter(|&i| !checkpoint.holds_out(fold, i));
        let items =
            kept.filter_map(|i| Some((key(&content.questions[i].text), contests[i].as_ref()?)));
        let mut trainee = start.clone();
        train(
            &mut trainee,
            rates,
            &items.collect::<Vec<_>>(),
            &schedule,
            progress,
        )?;
        Ok(trainee)
    }

    /// A contest for each of `questions` that can teach something.
    pub(super) fn contests(
        &self,
        questions: &[Example],
        observer: &dyn Observer,
    ) -> Result<Vec<Option<Contest<'_>>>> {
        let Self {
            checkpoint,
            start: network,
            passages,
        } = self;
        let (options, content) = (&checkpoint.options, &checkpoint.content);
        // The questions are not searched here, or each would find itself.
        let mut sections = Sections::bare(&content.answers);
        FirstStage::new(content)?.write(&Settings::default(), &mut sections);
        let progress = Progress::new(observer, "retrieving", questions.len());
        let lists = run::each(
            &sections.finish(),
            questions,
            &progress,
            |question, engine| {
                let list = Shortlist::new(engine);
                (question.answer.and_then(|answer| list.place(answer)), list)
            },
        )?;
        let cases = lists
            .iter()
            .filter_map(|(place, list)| Some(Case::new(list.columns.clone(), (*place)?)));
        let mut weights = Vec::new();
        if !options.is_paper() {
            weights = regression::fit(
                &cases.collect::<Vec<_>>(),
                &SIGNALS.map(|signal| signal.prior),
            );
        }
        let read = network.reader();
        let contests = questions
            .iter()
            .zip(&lists)
            .map(|(example, (place, list))| {
                let (mut question, mut words) = (read(&stems(&example.text)), 0);
                question.retain(|sentence| {
                    words += sentence.len();
                    words <= MAX_WORDS
                });
                let answer = example.answer.filter(|_| !question.is_empty())?;
                // Alone, the network gains from the questions whose passage BM25 missed.
                if options.negatives == Some(Negatives::Random)
                    || options.is_paper() && place.is_none()
                {
                    let mut draws = Draws::new("negatives", &example.text, options.seed() as usize);
                    let others = (1..list.candidates.len())
                        .map(|_| (answer + draws.between(1, passages.len() - 1)) % passages.len());
                    let whole = |passage: usize| (passages[passage].iter().collect(), 0.0);
                    let passages = [answer].into_iter().chain(others).map(whole).collect();
                    return Some(Contest {
                        question,
                        passages,
                        right: 0,
                        is_retrieved: false,
                    });
                }
                let compared =
                    list.candidates
                        .iter()
                        .zip(&list.best_sentences)
                        .map(|(&passage, best)| match network.sentences {
                            Some(count) => best
                                .iter()
                                .take(count.into())
                                .map(|&n| &passages[passage][n as usize])
                                .collect(),
                            None => passages[passage].iter().collect(),
                        });
                let passages = compared
                    .zip(regression::scores(&list.columns, &weights))
                    .collect();
                // A passage that was not retrieved is never added, as it would teach that the passage with
                // the fewest matches is right.
                Some(Contest {
                    question,
                    passages,
                    right: (*place)?,
                    is_retrieved: true,
                })
            });
        Ok(contests.collect())
    }
}
