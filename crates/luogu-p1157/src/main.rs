//! Luogu P1157: list the ways to choose r numbers from 1..=n, in lexicographic order.
//!
//! Input: n, from 0 to 20, and r, from 0 to n. Output: a choice a line, each number in 3 columns.
//! Each number is formatted once, and the choices are made among those texts: O(r · C(n, r)).

use contest_kit::{combinations, io};

fn main() {
    io::run(|input, output| {
        let n: u8 = input.read_in(0..=20);
        let r = input.read_in(0..=n as usize);
        let columns = |x| [b' ', if x < 10 { b' ' } else { b'0' + x / 10 }, b'0' + x % 10];
        let mut line = vec![b'\n'; 3 * r + 1];
        combinations::for_each((1..=n).map(columns), r, |chosen| {
            line.chunks_exact_mut(3).zip(chosen).for_each(|(to, text)| to.copy_from_slice(text));
            output.put(&line);
        });
    });
}
