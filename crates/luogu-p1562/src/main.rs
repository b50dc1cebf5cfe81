//! Luogu P1562: count the ways to place n queens on the allowed squares.
//!
//! Input: n, from 1 to 16, then n rows of `*` (allowed) and `.` (blocked). Output: the count.
//! Backtracks from the middle rows outwards, with the attacked squares as bit masks.

use contest_kit::{io, queens::Board};

fn main() {
    io::run(|input, output| {
        let n = input.read_in(1..=16);
        let rows = input.grid(n, n, "*.");
        output.line(Board::from_fn(n, |row, column| rows[row][column] == b'*').count_solutions());
    });
}
