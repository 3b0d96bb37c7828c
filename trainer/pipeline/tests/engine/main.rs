//! Core, on blobs that the trainer writes.

mod agreement;
mod compressed;
mod damage;
mod index;
mod models;
mod reranking;
mod streaming;
