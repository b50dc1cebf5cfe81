//! Reading a float.
//!
//! A number of up to 15 digits and a power of ten are both exact as floats, so one division rounds
//! correctly. Any other word goes to std's parser.

use super::digits::{decimal, EACH, POWERS};
use super::Input;
use crate::scanner::parse_number;
use std::convert::TryInto;

/// Takes the next word, and gives `None` unless it is a finite `f64`.
#[inline(always)]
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
#[inline(always)]
fn parse_short(text: &[u8], start: usize, end: usize) -> Option<f64> {
    let window = text[..end].get(end.checked_sub(32)?..)?;
    let (mut mantissa, mut digits) = last_digits(window)?;
    let (mut length, mut decimals) = (digits, 0);
    if window[31 - digits] == b'.' {
        let (whole, more) = last_digits(&window[..31 - digits])?;
        (length, decimals, digits) = (digits + 1 + more, digits, digits + more);
        mantissa = mantissa.wrapping_add(whole.wrapping_mul(POWERS[decimals]));
    }
    let is_negative = window[31 - length] == b'-';
    if end - start != length + is_negative as usize || !(1..=15).contains(&digits) {
        return None;
    }
    let size = mantissa as i64 as f64 / POWERS[decimals] as i64 as f64;
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// The value and the length of the run of digits that ends `text`, if it is shorter than 16.
#[inline(always)]
fn last_digits(text: &[u8]) -> Option<(u64, usize)> {
    let mut value = 0;
    for passed in [0, 8] {
        let bytes = text[text.len() - passed - 8..][..8].try_into().unwrap();
        let digits = u64::from_be_bytes(bytes) ^ (EACH * b'0' as u64);
        // Adding 0x76 sets the top bit of each byte that is over 9, and so is no digit.
        let others = (digits.wrapping_add(EACH * 0x76) | digits) >> 7 & EACH;
        value += decimal(digits & others.wrapping_sub(1) & !others) * POWERS[passed];
        if others != 0 {
            return Some((value, passed + others.trailing_zeros() as usize / 8));
        }
    }
    None
}
