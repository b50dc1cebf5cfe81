//! Reading words, characters, lines and grids.
//!
//! These reads move the scanner as its own would, but they pass eight bytes at a time, and they use
//! whatever `fast_io` has found ahead.

use super::digits::EACH;
use super::input::{Ahead, Input, Source};
use crate::scanner::{is_blank, Scanner, LONGEST};
use std::convert::TryInto;
use std::str::from_utf8;

/// What a message says was expected of a line.
const A_LINE: &str = "a line of UTF-8, up to 64 MiB";

impl Input<'_> {
    /// Reads a word's bytes without copying them.
    #[inline]
    #[track_caller]
    pub fn word(&mut self) -> &[u8] {
        match self.next_word() {
            Some(_) => self.taken(),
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
    #[inline(always)]
    #[track_caller]
    pub fn line(&mut self) -> String {
        let line = match self.ahead.known_line(&mut self.scanner) {
            Some(line) => line,
            None => self.text_line(),
        };
        let line = line.into();
        self.ahead.pass(self.scanner.end);
        line
    }

    /// As [`line`](Self::line), but gives the line's bytes without copying or checking them.
    #[inline]
    #[track_caller]
    pub fn line_bytes(&mut self) -> &[u8] {
        let known = self.ahead.known_line(&mut self.scanner).map(str::len);
        let length = known.or_else(|| self.take_line());
        self.ahead.pass(self.scanner.end);
        match length {
            Some(length) => &self.taken()[..length],
            None => self.reject(A_LINE),
        }
    }

    /// Reads `rows` words of `columns` bytes, each one of `symbols`. With no symbols, any will do.
    /// For rows of unknown width, use `vec::<Vec<u8>>(rows)`.
    #[track_caller]
    pub fn grid(&mut self, rows: usize, columns: usize, symbols: &str) -> Vec<Vec<u8>> {
        let mut grid = Vec::new();
        for row in 1..=rows {
            let cells = match self.next_word() {
                Some(word) if word.len() == columns => word.to_vec(),
                _ => self.reject(&format!("{columns} characters in row {row}")),
            };
            if !symbols.is_empty() && !has_only(&cells, symbols) {
                self.reject(&format!("only characters from {symbols:?} in row {row}"));
            }
            grid.push(cells);
        }
        grid
    }

    /// Whether nothing but whitespace is left. This waits for the next word, and takes nothing.
    #[inline]
    pub fn at_end(&mut self) -> bool {
        let (scanner, mut blanks) = (&mut self.scanner, 0);
        loop {
            match scanner.text.get(scanner.end + blanks).copied() {
                Some(byte) if is_blank(byte) && blanks <= LONGEST => blanks += 1,
                Some(_) => return false,
                None if scanner.fill().is_none() => return true,
                None => {}
            }
        }
    }

    /// Takes the next word, unless there is none or it is too long.
    #[inline(always)]
    pub(super) fn next_word(&mut self) -> Option<&[u8]> {
        if let Some(&end) = self.ahead.ends.get(self.ahead.next) {
            let mut start = self.scanner.end;
            while is_blank(self.scanner.text[start]) {
                start += 1;
            }
            (self.scanner.start, self.scanner.end) = (start, end as usize);
            self.ahead.next += 1;
        } else {
            self.advance(false);
            self.scanner.take_while(is_blank)?;
            self.take_until(b' ', is_blank)?;
        }
        Some(self.taken())
    }

    /// Takes the next character that is not blank, unless there is none or it is not UTF-8.
    #[inline]
    pub(super) fn next_char(&mut self) -> Option<char> {
        self.scanner.take_while(is_blank)?;
        self.scanner.start = self.scanner.end;
        let arrived = self.scanner.text[self.scanner.end..].get(..5).and_then(first_char);
        // Taking the whole word waits for the rest of the character, or lets a message show it.
        let character = arrived.or_else(|| self.scanner.word().and_then(first_char))?;
        self.scanner.end = self.scanner.start + character.len_utf8();
        let next = self.ahead.next;
        self.ahead.pass(self.scanner.end);
        if next == self.ahead.next && next < self.ahead.values.len() {
            // Some of the word is left, and that part has another value than the whole.
            self.ahead.values[next] = i64::MIN;
        }
        Some(character)
    }

    /// Reads a line as text, without `fast_io`'s help.
    #[track_caller]
    fn text_line(&mut self) -> &str {
        let (length, start, text) = (self.take_line(), self.scanner.start, &self.scanner.text);
        match length.and_then(|length| utf8(text, start, start + length)) {
            Some(line) => line,
            None => self.reject(A_LINE),
        }
    }

    /// Takes a line, and gives its length without the blanks that are trimmed from its end. It
    /// gives `None` if there is no line or it is too long.
    #[inline]
    fn take_line(&mut self) -> Option<usize> {
        let scanner = &mut self.scanner;
        if scanner.text.get(scanner.end) != Some(&b'\n') {
            scanner.take_while(|byte| is_blank(byte) && byte != b'\n')?;
        }
        let is_rest = scanner.text[scanner.end] != b'\n';
        scanner.end += !is_rest as usize;
        self.take_until(b'\n', |byte| byte == b'\n')?;
        let is_kept = |&byte: &u8| byte != b'\r' && !(is_rest && is_blank(byte));
        Some(self.taken().iter().rposition(is_kept).map_or(0, |last| last + 1))
    }

    /// Takes the bytes before the first that `is_end`, unless they are too many. No such byte is
    /// above `highest`, so the bytes above it are passed eight at a time.
    #[inline(always)]
    fn take_until(&mut self, highest: u8, is_end: impl Fn(u8) -> bool) -> Option<()> {
        let scanner = &mut self.scanner;
        scanner.start = scanner.end;
        loop {
            while let Some(bytes) = scanner.text.get(scanner.end..scanner.end + 8) {
                let bytes = u64::from_le_bytes(bytes.try_into().unwrap());
                let low = bytes.wrapping_sub(EACH * (highest as u64 + 1)) & !bytes & (EACH * 0x80);
                if low != 0 {
                    scanner.end += low.trailing_zeros() as usize / 8;
                    break;
                }
                scanner.end += 8;
            }
            match scanner.text.get(scanner.end) {
                _ if scanner.end - scanner.start > LONGEST => return None,
                Some(&byte) if is_end(byte) => return Some(()),
                Some(_) => scanner.end += 1,
                None => {
                    // The text is about to move, and every word that was known has been passed.
                    self.ahead.pass(scanner.end);
                    scanner.fill()?;
                }
            }
        }
    }

    /// The word or line that was taken last.
    #[inline]
    pub(super) fn taken(&self) -> &[u8] {
        &self.scanner.text[self.scanner.start..self.scanner.end]
    }
}

impl Ahead {
    /// Takes the scanner's next line, if `fast_io` knows it.
    #[inline]
    fn known_line<'a>(&mut self, scanner: &'a mut Scanner<Source>) -> Option<&'a str> {
        self.take_line.as_mut()?(scanner)
    }

    /// Passes the words that end at or before `position`.
    #[inline]
    fn pass(&mut self, position: usize) {
        while self.ends.get(self.next).map_or(false, |&end| end as usize <= position) {
            self.next += 1;
        }
    }
}

