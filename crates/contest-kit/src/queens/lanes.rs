//! The operations that the search does on several boards at once: on eight with AVX2, and on one
//! anywhere else. All of the search's `unsafe` is here.

/// The most lanes that any implementation has.
pub const MOST_LANES: usize = 8;

/// A vector with a `u32` in each of its `COUNT` lanes. Operations work on each lane by itself.
pub trait Lanes: Copy {
    const COUNT: usize;
    /// A vector with `value` in every lane.
    fn splat(value: u32) -> Self;
    fn load(from: &[u32]) -> Self;
    /// Stores the lanes whose bit is set in `keep` side by side, and junk up to `COUNT`.
    fn store_kept(self, keep: u32, to: &mut [u32]);
    /// A mask with a bit for each lane whose value, taken as an `i32`, is above zero.
    fn positive(self) -> u32;
    /// How many bits are set in a result of `positive`.
    fn count_kept(keep: u32) -> usize;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// The bits of `self` that `other` lacks.
    fn without(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    fn lowest_bit(self) -> Self;
    /// The position of the one bit that is set.
    fn bit_index(self) -> Self;
}

/// Work that is written once, for any lanes. `run` must be `#[inline(always)]`, to be compiled
/// with its caller's instruction set.
pub trait Kernel {
    fn run<L: Lanes>(self);
}

/// Runs `kernel` on eight lanes if `vectorize` is set and the processor has AVX2, or else on one.
pub fn run(kernel: impl Kernel, vectorize: bool) {
    if vectorize {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has both features.
            return unsafe { avx2::run(kernel) };
        }
    }
    kernel.run::<u32>()
}

/// Defines methods, one a line, that are always inlined.
macro_rules! inlined {
    ($(fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {
        $(#[inline(always)] fn $name $parameters $(-> $result)? $body)*
    };
}

impl Lanes for u32 {
    const COUNT: usize = 1;
    inlined! {
        fn splat(value: u32) -> Self { value }
        fn load(from: &[u32]) -> Self { from[0] }
        fn store_kept(self, _keep: u32, to: &mut [u32]) { to[0] = self }
        fn positive(self) -> u32 { (self as i32 > 0) as u32 }
        fn count_kept(keep: u32) -> usize { keep as usize }
        fn and(self, other: Self) -> Self { self & other }
        fn or(self, other: Self) -> Self { self | other }
        fn without(self, other: Self) -> Self { self & !other }
        fn least(self, other: Self) -> Self { Ord::min(self, other) }
        fn shift_left(self, bits: u32) -> Self { self << bits }
        fn shift_right(self, bits: u32) -> Self { self >> bits }
        fn lowest_bit(self) -> Self { self & self.wrapping_neg() }
        fn bit_index(self) -> Self { self.trailing_zeros() }
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    use super::{Kernel, Lanes};
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    /// # Safety
    /// The processor must have AVX2 and POPCNT.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn run(kernel: impl Kernel) {
        kernel.run::<Avx2>()
    }

    #[derive(Clone, Copy)]
    struct Avx2(__m256i);

    /// For each mask of lanes, the indices of the lanes that it keeps.
    static KEPT_LANES: [[u32; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut mask = 0;
        while mask < 256 {
            let (mut rest, mut kept) = (mask as u32, 0);
            while rest != 0 {
                table[mask][kept] = rest.trailing_zeros();
                rest &= rest - 1;
                kept += 1;
            }
            mask += 1;
        }
        table
    };

    // SAFETY: `Avx2` is private and only `run` hands it out, so the processor has AVX2. Loads and
    // stores go through slices of eight values, and need no alignment.
    impl Lanes for Avx2 {
        const COUNT: usize = 8;
        inlined! {
            fn splat(value: u32) -> Self { Avx2(unsafe { _mm256_set1_epi32(value as i32) }) }
            fn load(from: &[u32]) -> Self {
                Avx2(unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) })
            }
            fn store_kept(self, keep: u32, to: &mut [u32]) {
                let (order, to) = (Self::load(&KEPT_LANES[keep as usize]), to[..8].as_mut_ptr());
                let kept = unsafe { _mm256_permutevar8x32_epi32(self.0, order.0) };
                unsafe { _mm256_storeu_si256(to.cast(), kept) }
            }
            fn positive(self) -> u32 {
                let above = unsafe { _mm256_cmpgt_epi32(self.0, Self::splat(0).0) };
                unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(above)) as u32 }
            }
            fn count_kept(keep: u32) -> usize { keep.count_ones() as usize }
            fn and(self, other: Self) -> Self { Avx2(unsafe { _mm256_and_si256(self.0, other.0) }) }
            fn or(self, other: Self) -> Self { Avx2(unsafe { _mm256_or_si256(self.0, other.0) }) }
            fn without(self, other: Self) -> Self {
                Avx2(unsafe { _mm256_andnot_si256(other.0, self.0) })
            }
            fn least(self, other: Self) -> Self {
                Avx2(unsafe { _mm256_min_epu32(self.0, other.0) })
            }
            fn shift_left(self, bits: u32) -> Self {
                Avx2(unsafe { _mm256_sllv_epi32(self.0, Self::splat(bits).0) })
            }
            fn shift_right(self, bits: u32) -> Self {
                Avx2(unsafe { _mm256_srlv_epi32(self.0, Self::splat(bits).0) })
            }
            fn lowest_bit(self) -> Self {
                self.and(Avx2(unsafe { _mm256_sub_epi32(Self::splat(0).0, self.0) }))
            }
            fn bit_index(self) -> Self {
                // As a float, a power of two has its position plus 127 for an exponent.
                let float = Avx2(unsafe { _mm256_castps_si256(_mm256_cvtepi32_ps(self.0)) });
                Avx2(unsafe { _mm256_sub_epi32(float.shift_right(23).0, Self::splat(127).0) })
            }
        }
    }
}
