//! What can be told of macros without expanding them. They are known by their names alone.

use super::load::Built;
use super::tokens::Tokens;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Macros {
    /// The rules of each `macro_rules` with that name.
    rules: BTreeMap<String, Vec<Range<usize>>>,
    /// The macros that each one calls.
    calls: BTreeMap<String, BTreeSet<String>>,
}

impl Macros {
    pub fn find(tokens: &Tokens) -> Macros {
        let mut macros = Macros { rules: BTreeMap::new(), calls: BTreeMap::new() };
        for open in (0..tokens.len()).filter(|&at| tokens[at].end > at + 1) {
            if let Some(name) = tokens.defined_by(open)
                && tokens[open].built != Built::Never
            {
                let calls = tokens.inside(open).filter(|&at| tokens.call(at).is_some());
                let called = macros.calls.entry(name.into()).or_default();
                called.extend(calls.map(|at| tokens[at].text.clone()));
                macros.rules.entry(name.into()).or_default().push(tokens.inside(open));
            }
        }
        macros
    }

    pub fn rules(&self, name: &str) -> &[Range<usize>] {
        self.rules.get(name).map_or(&[], Vec::as_slice)
    }

    /// The macro with this name, and those that it calls, directly or not.
    pub fn reached<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let mut found = vec![name];
        for next in 0.. {
            let Some(&caller) = found.get(next) else { break };
            for callee in self.calls.get(caller).into_iter().flatten() {
                if !found.contains(&&**callee) {
                    found.push(callee);
                }
            }
        }
        found
    }

    /// The tokens of every rule that the call whose name is at `call` may come to use.
    pub fn expansion<'a>(&'a self, tokens: &'a Tokens, call: usize) -> impl Iterator<Item = usize> {
        let names = if tokens[call].is_std { Vec::new() } else { self.reached(tokens.text(call)) };
        names.into_iter().flat_map(|name| self.rules(name)).flat_map(Range::clone)
    }

    /// The macros with a token that passes the test, given those that have been found so far.
    pub fn with(&self, test: impl Fn(usize, &BTreeSet<String>) -> bool) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        loop {
            let before = found.len();
            for (name, rules) in &self.rules {
                let mut tokens = rules.iter().flat_map(Range::clone);
                if !found.contains(name) && tokens.any(|at| test(at, &found)) {
                    found.insert(name.clone());
                }
            }
            if found.len() == before {
                return found;
            }
        }
    }
}

/// Whether a token is in a message for stderr, where a bundle may differ from its crate.
pub fn is_in_message(tokens: &Tokens, at: usize) -> bool {
    let is_message_of = |call: usize| {
        let arguments = tokens.list(tokens.call(call).unwrap_or_default());
        let is_from = |first: usize| arguments.get(first).is_some_and(|x| x.start <= at);
        match tokens.text(call) {
            "eprint" | "eprintln" | "panic" | "unreachable" | "todo" | "unimplemented" => true,
            "assert" | "debug_assert" => is_from(1),
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => is_from(2),
            "write" | "writeln" => arguments.first().is_some_and(|x| is_stderr(tokens, x.clone())),
            _ => false,
        }
    };
    let is_expectation =
        |open| tokens.follows(open, &[".", "expect"]) || tokens.follows(open, &[".", "expect_err"]);
    tokens.calls_around(at).chain(tokens.call_from(at)).any(is_message_of)
        || tokens.groups(at).any(is_expectation)
}

/// Whether an expression is `stderr()`, or a variable that a `let` made of it.
fn is_stderr(tokens: &Tokens, expression: Range<usize>) -> bool {
    let last = expression.end - 1;
    let start = tokens.groups(last).last().unwrap_or(0);
    let binds = |&at: &usize| {
        tokens.text(at) == tokens.text(last)
            && (tokens.previous(at) == "let" || tokens.follows(at, &["let", "mut"]))
            && tokens[at].parent.is_some_and(|block| tokens[block].end > last)
    };
    let binding = (start..last).rfind(binds).into_iter();
    let value = binding.flat_map(|at| (at..last).take_while(|&at| tokens.text(at) != ";"));
    expression.chain(value).any(|at| tokens.starts(at, &["stderr", "("]))
}