/// The character that starts `text`, which is not empty, if it is UTF-8.
#[inline]
fn first_char(text: &[u8]) -> Option<char> {
    match text[0].leading_ones() as usize {
        0 => Some(text[0].into()),
        length => from_utf8(text.get(..length)?).ok()?.chars().next(),
    }
}

/// `text[start..end]`, if it is UTF-8. Std checks whole aligned blocks of 16 bytes much faster
/// than a short piece, so the blocks around the piece are tried first.
#[inline]
pub(super) fn utf8(text: &[u8], start: usize, end: usize) -> Option<&str> {
    let first = start / 16 * 16;
    let blocks = text.get(first..end / 16 * 16 + 16).and_then(|blocks| from_utf8(blocks).ok());
    blocks
        .and_then(|blocks| blocks.get(start - first..end - first))
        .or_else(|| from_utf8(&text[start..end]).ok())
}

/// Whether each of `cells` is among `symbols`. Looking for one symbol at a time compiles to vector
/// code.
fn has_only(cells: &[u8], symbols: &str) -> bool {
    cells.chunks(256).all(|cells| {
        let mut is_known = [false; 256];
        for symbol in symbols.bytes() {
            is_known.iter_mut().zip(cells).for_each(|(known, &cell)| *known |= cell == symbol);
        }
        is_known[..cells.len()].iter().fold(true, |all, &known| all & known)
    })
}
