//! What `eval` prints.

use std::fmt;

use serde::Serialize;

use super::{Changes, CrossValidation};
use crate::eval::Figures;

/// The parts that were asked for.
#[derive(Debug, Default, Serialize)]
pub struct Findings {
    /// `None` when two models were only compared.
    #[serde(flatten)]
    pub figures: Option<Figures>,
    /// `None` with a test file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<CrossValidation>,
    /// Since an older model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Changes>,
}

impl fmt::Display for Findings {
    /// With `{:#}`, the figures list every answer.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(method) = &self.cross_validation {
            writeln!(f, "{method}\n")?;
        }
        if let Some(figures) = &self.figures {
            figures.fmt(f)?;
            if self.against.is_some() {
                writeln!(f)?;
            }
        }
        self.against
            .as_ref()
            .map_or(Ok(()), |changes| changes.fmt(f))
    }
}
