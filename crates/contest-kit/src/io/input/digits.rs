//! Arithmetic on eight digits in a `u64`, with the last digit in the lowest byte.

/// Multiplying a byte by this repeats it eight times.
pub const EACH: u64 = u64::MAX / 255;

/// The number that has these digits.
#[inline(always)]
pub fn decimal(digits: u64) -> u64 {
    let pairs = (digits + 10 * (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs + 100 * (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    (fours & 0xFFFF) + 10_000 * (fours >> 32)
}
