//! Permutations in lexicographic order: step through, visit, count or write them all.
//!
//! Equal items are not told apart, so `aab` has three permutations.

mod order;
mod writer;

pub use self::order::{count, for_each, next_permutation};
pub use self::writer::write_all;

#[cfg(test)]
mod tests;
