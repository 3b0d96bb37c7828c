//! Why a stage failed. Each message names the cause and the remedy.

/// What went wrong, by who can mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, or the content in it, cannot be used.
    #[error("{0}")]
    Input(String),
    /// An option is out of range, or does not go with the others.
    #[error("{0}")]
    Usage(String),
    /// The teacher failed.
    #[error("{0}")]
    Teacher(String),
    /// The learning rate is too high.
    #[error("training diverged, so no model was written; lower --learning-rate")]
    Diverged,
    /// The model does not fit the budget or the device.
    #[error("{0}")]
    TooLarge(String),
    /// A device did not take the model.
    #[error("{0}")]
    Device(String),
    /// Core refuses the blob.
    #[error(transparent)]
    Model(#[from] hcnn::Error),
    /// The observer asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// The result of a stage.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The readers build their messages with `anyhow`.
impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Input(format!("{error:#}"))
    }
}

/// Returns that kind of [`Error`], with the formatted message, unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$kind(format!($($message)+)).into());
        }
    };
}
