//! Converts all the plain integers in a batch of words, four at a time.
//!
//! A word is loaded from its end backwards, in groups of eight classes, until a class has a flag.
//! Nothing branches on a single word, so the loops over four compile to vector code.

use super::vector::Cpu;
use super::words::{Classes, BLANK, FLAGS, SIGN};
use crate::io::digits::EACH;

/// Fills `values` with the value of the word at each of `ends`. A word that is not the digits of
/// an `i64`, after a minus or nothing, gets `i64::MIN` and is left to the scanner.
#[inline(always)]
pub fn convert(cpu: Cpu, classes: &Classes, ends: &mut Vec<u32>, values: &mut Vec<i64>) {
    // Copies of the last word fill up the last four.
    let count = ends.len();
    ends.resize(count + 3, ends.last().copied().unwrap_or(0));
    values.resize(count + 3, 0);
    // Numbers are taken to be short until one proves longer.
    let done = convert_from::<1>(cpu, classes, ends, values, 0);
    let done = convert_from::<2>(cpu, classes, ends, values, done);
    convert_from::<3>(cpu, classes, ends, values, done);
    ends.truncate(count);
    values.truncate(count);
}

/// Converts the words from index `done` on, and returns where it met one that needs more than
/// `GROUPS` groups.
#[inline(always)]
fn convert_from<const GROUPS: usize>(
    cpu: Cpu,
    classes: &Classes,
    ends: &[u32],
    values: &mut [i64],
    mut done: usize,
) -> usize {
    for (ends, values) in ends[done..].chunks_exact(4).zip(values[done..].chunks_exact_mut(4)) {
        let mut flags = [0; 4];
        let low = read_group(cpu, classes, ends, 0, &mut flags);
        let middle =
            if GROUPS > 1 { read_group(cpu, classes, ends, 8, &mut flags) } else { [0; 4] };
        let high = if GROUPS > 2 { read_group(cpu, classes, ends, 16, &mut flags) } else { [0; 4] };
        if GROUPS < 3 && flags.iter().fold(false, |is_longer, &flag| is_longer | (flag == 0)) {
            break;
        }
        for at in 0..4 {
            values[at] = assemble::<GROUPS>([high[at], middle[at], low[at]], flags[at]);
        }
        done += 4;
    }
    done
}

/// For four words, the number in the eight classes that end `passed` before the word does. A word
/// stops at its first flag, which goes into `flags` in whichever byte it has.
#[inline(always)]
fn read_group(
    cpu: Cpu,
    classes: &Classes,
    ends: &[u32],
    passed: usize,
    flags: &mut [u64; 4],
) -> [u64; 4] {
    let mut digits = [0; 4];
    for at in 0..4 {
        let group = classes.group_before(ends[at], passed);
        let group = if flags[at] == 0 { group } else { 0 };
        let all_flags = group & FLAGS;
        let flag = all_flags & all_flags.wrapping_neg();
        digits[at] = group & flag.wrapping_sub(1);
        flags[at] |= flag;
    }
    cpu.decimals(digits)
}

/// The integer that has these three groups of digits, and `flag` before them.
#[inline(always)]
fn assemble<const GROUPS: usize>([high, middle, low]: [u64; 3], flag: u64) -> i64 {
    // These masks drop nothing, but tell the compiler that 32-bit multiplications will do.
    let upper = (high & 0xFFFF_FFFF) * 100_000_000 + middle;
    let upper = if GROUPS > 2 { upper } else { upper & 0xFFFF_FFFF };
    let size = upper.wrapping_mul(100_000_000).wrapping_add(low) as i64;
    let is_negative = flag & (EACH * SIGN as u64) != 0;
    let is_whole_word = flag & (EACH * (BLANK | SIGN) as u64) != 0;
    // An `i64` ends just past 922 × 10¹⁶, and what seems a negative zero may be a lone minus.
    let is_plain = is_whole_word & ((high as i64) < 922) & !(is_negative & (size == 0));
    let signed = if is_negative { size.wrapping_neg() } else { size };
    if is_plain {
        signed
    } else {
        i64::MIN
    }
}
