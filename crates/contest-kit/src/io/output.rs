//! A buffer that reaches its stream in blocks of exactly 64 KiB.

use std::{fmt, io::ErrorKind, io::Write};

/// What a Linux pipe holds. Writes a little over it take much longer.
const BLOCK: usize = 1 << 16;

/// A solution's output. Calls chain, and `write!` and `writeln!` work with nothing to unwrap.
///
/// A closed pipe ends the solution quietly, and any other write error ends it with a message.
///
/// ```
/// let mut written = Vec::new();
/// contest_kit::io::run_on(&b""[..], &mut written, |_, output| {
///     output.put("Case ").put(1).put(": ").float(2.0 / 3.0, 3).newline();
///     output.join(&[1, -2, 3], " ").newline();
///     writeln!(output, "{:>4}", 7);
///     output.line("YES").flush();
/// })
/// .unwrap();
/// assert_eq!(written, b"Case 1: 0.667\n1 -2 3\n   7\nYES\n");
/// ```
pub struct Output<'a> {
    writer: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// How much of `buffer` is in use.
    pub(crate) length: usize,
}

impl<'a> Output<'a> {
    pub(super) fn new(writer: &'a mut dyn Write) -> Self {
        Output { writer, buffer: Vec::new(), length: 0 }
    }

    /// Writes an integer, a character, a string, or bytes such as a word or a row of a grid.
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

    /// Writes a float with `digits` digits after the point.
    pub fn float(&mut self, value: f64, digits: usize) -> &mut Self {
        write!(self, "{value:.digits$}");
        self
    }

    /// Writes values with `separator` between them.
    pub fn join<T: Printable>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        separator: &str,
    ) -> &mut Self {
        for (index, value) in (0u64..).zip(values) {
            self.put(if index > 0 { separator } else { "" }).put(value);
        }
        self
    }

    /// Sends what is buffered. An interactive solution calls this before it reads the reply.
    pub fn flush(&mut self) {
        self.send(self.length);
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        fmt::write(self, arguments).expect("a formatter failed");
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        let room = self.room(bytes.len());
        if let 4..=16 = bytes.len() {
            // Overlapping copies spare `memcpy` its guesses at the length.
            for at in [0, 4, 8, 12].map(|at| at.min(bytes.len() - 4)) {
                room[at..at + 4].copy_from_slice(&bytes[at..at + 4]);
            }
        } else {
            room.copy_from_slice(bytes);
        }
        self.length += bytes.len();
    }

    /// The next `size` bytes of the buffer, to be filled and then added to `length`.
    #[inline]
    pub(crate) fn room(&mut self, size: usize) -> &mut [u8] {
        if self.length + size > self.buffer.len() {
            self.make_room(size);
        }
        &mut self.buffer[self.length..self.length + size]
    }

    #[cold]
    fn make_room(&mut self, size: usize) {
        self.send(self.length / BLOCK * BLOCK);
        // Growing by a page at a time spares a short output the cost of touching the rest.
        self.buffer.resize(self.buffer.len().max(self.length + size + 4096), 0);
    }

    fn send(&mut self, size: usize) {
        let (writer, length) = (&mut self.writer, std::mem::take(&mut self.length));
        let sent = self.buffer[..size].chunks(BLOCK).try_for_each(|block| writer.write_all(block));
        match sent.and_then(|()| writer.flush()) {
            Ok(()) => self.buffer.copy_within(size..length, 0),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => super::stop(Ok(())),
            Err(error) => super::fail(format!("cannot write output: {error}")),
        }
        self.length = length - size;
    }
}

/// A type that [`Output::put`] can write.
pub trait Printable {
    /// Writes the value.
    fn print(&self, output: &mut Output);
}

macro_rules! printable {
    ($($name:ty),*: |$value:ident| $text:expr) => {$(
        impl Printable for $name {
            #[inline]
            fn print(&self, output: &mut Output) {
                let $value = self;
                output.bytes($text.as_ref());
            }
        }
    )*};
}

printable!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize:
    |value| itoa::Buffer::new().format(*value));
printable!(char: |value| value.encode_utf8(&mut [0; 4]));
printable!(str, String, [u8], Vec<u8>: |value| value);

impl<T: Printable + ?Sized> Printable for &T {
    fn print(&self, output: &mut Output) {
        T::print(self, output);
    }
}

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.put(text);
        Ok(())
    }
}
