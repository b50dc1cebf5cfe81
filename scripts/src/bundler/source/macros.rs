//! What can be told of macros without expanding them. A macro is known by its name alone, so two
//! with one name count as one.

use super::reachable;
use super::tokens::{Built, Tokens};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Macros {
    /// For each name, the tokens of the rules of every `macro_rules` that has it.
    rules: BTreeMap<String, Vec<Range<usize>>>,
    /// For each macro, the names of the macros that its rules call.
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
        reachable([name], |caller| self.calls.get(caller).into_iter().flatten().map(String::as_str))
    }

    /// The tokens of every rule that the call whose name is at `call` may come to use.
    pub fn expansion<'a>(&'a self, tokens: &'a Tokens, call: usize) -> impl Iterator<Item = usize> {
        let names = if tokens[call].is_std { Vec::new() } else { self.reached(tokens.text(call)) };
        names.into_iter().flat_map(|name| self.rules(name)).flat_map(Range::clone)
    }

    /// The macros that have a token which passes the test, and those that call such a macro.
    pub fn containing(&self, tokens: &Tokens, test: impl Fn(usize) -> bool) -> BTreeSet<String> {
        self.find_all(|at, found| {
            test(at) || tokens.call(at).is_some() && found.contains(tokens.text(at))
        })
    }

    /// The macros that have a token which passes the test. The test is given the macros that have
    /// been found so far, and is repeated until it finds no more.
    pub fn find_all(&self, test: impl Fn(usize, &BTreeSet<String>) -> bool) -> BTreeSet<String> {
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

    /// The word at `at` or, if that is a macro's `$variable`, the names that the call at `call` may
    /// put there. For `$t` in `($name:ident, $t:ty) => …` and `define!(Small, u8)`, that is `u8`:
    /// the name in the same place, counting by commas. In a repetition it is every argument.
    pub fn names_at<'a>(&self, tokens: &'a Tokens, call: Option<usize>, at: usize) -> Vec<&'a str> {
        if tokens.previous(at) != "$" {
            return vec![tokens.text(at)];
        }
        let Some(call) = call else { return Vec::new() };
        let arguments = tokens.call(call).unwrap_or_default();
        let names = |range: Range<usize>| {
            range.filter(|&at| tokens[at].is_name()).map(|at| tokens.text(at))
        };
        let is_declaration = |other| tokens.starts(other, &["$", tokens.text(at), ":"]);
        let rules = self.rules(tokens.text(call)).iter().find(|rules| rules.contains(&at));
        let declaration = rules.and_then(|rules| {
            (rules.start..at).rfind(|&x| is_declaration(x) && tokens.is_in_matcher(x))
        });
        let place = declaration.and_then(|declaration| {
            let matcher =
                tokens[declaration].parent.filter(|&open| tokens.previous(open) != "$")?;
            let parts = tokens.list(tokens.inside(matcher));
            let index = parts.iter().position(|part| part.contains(&declaration))?;
            let is_earlier_name =
                |x| tokens.text(x) == ":" && matches!(tokens.next(x), "ident" | "ty" | "tt");
            let earlier = (parts[index].start..declaration).filter(|&x| is_earlier_name(x)).count();
            names(tokens.list(arguments.clone()).get(index)?.clone()).nth(earlier)
        });
        // In `$($length:expr => $t:ident),*`, each `$t` is a name that comes after `=>`.
        let is_after_arrow = |at: usize| tokens.follows(at, &["=", ">"]);
        let has_arrow = declaration.is_some_and(is_after_arrow);
        let fitting = arguments.filter(|&at| !has_arrow || is_after_arrow(at));
        place.map_or_else(|| fitting.flat_map(|at| names(at..at + 1)).collect(), |name| vec![name])
    }
}
