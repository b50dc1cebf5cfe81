//! AOJ ALDS1_13_A, 8 Queens Problem: complete a board on which some queens are given.
//!
//! Input: k, from 0 to 8, then k lines `row column`, from 0. Output: the first completed board.
//! A given queen is a row with one allowed square, so the usual search does the rest.

use contest_kit::{io, queens::Board};

fn main() {
    io::run(|input, output| {
        let mut given: Vec<(usize, usize)> = Vec::new();
        for _ in 0..input.read_in(0..=8u8) {
            let (row, column): (usize, usize) = (input.read_in(0..=7), input.read_in(0..=7));
            for &(r, c) in &given {
                if r == row || c == column || r.abs_diff(row) == c.abs_diff(column) {
                    io::fail(format!("the queens at {r} {c} and {row} {column} attack each other"));
                }
            }
            given.push((row, column));
        }
        let allowed = |row, column| given.iter().all(|&(r, c)| r != row || c == column);
        match Board::from_fn(8, allowed).solutions().next() {
            Some(solution) => solution.draw(output),
            None => io::fail("no solution holds the given queens"),
        }
    });
}
