//! Keeps the model-written questions that teach something, and none that contradict the keeper.

use std::collections::{HashMap, HashSet};

use super::Checkpoint;
use super::index::{LearntIndex, features};
use crate::blob::{Sections, index};
use crate::content::{Example, Kind, Origin};
use crate::message::counted;
use crate::words::{phrasing, stem, stems};
use crate::{Level, Observer, Progress, Result, run};

/// A suggestion belongs to another answer if the keeper's rows score that this much higher.
const LEAD: f32 = 0.4;

/// A sheet with a smaller share of useful suggestions does more harm than good.
const LEAST_USEFUL: f32 = 0.25;

/// From this score, the keeper's rows have a clear opinion of a suggestion.
const CLEAR: f32 = 0.3;

/// Good sheets lose up to about a quarter of those opinions. A writer that loses more than this share
/// strays from its answers, and does so as well where the keeper's rows cannot tell.
const MOST_ASTRAY: f32 = 0.4;

/// Fewer than this many say nothing of the writer.
const FEWEST_ASTRAY: usize = 5;

/// What the keeper's rows make of a suggestion.
struct Verdict {
    is_kept: bool,
    is_useful: bool,
    /// Whether they give it its own answer, if they have a clear opinion.
    agrees: Option<bool>,
}

/// The suggestions to learn from, judged by an index of the keeper's own rows.
pub(super) fn sift(checkpoint: &Checkpoint, observer: &dyn Observer) -> Result<Vec<Example>> {
    let content = &checkpoint.content;
    let mut answers = HashMap::<_, HashSet<_>>::new();
    for own in &content.suggested {
        answers
            .entry(phrasing(&own.text))
            .or_default()
            .insert(own.answer);
    }
    let mut seen: HashSet<_> = (content.questions.iter().chain(&content.dev))
        .map(|own| phrasing(&own.text))
        .collect();
    let mut kept = content.suggested.clone();
    kept.retain(|own| answers[&phrasing(&own.text)].len() == 1 && seen.insert(phrasing(&own.text)));
    if kept.is_empty() || content.kind() == Kind::Passages {
        return Ok(kept);
    }

    let mut own = checkpoint.examples(checkpoint.whole());
    own.retain(|example| example.origin != Origin::Suggested);
    let progress = Progress::new(observer, "checking the suggestions", kept.len());
    let layout = (content.answers.len(), features(checkpoint));
    let learnt = LearntIndex::new(&own, layout, &progress)?;
    let mut sections = Sections::bare(&content.answers);
    index::encode(&mut sections, &learnt.postings(), layout, 1.0);

    let common = content.common_words();
    let common: HashSet<_> = common.iter().map(|word| stem(word)).collect();
    let known = own.iter().flat_map(|own| {
        stems(&own.text)
            .concat()
            .into_iter()
            .map(|stem| (own.answer, stem))
    });
    let known: HashSet<_> = known.collect();
    let verdicts = run::each(&sections.finish(), &kept, &progress, |own, engine| {
        let Some(answer) = own.answer else {
            return Verdict {
                is_kept: true,
                is_useful: false,
                agrees: None,
            };
        };
        let score = engine.score_of(answer).unwrap_or(0.0);
        let best: Vec<_> = engine.rank().top().take(3).collect();
        let is_new = |stem: &u32| !common.contains(stem) && !known.contains(&(own.answer, *stem));
        // It is useful if it is about its answer, and yet has a word that the keeper did not use.
        let is_about = score > 0.0 && best.iter().any(|guess| guess.index == answer);
        Verdict {
            is_kept: best[0].score - score <= LEAD,
            is_useful: is_about && stems(&own.text).concat().iter().any(is_new),
            agrees: (best[0].score >= CLEAR).then_some(best[0].index == answer),
        }
    })?;
    if let Some(fault) = fault(&verdicts, crate::content::answerable(&content.suggested)) {
        let warning = format!(
            "not using the suggestions: {fault}. Ask a larger model, or delete the poor ones"
        );
        observer.tell(Level::Warning, &warning);
        return Ok(Vec::new());
    }
    let kept = kept
        .into_iter()
        .zip(verdicts)
        .filter(|(_, verdict)| verdict.is_kept);
    let kept: Vec<_> = kept.map(|(own, _)| own).collect();
    if let count @ 1.. = content.suggested.len() - kept.len() {
        let count = counted(count, "suggestion");
        observer.tell(
            Level::Note,
            &format!("left out {count} for repeating a question or fitting another answer"),
        );
    }
    Ok(kept)
}

/// Why a sheet of `all` suggestions would do harm, if it would.
fn fault(verdicts: &[Verdict], all: usize) -> Option<String> {
    let useful = verdicts.iter().filter(|verdict| verdict.is_useful).count();
    let opinions = verdicts.iter().filter_map(|verdict| verdict.agrees);
    let clear = opinions.clone().count();
    let astray = opinions.filter(|agrees| !agrees).count();
    if (useful as f32) < LEAST_USEFUL * all as f32 {
        Some(format!(
            "only {useful} of {all} both fit their answer and add a word to it"
        ))
    } else if astray >= FEWEST_ASTRAY && astray as f32 > MOST_ASTRAY * clear as f32 {
        Some(format!(
            "of the {clear} that your own rows can place, {astray} belong to another answer"
        ))
    } else {
        None
    }
}
