//! Cuts the input into words, characters and lines, a batch at a time.

use super::float::parse_short;
use super::integers::{convert, NOT_PLAIN};
use super::source::{Source, MARGIN};
use super::words::{is_blank, Words, EACH, SPAN};
use std::convert::{TryFrom, TryInto};
use std::io::Read;
use std::ops::Range;

/// The most bytes in a word or a line.
pub const TEXT_LIMIT: usize = 64 << 20;

/// Positions are indices into `source.text()`.
pub struct Scanner<'a> {
    pub source: Source<'a>,
    batch: Words,
    /// Each word's value as an integer, or nothing until a read asks for one.
    values: Vec<i64>,
    /// The text that the batch was made from.
    span: Range<usize>,
    /// The index in the batch of the next word.
    next: usize,
    /// The piece last taken, unless `integer` or `float` has taken one since: they only count in `next`.
    piece: Range<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        let (source, piece) = (Source::new(reader), MARGIN - 1..MARGIN - 1);
        Scanner { source, batch: Words::new(), values: Vec::new(), span: 0..MARGIN, next: 0, piece }
    }

    /// Takes the next word, if the batch has its value and that fits.
    #[inline]
    pub fn integer<T: TryFrom<i64>>(&mut self) -> Option<T> {
        let value = *self.values.get(self.next).filter(|&&value| value != NOT_PLAIN)?;
        let value = T::try_from(value).ok()?;
        self.next += 1;
        Some(value)
    }

    /// Takes the next word, if the batch has it and it is a short float.
    #[inline]
    pub fn float(&mut self) -> Option<f64> {
        let end = MARGIN + *self.batch.ends.get(self.next)? as usize;
        let text = &self.source.text()[self.span.start..];
        let (value, start) = parse_short(text, &self.batch.classes[..], end)?;
        // A `char` may have been taken from it.
        if self.span.start + start <= self.piece.end {
            return None;
        }
        self.next += 1;
        Some(value)
    }

    /// Takes the next word, unless there is none or it is longer than `limit`.
    #[inline]
    pub fn word(&mut self, limit: usize) -> Option<Range<usize>> {
        if self.next == self.batch.ends.len() && !self.find_word(limit) {
            return None;
        }
        let word = self.skip_blanks()..self.end_of(self.next);
        self.piece = word.clone();
        self.next += 1;
        Some(word).filter(|word| word.len() <= limit)
    }

    /// Lets `integer` take the words that follow in this batch. Call it after taking a word.
    pub fn expect_integers(&mut self) {
        if self.values.is_empty() {
            convert(&mut self.batch, &mut self.values);
        }
    }

    /// Puts back all but the first `length` bytes of the word just taken.
    #[inline]
    pub fn shorten(&mut self, length: usize) {
        if length < self.piece.len() {
            self.piece.end = self.piece.start + length;
            self.next -= 1;
            if let Some(value) = self.values.get_mut(self.next) {
                *value = NOT_PLAIN;
            }
        }
    }

    /// Takes the text up to the next line break, after passing `skipped` bytes.
    pub fn line(&mut self, skipped: usize) -> Option<Range<usize>> {
        let start = self.position() + skipped;
        self.piece = start..start;
        loop {
            let unread = &self.source.text()[self.piece.end..];
            let length = line_length(unread);
            self.piece.end += length.unwrap_or(unread.len());
            self.span.end = self.span.end.max(self.piece.end + length.is_some() as usize);
            while self.next < self.batch.ends.len() && self.end_of(self.next) <= self.piece.end {
                self.next += 1;
            }
            if length.is_some() && self.piece.len() <= TEXT_LIMIT {
                return Some(self.piece.start..self.piece.end);
            }
            if self.piece.len() > TEXT_LIMIT || !self.fill() {
                return None;
            }
        }
    }

    /// Whether a line break comes next, as it does after a line.
    #[inline]
    pub fn at_line_break(&self) -> bool {
        self.source.text().get(self.position()) == Some(&b'\n')
    }

    /// Whether no word is left. The blanks stay, as they may be read as lines.
    #[inline]
    pub fn at_end(&mut self) -> bool {
        while self.next == self.batch.ends.len()
            && self.span.end - self.position() <= 2 * TEXT_LIMIT
        {
            if !self.scan() {
                return true;
            }
        }
        false
    }

    /// The piece last taken. At the end of input, it is empty and ends the text.
    pub fn taken(&self) -> Range<usize> {
        let (passed, end) = (self.piece.end, self.position());
        if end == passed {
            return self.piece.clone();
        }
        let word = self.source.text()[passed..end].iter().rev().take_while(|&&x| !is_blank(x));
        end - word.count()..end
    }

    #[inline]
    fn end_of(&self, index: usize) -> usize {
        self.span.start + MARGIN + self.batch.ends[index] as usize
    }

    /// Where the unread text starts.
    #[inline]
    fn position(&self) -> usize {
        self.piece.end.max(if self.next > 0 { self.end_of(self.next - 1) } else { 0 })
    }

    /// Where the next word starts, or else where the text ends.
    #[inline]
    fn skip_blanks(&self) -> usize {
        let start = self.position();
        start + self.source.text()[start..].iter().take_while(|&&byte| is_blank(byte)).count()
    }

    /// Scans until a word ends. False if the input ends first, or the word passes `limit`.
    #[cold]
    fn find_word(&mut self, limit: usize) -> bool {
        loop {
            let start = self.skip_blanks();
            self.piece = start..start;
            self.span.end = self.span.end.max(start);
            if self.span.end - start > limit || !self.scan() {
                self.piece.end = self.span.end;
                return false;
            }
            if !self.batch.ends.is_empty() {
                return true;
            }
        }
    }

    /// Replaces a spent batch with the next, which may be empty. False at the end of input.
    fn scan(&mut self) -> bool {
        if self.span.end == self.source.text().len() && !self.fill() {
            return false;
        }
        (self.piece, self.next) = (self.taken(), 0);
        let (text, start) = (self.source.text(), self.span.end - MARGIN);
        self.span = start..text.len().min(start + SPAN);
        self.values.clear();
        self.batch.scan(&text[self.span.clone()]);
        true
    }

    /// Forgets a spent batch and the text before the piece last taken, and reads more.
    fn fill(&mut self) -> bool {
        let taken = self.taken();
        let passed = taken.start.saturating_sub(MARGIN);
        self.source.forget(passed);
        self.piece = taken.start - passed..taken.end - passed;
        self.span = 0..self.span.end - passed;
        self.batch.ends.clear();
        self.values.clear();
        self.next = 0;
        self.source.fill()
    }
}

/// The position of the first line break, found eight bytes at a time.
#[inline]
fn line_length(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    for eight in text.chunks_exact(8) {
        let others = u64::from_le_bytes(eight.try_into().unwrap()) ^ (EACH * b'\n' as u64);
        let zeros = others.wrapping_sub(EACH) & !others & (EACH * 0x80);
        if zeros != 0 {
            return Some(length + zeros.trailing_zeros() as usize / 8);
        }
        length += 8;
    }
    Some(length + text[length..].iter().position(|&byte| byte == b'\n')?)
}
