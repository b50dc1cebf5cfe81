//! Finds where the words end in a few KiB of text, with hardly a branch.

use super::positions::Positions;
use super::vector::Cpu;
use crate::io::digits::EACH;
use std::convert::TryInto;

/// A power of two above any position in a batch.
const POSITIONS: usize = 4096;
/// The most bytes in a batch.
pub const SPAN: usize = POSITIONS - 63;
/// How many blanks stand before a batch, so that any word can be loaded from its end backwards.
/// That takes 24, and with 31 the vector stores of `classify` are aligned.
const LEADING_BLANKS: usize = 31;

// A byte's class is its value if it is a digit, and otherwise one of these flags.
/// Whitespace.
pub const BLANK: u8 = 0x80;
/// A minus that starts a word.
pub const SIGN: u8 = 0x40;
/// Any other byte.
pub const OTHER: u8 = 0x20;
/// Every flag, in each of eight bytes.
pub const FLAGS: u64 = EACH * (BLANK | SIGN | OTHER) as u64;

/// The class of each byte in a batch of text.
#[repr(C, align(32))]
pub struct Classes {
    /// The leading blanks, the batch's classes, and room to fill up its last block of 64.
    bytes: [u8; LEADING_BLANKS + POSITIONS],
    /// Where the batch starts in the scanner's text.
    start: u32,
    /// How many bytes the batch has.
    length: usize,
}

impl Classes {
    /// An empty batch. It is filled in place, because it is too large to copy each time.
    #[inline(always)]
    pub fn new() -> Self {
        Classes { bytes: [BLANK; LEADING_BLANKS + POSITIONS], start: 0, length: 0 }
    }

    /// Classifies `text`, which stands at `start` in the scanner's text.
    #[inline(always)]
    pub fn classify(&mut self, text: &[u8], start: usize) {
        // Unlike the scanner's `is_blank`, this one has no branch, so it can be vectorised.
        let is_blank = |byte: u8| (byte == b' ') | (byte.wrapping_sub(9) < 5);
        let class = |before: u8, byte: u8| {
            let flag = if (byte == b'-') & is_blank(before) { SIGN } else { OTHER };
            let flag = if is_blank(byte) { BLANK } else { flag };
            if byte ^ b'0' < 10 {
                byte ^ b'0'
            } else {
                flag
            }
        };
        (self.start, self.length) = (start as u32, text.len());
        let batch = &mut self.bytes[LEADING_BLANKS..];
        if let Some((&first, rest)) = text.split_first() {
            batch[0] = class(b' ', first);
            for ((slot, &byte), &before) in batch[1..].iter_mut().zip(rest).zip(text) {
                *slot = class(before, byte);
            }
        }
        // A word that the end of the batch cuts short must not seem to end there.
        batch[text.len()..][..63].fill(OTHER);
    }

    /// The eight classes that end `passed` before a word's `end`, with the last in the lowest byte.
    #[inline(always)]
    pub fn group_before(&self, end: u32, passed: usize) -> u64 {
        // The remainder changes nothing for a word of this batch, and spares a bounds check.
        let at = end.wrapping_sub(self.start) as usize % POSITIONS + LEADING_BLANKS - passed - 8;
        u64::from_be_bytes(self.bytes[at..at + 8].try_into().unwrap())
    }

    /// Replaces `ends` with the position of the blank that ends each word.
    #[inline(always)]
    pub fn find_ends(&self, cpu: Cpu, ends: &mut Vec<u32>) {
        let (mut positions, mut follows_blank) = (Positions::new(ends, self.start), 1);
        for block in self.bytes[LEADING_BLANKS..][..self.length + 63].chunks_exact(64) {
            let blanks = cpu.top_bits(block);
            positions.push(blanks & !(blanks << 1 | follows_blank));
            follows_blank = blanks >> 63;
        }
        positions.finish();
    }
}
