//! The n-queens search on any set of allowed squares: count, list in order or take the first few.

mod board;
mod count;
mod draw;
mod lanes;
mod list;
mod search;

pub use self::board::{Board, MAX_SIZE};
pub use self::list::{Solution, Solutions};

#[cfg(test)]
mod tests;
