//! A position in a stream, with a little of it in view on both sides.

use std::io::{self, Read};

/// A longer word is never taken for a number.
const LONGEST_WORD: usize = 512;
/// How much stays in the buffer on both sides of the position.
const MARGIN: usize = 2 * LONGEST_WORD;

pub struct Window<'a> {
    /// None once the stream has ended.
    reader: Option<&'a mut dyn Read>,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    /// How many bytes of the stream came before the buffer's first.
    dropped: u64,
}

impl<'a> Window<'a> {
    pub fn new(reader: &'a mut dyn Read) -> io::Result<Self> {
        let buffer = vec![0; 1 << 16];
        let mut window = Window { reader: Some(reader), buffer, at: 0, end: 0, dropped: 0 };
        window.fill().map(|()| window)
    }

    pub fn offset(&self) -> u64 {
        self.dropped + self.at as u64
    }

    /// The bytes in view from the position on. There are none only at the end of the stream.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    pub fn next(&self) -> Option<u8> {
        self.ahead().first().copied()
    }

    #[inline]
    pub fn advance(&mut self, size: usize) -> io::Result<()> {
        self.at += size;
        if self.end - self.at < MARGIN && self.reader.is_some() { self.fill() } else { Ok(()) }
    }

    /// Passes the bytes for which `test` holds, and tells whether there were any.
    #[inline]
    pub fn skip(&mut self, test: impl Fn(u8) -> bool) -> io::Result<bool> {
        let before = self.offset();
        while self.next().is_some_and(&test) {
            self.advance(1)?;
        }
        Ok(self.offset() > before)
    }

    /// Whether the position is outside any word or at the edge of one.
    pub fn is_between_words(&self) -> bool {
        self.next().is_none_or(is_blank) || self.at == 0 || is_blank(self.buffer[self.at - 1])
    }

    /// The word around the position, and how many of its bytes are from there on.
    pub fn word(&self) -> Option<(&[u8], usize)> {
        let in_word = |byte: &&u8| !is_blank(**byte);
        let before = self.buffer[..self.at].iter().rev().take(LONGEST_WORD);
        let before = before.take_while(in_word).count();
        let after = self.ahead().iter().take(LONGEST_WORD).take_while(in_word).count();
        (before + after < LONGEST_WORD)
            .then(|| (&self.buffer[self.at - before..self.at + after], after))
    }

    #[cold]
    fn fill(&mut self) -> io::Result<()> {
        let passed = self.at.saturating_sub(MARGIN);
        self.buffer.copy_within(passed..self.end, 0);
        self.dropped += passed as u64;
        self.at -= passed;
        self.end -= passed;
        while self.end - self.at < MARGIN {
            let Some(reader) = &mut self.reader else { break };
            match reader.read(&mut self.buffer[self.end..])? {
                0 => self.reader = None,
                size => self.end += size,
            }
        }
        Ok(())
    }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
