//! Arithmetic that knows nothing of questions.

pub mod draws;
pub mod idf;
pub mod linear;
pub mod regression;
pub mod similarity;
