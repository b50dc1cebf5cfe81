//! Writing a float with a fixed number of decimals, correctly rounded.

use super::{copy, Output};
use crate::io::digits::POWERS;

impl Output<'_> {
    /// Writes a float with `digits` digits after the point. It is rounded as `{:.digits$}` rounds,
    /// but zero never gets a minus sign.
    pub fn float(&mut self, value: f64, digits: usize) -> &mut Self {
        match round(value.abs(), digits) {
            Some((whole, decimals)) => self.fill(LONGEST, |room| {
                room[0] = b'-';
                let sign = ((value < 0.0) & (whole | decimals != 0)) as usize;
                let point =
                    sign + copy(itoa::Buffer::new().format(whole).as_bytes(), &mut room[sign..]);
                // A leading 1 keeps the zeros, and holds a place for the point.
                let decimals = POWERS[digits] + decimals;
                copy(itoa::Buffer::new().format(decimals).as_bytes(), &mut room[point..]);
                room[point] = b'.';
                point + 1 + digits
            }),
            None => {
                let text = format!("{value:.digits$}");
                let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
                self.put(if is_zero { text.trim_start_matches('-') } else { &text });
            }
        }
        self
    }
}

/// A sign, 16 digits, a point and 18 decimals.
const LONGEST: usize = 36;

/// The whole part of `value` and its decimals, if integers can give them exactly.
fn round(value: f64, digits: usize) -> Option<(u64, u64)> {
    let scale = *POWERS.get(digits).filter(|_| digits > 0)?;
    // The value is `mantissa / 2^shift`.
    let mantissa = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let shift = 1075u32.checked_sub((value.to_bits() >> 52) as u32).filter(|&shift| shift > 0)?;
    // The decimals, followed by 64 bits of the remainder, of which the last stands for any more.
    let (whole, scaled) = if shift < 64 {
        (mantissa >> shift, u128::from(mantissa << (64 - shift)) * u128::from(scale))
    } else {
        let (product, excess) = (u128::from(mantissa) * u128::from(scale), (shift - 64).min(127));
        (0, product >> excess | u128::from(product.trailing_zeros() < excess))
    };
    // Adding just under a half, and one more to an odd result, rounds ties to even.
    let decimals = ((scaled + (1 << 63) - 1 + (scaled >> 64 & 1)) >> 64) as u64;
    Some(if decimals == scale { (whole + 1, 0) } else { (whole, decimals) })
}
