//! AcWing 842: list the permutations of 1..=n in lexicographic order.
//!
//! Input: n, from 0 to 16. Output: one permutation a line, with a space after every number.
//! Backtracks until five numbers remain, then copies their ready-made endings: O(n · n!).

use contest_kit::{fast_io, permutations};

fn main() {
    fast_io::run(|input, output| {
        let n: u32 = input.read_in(0..=16);
        let text = |number: &u32| itoa::Buffer::new().format(*number).to_owned() + " ";
        permutations::write_all(output, 1..=n, "", text);
    });
}
