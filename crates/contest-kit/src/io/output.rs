//! What a solution writes with, and how it writes an integer.

use super::ending;
use std::cell::{RefCell, RefMut};
use std::fmt;
use std::io::{Result, Write};

/// The most bytes that wait in the buffer. A Linux pipe holds this many unless it is widened, and
/// writes that are a little longer take much more time.
const BLOCK: usize = 1 << 16;

/// A solution's output. Calls chain, and `write!` and `writeln!` work with nothing to unwrap.
///
/// It is also a [`std::io::Write`] that never returns an error. A closed pipe ends the solution
/// quietly, and any other write error ends it with a message.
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
    pub(super) buffer: &'a RefCell<Vec<u8>>,
    pub(super) writer: &'a RefCell<dyn Write + 'a>,
}

impl Output<'_> {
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
        self.append(b"\n");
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
                self.append(separator.as_bytes());
            }
            self.put(value);
        }
        self
    }

    /// Sends what is buffered now. A read that may wait does so itself, as does the solution's end.
    pub fn flush(&mut self) {
        ending::flush();
    }

    /// Writes formatted text. `write!` calls this.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        fmt::write(self, arguments).expect("a formatter failed");
    }

    /// Adds `bytes` to the buffer.
    #[inline(always)]
    pub(super) fn append(&mut self, bytes: &[u8]) {
        self.room_for(bytes.len()).extend_from_slice(bytes);
    }

    /// The buffer, which is first sent if `size` more bytes would overfill it.
    #[inline(always)]
    pub(super) fn room_for(&mut self, size: usize) -> RefMut<'_, Vec<u8>> {
        if self.buffer.borrow().len() + size > BLOCK {
            ending::flush();
        }
        self.buffer.borrow_mut()
    }
}

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.append(text.as_bytes());
        Ok(())
    }
}

impl Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.len() < BLOCK {
            self.append(bytes);
        } else {
            // A whole block goes straight to the stream, which spares a copy.
            self.flush();
            let written = self.writer.borrow_mut().write_all(bytes);
            ending::check_write(written);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        Output::flush(self);
        Ok(())
    }
}

/// A type that [`Output::put`] can write.
///
/// A tuple or a list has spaces between its items, and a list of those has one on each line. A
/// list of `u8` or of `char` is text: to write `u8`s as numbers, use [`Output::join`].
///
/// ```
/// use contest_kit::io::{self, Output, Printable};
///
/// struct Point(i32, i32);
///
/// impl Printable for Point {
///     fn print(&self, output: &mut Output) {
///         output.put((self.0, self.1));
///     }
/// }
///
/// let mut written = Vec::new();
/// io::run_on(&b""[..], &mut written, |_, output| {
///     output.line(Point(1, 2)).line([[3, 4], [5, 6]]).line(vec![b'o', b'k']);
/// })
/// .unwrap();
/// assert_eq!(written, b"1 2\n3 4\n5 6\nok\n");
/// ```
pub trait Printable {
    /// Writes the value.
    fn print(&self, output: &mut Output);

    /// What stands between such values in a list.
    fn separator(&self) -> &'static str {
        " "
    }

    /// Writes a list of such values.
    #[doc(hidden)]
    fn print_list(list: &[Self], output: &mut Output)
    where
        Self: Sized,
    {
        output.join(list, list.first().map_or("", Self::separator));
    }
}

/// Implements the trait for integer types that fit in `$wide`. Widening them leaves a submission
/// less of itoa to hold.
macro_rules! printable_integer {
    ($wide:ty: $($name:ty),*) => {$(
        impl Printable for $name {
            #[inline]
            fn print(&self, output: &mut Output) {
                output.append(itoa::Buffer::new().format(*self as $wide).as_bytes());
            }
        }
    )*};
}

printable_integer!(i64: i8, i16, i32, i64, isize);
printable_integer!(u64: u16, u32, u64, usize);
