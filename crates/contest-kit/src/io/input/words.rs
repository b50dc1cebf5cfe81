//! Finds where the words end in a few KiB of text, with hardly a branch.

use super::source::MARGIN;
use super::vector::{self, Cpu};
use std::convert::TryInto;

/// The most bytes in a batch, its margin included.
pub const SPAN: usize = 4096;
const CLASSES: usize = MARGIN + (1 << 16);

// A byte's class is its value if it is a digit, and otherwise one of these flags.
pub const BLANK: u8 = 0x80;
/// A minus that starts a word.
pub const SIGN: u8 = 0x40;
pub const OTHER: u8 = 0x20;
/// Multiplying a byte by this repeats it eight times.
pub const EACH: u64 = u64::MAX / 255;
pub const FLAGS: u64 = EACH * (BLANK | SIGN | OTHER) as u64;

/// A batch of words.
pub struct Words {
    /// For each word, the position of the blank that ends it, counted from the margin's end.
    pub ends: Vec<u16>,
    /// The class of each byte. Any `u16` is an index, which spares bounds checks.
    pub classes: Box<[u8; CLASSES]>,
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(9) < 5)
}

impl Words {
    pub fn new() -> Self {
        Words { ends: Vec::new(), classes: vec![0; CLASSES].into_boxed_slice().try_into().unwrap() }
    }

    /// Takes the words that end in `text[MARGIN..]`.
    pub fn scan(&mut self, text: &[u8]) {
        self.ends.resize(text.len() / 2 + 32, 0);
        vector::run(
            #[inline(always)]
            |cpu| {
                classify(text, &mut self.classes[..]);
                let count = find_ends(cpu, &self.classes[..text.len() + 63], &mut self.ends);
                self.ends.truncate(count);
            },
        );
    }
}

#[inline(always)]
fn classify(text: &[u8], classes: &mut [u8]) {
    for ((class, &byte), &before) in classes[1..].iter_mut().zip(&text[1..]).zip(text) {
        let flag = if (byte == b'-') & is_blank(before) { SIGN } else { OTHER };
        let flag = if is_blank(byte) { BLANK } else { flag };
        *class = if byte ^ b'0' < 10 { byte ^ b'0' } else { flag };
    }
    classes[text.len()..][..64].fill(OTHER);
}

/// Returns how many it found.
#[inline(always)]
fn find_ends(cpu: Cpu, classes: &[u8], ends: &mut [u16]) -> usize {
    let (mut count, mut carry) = (0, u64::from(classes[MARGIN - 1] == BLANK));
    for (index, block) in classes[MARGIN..].chunks_exact(64).enumerate() {
        let blanks = cpu.top_bits(block) | cpu.top_bits(&block[32..]) << 32;
        let mut marks = blanks & !(blanks << 1 | carry);
        carry = blanks >> 63;
        let slots = &mut ends[count..count + 32];
        count += marks.count_ones() as usize;
        // Writing a few too many spares a branch for each.
        for slots in slots.chunks_exact_mut(4) {
            for slot in slots {
                *slot = (64 * index) as u16 + marks.trailing_zeros() as u16;
                marks &= marks.wrapping_sub(1);
            }
            if marks == 0 {
                break;
            }
        }
    }
    count
}
