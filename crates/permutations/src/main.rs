//! AcWing 842: list the permutations of 1..=n in lexicographic order.
//!
//! Input: n, from 0 to 16. Output: one permutation a line, with a space after every number.
//! Backtracks until five numbers remain, then copies their ready-made endings: O(n · n!).

use contest_kit::{io, permutations};

fn main() {
    io::run(|input, output| {
        let n: u32 = input.read_in(0..=16);
        permutations::write_all(output, 1..=n, "", |number| format!("{number} "));
    });
}
