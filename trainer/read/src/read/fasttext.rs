//! fastText's supervised format: a `__label__name` and a question on each line.

use anyhow::{Result, bail};

use super::collector::{Collector, Found};
use super::{ReadOptions, Source, tidy};

pub(super) const KIND: &str = "fastText's labelled lines";
pub(super) const LABEL_PREFIX: &str = "__label__";

pub(super) fn read(source: &Source, options: &ReadOptions, out: &mut Collector<'_>) -> Result<()> {
    for (number, line) in (1..).zip(source.text(options)?.lines()) {
        let (mut labels, mut words) = (Vec::new(), Vec::new());
        for word in tidy::trimmed(line).split_whitespace() {
            match word.strip_prefix(LABEL_PREFIX) {
                Some(label) => labels.push(label),
                None => words.push(word),
            }
        }
        let place = source.place(number);
        match labels[..] {
            [] if words.is_empty() => {}
            [] => bail!("{place}: this line has no {LABEL_PREFIX}. Keep each question on one line"),
            [label] => out.add(Found::new(place, &words.join(" "), label))?,
            _ => bail!("{place}: this line has several labels, but a question has one answer"),
        }
    }
    Ok(())
}
