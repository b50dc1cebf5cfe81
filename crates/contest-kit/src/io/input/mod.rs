//! What a solution reads with, and the message for input that is not what a read expects.

mod float;
mod integers;
pub mod readable;
mod scanner;
mod source;
mod vector;
mod words;

use self::readable::Readable;
use self::scanner::{Scanner, TEXT_LIMIT};
use super::ending::fail_to_read;
use std::{fmt::Display, io::Read, ops::RangeInclusive, str::from_utf8};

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
    scanner: Scanner<'a>,
}

impl<'a> Input<'a> {
    pub(super) fn new(reader: &'a mut dyn Read) -> Self {
        Input { scanner: Scanner::new(reader) }
    }

    /// Reads a number, a word, a `char`, a tuple, an array or any other [`Readable`].
    #[inline]
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads a value that must lie in `range`.
    #[inline]
    #[track_caller]
    pub fn read_in<T: Readable + PartialOrd + Display>(&mut self, range: RangeInclusive<T>) -> T {
        match T::try_read(self) {
            Some(value) if range.contains(&value) => value,
            _ => self.reject_range(T::KIND, range),
        }
    }

    /// Reads `count` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, count: usize) -> Vec<T> {
        // A wild count must fail as a read, not as an allocation.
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

    /// Reads a word's bytes without copying them.
    #[inline]
    #[track_caller]
    pub fn word(&mut self) -> &[u8] {
        match self.scanner.word(TEXT_LIMIT) {
            Some(word) => &self.scanner.source.text()[word],
            None => self.reject("a word of up to 64 MiB"),
        }
    }

    /// Reads a word's bytes, to keep.
    #[track_caller]
    pub fn bytes(&mut self) -> Vec<u8> {
        self.word().to_vec()
    }

    /// Reads a word's characters.
    #[track_caller]
    pub fn chars(&mut self) -> Vec<char> {
        self.read::<String>().chars().collect()
    }

    /// Reads a line, which may be empty, without its line break. After a value, that is the rest
    /// of the value's line or, if nothing else is on it, the next line.
    #[track_caller]
    pub fn line(&mut self) -> String {
        let rest = if self.scanner.at_line_break() { "" } else { self.text_line(0).trim() };
        match rest {
            "" => self.text_line(1).trim_end_matches('\r').into(),
            rest => rest.into(),
        }
    }

    /// Reads `rows` words of `columns` bytes, each one of `symbols`. With no symbols, any will do.
    /// For rows of unknown width, use `vec::<Vec<u8>>(rows)`.
    #[track_caller]
    pub fn grid(&mut self, rows: usize, columns: usize, symbols: &str) -> Vec<Vec<u8>> {
        let mut grid = Vec::new();
        for row in 1..=rows {
            let cells = match self.scanner.word(TEXT_LIMIT) {
                Some(word) if word.len() == columns => &self.scanner.source.text()[word],
                _ => self.reject(&format!("{columns} characters in row {row}")),
            };
            if !symbols.is_empty() && !has_only(cells, symbols) {
                self.reject(&format!("only characters from {symbols:?} in row {row}"));
            }
            grid.push(cells.to_vec());
        }
        grid
    }

    /// Whether nothing but whitespace is left. This waits for the next word, and takes nothing.
    #[inline]
    pub fn at_end(&mut self) -> bool {
        self.scanner.at_end()
    }

    /// Ends the solution because the value just read is not what was `expected`.
    #[cold]
    #[track_caller]
    pub fn reject(&self, expected: &str) -> ! {
        let (source, taken) = (&self.scanner.source, self.scanner.taken());
        let line = source.line_number(taken.start).max(1);
        let found = match &source.text()[taken.clone()] {
            _ if taken.start == source.text().len() => "the end of input".into(),
            text if text.len() > 24 => format!("\"{}\"...", text[..24].escape_ascii()),
            text => format!("\"{}\"", text.escape_ascii()),
        };
        fail_to_read(format!("input line {line}: expected {expected}, found {found}"))
    }

    #[cold]
    #[track_caller]
    fn reject_range(&self, kind: &str, range: RangeInclusive<impl Display>) -> ! {
        self.reject(&format!("{kind} from {} to {}", range.start(), range.end()))
    }

    #[track_caller]
    fn text_line(&mut self, skipped: usize) -> &str {
        let (line, text) = (self.scanner.line(skipped), self.scanner.source.text());
        match line.map(|line| from_utf8(&text[line])) {
            Some(Ok(line)) => line,
            _ => self.reject("a line of UTF-8, up to 64 MiB"),
        }
    }
}

/// Looking for one symbol at a time compiles to vector code.
fn has_only(cells: &[u8], symbols: &str) -> bool {
    cells.chunks(256).all(|cells| {
        let mut is_known = [false; 256];
        for symbol in symbols.bytes() {
            is_known.iter_mut().zip(cells).for_each(|(known, &cell)| *known |= cell == symbol);
        }
        is_known[..cells.len()].iter().fold(true, |all, &known| all & known)
    })
}
