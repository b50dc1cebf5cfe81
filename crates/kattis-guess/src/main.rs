//! Kattis, Guess the Number: find a secret from 1 to 1000 in at most ten guesses.
//!
//! Interactive: each guess is answered with `lower`, `higher` or `correct`.
//! Halving what is left takes ten guesses for up to 1023 numbers.

use contest_kit::io;

fn main() {
    io::run(|input, output| {
        let (mut low, mut high) = (1, 1000);
        while low <= high {
            let guess = (low + high) / 2;
            output.line(guess).flush();
            match input.word() {
                b"lower" => high = guess - 1,
                b"higher" => low = guess + 1,
                b"correct" => return,
                _ => io::fail("expected lower, higher or correct"),
            }
        }
        io::fail("the answers contradict each other")
    });
}
