//! Permutations in lexicographic order: step through, visit, count, rank or write them all.
//!
//! Equal items are not told apart, so `aab` has three permutations.

mod order;
mod rank;
mod writer;

pub use self::order::{count, for_each, next_permutation};
pub use self::rank::{nth, rank};
pub use self::writer::write_all;

#[cfg(test)]
mod tests;
