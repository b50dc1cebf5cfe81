//! The input: a sliding window over a stream, cut at whitespace.
//!
//! Blanks are marked 64 bytes at a time, in a bit mask. Finding the end of
//! a word then waits for nothing but the mask, so the processor parses several numbers at once.

pub mod read;

use super::fail;
use std::convert::{TryFrom, TryInto};
use std::io::{ErrorKind, Read};

/// The most bytes in a word or a line.
const TEXT_LIMIT: usize = 64 << 20;

/// Multiplying a byte by this repeats it eight times.
const EACH: u64 = u64::MAX / 255;
const ZEROS: u64 = EACH * 0x30;

/// A solution's input. Values are separated by any whitespace, and a leading BOM is skipped.
///
/// A read waits only for the byte that ends its value, so interactive problems work. A number has
/// at most 512 bytes, and a word or a line at most 64 MiB. Each read takes time in proportion to
/// the bytes that it passes.
///
/// ```
/// let text = "2 2\n.#\n#.\nmove 0.5\nthe last line\n";
/// contest_kit::io::run_on(text.as_bytes(), Vec::new(), |input, _| {
///     let (rows, columns) = (input.read_in(1..=9), input.read());
///     assert_eq!(input.grid(rows, columns, ".#"), [b".#", b"#."]);
///     assert_eq!(input.word(), b"move");
///     assert_eq!(input.read::<f64>(), 0.5);
///     assert_eq!(input.line(), "the last line");
///     assert!(input.at_end());
/// })
/// .unwrap();
/// ```
#[derive(Default)]
pub struct Input<'a> {
    // `buffer[start..stop]` is the piece last taken and `buffer[next..end]` is unread. Bit `i` of
    // `marks` stands for `buffer[base + i]`, and marking goes on at `marked`. At least 64 spare
    // bytes follow `end`. There is no `reader` once the input has ended.
    reader: Option<&'a mut dyn Read>,
    buffer: Vec<u8>,
    start: usize,
    stop: usize,
    next: usize,
    end: usize,
    marks: u64,
    base: usize,
    marked: usize,
    /// Spares `at_end` a second look at a run of empty lines.
    blank_until: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(reader: &'a mut dyn Read) -> Self {
        Input { reader: Some(reader), ..Input::default() }
    }

    /// The piece last taken.
    #[inline]
    fn taken(&self) -> &[u8] {
        &self.buffer[self.start..self.stop]
    }

    /// Takes a word or a line, and passes the byte that ends it. False if there is none, or if it
    /// is longer than `limit`.
    #[inline(always)]
    fn take(&mut self, line: bool, limit: usize) -> bool {
        loop {
            while self.marks == 0 {
                if !self.mark(limit) {
                    return false;
                }
            }
            let at = self.base + self.marks.trailing_zeros() as usize;
            self.marks &= self.marks - 1;
            if !line || self.buffer[at] == b'\n' {
                (self.start, self.stop, self.next) = (self.next, at, at + 1);
                if line || at != self.start {
                    return at - self.start <= limit;
                }
            }
        }
    }

    /// The word last taken, if it is an `i64` of up to 19 digits, with no sign but a minus.
    #[inline(always)]
    fn integer<T: TryFrom<i64>>(&self) -> Option<T> {
        let (length, first) = (self.stop - self.start, eight(&self.buffer, self.start));
        let negative = first as u8 == b'-';
        if !matches!(length - negative as usize, 1..=19) {
            return None;
        }
        // A minus sign becomes a leading zero, and the shift makes more.
        let skipped = length.wrapping_neg() % 8;
        let mut value = decimal((first ^ ZEROS ^ (0x1D * negative as u64)) << (8 * skipped))?;
        let mut at = self.start + 8 - skipped;
        while at < self.stop {
            value = value * 100_000_000 + decimal(eight(&self.buffer, at) ^ ZEROS)?;
            at += 8;
        }
        T::try_from(i64::try_from(value).ok()? * (1 - 2 * negative as i64)).ok()
    }

    /// Whether nothing but whitespace is left. This waits for the next value, and reads nothing.
    pub fn at_end(&mut self) -> bool {
        loop {
            let at = self.blank_until.max(self.next);
            match self.buffer[..self.end].get(at).copied() {
                Some(byte) if is_blank(byte) && at < 2 * TEXT_LIMIT => self.blank_until = at + 1,
                None if self.fill() => {}
                byte => return byte.is_none(),
            }
        }
    }

    /// Marks the next block. False if the piece under way is too long, or the input has ended.
    fn mark(&mut self, limit: usize) -> bool {
        if self.marked > self.next + limit || self.marked == self.end && !self.fill() {
            (self.start, self.stop) = (self.next, self.marked);
            return false;
        }
        let block = &self.buffer[self.marked..][..64];
        let blanks: [u8; 64] = std::array::from_fn(|at| is_blank(block[at]) as u8);
        // The product gathers a bit from each byte into the top one.
        let gather = |at| eight(&blanks, at).wrapping_mul(0x0102040810204080) >> 56 << at;
        let marks: u64 = (0..8).map(|at| gather(8 * at)).sum();
        self.base = self.marked;
        self.marked = self.end.min(self.base + 64);
        self.marks = marks & u64::MAX >> (self.base + 64 - self.marked);
        true
    }

    /// Reads once, and so waits only if nothing has arrived. False at the end of input.
    #[cold]
    fn fill(&mut self) -> bool {
        if self.end + 64 >= self.buffer.len() {
            let Input { buffer, start, stop, next, end, base, marked, blank_until, .. } = self;
            let passed = buffer.drain(..*start.min(base)).len();
            for index in [start, stop, next, end, base, marked, blank_until] {
                *index = index.saturating_sub(passed);
            }
            buffer.resize(buffer.len() + (1 << 16), 0);
        }
        let (end, room) = (self.end, self.buffer.len() - 64);
        while let Some(reader) = &mut self.reader {
            // A BOM may arrive in pieces.
            if self.end > end && (self.end > 2 || self.buffer[0] < 0xEF) {
                break;
            }
            match reader.read(&mut self.buffer[self.end..room]) {
                Ok(0) => self.reader = None,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => fail(format!("cannot read input: {error}")),
            }
        }
        match (self.next, &self.buffer[..]) {
            (0, [0xEF, 0xBB, 0xBF, ..]) => self.next = 3,
            (0, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) => fail("expected UTF-8, found UTF-16"),
            _ => {}
        }
        // Give the last line its line break.
        if self.end == end && end > self.next && self.buffer[end - 1] != b'\n' {
            self.buffer[end] = b'\n';
            self.end += 1;
        }
        self.end > end
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}

#[inline]
fn eight(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap())
}

/// The number whose eight digits are these bytes, if none is over 9.
#[inline]
fn decimal(digits: u64) -> Option<u64> {
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0xFF00FF00FF00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0xFFFF0000FFFF;
    let large = (digits | digits.wrapping_add(EACH * 0x76)) & (EACH * 0x80);
    (large == 0).then(|| fours.wrapping_mul(10000 << 32 | 1) >> 32)
}
