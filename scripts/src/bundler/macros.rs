//! What can be told of macros without expanding them. They are known by their names alone.

use super::closure;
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
        closure([name], |caller| self.calls.get(caller).into_iter().flatten().map(String::as_str))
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
