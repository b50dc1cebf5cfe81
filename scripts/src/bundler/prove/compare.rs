//! Comparing the code of a bundle with that of its crates.
//!
//! Each of the program's own functions that can run must be there in both, with the same
//! instructions, callees and data. What std does then follows from its functions' names.

use crate::bundler::closure;
use crate::bundler::ir::{Code, Function, Step, opcode};
use crate::bundler::messages::is_in_message;
use crate::bundler::program::Program;
use std::collections::{BTreeMap, BTreeSet};

/// std's macros that write code, or its place, to stderr.
const QUOTING: [&str; 13] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "panic",
    "todo",
    "unimplemented",
    "unreachable",
];
/// Instructions that only move values about, and so vary with the edition.
const PLUMBING: [&str; 8] = [
    "alloca",
    "extractvalue",
    "getelementptr",
    "insertvalue",
    "load",
    "trunc",
    "unreachable",
    "zext",
];
const PANICS_AND_COPIES: [&str; 3] = ["core::panicking", "std::panicking", "llvm.mem"];
const DROP: &str = "core::ptr::drop_in_place";
/// std's types whose drop another part of a program can notice.
const GUARDS: [&str; 4] = ["core::cell::BorrowRef", "Guard", "BufWriter", "LineWriter"];

pub struct Comparison<'a> {
    program: &'a Program,
    whole: &'a Code,
    /// Whether the crates were compiled by other rules than the bundle: in another edition, or
    /// with a `#[non_exhaustive]` that holds only between crates.
    rules_differ: bool,
    /// The macros that write code to stderr, and nowhere else.
    quoting: BTreeSet<String>,
}

