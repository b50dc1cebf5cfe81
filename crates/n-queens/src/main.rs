//! AcWing 843: draw every way to place n queens that do not attack each other.
//!
//! Input: n, from 0 to 16. Output: the boards in order, with an empty line after each.
//! Backtracks on batches of boards with bit masks, and mirrors the first half for the second.

use contest_kit::{fast_io, queens::Board};

fn main() {
    fast_io::run(|input, output| {
        Board::new(input.read_in(0..=16)).draw_all(output);
    });
}
