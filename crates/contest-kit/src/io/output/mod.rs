//! What a solution writes with.

mod float;
pub mod open;
pub mod printable;
pub mod sink;

use self::{printable::Printable, sink::Sink};
use super::ending::fail_to_write;
use std::{cell::RefCell, convert::TryInto, fmt};

/// A solution's output. Calls chain, and `write!` and `writeln!` work with nothing to unwrap.
///
/// A closed pipe ends the solution quietly, and any other write error ends it with a message.
///
/// ```
/// let mut written = Vec::new();
/// contest_kit::io::run_on(&b""[..], &mut written, |_, output| {
///     output.put("Case ").put(1).put(": ").float(2.0 / 3.0, 3).newline();
///     output.line(("YES", 1.5)).line(&vec![1, -2, 3]);
///     output.join(1..=3, ", ").newline();
///     writeln!(output, "{:>4}", 7);
/// })
/// .unwrap();
/// assert_eq!(written, b"Case 1: 0.667\nYES 1.5\n1 -2 3\n1, 2, 3\n   7\n");
/// ```
pub struct Output<'a> {
    sink: &'a RefCell<Sink<'a>>,
}

impl<'a> Output<'a> {
    pub(super) fn new(sink: &'a RefCell<Sink<'a>>) -> Self {
        Output { sink }
    }

    /// Writes a number, text, a tuple, a list or any other [`Printable`].
    #[inline]
    pub fn put(&mut self, value: impl Printable) -> &mut Self {
        value.print(self);
        self
    }

    /// Writes a value and ends the line.
    #[inline]
    pub fn line(&mut self, value: impl Printable) -> &mut Self {
        self.put(value).newline()
    }

    /// Ends the line.
    #[inline]
    pub fn newline(&mut self) -> &mut Self {
        self.bytes(b"\n");
        self
    }

    /// Writes values with `separator` between them.
    #[inline]
    pub fn join<T: Printable>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        separator: &str,
    ) -> &mut Self {
        for (index, value) in (0u64..).zip(values) {
            if index > 0 && !separator.is_empty() {
                self.bytes(separator.as_bytes());
            }
            self.put(value);
        }
        self
    }

    /// Sends what is buffered now. A read that may wait does so itself, as does the solution's end.
    pub fn flush(&mut self) {
        let flushed = self.sink.borrow_mut().flush();
        flushed.unwrap_or_else(|error| fail_to_write(error));
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        fmt::write(self, arguments).expect("a formatter failed");
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.fill(
            bytes.len(),
            #[inline(always)]
            |room| copy(bytes, room),
        );
    }

    /// Gives `write` the next `size` bytes of the buffer. It returns how many of them to keep.
    #[inline(always)]
    pub(crate) fn fill(&mut self, size: usize, write: impl FnOnce(&mut [u8]) -> usize) {
        let mut sink = self.sink.borrow_mut();
        if sink.length + size > sink.buffer.len() {
            make_room(&mut sink, size);
        }
        let start = sink.length;
        sink.length = start + write(&mut sink.buffer[start..start + size]);
    }
}

/// Copies `bytes` to the start of `room`, and returns how many they are. Pieces that overlap spare
/// `memcpy` its guesses at a short length.
#[inline(always)]
fn copy(bytes: &[u8], room: &mut [u8]) -> usize {
    let room = &mut room[..bytes.len()];
    match bytes.len() {
        4..=16 => copy_pieces::<4, 4>(bytes, room),
        1..=3 => copy_pieces::<3, 1>(bytes, room),
        17..=32 => copy_pieces::<2, 16>(bytes, room),
        _ => room.copy_from_slice(bytes),
    }
    bytes.len()
}

#[inline(always)]
fn copy_pieces<const COUNT: usize, const SIZE: usize>(bytes: &[u8], room: &mut [u8]) {
    for piece in 0..COUNT {
        let at = (piece * SIZE).min(bytes.len() - SIZE);
        // As an array, the piece is not merged back into a call of `memcpy`.
        let piece: [u8; SIZE] = bytes[at..at + SIZE].try_into().unwrap();
        room[at..at + SIZE].copy_from_slice(&piece);
    }
}

#[cold]
fn make_room(sink: &mut Sink, size: usize) {
    sink.make_room(size).unwrap_or_else(|error| fail_to_write(error));
}

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}
