//! Converts all the plain integers in a batch of words, four at a time.
//!
//! A word is loaded from its end backwards, in groups of eight classes, until a class has a flag.
//! Nothing branches on a single word, so the loops over four compile to vector code.

use super::source::MARGIN;
use super::vector::{self, Cpu};
use super::words::{Words, BLANK, EACH, FLAGS, SIGN};
use std::convert::TryInto;

/// The value of any other word, which is left to std's parser.
pub const NOT_PLAIN: i64 = i64::MIN;

/// Gives each word its value.
pub fn convert(words: &mut Words, values: &mut Vec<i64>) {
    // Fill up the last four.
    let count = words.ends.len();
    words.ends.resize(count + 3, 0);
    values.resize(count + 3, 0);
    vector::run(
        #[inline(always)]
        |cpu| {
            // Numbers are taken to be short until one proves longer.
            let done = convert_from::<1>(cpu, words, values, 0);
            let done = convert_from::<2>(cpu, words, values, done);
            convert_from::<3>(cpu, words, values, done);
        },
    );
    words.ends.truncate(count);
    values.truncate(count);
}

/// Goes on from `done`, and returns where it met a number of more than `GROUPS` groups.
#[inline(always)]
fn convert_from<const GROUPS: usize>(
    cpu: Cpu,
    words: &Words,
    values: &mut [i64],
    mut done: usize,
) -> usize {
    let classes = &words.classes[MARGIN - 24..];
    for (ends, values) in words.ends[done..].chunks_exact(4).zip(values[done..].chunks_exact_mut(4))
    {
        let mut flags = [0; 4];
        let low = read_group(cpu, &classes[16..], ends, &mut flags);
        let middle =
            if GROUPS > 1 { read_group(cpu, &classes[8..], ends, &mut flags) } else { [0; 4] };
        let high = if GROUPS > 2 { read_group(cpu, classes, ends, &mut flags) } else { [0; 4] };
        if GROUPS < 3 && flags.iter().fold(false, |is_longer, &flag| is_longer | (flag == 0)) {
            break;
        }
        for at in 0..4 {
            values[at] = value::<GROUPS>([high[at], middle[at], low[at]], flags[at]);
        }
        done += 4;
    }
    done
}

/// For four words, the number in the eight classes that start 24 before the word's end. A word
/// stops at its first flag, which goes into `flags` in whichever byte it has.
#[inline(always)]
fn read_group(cpu: Cpu, classes: &[u8], ends: &[u16], flags: &mut [u64; 4]) -> [u64; 4] {
    let mut digits = [0; 4];
    for at in 0..4 {
        let start = ends[at] as usize;
        let group = u64::from_be_bytes(classes[start..start + 8].try_into().unwrap());
        let group = if flags[at] == 0 { group } else { 0 };
        let all_flags = group & FLAGS;
        let flag = all_flags & all_flags.wrapping_neg();
        digits[at] = group & flag.wrapping_sub(1);
        flags[at] |= flag;
    }
    cpu.decimals(digits)
}

#[inline(always)]
fn value<const GROUPS: usize>([high, middle, low]: [u64; 3], flag: u64) -> i64 {
    // Masks tell the compiler that short multiplications will do.
    let upper = (high & 0xFFFF_FFFF) * 100_000_000 + middle;
    let upper = if GROUPS > 2 { upper } else { upper & 0xFFFF_FFFF };
    let size = upper.wrapping_mul(100_000_000).wrapping_add(low) as i64;
    let is_negative = flag & (EACH * SIGN as u64) != 0;
    let is_whole_word = flag & (EACH * (BLANK | SIGN) as u64) != 0;
    // An `i64` ends at 922 × 10¹⁶. A negative zero may be a lone minus.
    let is_plain = is_whole_word & ((high as i64) < 922) & !(is_negative & (size == 0));
    let signed = if is_negative { size.wrapping_neg() } else { size };
    if is_plain {
        signed
    } else {
        NOT_PLAIN
    }
}
