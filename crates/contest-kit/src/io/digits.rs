//! Decimal arithmetic.

/// The powers of ten.
pub const POWERS: [u64; 19] = {
    let (mut powers, mut exponent) = ([1; 19], 1);
    while exponent < 19 {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The number that has these eight digits, the last in the lowest byte.
#[inline(always)]
pub fn decimal(digits: u64) -> u64 {
    let pairs = (digits + 10 * (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs + 100 * (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    (fours & 0xFFFF) + 10_000 * (fours >> 32)
}
