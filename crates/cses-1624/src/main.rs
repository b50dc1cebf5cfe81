//! CSES 1624, Chessboard and Queens: count the ways to place eight queens on the free squares.
//!
//! Input: eight rows of `.` (free) and `*` (reserved). Output: the count.
//! Backtracks from the middle rows outwards, with the attacked squares as bit masks.

use contest_kit::{io, queens::Board};

fn main() {
    io::run(|input, output| {
        let rows = input.grid(8, 8, ".*");
        output.line(Board::from_fn(8, |row, column| rows[row][column] == b'.').count_solutions());
    });
}
