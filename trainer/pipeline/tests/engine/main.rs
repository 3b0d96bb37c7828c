//! Core, on blobs that the trainer writes.

mod agreement;
mod damage;
mod index;
mod long_question;
mod models;
mod streaming;
