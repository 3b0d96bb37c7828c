//! The figures as `eval` prints them.

use std::fmt;

use super::Figures;
use crate::message::{percent, shortened};

impl fmt::Display for Figures {
    /// Shows the ten answers with the lowest recall, or with `{:#}` all of them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |name: &str, value: String| writeln!(f, "{name:<22}{value}");
        row("questions", self.questions.to_string())?;
        if self.unknown_answers > 0 {
            let count = format!("{}, counted as wrong", self.unknown_answers);
            row("  answer not known", count)?;
        }
        if self.questions > 0 {
            row("accuracy", percent(self.accuracy))?;
            row(
                "top 3, top 5",
                [self.top_3, self.top_5].map(percent).join(", "),
            )?;
            row("MRR", format!("{:.3}", self.mrr))?;
            row(
                "calibration error",
                format!("{:.3}", self.calibration_error),
            )?;
            let after = Vec::from_iter(self.accuracy_after_sentence.iter().copied().map(percent));
            if after.len() > 1 {
                row("after each sentence", after.join(" "))?;
            }
            let [right, wrong] = [self.answered_correctly, self.answered_wrongly].map(percent);
            let shares = format!(
                "{right} right, {wrong} wrong, {} declined",
                percent(self.declined)
            );
            row("at the threshold", shares)?;
            let [offered, served] = [self.offered, self.served].map(percent);
            row(
                "offered choices",
                format!("{offered}, counted among the declined"),
            )?;
            row(
                "served",
                format!("{served} right, or offered the right one"),
            )?;
        }
        let area =
            |auroc: Option<f64>| auroc.map_or(String::new(), |auroc| format!(", AUROC {auroc:.3}"));
        if let Some(all) = self.out_of_scope {
            let [declined, offered] = [all.declined, all.offered].map(percent);
            let shares = format!(
                "{declined} of {} declined, {offered} with choices",
                all.questions
            );
            row("out of scope", shares + &area(all.auroc))?;
            for (name, kind) in all.kinds() {
                let [answered, offered] = [kind.answered, kind.offered].map(percent);
                let shares = format!(
                    "{answered} of {} answered, {offered} offered choices",
                    kind.questions
                );
                row(&format!("  {name}"), shares + &area(kind.auroc))?;
            }
        }
        if let Some(passages) = &self.passages {
            write!(f, "\n{passages}")?;
        }

        let (mut answers, mut heading) = (Vec::from_iter(&self.answers), "answer");
        if !f.alternate() {
            heading = "weakest answers";
            answers.retain(|answer| answer.recall.is_some_and(|recall| recall < 1.0));
            answers.sort_by(|a, b| a.recall.unwrap_or(0.0).total_cmp(&b.recall.unwrap_or(0.0)));
            answers.truncate(10);
        }
        if !answers.is_empty() {
            writeln!(f, "\nprecision  recall  questions  {heading}")?;
        }
        answers.into_iter().try_for_each(|figures| {
            let (precision, recall) = (percent(figures.precision), percent(figures.recall));
            let (label, count) = (shortened(&figures.answer), figures.questions);
            writeln!(f, "{precision:>9}  {recall:>6}  {count:>9}  {label}")
        })
    }
}
