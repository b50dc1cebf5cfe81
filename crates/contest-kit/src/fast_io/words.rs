//! Finds where the words end in a few KiB of text, with hardly a branch.

use super::vector::Cpu;
use crate::io::digits::EACH;
use std::convert::TryInto;

/// A power of two above any position in a batch.
const POSITIONS: usize = 4096;
/// The most bytes in a batch.
pub const SPAN: usize = POSITIONS - 64;
/// How many blanks stand before a batch, so that any word can be loaded from its end backwards.
const LEADING_BLANKS: usize = 24;

// A byte's class is its value if it is a digit, and otherwise one of these flags.
pub const BLANK: u8 = 0x80;
/// A minus that starts a word.
pub const SIGN: u8 = 0x40;
pub const OTHER: u8 = 0x20;
/// Every flag, in each of eight bytes.
pub const FLAGS: u64 = EACH * (BLANK | SIGN | OTHER) as u64;

/// The class of each byte in a batch of text.
pub struct Classes {
    bytes: [u8; LEADING_BLANKS + POSITIONS],
    /// Where the batch starts in the scanner's text.
    start: u32,
    length: usize,
}

impl Classes {
    /// Classifies `text`, which stands at `start` in the scanner's text.
    #[inline(always)]
    pub fn of(text: &[u8], start: usize) -> Self {
        // Unlike the scanner's, this test has no branch.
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
        let mut classes = Classes {
            bytes: [OTHER; LEADING_BLANKS + POSITIONS],
            start: start as u32,
            length: text.len(),
        };
        let (blanks, batch) = classes.bytes.split_at_mut(LEADING_BLANKS);
        blanks.fill(BLANK);
        if let Some((&first, rest)) = text.split_first() {
            batch[0] = class(b' ', first);
            for ((slot, &byte), &before) in batch[1..].iter_mut().zip(rest).zip(text) {
                *slot = class(before, byte);
            }
        }
        classes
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
        ends.resize(self.length / 2 + 33, 0);
        let (mut count, mut follows_blank, mut start) = (0, 1, self.start);
        for block in self.bytes[LEADING_BLANKS..][..self.length + 63].chunks_exact(64) {
            let blanks = cpu.top_bits(block) | cpu.top_bits(&block[32..]) << 32;
            let mut marks = blanks & !(blanks << 1 | follows_blank);
            follows_blank = blanks >> 63;
            let slots = &mut ends[count..count + 32];
            count += marks.count_ones() as usize;
            // Writing a few too many ends spares a branch for each.
            for slots in slots.chunks_exact_mut(4) {
                for slot in slots {
                    *slot = start + marks.trailing_zeros();
                    marks &= marks.wrapping_sub(1);
                }
                if marks == 0 {
                    break;
                }
            }
            start += 64;
        }
        ends.truncate(count);
    }
}
