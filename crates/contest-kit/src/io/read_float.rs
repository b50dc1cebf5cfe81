//! Reading a float.
//!
//! Up to 15 digits and a power of ten are both exact as floats, so one division rounds correctly.
//! Any other word goes to std's parser.

use super::digits::{decimal, EACH, POWERS};
use super::Input;
use crate::scanner::parse_number;
use std::convert::TryInto;

/// Takes the next word, and gives `None` unless it is a finite `f64`.
#[inline]
pub fn read_f64(input: &mut Input) -> Option<f64> {
    input.next_word()?;
    parse_short(&input.scanner.text, input.scanner.start, input.scanner.end)
        .or_else(|| parse_number(input.taken()).filter(|value: &f64| value.is_finite()))
}

/// Takes the next word, and gives `None` unless it is a finite `f32`.
pub fn read_f32(input: &mut Input) -> Option<f32> {
    parse_number(input.next_word()?).filter(|value: &f32| value.is_finite())
}

/// The value of `text[start..end]`, if it is up to 15 digits, with or without a minus and a point.
#[inline]
fn parse_short(text: &[u8], start: usize, end: usize) -> Option<f64> {
    let (mut mantissa, mut digits) = digits_before(text, end)?;
    let (mut first, mut decimals) = (end - digits, 0);
    if text[first - 1] == b'.' {
        let (whole, length) = digits_before(text, first - 1)?;
        (first, decimals, digits) = (first - 1 - length, digits, digits + length);
        mantissa = mantissa.wrapping_add(whole.wrapping_mul(POWERS[decimals]));
    }
    let is_negative = text[start] == b'-';
    if first != start + is_negative as usize || !(1..=15).contains(&digits) {
        return None;
    }
    let size = mantissa as i64 as f64 / POWERS[decimals] as i64 as f64;
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// The value and the length of the run of digits that ends at `end`, if it is shorter than 16 and
/// not at the very start of `text`.
#[inline(always)]
fn digits_before(text: &[u8], end: usize) -> Option<(u64, usize)> {
    let (window, mut value) = (text.get(end.checked_sub(16)?..end)?, 0);
    for passed in [0, 8] {
        let bytes = window[8 - passed..][..8].try_into().unwrap();
        let digits = u64::from_be_bytes(bytes) ^ (EACH * b'0' as u64);
        // Adding 0x76 sets the top bit of any byte that is over 9.
        let others = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
        let before_first_other = (others >> 7).wrapping_sub(1) & !(others >> 7);
        value += decimal(digits & before_first_other) * POWERS[passed];
        if others != 0 {
            return Some((value, passed + others.trailing_zeros() as usize / 8));
        }
    }
    None
}
