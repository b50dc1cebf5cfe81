//! Prints one input for `cargo judge stress`. The same seed must give the same input.

use std::ops::RangeInclusive;

fn generate(random: &mut Random) {
    let n = random.int(1..=8);
    let numbers: Vec<String> = (0..n).map(|_| random.int(-10..=10).to_string()).collect();
    println!("{n}\n{}", numbers.join(" "));
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        let (low, high) = (*range.start() as i128, *range.end() as i128);
        (low + (bits ^ (bits >> 31)) as i128 % (high - low + 1)) as i64
    }
}

fn main() {
    let seed = std::env::args().nth(1).and_then(|seed| seed.parse().ok());
    generate(&mut Random(seed.expect("the argument is a seed")));
}
