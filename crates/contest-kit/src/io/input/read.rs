//! Typed reads, and the message for input that is not what a read expects.

use super::{fail, Input, TEXT_LIMIT};
use std::{fmt::Display, ops::RangeInclusive, str};

impl Input<'_> {
    /// Reads an integer, a finite float, a `String` (one word) or a `char` (a word of one).
    #[inline]
    pub fn read<T: Readable>(&mut self) -> T {
        self.value().unwrap_or_else(|| self.reject(T::KIND))
    }

    /// Reads a value that must lie in `range`.
    pub fn read_in<T: Readable + PartialOrd + Display>(&mut self, range: RangeInclusive<T>) -> T {
        match self.value() {
            Some(value) if range.contains(&value) => value,
            _ => self.reject(&format!("{} from {} to {}", T::KIND, range.start(), range.end())),
        }
    }

    /// Reads `count` values.
    pub fn vec<T: Readable>(&mut self, count: usize) -> Vec<T> {
        // The iterator's length is unknown, so a wild count allocates nothing.
        (0..count).map_while(|_| Some(self.read())).collect()
    }

    /// Reads a word's bytes without copying them. For text to keep, use `read::<String>()`.
    #[inline]
    pub fn word(&mut self) -> &[u8] {
        if !self.take(false, TEXT_LIMIT) {
            self.reject("a word of up to 64 MiB");
        }
        self.taken()
    }

    /// Reads a line, which may be empty, without its line break. After a value, that is the rest
    /// of the value's line or, if nothing else is on it, the next line.
    pub fn line(&mut self) -> String {
        let mid_line = self.stop > 0 && self.buffer[self.stop] != b'\n';
        match (self.take(true, TEXT_LIMIT), str::from_utf8(self.taken())) {
            (true, Ok(line)) if !mid_line => line.trim_end_matches('\r').into(),
            (true, Ok(rest)) if rest.trim().is_empty() => self.line(),
            (true, Ok(rest)) => rest.trim().into(),
            _ => self.reject("a line of UTF-8, up to 64 MiB"),
        }
    }

    /// Reads `rows` words of `columns` bytes, each one of `symbols`. With no symbols, any will do.
    pub fn grid(&mut self, rows: usize, columns: usize, symbols: &str) -> Vec<Vec<u8>> {
        // Looking for one symbol at a time compiles to vector code.
        let count = |cells: &[u8], symbol| cells.iter().map(|&x| (x == symbol) as u8).sum::<u8>();
        let valid = |cells: &[u8]| symbols.bytes().map(|x| count(cells, x) as usize).sum();
        let mut grid = Vec::new();
        for row in 1..=rows {
            if !self.take(false, TEXT_LIMIT) || self.taken().len() != columns {
                self.reject(&format!("{columns} characters in row {row}"));
            }
            if !symbols.is_empty() && self.taken().chunks(128).any(|x| x.len() > valid(x)) {
                self.reject(&format!("only characters from {symbols:?} in row {row}"));
            }
            grid.push(self.taken().to_vec());
        }
        grid
    }

    /// Ends the solution because the value just read is not what was `expected`.
    pub fn reject(&self, expected: &str) -> ! {
        let found = match self.taken() {
            [] => "the end of input".into(),
            text if text.len() > 24 => format!("\"{}\"...", text[..24].escape_ascii()),
            text => format!("\"{}\"", text.escape_ascii()),
        };
        fail(format!("expected {expected}, found {found}"))
    }

    #[inline(always)]
    fn value<T: Readable>(&mut self) -> Option<T> {
        self.take(false, T::LIMIT).then(|| T::parse(self))?
    }

    #[cold]
    fn parse<T: str::FromStr>(&self) -> Option<T> {
        str::from_utf8(self.taken()).ok()?.parse().ok()
    }
}

/// A type that [`Input::read`] can read.
pub trait Readable: Sized {
    /// What a message calls it.
    const KIND: &'static str;
    /// The most bytes in its text.
    const LIMIT: usize;
    /// The word just taken, if it is a value of this type.
    fn parse(input: &Input) -> Option<Self>;
}

macro_rules! readable {
    ($($name:ty),*: $kind:literal, $limit:expr, |$input:ident| $parse:expr) => {$(
        impl Readable for $name {
            const KIND: &'static str = concat!($kind, " (", stringify!($name), ")");
            const LIMIT: usize = $limit;
            #[inline(always)]
            fn parse($input: &Input) -> Option<Self> {
                $parse
            }
        }
    )*};
}

readable!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize:
    "an integer", 512, |input| input.integer().or_else(|| input.parse()));
readable!(f32, f64: "a number", 512, |input| input.parse().filter(|x: &Self| x.is_finite()));
readable!(char, String: "UTF-8 text", TEXT_LIMIT, |input| input.parse());
