//! Words, lines and integers from any reader, in safe Rust and with no global state.

use std::convert::TryFrom;
use std::io::{ErrorKind, Read};
use std::str::{from_utf8, FromStr};

/// The most bytes in a word or a line.
pub(crate) const LONGEST: usize = 64 << 20;

/// Cuts a stream into words, lines and integers. Any ASCII whitespace separates words, and a
/// leading BOM is skipped.
///
/// A read waits only for the byte that ends its word or line, so interactive problems work. It
/// gives `None` at the end of input, and for a word or a line of over 64 MiB.
///
/// # Panics
/// A read panics if the reader fails.
///
/// ```
/// let mut scanner = contest_kit::scanner::Scanner::new("add -12\r\ntwo words\r\n".as_bytes());
/// assert_eq!(scanner.word().unwrap(), b"add");
/// assert_eq!(scanner.integer::<i32>(), Some(-12));
/// assert_eq!(scanner.line().unwrap(), b"two words");
/// assert_eq!(scanner.word(), None);
/// ```
pub struct Scanner<R> {
    pub(crate) reader: R,
    /// The bytes that have arrived and are still needed. At first they are one line break, so that
    /// line 1 follows a line break as every other line does.
    pub(crate) text: Vec<u8>,
    /// Where the word or line that was taken last starts in `text`.
    pub(crate) start: usize,
    /// Where that word or line ends, and the unread text starts.
    pub(crate) end: usize,
    /// How many line breaks have been dropped from the front of `text`.
    pub(crate) dropped_lines: usize,
    /// Whether nothing has been read yet, so that a BOM may come.
    is_new: bool,
}

impl<R: Read> Scanner<R> {
    /// A scanner of `reader`, such as `std::io::stdin()`. The scanner has a buffer of its own.
    pub fn new(reader: R) -> Self {
        Scanner { reader, text: vec![b'\n'], start: 0, end: 0, dropped_lines: 0, is_new: true }
    }

    /// Takes the next word.
    pub fn word(&mut self) -> Option<&[u8]> {
        self.take_while(is_blank)?;
        self.take_while(|byte| !is_blank(byte))
    }

    /// Takes a line, which may be empty, without its line break. After a word, that is the rest
    /// of the word's line or, if nothing else is on it, the next line.
    pub fn line(&mut self) -> Option<&[u8]> {
        self.take_while(|byte| is_blank(byte) && byte != b'\n')?;
        self.end += (self.text[self.end] == b'\n') as usize;
        let line = self.take_while(|byte| byte != b'\n')?;
        Some(line.strip_suffix(b"\r").unwrap_or(line))
    }

    /// Takes the next word as an integer. It gives `None` if the word is no `T`, or has over 512
    /// bytes.
    #[inline(always)]
    pub fn integer<T: TryFrom<i128> + FromStr>(&mut self) -> Option<T> {
        match self.plain_integer() {
            Some(value) => T::try_from(value).ok(),
            None => parse_number(self.word()?),
        }
    }

    /// Takes the next word if it has arrived, and is the digits of a `u64` after a minus or
    /// nothing. The sign is applied by arithmetic, since a branch on it is often mispredicted.
    /// A lone minus and `-0` are left to std.
    #[inline(always)]
    fn plain_integer(&mut self) -> Option<i128> {
        let mut start = self.end;
        let text = loop {
            let (&blank, text) = self.text.get(start..start + 23)?.split_first()?;
            start += 1;
            if !is_blank(blank) {
                return None;
            } else if text[0] > b' ' {
                break text;
            }
        };
        let minus = (text[0] == b'-') as usize;
        let (digits, mut length, mut size) = (&text[minus..], 0, 0u64);
        while length < 20 && digits[length].is_ascii_digit() {
            size = size.checked_mul(10)?.checked_add((digits[length] - b'0').into())?;
            length += 1;
        }
        let value = match i64::try_from(size) {
            _ if !is_blank(digits[length]) || size < minus as u64 => return None,
            Ok(size) => (size * (1 - 2 * minus as i64)).into(),
            Err(_) if minus == 0 => size.into(),
            Err(_) => return None,
        };
        (self.start, self.end) = (start, start + minus + length);
        Some(value)
    }

    /// Takes the bytes before the first that fails `test`, and waits for that byte if it must.
    #[inline]
    pub(crate) fn take_while(&mut self, test: impl Fn(u8) -> bool) -> Option<&[u8]> {
        self.start = self.end;
        loop {
            self.end += self.text[self.end..].iter().take_while(|&&byte| test(byte)).count();
            if self.end - self.start > LONGEST {
                return None;
            } else if self.end < self.text.len() {
                return Some(&self.text[self.start..self.end]);
            }
            self.fill()?;
        }
    }

    /// Drops the text before `start`, and reads more. It gives `None` at the end of input. The
    /// first call also deals with a BOM, which may arrive in pieces.
    #[cold]
    pub(crate) fn fill(&mut self) -> Option<()> {
        self.dropped_lines += count_line_breaks(self.text.drain(..self.start).as_slice());
        self.end -= std::mem::take(&mut self.start);
        let kept = self.text.len();
        self.read()?;
        if std::mem::take(&mut self.is_new) {
            while matches!(self.text[kept..], [0xEF] | [0xEF, 0xBB]) {
                self.read()?;
            }
            if self.text[kept..].starts_with(b"\xEF\xBB\xBF") {
                self.text.drain(kept..kept + 3);
            }
        }
        Some(())
    }

    /// Adds what has arrived to `text`. A last line that lacks its line break is given one.
    fn read(&mut self) -> Option<()> {
        let kept = self.text.len();
        self.text.resize(kept + (1 << 16), 0);
        let result = self.reader.read(&mut self.text[kept..]);
        self.text.truncate(kept + result.as_ref().unwrap_or(&0));
        match result {
            Ok(0) if *self.text.last()? == b'\n' => return None,
            Ok(0) => self.text.push(b'\n'),
            Err(error) if error.kind() == ErrorKind::Interrupted => self.read()?,
            result => drop(result.expect("cannot read input")),
        }
        Some(())
    }
}

/// Whether `byte` separates words.
#[inline]
pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Parses a word of up to 512 bytes with std, which is slow but knows every form of a number.
#[cold]
pub(crate) fn parse_number<T: FromStr>(word: &[u8]) -> Option<T> {
    from_utf8(word).ok().filter(|word| word.len() <= 512)?.parse().ok()
}

/// Counts in chunks whose sums fit in a byte, because such sums compile to vector code.
pub(crate) fn count_line_breaks(text: &[u8]) -> usize {
    let count = |chunk: &[u8]| chunk.iter().fold(0, |sum, &byte| sum + (byte == b'\n') as u8);
    text.chunks(192).map(|chunk| count(chunk) as usize).sum()
}
