//! Prints one input for `cargo judge stress`. The same seed must give the same input.

#![allow(dead_code)]

use std::ops::RangeInclusive;

/// `size` grows with the seed, so that small inputs come first: 2 at seed 1, and 11 at 1000.
fn generate(random: &mut Random, size: i64) {
    let n = random.int(1..=size);
    println!("{n}\n{}", spaced(&random.list(n, -2 * size..=2 * size)));
}

/// The numbers with a space between each two.
fn spaced(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")
}

/// A small generator of random numbers, SplitMix64.
struct Random(u64);

impl Random {
    fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        let (low, high) = (*range.start() as i128, *range.end() as i128);
        (low + (bits ^ (bits >> 31)) as i128 % (high - low + 1)) as i64
    }

    fn list(&mut self, n: i64, range: RangeInclusive<i64>) -> Vec<i64> {
        (0..n).map(|_| self.int(range.clone())).collect()
    }

    /// The numbers 1 to n in a random order.
    fn permutation(&mut self, n: i64) -> Vec<i64> {
        let mut items: Vec<i64> = (1..=n).collect();
        (1..n).for_each(|last| items.swap(last as usize, self.int(0..=last) as usize));
        items
    }

    fn string(&mut self, n: i64, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        (0..n).map(|_| letters[self.int(0..=letters.len() as i64 - 1) as usize]).collect()
    }

    /// The edges of a tree on 1 to n, of any shape from a path to a bush.
    fn tree(&mut self, n: i64) -> Vec<(i64, i64)> {
        let (names, reach) = (self.permutation(n), self.int(1..=n));
        let mut parent = |child: i64| self.int((child - reach).max(0)..=child - 1);
        (1..n).map(|child| (names[parent(child) as usize], names[child as usize])).collect()
    }
}

fn main() {
    let seed = std::env::args().nth(1).and_then(|seed| seed.parse::<u64>().ok());
    let seed = seed.expect("the argument is a seed");
    generate(&mut Random(seed), 2 + i64::from(seed.max(1).ilog2()));
}
