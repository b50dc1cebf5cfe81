//! Comparing the code of a bundle with that of its crates.
//!
//! Each function and static that the program can reach must be in both under the same name, with
//! the same instructions, callees and data. So must the functions of the judge's crates that are
//! generic over the program's types, and those of std must be the same ones.
//!
//! There are two exceptions: `wording` lets a message for stderr read differently, and `leeway`
//! allows for what editions change.

mod drops;
mod leeway;
mod outline;
mod wording;

use super::rustc::{Code, Definition, Step, Survey};
use super::source::Program;
use drops::Drops;
use leeway::Editions;
use outline::Outline;
use std::collections::{BTreeMap, BTreeSet};
use wording::Wording;

/// An instruction in the form in which it is compared, and the step that it came from.
type Line<'a> = (String, &'a Step);

pub struct Comparison<'a> {
    program: &'a Program,
    survey: &'a Survey,
    editions: Editions<'a>,
    wording: Wording<'a>,
}

impl<'a> Comparison<'a> {
    pub fn new(program: &'a Program, survey: &'a Survey, edition: u16) -> Comparison<'a> {
        let editions = Editions::new(program, survey, edition);
        Comparison { program, survey, editions, wording: Wording::new(program) }
    }

    /// The token of the first thing that the bundle does differently from its crates.
    /// `doubtful_macros` are the items that the inliner could respell for only one of the crates
    /// that call them. Code that uses one gets no benefit of the doubt.
    pub fn difference(&self, bundle: &Code, doubtful_macros: &BTreeSet<usize>) -> Option<usize> {
        let (crates, tokens) = (&self.survey.code, &self.program.tokens);
        if crates.assembly != bundle.assembly && self.program.solution().is_some() {
            return Some(
                (0..tokens.len()).find(|&at| tokens.text(at) == "global_asm").unwrap_or(0),
            );
        }
        // Two functions in different blocks of one function may have the same name.
        let mut namesakes = BTreeMap::<&str, [Vec<&Definition>; 2]>::new();
        for (side, code) in [crates, bundle].into_iter().enumerate() {
            for definition in code.definitions.iter().filter(|x| x.depends_on_program) {
                namesakes.entry(&definition.name).or_default()[side].push(definition);
            }
        }
        let mut one_sided = None;
        for [expected, found] in namesakes.values() {
            if expected.is_empty() || found.is_empty() {
                // In a snippet, what is compiled depends on what other crates could call.
                let is_needed = |x: &&&Definition| x.is_own && self.program.solution().is_some();
                one_sided = one_sided.or(expected.iter().chain(found).find(is_needed));
                continue;
            }
            let changes = |a: &Definition| -> Vec<_> {
                found.iter().map(|b| self.change(a, b, bundle, doubtful_macros)).collect()
            };
            // Each definition must match one of its namesakes on the other side.
            let table: Vec<_> = expected.iter().map(|a| changes(a)).collect();
            let lost = table.iter().find(|row| row.iter().all(Option::is_some)).map(|row| row[0]);
            let new = (0..found.len()).find(|&b| table.iter().all(|row| row[b].is_some()));
            if let Some(change) = lost.or(new.map(|b| table[0][b])) {
                return change;
            }
        }
        one_sided.map(|definition| self.place(definition))
    }

    /// The token at which one definition in the bundle departs from the one in the crates.
    fn change(
        &self,
        expected: &Definition,
        found: &Definition,
        bundle: &Code,
        doubtful_macros: &BTreeSet<usize>,
    ) -> Option<usize> {
        if expected.steps.iter().map(|x| &x.text).eq(found.steps.iter().map(|x| &x.text)) {
            return None;
        }
        let (crates, source) = (&self.survey.code, self.source_of(expected));
        let is_in_doubt =
            source.iter().any(|&at| doubtful_macros.contains(&self.program.tokens[at].item));
        let first_change = |before: &[Line], after: &[Line]| {
            let is_same = |(a, b): (&Line, &Line)| {
                a.0 == b.0 || !is_in_doubt && self.wording.excuses((a, crates), (b, bundle))
            };
            let same = before.iter().zip(after).take_while(|&pair| is_same(pair)).count();
            let at = before.get(same).and_then(|(_, step)| step.at);
            (same < before.len().max(after.len()))
                .then(|| at.unwrap_or_else(|| self.place(expected)))
        };
        let [before, after] = [expected, found]
            .map(|x| x.steps.iter().map(|step| (step.text.clone(), step)).collect::<Vec<_>>());
        let change = first_change(&before, &after)?;

        let Some(leeway) = self.editions.leeway(expected, &source, is_in_doubt) else {
            return Some(change);
        };
        // Whatever another crate does with a closure follows from that closure, which is compared
        // itself. The exception is the order in which the closure's captures are dropped.
        let std = &self.survey.std_names;
        if !expected.is_own {
            let drops = Drops { code: crates, std };
            let is_drop = std.dropped_type(&expected.name).is_some();
            return (is_drop && expected.steps.iter().any(|step| drops.acts(step)))
                .then_some(change);
        }
        let [before, after] = [(expected, crates), (found, bundle)].map(|(function, code)| {
            let drops = Drops { code, std };
            let outline = Outline::of(function, &drops, leeway);
            let timing = drops.timing(function, &outline);
            (outline.lines, timing)
        });
        first_change(&before.0, &after.0).or((before.1 != after.1).then_some(change))
    }

    /// The tokens that a function's instructions point at, and those of the macros called there.
    fn source_of(&self, function: &Definition) -> BTreeSet<usize> {
        let (tokens, macros) = (&self.program.tokens, &self.program.macros);
        let own: BTreeSet<_> =
            function.steps.iter().filter_map(|x| x.at).chain(function.at).collect();
        let calls = own.iter().filter_map(|&at| tokens.call_from(at));
        calls.flat_map(|call| macros.expansion(tokens, call)).chain(own.iter().copied()).collect()
    }

    /// Where a definition is written or, for a static or a function of std's, where it is used.
    fn place(&self, definition: &Definition) -> usize {
        let code = &self.survey.code;
        let leads_there = |step: &&Step| {
            let reached = code.reach(&step.references, |further| further.at.is_none());
            reached.iter().any(|other| other.name == definition.name)
        };
        let steps = code.definitions.iter().flat_map(|x| &x.steps).filter(|x| x.at.is_some());
        definition.at.or_else(|| steps.filter(leads_there).find_map(|step| step.at)).unwrap_or(0)
    }
}
