// What the I/O jobs compute, which is cheap enough to leave the time to reading and writing.

/// Adds `value` to a checksum that depends on the order of its values.
fn mix(sum: i64, value: i64) -> i64 {
    sum.rotate_left(1) ^ value
}

/// A pseudorandom integer within ±2³⁰.
fn integer(index: u64) -> i64 {
    let bits = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) as i64 >> 33
}

/// A pseudorandom float within ±2¹⁸. It is never whole, and is exact in 12 decimals, so that any
/// writer gives the same text.
fn float(index: u64) -> f64 {
    (integer(index) | 1) as f64 / 4096.0
}
