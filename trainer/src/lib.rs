//! Turns a list of questions and answers into a model for the `hcnn` engine.

pub mod data;
pub mod teacher;
pub mod terminal;
