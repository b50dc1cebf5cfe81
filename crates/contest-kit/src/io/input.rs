//! What a solution reads with, how it reads an integer, and the message for bad input.

use super::ending::{self, fail};
use crate::scanner::{count_line_breaks, is_blank, Scanner};
use std::convert::TryFrom;
use std::fmt::Display;
use std::io::{ErrorKind, Read, Result};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

/// A solution's input stream. It ends the solution if it cannot be read. Before each read it sends
/// the solution's output, since the other side may wait for that output before it says more.
pub struct Source<'a> {
    pub reader: &'a mut dyn Read,
    /// Whether `reader` is stdin. Only one solution may read that, because each takes more of it
    /// than it uses.
    pub is_stdin: bool,
    /// How many reads there have been. The scanner's text changes only when this number does.
    pub reads: u64,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        static IS_CLAIMED: AtomicBool = AtomicBool::new(false);
        self.reads += 1;
        if self.is_stdin && self.reads == 1 && IS_CLAIMED.swap(true, Ordering::Relaxed) {
            fail("cannot read input: an earlier io::run took it, so loop inside one");
        }
        ending::flush();
        match self.reader.read(buffer) {
            Ok(_) if self.reads == 1 && buffer[0] >= 0xFE => fail("expected UTF-8, found UTF-16"),
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                fail(format!("cannot read input: {error}"))
            }
            result => result,
        }
    }
}

/// A function that takes the scanner's next line and gives its text, or gives up.
type TakeLine = dyn for<'a> FnMut(&'a mut Scanner<Source>) -> Option<&'a str>;

/// The words that `fast_io` has found ahead of the scanner. Under any other runner it stays empty.
///
/// All of these words have arrived whole, so the scanner's text does not move while one is left.
#[derive(Default)]
pub struct Ahead {
    /// Where each word ends in the scanner's text.
    pub ends: Vec<u32>,
    /// Each word's value as an integer, or `i64::MIN` if the scanner must work it out. There are
    /// none unless an integer was asked for.
    pub values: Vec<i64>,
    /// The index of the next word.
    pub next: usize,
    /// Must be called before the scanner takes a word by itself, to pass that word here too and
    /// to find more. The flag tells whether the word is read as an integer.
    pub advance: Option<fn(&mut Input, bool)>,
    /// A quicker way to take a line.
    pub take_line: Option<Box<TakeLine>>,
}

/// A solution's input. Values are separated by any whitespace, and a leading BOM is skipped.
///
/// A read waits only for the byte that ends its word or line, so interactive problems work. A
/// number has at most 512 bytes, and a word or a line at most 64 MiB.
///
/// ```
/// let text = "2 2\n.#\n#.\nmove 0.5\nthe last line\n";
/// contest_kit::io::run_on(text.as_bytes(), Vec::new(), |input, _| {
///     let (rows, columns) = input.read();
///     assert_eq!(input.grid(rows, columns, ".#"), [b".#", b"#."]);
///     assert_eq!(input.word(), b"move");
///     assert_eq!(input.read::<f64>(), 0.5);
///     assert_eq!(input.line(), "the last line");
///     assert!(input.at_end());
/// })
/// .unwrap();
/// ```
pub struct Input<'a> {
    pub(crate) scanner: Scanner<Source<'a>>,
    pub(crate) ahead: Ahead,
}

