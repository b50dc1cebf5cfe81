//! Luogu P1157: list the ways to choose r numbers from 1..=n, in lexicographic order.
//!
//! Input: n, from 0 to 20, and r, from 0 to n. Output: a choice a line, each number in 3 columns.
//! A line is a head from the lower half of the numbers and an ending from the upper half. Each head
//! and ending is formatted once, so a line costs two copies: O(r · C(n, r)).

use contest_kit::{combinations, fast_io};

fn main() {
    fast_io::run(|input, output| {
        let n: usize = input.read_in(0..=20);
        let r = input.read_in(0..=n);
        let texts: Vec<String> = (1..=n).map(|number| format!("{number:3}")).collect();
        let (lower, upper) = texts.split_at(n / 2);
        let mut endings = vec![Vec::new(); r + 1];
        for (size, endings) in endings.iter_mut().enumerate() {
            let upper = upper.iter().map(String::as_str);
            combinations::for_each(upper, size, |chosen| endings.push(chosen.concat()));
        }
        // With the number 1 as the top bit, falling masks give the heads in order.
        for mask in (0..1u32 << lower.len()).rev().filter(|mask| mask.count_ones() as usize <= r) {
            let chosen = (0..lower.len()).filter(|at| mask >> (lower.len() - 1 - at) & 1 == 1);
            let head: String = chosen.map(|at| lower[at].as_str()).collect();
            for ending in &endings[r - mask.count_ones() as usize] {
                output.put(&head).line(ending);
            }
        }
    });
}
