//! The tests that need a C compiler.

mod library;
mod packages;
