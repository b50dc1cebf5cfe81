//! The bytes that have arrived and are still needed.

use crate::io::ending::{fail, fail_to_write};
use crate::io::output::open;
use std::io::{ErrorKind, Read};

/// This many bytes stand before any word, so that it can be loaded from its end backwards. At
/// first they are blanks, and the last is the line break before line 1.
pub const MARGIN: usize = 32;
const READ_SIZE: usize = 1 << 16;

pub struct Source<'a> {
    /// There is none once the input has ended.
    reader: Option<&'a mut dyn Read>,
    buffer: Vec<u8>,
    length: usize,
    dropped_lines: usize,
    is_started: bool,
}

impl<'a> Source<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        let mut buffer = vec![0; READ_SIZE + 1024];
        buffer[..MARGIN].fill(b' ');
        buffer[MARGIN - 1] = b'\n';
        Source { reader: Some(reader), buffer, length: MARGIN, dropped_lines: 0, is_started: false }
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// The number of the line that holds `text()[at]`.
    pub fn line_number(&self, at: usize) -> usize {
        // Sums that fit in a byte compile to vector code.
        let count = |text: &[u8]| text.iter().fold(0, |sum, &x| sum + (x == b'\n') as u8) as usize;
        self.dropped_lines + self.buffer[..at].chunks(192).map(count).sum::<usize>()
    }

    /// Drops the first `count` bytes of the text.
    pub fn forget(&mut self, count: usize) {
        self.dropped_lines = self.line_number(count);
        if count > 0 {
            self.buffer.copy_within(count..self.length, 0);
            self.length -= count;
        }
    }

    /// Adds to the text, and waits only if nothing has arrived. False at the end of input.
    pub fn fill(&mut self) -> bool {
        let before = self.length;
        self.read();
        if !std::mem::replace(&mut self.is_started, true) {
            self.skip_bom();
        }
        // Give the last line its line break.
        if self.reader.is_none() && self.buffer[self.length - 1] != b'\n' {
            self.buffer[self.length] = b'\n';
            self.length += 1;
        }
        self.length > before || self.reader.is_some()
    }

    fn skip_bom(&mut self) {
        // It may arrive in pieces.
        while self.reader.is_some()
            && matches!(self.text()[MARGIN..], [] | [0xEF..=0xFF] | [0xEF, _])
        {
            self.read();
        }
        match self.text()[MARGIN..] {
            [0xEF, 0xBB, 0xBF, ..] => {
                self.buffer.drain(MARGIN..MARGIN + 3);
                self.length -= 3;
            }
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => fail("expected UTF-8, found UTF-16"),
            _ => {}
        }
    }

    fn read(&mut self) {
        if let Some(reader) = &mut self.reader {
            // The other side may be waiting for our output before it says more.
            open::flush_all().unwrap_or_else(|error| fail_to_write(error));
            self.buffer.resize(self.buffer.len().max(self.length + READ_SIZE), 0);
            match reader.read(&mut self.buffer[self.length..][..READ_SIZE]) {
                Ok(0) => self.reader = None,
                Ok(count) => self.length += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => fail(format!("cannot read input: {error}")),
            }
        }
    }
}
