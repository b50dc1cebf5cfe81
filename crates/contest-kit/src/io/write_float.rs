//! Writing a float with a fixed number of decimals, correctly rounded.

use super::digits::{eight_digits, EACH, POWERS};
use super::Output;

impl Output<'_> {
    /// Writes a float with `digits` digits after the point. It is rounded as `{:.digits$}` rounds,
    /// but zero never gets a minus sign.
    #[inline]
    pub fn float(&mut self, value: f64, digits: usize) -> &mut Self {
        match round(value.abs(), digits) {
            Some((whole, decimals)) => {
                let is_negative = (value < 0.0) & (whole | decimals != 0);
                push_float(&mut self.room_for(LONGEST), is_negative, whole, decimals, digits);
            }
            None => {
                let text = format!("{value:.digits$}");
                let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
                self.put(if is_zero { text.trim_start_matches('-') } else { &text });
            }
        }
        self
    }
}

/// The most bytes that `push_float` writes: a sign, 16 digits, a point and 18 decimals.
const LONGEST: usize = 36;

/// Appends `whole`, a point, and `decimals` with zeros before it to make `digits` digits.
#[inline(always)]
fn push_float(text: &mut Vec<u8>, is_negative: bool, whole: u64, decimals: u64, digits: usize) {
    push_first(text, b'-'.into(), is_negative.into());
    if whole < POWERS[8] {
        let padded = eight_digits(whole);
        let zeros = (padded | 1 << 56).trailing_zeros() as usize / 8;
        push_digits(text, padded, 8 - zeros);
    } else {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    }
    text.push(b'.');
    for later in [16, 8, 0] {
        if digits > later {
            let group = eight_digits(decimals / POWERS[later] % POWERS[8]);
            push_digits(text, group, (digits - later).min(8));
        }
    }
}

/// Appends the last `count` of a result of [`eight_digits`].
#[inline(always)]
fn push_digits(text: &mut Vec<u8>, digits: u64, count: usize) {
    push_first(text, (digits + EACH * b'0' as u64) >> (64 - 8 * count), count);
}

/// Appends the lowest `count` of eight bytes, by a copy of fixed size that needs no branch.
#[inline(always)]
fn push_first(text: &mut Vec<u8>, bytes: u64, count: usize) {
    let length = text.len() + count;
    text.extend_from_slice(&bytes.to_le_bytes());
    text.truncate(length);
}

/// The whole part of `value` and its first `digits` decimals, rounded, if integers can give them
/// exactly. That needs from 1 to 18 digits, and a value below 2⁵².
#[inline]
fn round(value: f64, digits: usize) -> Option<(u64, u64)> {
    let scale = *POWERS.get(digits).filter(|_| digits > 0)?;
    // The value is `mantissa / 2^shift`.
    let mantissa = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let shift = 1075u32.checked_sub((value.to_bits() >> 52) as u32).filter(|&shift| shift > 0)?;
    // `scaled` is the decimals and then 64 bits of remainder, the last set if any bit was lost.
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
