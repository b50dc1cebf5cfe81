//! CSES 1622, Creating Strings: list the distinct rearrangements of a word.
//!
//! Input: 1 to 16 letters from a to z. Output: how many there are, then each, sorted.
//! Backtracks over distinct letters only, so the time is in proportion to the output.

use contest_kit::{fast_io, permutations};

fn main() {
    fast_io::run(|input, output| {
        let word: String = input.read();
        if word.len() > 16 || !word.bytes().all(|letter| letter.is_ascii_lowercase()) {
            input.reject("1 to 16 letters from a to z");
        }
        output.line(permutations::count(word.chars()));
        permutations::write_all(output, word.chars(), "", char::to_string);
    });
}
