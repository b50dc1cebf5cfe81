//! Finds the words in a few KiB of text, and converts all that are plain integers at once.
//!
//! No step branches on a word's length or content, so the loops compile to vector code, and
//! reading an integer is then a load from an array.

use super::digits::{decimal, EACH};
use super::source::MARGIN;
use super::vector::{top_bits, vectorized};
use std::convert::TryInto;

/// The most bytes in a batch, its margin included.
pub const SPAN: usize = 4096;
/// The value of a word that is left to std's parser.
pub const NOT_PLAIN: i64 = i64::MIN;

// A byte's class is its value if it is a digit, and otherwise one of these.
const BLANK: u8 = 0x80;
const SIGN: u8 = 0x40;
const OTHER: u8 = 0x20;

#[derive(Default)]
pub struct Batch {
    /// For each word, the position of the blank that ends it.
    pub ends: Vec<u16>,
    pub values: Vec<i64>,
    classes: Vec<u8>,
    /// Eight classes from each word, and the eight that follow those.
    groups: [Vec<u64>; 2],
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(9) < 5)
}

impl Batch {
    /// Takes the words that end in `text[MARGIN..]`.
    pub fn scan(&mut self, text: &[u8]) {
        vectorized(
            #[inline(always)]
            || {
                self.classify(text);
                self.find_ends(text.len());
                self.values.resize(self.ends.len(), 0);
                let _ = self.convert::<0>() && self.convert::<1>() && self.convert::<2>();
            },
        );
    }

    #[inline(always)]
    fn classify(&mut self, text: &[u8]) {
        self.classes.resize(SPAN + 64, 0);
        for ((class, &byte), &before) in self.classes[1..].iter_mut().zip(&text[1..]).zip(text) {
            let other = if (byte == b'-') & is_blank(before) { SIGN } else { OTHER };
            let other = if is_blank(byte) { BLANK } else { other };
            *class = if byte ^ b'0' < 10 { byte ^ b'0' } else { other };
        }
        self.classes[text.len()..][..64].fill(OTHER);
    }

    #[inline(always)]
    fn find_ends(&mut self, length: usize) {
        self.ends.resize(length / 2 + 32, 0);
        let (mut count, mut carry) = (0, u64::from(self.classes[MARGIN - 1] == BLANK));
        let (classes, all_ends) = (&self.classes[..], &mut self.ends[..]);
        for base in (MARGIN..length).step_by(64) {
            let blanks = top_bits(classes[base..base + 64].try_into().unwrap());
            let mut ends = blanks & !(blanks << 1 | carry);
            carry = blanks >> 63;
            let slots = &mut all_ends[count..count + 32];
            count += ends.count_ones() as usize;
            // Writing a few too many spares a branch for each.
            for slots in slots.chunks_exact_mut(4) {
                for slot in slots {
                    *slot = base as u16 + ends.trailing_zeros() as u16;
                    ends &= ends.wrapping_sub(1);
                }
                if ends == 0 {
                    break;
                }
            }
        }
        self.ends.truncate(count);
    }

    /// Adds a group of eight digits, counted from the right, to each value. True if some word has
    /// more.
    #[inline(always)]
    fn convert<const GROUP: usize>(&mut self) -> bool {
        const FLAGS: u64 = EACH * (BLANK | SIGN | OTHER) as u64;
        self.groups.swap(0, 1);
        let [groups, following] = &mut self.groups;
        groups.resize(self.ends.len(), 0);
        following.resize(self.ends.len(), 0);
        let classes = &self.classes[..SPAN + 8];
        for (group, &end) in groups.iter_mut().zip(&self.ends) {
            let at = (end as usize).wrapping_sub(8 * GROUP + 8) % SPAN;
            *group = u64::from_be_bytes(classes[at..at + 8].try_into().unwrap());
        }
        let mut unfinished = 0;
        for ((value, group), following) in self.values.iter_mut().zip(groups).zip(following) {
            if GROUP > 0 {
                *group = if *following & FLAGS == 0 { *group } else { BLANK as u64 };
            }
            // Keep the digits, and the byte before them.
            let flags = *group & FLAGS;
            let first_flag = flags & flags.wrapping_neg();
            let digits = decimal(*group & first_flag.wrapping_sub(1) & (EACH * 15));
            let earlier = if GROUP > 0 { *value } else { 0 };
            let sum =
                earlier.wrapping_add(digits.wrapping_mul(100_000_000u64.pow(GROUP as u32)) as i64);
            let is_negative = first_flag & (EACH * SIGN as u64) != 0;
            let is_odd = (first_flag & (EACH * OTHER as u64) != 0) | (is_negative & (sum == 0));
            let is_large = GROUP == 2 && (digits >= 922) | (flags == 0);
            let signed = if is_negative { sum.wrapping_neg() } else { sum };
            *value = if is_odd | is_large { NOT_PLAIN } else { signed };
            unfinished |= (flags == 0) as u64;
        }
        unfinished != 0
    }
}
