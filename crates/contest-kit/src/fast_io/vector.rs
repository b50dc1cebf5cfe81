//! The steps of the look-ahead that need vector instructions by name, and their portable forms.
//! The compiler vectorises the rest by itself.

use crate::io::digits::decimal;
#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

/// The instructions that may be used. Only [`run`] makes a `Cpu`, so it has AVX2 only if the
/// processor does.
#[derive(Clone, Copy)]
pub struct Cpu {
    #[allow(dead_code)]
    has_avx2: bool,
}

/// Runs `work`, which must be `#[inline(always)]` to be compiled for AVX2.
#[inline(always)]
pub fn run(work: impl FnOnce(Cpu)) {
    #[cfg(all(target_arch = "x86_64", not(feature = "portable")))]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
    {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        unsafe fn with_avx2(work: impl FnOnce(Cpu)) {
            work(Cpu { has_avx2: true })
        }
        // SAFETY: the processor has those features.
        return unsafe { with_avx2(work) };
    }
    work(Cpu { has_avx2: false })
}

impl Cpu {
    /// A mask of the top bit of each of the first 64 bytes.
    #[inline(always)]
    pub fn top_bits(self, block: &[u8]) -> u64 {
        self.top_bits_of_32(block) | self.top_bits_of_32(&block[32..]) << 32
    }

    #[inline(always)]
    fn top_bits_of_32(self, bytes: &[u8]) -> u64 {
        let bytes = &bytes[..32];
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: the processor has AVX2, and the load takes 32 bytes in any alignment.
            let bits = unsafe { _mm256_movemask_epi8(_mm256_loadu_si256(bytes.as_ptr().cast())) };
            return bits as u32 as u64;
        }
        bytes.chunks_exact(8).rfold(0, |bits, eight| {
            let eight = u64::from_le_bytes(std::array::from_fn(|at| eight[at]));
            // The product gathers a bit from each byte into the top one.
            bits << 8 | (eight & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56
        })
    }

    /// Applies [`decimal`] to each of four groups of digits.
    #[inline(always)]
    pub fn decimals(self, digits: [u64; 4]) -> [u64; 4] {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: the processor has AVX2, and both types are 32 bytes with any content.
            return unsafe {
                let digits = transmute::<[u64; 4], __m256i>(digits);
                let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
                let fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1));
                let fours = _mm256_or_si256(fours, _mm256_srli_epi64(fours, 16));
                transmute::<__m256i, [u64; 4]>(_mm256_madd_epi16(
                    fours,
                    _mm256_set1_epi64x(10_000 << 16 | 1),
                ))
            };
        }
        digits.map(decimal)
    }
}
