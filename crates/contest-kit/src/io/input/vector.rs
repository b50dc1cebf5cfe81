//! What the scanner asks of the processor. The `portable` feature asks for nothing.

/// Runs `work`, compiled for AVX2 if the processor has it. It must be `#[inline(always)]`.
#[inline(always)]
pub fn vectorized(work: impl FnOnce()) {
    #[cfg(all(target_arch = "x86_64", not(feature = "portable")))]
    {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        unsafe fn with_avx2(work: impl FnOnce()) {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has those features.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// The top bit of each byte.
#[inline(always)]
pub fn top_bits(bytes: &[u8; 64]) -> u64 {
    (0..4).fold(0, |bits, part| bits | top_bits_of_16(&bytes[16 * part..][..16]) << (16 * part))
}

#[cfg(all(target_arch = "x86_64", not(feature = "portable")))]
#[inline(always)]
fn top_bits_of_16(bytes: &[u8]) -> u64 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: every x86-64 has SSE2, and the load takes a slice of 16 bytes, in any alignment.
    unsafe { _mm_movemask_epi8(_mm_loadu_si128(bytes[..16].as_ptr().cast())) as u64 }
}

#[cfg(not(all(target_arch = "x86_64", not(feature = "portable"))))]
#[inline(always)]
fn top_bits_of_16(bytes: &[u8]) -> u64 {
    // The product gathers a bit from each byte into the top one.
    let gather = |at: usize| {
        let eight = u64::from_le_bytes(std::array::from_fn(|index| bytes[at + index]));
        (eight & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56 << at
    };
    gather(0) | gather(8)
}
