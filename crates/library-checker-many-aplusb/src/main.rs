//! Library Checker, Many A + B: a test of input and output alone.
//!
//! Input: t, then t lines of a and b, from 0 to 10¹⁸. Output: a + b on each line.

use contest_kit::fast_io;

const MOST: u64 = 1_000_000_000_000_000_000;

fn main() {
    fast_io::run(|input, output| {
        for _ in 0..input.read::<usize>() {
            output.line(input.read_in(0..=MOST) + input.read_in(0..=MOST));
        }
    });
}
