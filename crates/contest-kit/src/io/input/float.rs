//! The short way to read a float.
//!
//! Up to 15 digits and a power of ten are both exact as floats, so one division rounds correctly.

use super::words::{BLANK, FLAGS, SIGN};
use crate::io::digits::{decimal, POWERS};
use std::convert::TryInto;

/// The value of the word that ends at `end`, and where its digits start, if it is a minus or none
/// and up to 15 digits with a point or none. `classes` are those of `text`.
#[inline]
pub fn parse_short(text: &[u8], classes: &[u8], end: usize) -> Option<(f64, usize)> {
    let (mut mantissa, mut digits) = digits_before(classes, end)?;
    let (mut start, mut decimals) = (end - digits, 0);
    if text[start - 1] == b'.' {
        let (whole, length) = digits_before(classes, start - 1)?;
        (start, decimals, digits) = (start - 1 - length, digits, digits + length);
        mantissa = mantissa.wrapping_add(whole.wrapping_mul(POWERS[decimals]));
    }
    let before = classes[start - 1];
    if before & (BLANK | SIGN) == 0 || !(1..=15).contains(&digits) {
        return None;
    }
    let size = mantissa as i64 as f64 / POWERS[decimals] as i64 as f64;
    Some((f64::from_bits(size.to_bits() | u64::from(before == SIGN) << 63), start))
}

/// The value and the length of the run of digits that ends at `end`, if it is shorter than 16.
#[inline(always)]
fn digits_before(classes: &[u8], end: usize) -> Option<(u64, usize)> {
    let mut value = 0;
    for passed in [0, 8] {
        let group = u64::from_be_bytes(classes[end - passed - 8..][..8].try_into().unwrap());
        let flags = group & FLAGS;
        value += decimal(group & !flags & flags.wrapping_sub(1)) * POWERS[passed];
        if flags != 0 {
            return Some((value, passed + flags.trailing_zeros() as usize / 8));
        }
    }
    None
}
