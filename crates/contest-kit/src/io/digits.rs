//! Arithmetic on eight bytes or decimal digits at a time.

/// Multiplying a byte by this number repeats it eight times.
pub const EACH: u64 = u64::MAX / 255;

/// The powers of ten, from 10⁰ to 10¹⁸.
pub const POWERS: [u64; 19] = {
    let (mut powers, mut exponent) = ([1; 19], 1);
    while exponent < 19 {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The number whose digits are the eight bytes of `digits`, with the last in the lowest byte.
#[inline(always)]
pub fn decimal(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(1 << 8 | 10) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(1 << 16 | 100) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(1 << 32 | 10_000) >> 32
}

/// The eight digits of a number below 10⁸, with the first in the lowest byte. Each step splits
/// every part in two, and divides by multiplying.
#[inline(always)]
pub fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 5243) >> 19) & 0x0000_007F_0000_007F;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (pairs - 10 * tens) << 8
}