impl<'a> Comparison<'a> {
    pub fn new(program: &'a Program, whole: &'a Code, edition: u16) -> Comparison<'a> {
        let (tokens, macros) = (&program.tokens, &program.macros);
        let calls = |at, names: &[&str], found: &BTreeSet<String>| {
            tokens.call(at).is_some()
                && (names.contains(&tokens.text(at)) || found.contains(tokens.text(at)))
        };
        let to_stderr =
            macros.with(|at, found| calls(at, &QUOTING, found) || tokens.text(at) == "stderr");
        let elsewhere = macros.with(|at, found| {
            calls(at, &["stringify"], found)
                && !to_stderr.contains(tokens.text(at))
                && !is_in_message(tokens, at)
        });
        let mut quoting = &to_stderr - &elsewhere;
        quoting.extend(QUOTING.map(String::from));
        let rules_differ =
            program.crates.iter().any(|krate| krate.edition_within(edition) != edition)
                || tokens.has(0..tokens.len(), "non_exhaustive");
        Comparison { program, whole, rules_differ, quoting }
    }

    /// The token of the first thing that the bundle does differently.
    pub fn difference(&self, bundle: &Code) -> Option<usize> {
        let (expected, found) = (own_functions(self.whole), own_functions(bundle));
        let changed = found
            .iter()
            .find_map(|(key, function)| self.compare(expected.get(key)?, function, bundle));
        // Which of a library's functions are compiled depends on what can be called from outside.
        let keys =
            expected.keys().chain(found.keys()).filter(|_| self.program.solution().is_some());
        let mut unmatched =
            keys.filter(|key| !expected.contains_key(key) || !found.contains_key(key));
        changed.or(unmatched.next().map(|(at, _)| *at))
    }

    fn compare(&self, expected: &Function, found: &Function, bundle: &Code) -> Option<usize> {
        let is_same = |(a, b): &(&Step, &Step)| {
            a.text == b.text || self.is_message(a, self.whole) && self.is_message(b, bundle)
        };
        let mut changes =
            expected.steps.iter().zip(&found.steps).filter(|pair| !is_same(pair)).peekable();
        if changes.peek().is_none() && expected.steps.len() == found.steps.len() {
            return None;
        }
        if !self.rules_differ {
            return changes.find_map(|(step, _)| step.at).or(expected.at);
        }
        let (before, after) = (self.effects(expected, self.whole), self.effects(found, bundle));
        let is_unmatched =
            |effect: &String| before.get(effect).map(Vec::len) != after.get(effect).map(Vec::len);
        let (_, places) = before.iter().chain(&after).find(|(effect, _)| is_unmatched(effect))?;
        places[0].or(expected.at)
    }

    /// Whether a step hands text to a message for stderr, where a path may be spelled differently.
    fn is_message(&self, step: &Step, code: &Code) -> bool {
        let is_std = step.callee.is_none_or(|callee| code.functions[callee].at.is_none());
        let tokens = &self.program.tokens;
        step.at.filter(|_| step.has_data && is_std).is_some_and(|at| {
            let mut calls = tokens.calls_around(at).chain(tokens.call_from(at));
            is_in_message(tokens, at) || calls.any(|call| self.quoting.contains(tokens.text(call)))
        })
    }

    /// What a function does, apart from how: each operation with its constants and its places, and
    /// which calls may follow which.
    fn effects(&self, function: &Function, code: &Code) -> BTreeMap<String, Vec<Option<usize>>> {
        let operations: Vec<_> = function.steps.iter().map(|x| self.operation(x, code)).collect();
        let is_call =
            |index: usize| operations[index].is_some() && function.steps[index].callee.is_some();
        let callee = |index: usize| code.callee(&function.steps[index]);
        // Each step that can run, with each call that may have come last before it.
        let seen = closure((!operations.is_empty()).then_some((0, "")), |(index, last_call)| {
            let last_call = if is_call(index) { callee(index) } else { last_call };
            function.steps[index].next.iter().map(move |&next| (next, last_call))
        });
        let mut effects = BTreeMap::<_, Vec<_>>::new();
        for &(index, last_call) in seen.iter().filter(|x| is_call(x.0)) {
            effects.insert(
                format!("{last_call} then {}", callee(index)),
                vec![function.steps[index].at],
            );
        }
        // An edition may copy a drop into both arms of a branch, so drops are not counted.
        for index in seen.into_iter().map(|(index, _)| index).collect::<BTreeSet<_>>() {
            let step = &function.steps[index];
            if let Some(operation) = operations[index].clone().filter(|x| !x.starts_with(DROP)) {
                effects.entry(operation).or_default().push(step.at);
            }
        }
        effects
    }

    /// What a step does, unless it is of a kind in which editions differ harmlessly.
    fn operation(&self, step: &Step, code: &Code) -> Option<String> {
        let (callee, constants) = (code.callee(step), constants(&step.text));
        let name = if callee.is_empty() { opcode(&step.text) } else { callee };
        let iterates_slice = (name.starts_with("<&") && name.ends_with("IntoIterator>::into_iter")
            || name.ends_with("]>::iter"))
            && step.callee.is_some_and(|callee| code.functions[callee].at.is_none());
        let is_harmless = match name {
            // A flag that says whether a value is still to be dropped.
            "store" => {
                constants.is_empty()
                    || step.text.starts_with("store i8 ") && matches!(constants[..], ["0" | "1"])
            }
            "ret" | "br" => constants.is_empty(),
            _ if name.starts_with(DROP) => !is_noticeable(code, step),
            _ => PLUMBING.contains(&name) || PANICS_AND_COPIES.iter().any(|x| name.starts_with(x)),
        };
        let name = if name == "invoke" { "call" } else { name };
        (!is_harmless && !iterates_slice && !self.is_message(step, code))
            .then(|| format!("{name} {constants:?}"))
    }
}

fn own_functions(code: &Code) -> BTreeMap<(usize, &str), &Function> {
    code.functions
        .iter()
        .filter_map(|function| Some(((function.at?, &*function.name), function)))
        .collect()
}

fn is_noticeable(code: &Code, drop: &Step) -> bool {
    let is_guard = |name: &str| {
        name.ends_with("Drop>::drop")
            && !name.starts_with("<alloc::")
            && GUARDS.iter().any(|guard| name.contains(guard))
    };
    code.reach(&drop.functions, |_| true).iter().any(|x| x.at.is_some() || is_guard(&x.name))
}

/// The numbers and symbols among an instruction's operands.
fn constants(text: &str) -> Vec<&str> {
    let words: Vec<_> =
        text.split([' ', ',', '\n']).map(|word| word.trim_end_matches(')')).collect();
    let is_constant = |word: &str| {
        word.starts_with(|x: char| x.is_ascii_digit() || "-@".contains(x)) && !word.contains('(')
            || matches!(word, "true" | "false")
    };
    words
        .windows(2)
        .filter(|pair| pair[0] != "align" && is_constant(pair[1]))
        .map(|pair| pair[1])
        .collect()
}
