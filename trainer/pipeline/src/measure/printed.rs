//! The figures as `eval` prints them.

use std::fmt;

use super::{Figures, OutOfScope};
use crate::message::{percent, shortened};

impl fmt::Display for Figures {
    /// Shows the ten answers with the lowest recall, or with `{:#}` all of them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |name: &str, value: String| writeln!(f, "{name:<22}{value}");
        row("questions", self.questions.to_string())?;
        if self.unknown_answers > 0 {
            row(
                "  answer not offered",
                format!("{}, counted as wrong", self.unknown_answers),
            )?;
        }
        if self.questions > 0 {
            row("accuracy", percent(self.accuracy))?;
            row(
                "top 3, top 5",
                format!("{}, {}", percent(self.top_3), percent(self.top_5)),
            )?;
            row("MRR", format!("{:.3}", self.mrr))?;
            row(
                "calibration error",
                format!("{:.3}", self.calibration_error),
            )?;
            if self.accuracy_after_sentence.len() > 1 {
                let after: Vec<_> = self
                    .accuracy_after_sentence
                    .iter()
                    .copied()
                    .map(percent)
                    .collect();
                row("after each sentence", after.join(" "))?;
            }
            let [right, wrong, declined] = [
                self.answered_correctly,
                self.answered_wrongly,
                self.declined,
            ]
            .map(percent);
            row(
                "at the threshold",
                format!("{right} right, {wrong} wrong, {declined} declined"),
            )?;
        }
        if let Some(OutOfScope {
            questions,
            declined,
            auroc,
        }) = self.out_of_scope
        {
            let auroc = auroc.map_or(String::new(), |auroc| format!(", AUROC {auroc:.3}"));
            row(
                "out of scope",
                format!("{} of {questions} declined{auroc}", percent(declined)),
            )?;
        }

        if let Some(passages) = &self.passages {
            write!(f, "\n{passages}")?;
        }

        let mut answers: Vec<_> = self.answers.iter().collect();
        if !f.alternate() {
            answers.retain(|answer| answer.recall.is_some_and(|recall| recall < 1.0));
            answers.sort_by(|a, b| a.recall.unwrap_or(0.0).total_cmp(&b.recall.unwrap_or(0.0)));
            answers.truncate(10);
        }
        if !answers.is_empty() {
            let heading = if f.alternate() {
                "answer"
            } else {
                "weakest answers"
            };
            writeln!(f, "\nprecision  recall  questions  {heading}")?;
        }
        answers.into_iter().try_for_each(|figures| {
            let (precision, recall) = (percent(figures.precision), percent(figures.recall));
            let label = shortened(&figures.answer);
            writeln!(
                f,
                "{precision:>9}  {recall:>6}  {:>9}  {label}",
                figures.questions
            )
        })
    }
}
