//! The `trainer` command, as users run it.

mod asking;
mod exporting;
mod fitting;
mod folder;
mod passages;
mod project;
mod quality;
mod stored;
