//! The short way to read a float.
//!
//! Up to 15 digits and a power of ten are both exact as floats, so one division rounds correctly.

use super::digits::{decimal, EACH};
use std::convert::TryInto;
use std::ops::Range;

const POWERS: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const EACH_16: u128 = (EACH as u128) << 64 | EACH as u128;

/// The value of `text[word]`, if that is a minus sign or none, and up to 16 digits and points, of
/// which at most one is a point. 16 bytes must precede the word's end.
#[inline]
pub fn parse_short(text: &[u8], word: Range<usize>) -> Option<f64> {
    let is_negative = text[word.start] == b'-';
    let length = word.len() - is_negative as usize;
    if !(1..=16).contains(&length) {
        return None;
    }
    let bytes = u128::from_be_bytes(text[word.end - 16..word.end].try_into().unwrap());
    let mut digits = (bytes ^ (EACH_16 * b'0' as u128)) & u128::MAX >> (128 - 8 * length);
    // The top bit of each byte that is over 9. A carry can only flag more after the first.
    let others = (digits | digits.wrapping_add(EACH_16 * 0x76)) & (EACH_16 * 0x80);
    let mut decimals = 0;
    if others != 0 {
        decimals = others.trailing_zeros() as usize / 8;
        if others & (others - 1) != 0 || text[word.end - 1 - decimals] != b'.' || length == 1 {
            return None;
        }
        let fraction = (others >> 7) - 1;
        digits = digits & fraction | digits >> 8 & !fraction;
    }
    // With no point there may be 16 digits, but then this conversion is the only rounding.
    let mantissa = decimal((digits >> 64) as u64) * 100_000_000 + decimal(digits as u64);
    let magnitude = mantissa as i64 as f64 / POWERS[decimals];
    Some(f64::from_bits(magnitude.to_bits() | (is_negative as u64) << 63))
}
