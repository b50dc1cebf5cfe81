//! A scanner, contest input and output, permutations, combinations and n-queens.
//!
//! This code is copied into submissions, so it means the same in every edition from 2015 to 2024
//! and builds on rustc 1.63: imports start with `crate`, `self`, `super` or a crate's name, and a
//! panic's message never captures a variable.

#![warn(missing_docs)]

pub mod combinations;
#[macro_use]
pub mod io;
pub mod fast_io;
pub mod permutations;
pub mod queens;
pub mod scanner;
