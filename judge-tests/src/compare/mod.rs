//! The comparison of an output with a case's answer, as a predicate.

mod report;
mod scan;
mod window;

use crate::{Answer, Comparison, Settings, text};
use anyhow::{Context, Result};
use predicates::Predicate;
use predicates::reflection::{Case, PredicateReflection, Product};
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

/// What an output may differ in and still be right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Exact,
    /// Spaces at the ends of lines, and empty lines at the end.
    Lines,
    /// The whitespace between words.
    Tokens,
    /// The whitespace between words, and the value of a number by this much, absolutely or relative
    /// to the answer. Two numbers that are both written as integers must be the same.
    Float(f64),
}

/// The words in which the case of an ASCII letter does not matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IgnoreCase {
    Never,
    YesNo,
    Always,
}

/// A predicate that holds for an output that matches the answer. A digest is always matched
/// exactly.
pub struct Expected {
    pub answer: Answer,
    pub tolerance: Tolerance,
    pub ignore_case: IgnoreCase,
}

/// What is wrong with an output.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub description: String,
    /// The numbers, from 1, of the lines of the answer and of the output that first differ.
    pub lines: [usize; 2],
}

impl Difference {
    /// The `lines` of a fault that is at no known line, so that the start of each text is shown.
    pub(crate) const NO_PLACE: [usize; 2] = [1, 1];

    pub(crate) fn anywhere(description: String) -> Difference {
        Difference { description, lines: Difference::NO_PLACE }
    }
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
    pub fn new(answer: Answer, settings: &Settings) -> Expected {
        let tolerance = match settings.comparison {
            Comparison::BuiltIn(tolerance) => tolerance,
            Comparison::Checker | Comparison::Unjudged => Tolerance::Exact,
        };
        Expected { answer, tolerance, ignore_case: settings.ignore_case }
    }

    /// How the output differs, if it does. An error means that a file could not be read.
    pub fn difference(&self, output: &(impl Output + ?Sized)) -> Result<Option<Difference>> {
        let path = match &self.answer {
            Answer::Text(path) => path,
            Answer::Digest(path) => {
                return Ok(digest_difference(path, output)?.map(Difference::anywhere));
            }
        };
        let Some(offsets) = self.scan(output, self.tolerance, self.ignore_case)? else {
            return Ok(None);
        };
        let (answer, output) = (&mut text::open(path)?, &mut output.read_from_start()?);
        Ok(Some(report::describe([answer, output], offsets)?))
    }

    /// If looser settings would pass a wrong output, returns each way in which it differs, with the
    /// setting that allows that.
    pub fn near_miss(&self, output: &(impl Output + ?Sized)) -> Result<Vec<[&'static str; 2]>> {
        let passes = |tolerance, case| anyhow::Ok(self.scan(output, tolerance, case)?.is_none());
        // A float tolerance in the settings comes from the statement, so no other is proposed.
        let is_float = matches!(self.tolerance, Tolerance::Float(_));
        let loosest = if is_float { self.tolerance } else { Tolerance::Float(1e-6) };
        if matches!(self.answer, Answer::Digest(_)) || !passes(loosest, IgnoreCase::Always)? {
            return Ok(Vec::new());
        }
        let mut ways = Vec::new();
        if !passes(loosest, self.ignore_case)? {
            ways.push(["in letter case", "ignore-case = true"]);
        }
        if !passes(self.tolerance, IgnoreCase::Always)? {
            ways.push(match passes(Tolerance::Tokens, IgnoreCase::Always)? {
                true => ["in whitespace", "compare = \"tokens\""],
                false => ["by under 1e-6", "compare = { float = 1e-6 }"],
            });
        }
        Ok(ways)
    }

    fn scan(
        &self,
        output: &(impl Output + ?Sized),
        tolerance: Tolerance,
        ignore_case: IgnoreCase,
    ) -> Result<Option<[u64; 2]>> {
        let (mut answer, mut output) = (text::open(self.answer.path())?, output.read_from_start()?);
        Ok(scan::first_difference(&mut answer, &mut output, tolerance, ignore_case)?)
    }
}

fn digest_difference(path: &Path, output: &(impl Output + ?Sized)) -> Result<Option<String>> {
    let file = text::read(path)?.to_ascii_lowercase();
    let is_digest = |word: &&str| word.len() == 64 && word.bytes().all(|x| x.is_ascii_hexdigit());
    let expected = file.split_whitespace().find(is_digest);
    let expected = expected.with_context(|| format!("{} holds no SHA-256", path.display()))?;
    let found = text::sha256(output.read_from_start()?)?;
    Ok((found != expected)
        .then(|| format!("the SHA-256 differs\nexpected {expected}\ngot      {found}")))
}

impl<T: Output + ?Sized> Predicate<T> for Expected {
    fn eval(&self, output: &T) -> bool {
        self.find_case(true, output).is_some()
    }

    fn find_case<'a>(&'a self, expected: bool, output: &T) -> Option<Case<'a>> {
        let fault = match self.difference(output) {
            Ok(difference) => difference.map(|difference| difference.description),
            Err(error) => Some(format!("{error:#}")),
        };
        let case = (fault.is_none() == expected).then(|| Case::new(Some(self), expected))?;
        Some(fault.into_iter().fold(case, |case, x| case.add_product(Product::new("fault", x))))
    }
}

impl PredicateReflection for Expected {}

impl fmt::Display for Expected {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "matches {}", self.answer.path().display())
    }
}
