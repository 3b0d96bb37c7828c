//! Puts a network, an index and a calibration together as a blob.

use hcnn::format::{CRC, Calibration, Info};
use hcnn::text::Features;

use super::ExportOptions;
use crate::blob::network::Cut;
use crate::blob::{self, Sections};
use crate::fit::Fitted;
use crate::index::{self, Posting};
use crate::network::Network;

/// What the scores of the network and of the index are multiplied by before they are added.
pub(super) type Mix = [f32; 2];

/// Confidence is the best probability, and only a question with no known word is declined.
pub(super) const UNCALIBRATED: Calibration = Calibration {
    threshold: 0.0,
    in_scope: [40.0, 0.0, 0.0],
};

/// The sections that all the candidate blobs of one export share.
pub(super) struct Assembler {
    fixed: Sections,
    answers: usize,
    features: Features,
}

impl Assembler {
    pub(super) fn new(fitted: &Fitted, options: &ExportOptions, features: Features) -> Self {
        let content = postcard::to_stdvec(&(
            &fitted.answers,
            &fitted.questions,
            options.decline_text(),
            options.labels_only,
        ));
        let checksum = format!("{:08x}", CRC.checksum(&content.unwrap_or_default()));
        let mut fixed = Sections::default();
        fixed.add(&Info {
            content_version: options.content_version.as_deref().unwrap_or(&checksum),
            decline_text: options.decline_text(),
        });
        fixed.add_answers(&fitted.answers, !options.labels_only);
        Self {
            fixed,
            answers: fitted.answers.len(),
            features,
        }
    }

    pub(super) fn blob(
        &self,
        network: Option<(&Network, Cut)>,
        postings: Option<&[Posting]>,
        mix: Mix,
        calibration: Calibration,
    ) -> Vec<u8> {
        let mut sections = self.fixed.clone();
        sections.add(&calibration);
        if let Some((network, cut)) = network {
            blob::network::add(&mut sections, network, cut, mix[0]);
        }
        if let Some(postings) = postings {
            index::encode(
                &mut sections,
                postings,
                (self.answers, self.features),
                mix[1],
            );
        }
        sections.finish()
    }

    /// The most bytes that a blob takes besides its network and its index's arrays.
    pub(super) fn overhead(&self, has_index: bool) -> usize {
        // Three length prefixes can each grow by three bytes as the index fills.
        let growth = if has_index { 9 } else { 0 };
        self.blob(None, has_index.then_some(&[]), [1.0; 2], UNCALIBRATED)
            .len()
            + growth
    }
}
