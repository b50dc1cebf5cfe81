//! The comparison of an output with a case's answer, as a predicate.

mod report;
mod scan;
mod window;

use crate::{Answer, text};
use anyhow::{Context, Result};
use predicates::Predicate;
use predicates::reflection::{Case, PredicateReflection, Product};
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};

/// What an output may differ in and still be right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Exact,
    /// Spaces at the ends of lines, and empty lines at the end.
    Lines,
    /// The whitespace between words.
    Tokens,
    /// As `Tokens`, and numbers by this much, absolutely or relative to the answer.
    Float(f64),
}

/// Holds for an output that matches the answer. A digest is always matched exactly.
pub struct Expected {
    pub answer: Answer,
    pub tolerance: Tolerance,
}

/// An output that can be read more than once: bytes from assert_cmd, or a file from the runner.
pub trait Output {
    fn read_from_start(&self) -> io::Result<impl Read>;
}

impl Output for [u8] {
    fn read_from_start(&self) -> io::Result<impl Read> {
        Ok(self)
    }
}

impl Output for File {
    fn read_from_start(mut self: &Self) -> io::Result<impl Read> {
        self.rewind().map(|()| self)
    }
}

impl Expected {
    /// How the output differs, if it does.
    fn difference(&self, output: &(impl Output + ?Sized)) -> Result<Option<String>> {
        let path = match &self.answer {
            Answer::Text(path) => path,
            Answer::Digest(path) => {
                let file = text::read(path)?.to_ascii_lowercase();
                let is_digest =
                    |x: &&str| x.len() == 64 && x.bytes().all(|x| x.is_ascii_hexdigit());
                let expected = file.split_whitespace().find(is_digest);
                let expected =
                    expected.with_context(|| format!("{} holds no SHA-256", path.display()))?;
                let found = text::sha256(output.read_from_start()?)?;
                let report = format!("the SHA-256 differs\nexpected {expected}\ngot      {found}");
                return Ok((found != expected).then_some(report));
            }
        };
        let scan = |tolerance| -> Result<_> {
            Ok(scan::first_difference(
                &mut text::open(path)?,
                &mut output.read_from_start()?,
                tolerance,
            )?)
        };
        let Some(offsets) = scan(self.tolerance)? else { return Ok(None) };
        let is_strict = matches!(self.tolerance, Tolerance::Exact | Tolerance::Lines);
        let only_whitespace = is_strict && scan(Tolerance::Tokens)?.is_none();
        let (answer, output) = (&mut text::open(path)?, &mut output.read_from_start()?);
        Ok(Some(report::describe([answer, output], offsets, only_whitespace)?))
    }
}

impl<T: Output + ?Sized> Predicate<T> for Expected {
    fn eval(&self, output: &T) -> bool {
        self.find_case(true, output).is_some()
    }

    /// A failed case has one product: the `difference`, or the `error` that kept it from being
    /// known.
    fn find_case<'a>(&'a self, expected: bool, output: &T) -> Option<Case<'a>> {
        let fault = match self.difference(output) {
            Ok(difference) => difference.map(|text| Product::new("difference", text)),
            Err(error) => Some(Product::new("error", format!("{error:#}"))),
        };
        let case = (fault.is_none() == expected).then(|| Case::new(Some(self), expected))?;
        Some(fault.into_iter().fold(case, Case::add_product))
    }
}

impl PredicateReflection for Expected {}

impl fmt::Display for Expected {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Answer::Text(path) | Answer::Digest(path)) = &self.answer;
        write!(formatter, "matches {}", path.display())
    }
}
