//! Turns a list of questions and answers into a model for the `hcnn` engine.

pub mod check;
pub mod data;
pub mod teacher;
pub mod terminal;
