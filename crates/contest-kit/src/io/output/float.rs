//! Writing a float with a fixed number of decimals, correctly rounded.

use super::Output;

impl Output<'_> {
    /// Writes a float with `digits` digits after the point. It is rounded as `{:.digits$}` rounds,
    /// but zero never gets a minus sign.
    pub fn float(&mut self, value: f64, digits: usize) -> &mut Self {
        let (whole, decimals) = match round(value.abs(), digits) {
            Some(parts) => parts,
            None => {
                let text = format!("{value:.digits$}");
                let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
                return self.put(if is_zero { text.trim_start_matches('-') } else { &text });
            }
        };
        self.fill(1, |room| {
            room[0] = b'-';
            ((value < 0.0) & (whole | decimals != 0)) as usize
        });
        self.put(whole);
        // A leading 1 keeps the zeros, and holds a place for the point.
        let mut text = itoa::Buffer::new();
        let text = text.format(POWERS[digits] + decimals).as_bytes();
        self.fill(text.len(), |room| {
            room.copy_from_slice(text);
            room[0] = b'.';
            text.len()
        });
        self
    }
}

const POWERS: [u64; 19] = {
    let (mut powers, mut exponent) = ([1; 19], 1);
    while exponent < 19 {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The whole part of `value` and its decimals, if integers can give them exactly.
fn round(value: f64, digits: usize) -> Option<(u64, u64)> {
    let scale = *POWERS.get(digits).filter(|_| digits > 0)?;
    // The value is `mantissa / 2^shift`.
    let mantissa = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let shift = 1075u64.checked_sub(value.to_bits() >> 52).filter(|&shift| shift > 0)?.min(127);
    let whole = mantissa >> shift.min(63);
    let scaled = u128::from(mantissa - (whole << shift.min(63))) * u128::from(scale);
    // Adding just under a half, and one more to an odd result, rounds ties to even.
    let decimals = ((scaled + (1 << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift) as u64;
    Some(if decimals == scale { (whole + 1, 0) } else { (whole, decimals) })
}
