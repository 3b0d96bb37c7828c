//! Answers typed questions from a model in flash, with no heap and no panics.
#![no_std]
