//! CSES 2205, Gray Code: list all strings of n bits so that neighbours differ in one bit.
//!
//! Input: n. Output: the 2ⁿ strings, in any such order.
//! Step i flips the bit at the position of i's lowest one, which gives the reflected code.

use contest_kit::io;

fn main() {
    io::run(|input, output| {
        let n: usize = input.read_in(1..=16);
        let mut bits = vec![b'0'; n];
        output.line(&bits);
        for step in 1..1u32 << n {
            bits[n - 1 - step.trailing_zeros() as usize] ^= 1;
            output.line(&bits);
        }
    });
}
