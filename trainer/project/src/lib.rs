//! A keeper's folder on disk, and all that the trainer reaches beyond it: a teacher, a language
//! model and a device. The command line and the workbench are both built on it.
//!
//! Depend on `hcnn-trainer`. Only what it re-exports stays the same between releases.

pub mod chat;
pub mod clock;
pub mod device;
#[cfg(feature = "teacher")]
mod encoder;
pub mod files;
pub mod firmware;
pub mod fitting;
pub mod follow;
pub mod http;
pub mod log_file;
pub mod project;
pub mod publish;
pub mod review;
pub mod roles;
pub mod settings;
pub mod signing;
pub mod site;
pub mod sources;
pub mod starter;
pub mod suggestions;
pub mod teacher;
pub mod writes;
