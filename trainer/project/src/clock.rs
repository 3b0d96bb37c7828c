//! This computer's date and time, which neither the pipeline nor the engine reads.

use chrono::{DateTime, Local, NaiveDate};
use hcnn::conversation::LocalTime;

/// The local date, or that of `SOURCE_DATE_EPOCH`, by which a build can be repeated.
pub fn today() -> NaiveDate {
    let fixed = std::env::var("SOURCE_DATE_EPOCH")
        .ok()
        .and_then(|own| own.parse().ok());
    let fixed = fixed.and_then(|seconds| DateTime::from_timestamp(seconds, 0));
    fixed.map_or_else(|| Local::now().date_naive(), |own| own.date_naive())
}

/// The local time.
pub fn now() -> Option<LocalTime> {
    LocalTime::parse(Local::now().format("%FT%R").to_string().as_bytes())
}