impl Input<'_> {
    /// Reads a number, a word, a `char`, a tuple, an array or any other [`Readable`].
    #[inline(always)]
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads a value that must lie in `range`.
    #[inline(always)]
    #[track_caller]
    pub fn read_in<T: Readable + PartialOrd + Display>(&mut self, range: RangeInclusive<T>) -> T {
        match T::try_read(self) {
            Some(value) if range.contains(&value) => value,
            _ => self.reject_range(T::KIND, range),
        }
    }

    /// Reads `count` values. A wild count fails as a read, since memory is taken only as values
    /// come.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, count: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(count.min(1 << 16));
        for _ in 0..count {
            values.push(self.read());
        }
        values
    }

    /// Reads an index that counts from 1, and returns it counted from 0.
    #[inline]
    #[track_caller]
    pub fn index(&mut self) -> usize {
        match usize::try_read(self) {
            Some(index) if index > 0 => index - 1,
            _ => self.reject("an index from 1"),
        }
    }

    /// Ends the solution because the value just read is not what was `expected`.
    #[cold]
    #[track_caller]
    pub fn reject(&self, expected: &str) -> ! {
        let Scanner { text, start, end, dropped_lines, .. } = &self.scanner;
        let blanks = text[*start..*end].iter().take_while(|&&byte| is_blank(byte)).count();
        let found = match &text[start + blanks..*end] {
            [] if *end == text.len() => "the end of input".into(),
            word if word.len() > 24 => format!("\"{}\"...", word[..24].escape_ascii()),
            word => format!("\"{}\"", word.escape_ascii()),
        };
        let line = 1.max(dropped_lines + count_line_breaks(&text[..*end]));
        let message = format!("input line {line}: expected {expected}, found {found}");
        let caller = std::panic::Location::caller().line();
        ending::end(&format!("solution line {caller}, "), Some(message))
    }

    #[cold]
    #[track_caller]
    fn reject_range(&self, kind: &str, range: RangeInclusive<impl Display>) -> ! {
        self.reject(&format!("{kind} from {} to {}", range.start(), range.end()))
    }

    /// Takes the next word as an integer, from the look-ahead if that has its value.
    #[inline(always)]
    fn integer<T: TryFrom<i128> + std::str::FromStr>(&mut self) -> Option<T> {
        match self.ahead.values.get(self.ahead.next) {
            Some(&value) if value != i64::MIN => {
                self.scanner.start = self.scanner.end;
                self.scanner.end = self.ahead.ends[self.ahead.next] as usize;
                self.ahead.next += 1;
                return T::try_from(value.into()).ok();
            }
            _ => self.advance(true),
        }
        self.scanner.integer()
    }

    /// Tells the look-ahead that the scanner is about to take a word by itself.
    #[inline]
    pub(super) fn advance(&mut self, is_integer: bool) {
        if let Some(advance) = self.ahead.advance {
            advance(self, is_integer);
        }
    }
}

/// A type that [`Input::read`] can read.
///
/// A float must be finite. A `String`, a `Vec<u8>` and a `Vec<char>` are one word, and a `char` is
/// the next that is not blank. Tuples and arrays read their items in order.
///
/// ```
/// use contest_kit::io::{self, Input, Readable};
///
/// struct Point(i32, i32);
///
/// impl Readable for Point {
///     fn read(input: &mut Input) -> Self {
///         Point(input.read(), input.read())
///     }
/// }
///
/// io::run_on(&b"1 2 3 4"[..], Vec::new(), |input, _| {
///     let [from, to]: [Point; 2] = input.read();
///     assert_eq!((to.0 - from.0, to.1 - from.1), (2, 2));
/// })
/// .unwrap();
/// ```
pub trait Readable: Sized {
    /// Reads the value. To refuse it, call [`Input::reject`].
    #[track_caller]
    fn read(input: &mut Input) -> Self;

    /// What a message calls the type.
    #[doc(hidden)]
    const KIND: &'static str = "a value";

    /// Reads the value, and leaves the message about a bad one to the caller, which may know more.
    #[doc(hidden)]
    #[track_caller]
    fn try_read(input: &mut Input) -> Option<Self> {
        Some(Self::read(input))
    }
}

macro_rules! readable_integer {
    ($($name:ty),*) => {$(
        impl Readable for $name {
            const KIND: &'static str = concat!("an integer (", stringify!($name), ")");

            #[inline(always)]
            fn read(input: &mut Input) -> Self {
                match input.integer() {
                    Some(value) => value,
                    None => input.reject(Self::KIND),
                }
            }

            #[inline(always)]
            fn try_read(input: &mut Input) -> Option<Self> {
                input.integer()
            }
        }
    )*};
}

readable_integer!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
