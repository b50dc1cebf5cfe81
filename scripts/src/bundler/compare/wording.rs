//! Allowing a message for stderr to read differently in a bundle.
//!
//! `assert!(x < crate::LIMIT)` quotes its condition, in which the bundle has `crate::lib::LIMIT`,
//! and `dbg!(x)` gives its line. Nothing else about such a call may differ.

use super::Line;
use crate::bundler::rustc::{Code, Step};
use crate::bundler::source::{Program, STDERR_MACROS, is_in_message};
use std::collections::BTreeSet;

/// The macros whose text depends on where they are called. The loader has already replaced or
/// refused each call whose value could reach stdout.
const POSITIONAL: [&str; 4] = ["dbg", "line", "column", "module_path"];

pub struct Wording<'a> {
    program: &'a Program,
    /// The macros that write to stderr, and that turn code into text for no other purpose.
    quoting: BTreeSet<String>,
}

impl<'a> Wording<'a> {
    pub fn new(program: &'a Program) -> Wording<'a> {
        let (tokens, macros) = (&program.tokens, &program.macros);
        let to_stderr = macros.containing(tokens, |at| {
            let word = tokens.text(at);
            word == "stderr" || STDERR_MACROS.contains(&word) && tokens.call(at).is_some()
        });
        let quoting_elsewhere = macros.find_all(|at, found| {
            let word = tokens.text(at);
            (word == "stringify" || found.contains(word))
                && tokens.call(at).is_some()
                && !is_in_message(tokens, at)
        });
        let mut quoting = &to_stderr - &quoting_elsewhere;
        quoting.extend(STDERR_MACROS.map(String::from));
        Wording { program, quoting }
    }

    /// Whether a line of the crates and one of the bundle differ only in the text of a message.
    pub fn excuses(&self, crates: (&Line, &Code), bundle: (&Line, &Code)) -> bool {
        let ((text, step), tokens) = (crates.0, &self.program.tokens);
        let Some(at) = step.at else { return false };
        let mut calls = tokens.calls_around(at).chain(tokens.call_from(at));
        let is_message =
            is_in_message(tokens, at) || calls.any(|x| self.quoting.contains(tokens.text(x)));
        // A path has been respelled, or a feature has become `all()`.
        let is_respelled =
            is_message && ["::", "()"].iter().any(|x| bundle.0.1.strings.contains(x));
        let has_moved = || (text.contains('^') || text.contains("i32 ")) && self.has_position(at);
        (is_respelled || has_moved())
            && without_constants(text).eq(without_constants(&bundle.0.0))
            && referenced(step, crates.1).eq(referenced(bundle.0.1, bundle.1))
    }

    /// Whether the innermost macro call at a token gives its own position.
    fn has_position(&self, at: usize) -> bool {
        let (tokens, macros) = (&self.program.tokens, &self.program.macros);
        let call = tokens.call_from(at).or(tokens.calls_around(at).next());
        let written = call.and_then(|call| Some(call..tokens.call(call)?.end)).unwrap_or_default();
        let calls = written.filter(|&at| tokens.call(at).is_some());
        let mut called = calls.flat_map(|call| macros.reached(tokens.text(call)));
        called.any(|name| POSITIONAL.contains(&name) && macros.rules(name).is_empty())
    }
}

/// The words of an instruction, less its symbols and its numbers, such as a string's length.
fn without_constants(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ')
        .filter(|word| !word.starts_with(|x: char| "^@".contains(x) || x.is_ascii_digit()))
}

/// The names of what a step refers to. std's formatting has a string's length in the name of its
/// function, as in `Arguments::new::<12, 1>`, so numbers are left out of such names.
fn referenced(step: &Step, code: &Code) -> impl Iterator<Item = String> {
    step.references
        .iter()
        .map(|&index| &code.definitions[index])
        .map(|used| used.name.replace(|x: char| x.is_ascii_digit() && !used.depends_on_program, ""))
}
