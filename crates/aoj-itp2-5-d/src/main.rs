//! AOJ ITP2_5_D, Permutation Enumeration: list the permutations of 1..=n in lexicographic order.
//!
//! Input: n, from 1 to 16. Output: one permutation a line, with spaces between the numbers.
//! Backtracks until five numbers remain, then copies their ready-made endings: O(n · n!).

use contest_kit::{fast_io, permutations};

fn main() {
    fast_io::run(|input, output| {
        let n: u32 = input.read_in(1..=16);
        permutations::write_all(output, 1..=n, " ", u32::to_string);
    });
}
