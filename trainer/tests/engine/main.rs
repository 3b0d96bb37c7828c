//! Core, on blobs that the trainer writes.

mod agreement;
mod damage;
mod models;
mod streaming;
