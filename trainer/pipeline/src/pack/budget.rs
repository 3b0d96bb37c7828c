//! Shares a blob's bytes out: first what the sheet needs, then the choices and small talk, and the scorers get the rest.

use hcnn::format::Calibrator;

use super::overrides::exact_bytes;
use super::packer::{Packer, Plan};
use super::{choices, plan, small_talk};
use crate::blob::{Sections, UNCALIBRATED};
use crate::content::Kind;
use crate::learn::scorer::{Need, Settings};
use crate::{Level, Result, Size, require};

/// Every question of the sheet is listed if that takes at most this many bytes. Otherwise only those
/// are that the scorers would miss.
const SMALL_LIST: usize = 6 << 10;

pub(super) struct Budget {
    /// For the whole blob, if there is a limit.
    pub(super) total: Option<usize>,
    /// What that leaves for the scorers.
    pub(super) scorers: Option<usize>,
    /// Kept back for exact questions.
    pub(super) exact: usize,
    /// Whether those are all of the sheet's.
    pub(super) lists_all: bool,
    pub(super) has_choices: bool,
    /// Empty where the sheet's own answers need every byte.
    pub(super) small_talk: Sections,
}

impl Budget {
    /// For a sheet with this many `exact_rows`. It fails unless the smallest model fits.
    pub(super) fn new(packer: &Packer<'_>, exact_rows: usize) -> Result<Self> {
        let Packer {
            checkpoint,
            options,
            ..
        } = *packer;
        let slot = options.board_spec().map(|board| board.budget());
        let total = options
            .max_size
            .map(|size| size.0)
            .into_iter()
            .chain(slot)
            .min();
        let mut decision = Sections::of(&UNCALIBRATED);
        if checkpoint.has_key_words() {
            let weights = &[0; Calibrator::BYTES];
            decision.add(&Calibrator { weights });
        }
        let overhead = packer
            .sections(0, &Plan::new(), &Settings::default(), &decision)
            .finish()
            .len();
        let spare = spare(packer, total.unwrap_or(usize::MAX), overhead)?;

        let all = exact_bytes(exact_rows);
        let lists_all = all <= SMALL_LIST.min(spare / 2);
        let exact = if lists_all {
            all
        } else {
            (all / 40).min(spare / 2)
        };
        let choices = choices::section(&checkpoint.content, options, 0.0).0.len();
        let has_choices = choices <= (spare - exact) / 3;
        if !has_choices {
            packer.observer.tell(Level::Warning, "there is no room for the questions that choices show, so the model offers none; raise --max-size");
        }
        let talks = checkpoint.has_key_words() || checkpoint.content.kind() == Kind::Passages;
        let small_talk = (talks && options.takes_extras())
            .then(|| small_talk::section(&checkpoint.content))
            .filter(|own| own.0.len() <= (spare - exact) / 4)
            .unwrap_or_default();
        let taken = overhead + exact + usize::from(has_choices) * choices + small_talk.0.len();
        Ok(Self {
            total,
            scorers: total.map(|total| total - taken),
            exact,
            lists_all,
            has_choices,
            small_talk,
        })
    }

    /// Whether the scorers may shrink to make room for this many `exact_rows`. Smaller scorers fail
    /// on more questions, so without a limit the list could take all the room.
    pub(super) fn affords(&self, exact_rows: usize) -> bool {
        let most = self.scorers.map_or(usize::MAX, |own| self.exact + own / 6);
        exact_bytes(exact_rows) <= most.max(SMALL_LIST)
    }
}

/// The bytes of `total` beyond the smallest model, which takes `overhead` besides its scorers.
fn spare(packer: &Packer<'_>, total: usize, overhead: usize) -> Result<usize> {
    let smallest = overhead + plan::least(&packer.infos);
    let remedy = match packer.options.labels_only || packer.infos[0].need == Need::FirstStage {
        true => "",
        false => "; --labels-only leaves the texts out",
    };
    require!(
        smallest <= total,
        TooLarge,
        "the model cannot fit in {}: the smallest size that works is {}KiB, of which ids and \
        texts take about {}. Raise --max-size, or shorten them{remedy}",
        Size(total),
        smallest.div_ceil(1024),
        Size(overhead)
    );
    Ok(total - smallest)
}
