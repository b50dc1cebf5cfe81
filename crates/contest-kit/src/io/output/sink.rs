//! A buffer that reaches its stream in blocks of exactly 64 KiB, unless it is flushed.

use std::io::{Result, Write};

/// What a Linux pipe holds unless it could be widened. Writes a little over it take much longer.
const BLOCK: usize = 1 << 16;

pub struct Sink<'a> {
    writer: &'a mut dyn Write,
    pub buffer: Vec<u8>,
    /// How much of `buffer` is in use.
    pub length: usize,
}

impl<'a> Sink<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Sink { writer, buffer: Vec::new(), length: 0 }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.send(self.length)
    }

    /// Sends the whole blocks, and sees that `size` more bytes fit.
    pub fn make_room(&mut self, size: usize) -> Result<()> {
        self.send(self.length / BLOCK * BLOCK)?;
        // Growing by a page at a time spares a short output the cost of touching the rest.
        self.buffer.resize(self.buffer.len().max(self.length + size + 4096), 0);
        Ok(())
    }

    /// After an error the buffer is empty, so that the error is reported once.
    fn send(&mut self, size: usize) -> Result<()> {
        let length = std::mem::take(&mut self.length);
        for block in self.buffer[..size].chunks(BLOCK) {
            self.writer.write_all(block)?;
        }
        self.writer.flush()?;
        self.buffer.copy_within(size..length, 0);
        self.length = length - size;
        Ok(())
    }
}
