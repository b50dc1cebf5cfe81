//! Luogu P1219, Checker Challenge: the first three n-queens solutions, and how many there are.
//!
//! Input: n, from 1 to 16. Output: each solution as its columns from 1, then the count.
//! The listing is lazy, and the count searches one board of each class under symmetry.

use contest_kit::{io, queens::Board};

fn main() {
    io::run(|input, output| {
        let board = Board::new(input.read_in(1..=16));
        for solution in board.solutions().take(3) {
            output.join(solution.columns().map(|column| column + 1), " ").newline();
        }
        output.line(board.count_solutions());
    });
}
