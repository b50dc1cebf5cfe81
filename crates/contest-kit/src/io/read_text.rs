//! Reading words, characters, lines and grids.
//!
//! Each read first tries a quick way on the text that has arrived, and otherwise asks the scanner.

use super::{digits::EACH, Input};
use crate::scanner::{is_blank, LONGEST};
use std::convert::TryInto;
use std::str::from_utf8;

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
    #[inline]
    #[track_caller]
    pub fn line(&mut self) -> String {
        if self.scanner.text.get(self.scanner.end) != Some(&b'\n') {
            let rest = self.rest_of_line(str::trim);
            if !rest.is_empty() {
                return rest;
            }
        }
        self.scanner.end += 1;
        self.rest_of_line(|line| line.trim_end_matches('\r'))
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
        let text = &self.scanner.text;
        let mut start = self.scanner.end;
        while text.get(start).map_or(false, |&byte| is_blank(byte)) {
            start += 1;
        }
        let end = match self.ahead.ends.get(self.ahead.next) {
            Some(&end) => {
                self.ahead.next += 1;
                end as usize
            }
            None => {
                self.advance(false);
                match position(&self.scanner.text[start..], b' ', is_blank) {
                    Some(length) => start + length,
                    None => return self.scanner.word(),
                }
            }
        };
        (self.scanner.start, self.scanner.end) = (start, end);
        Some(self.taken())
    }

    /// Takes the next character that is not blank, unless there is none or it is not UTF-8.
    #[inline]
    pub(super) fn next_char(&mut self) -> Option<char> {
        self.scanner.take_while(is_blank)?;
        let scanner = &mut self.scanner;
        scanner.start = scanner.end;
        let first = scanner.text[scanner.start];
        let length = 1.max(first.leading_ones() as usize);
        let character = if first.is_ascii() { first.into() } else { self.wide_char(length)? };
        self.scanner.end = self.scanner.start + length;
        let ahead = &mut self.ahead;
        if ahead.ends.get(ahead.next) == Some(&(self.scanner.end as u32)) {
            ahead.next += 1;
        } else if let Some(value) = ahead.values.get_mut(ahead.next) {
            // What is left of the word has another value.
            *value = i64::MIN;
        }
        Some(character)
    }

    /// The character of `length` bytes that starts the next word. The whole word is taken, so that
    /// a message can show it.
    #[cold]
    fn wide_char(&mut self, length: usize) -> Option<char> {
        from_utf8(self.scanner.word()?.get(..length)?).ok()?.chars().next()
    }

    /// Takes the text before the next line break, and returns what `trim` leaves of it.
    #[inline(always)]
    #[track_caller]
    fn rest_of_line(&mut self, trim: impl Fn(&str) -> &str) -> String {
        let (scanner, ahead) = (&mut self.scanner, &mut self.ahead);
        let unread = &scanner.text[scanner.end..];
        let quick = ahead.first_line.and_then(|first_line| first_line(unread));
        if let Some(line) = quick.or_else(|| first_line(unread)) {
            (scanner.start, scanner.end) = (scanner.end, scanner.end + line.len());
            while ahead.ends.get(ahead.next).map_or(false, |&end| end as usize <= scanner.end) {
                ahead.next += 1;
            }
            return trim(line).into();
        }
        // The scanner's text may move now, so the positions of the words ahead are forgotten.
        ahead.next = ahead.ends.len();
        match scanner.take_while(|byte| byte != b'\n').map(from_utf8) {
            Some(Ok(line)) => trim(line).into(),
            _ => self.reject("a line of UTF-8, up to 64 MiB"),
        }
    }

    /// The word or line that was taken last.
    #[inline]
    pub(super) fn taken(&self) -> &[u8] {
        &self.scanner.text[self.scanner.start..self.scanner.end]
    }
}

/// The first line of `text`, if it has arrived whole and is UTF-8.
fn first_line(text: &[u8]) -> Option<&str> {
    from_utf8(&text[..position(text, b'\n', |byte| byte == b'\n')?]).ok()
}

/// The position of the first byte that `is_end`. No such byte is above `highest`, so the bytes
/// above it are passed eight at a time. This gives up on the last few bytes of `text`.
#[inline(always)]
fn position(text: &[u8], highest: u8, is_end: impl Fn(u8) -> bool) -> Option<usize> {
    let mut at = 0;
    loop {
        let bytes = u64::from_le_bytes(text.get(at..at + 8)?.try_into().unwrap());
        let low = bytes.wrapping_sub(EACH * (highest as u64 + 1)) & !bytes & (EACH * 0x80);
        if low == 0 {
            at += 8;
            continue;
        }
        at += low.trailing_zeros() as usize / 8;
        if is_end(text[at]) {
            return Some(at);
        }
        at += 1;
    }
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
