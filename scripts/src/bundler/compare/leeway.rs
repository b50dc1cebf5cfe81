//! Which functions may compile differently because of their edition, and in what ways.

use crate::bundler::rustc::{Definition, Survey};
use crate::bundler::source::{Kind, Program, Tokens};
use std::collections::BTreeSet;

/// Any leeway lets a function drop its values at other points, so long as no drop that the program
/// can notice changes its turn. Edition 2024 drops the temporaries of an `if let`, and of a block's
/// last expression, earlier.
#[derive(Clone, Copy)]
pub struct Leeway {
    /// `panic!("text")` may call other functions of std, as it does from edition 2021 on.
    pub in_panics: bool,
    /// Values may be laid out and passed differently. From edition 2021 on, `|| pair.0` captures
    /// one field instead of the pair. An edit that rustc suggests has a like effect.
    pub in_moves: bool,
}

pub struct Editions<'a> {
    program: &'a Program,
    survey: &'a Survey,
    /// The bundle's edition.
    edition: u16,
    /// The closures that may capture differently in the bundle, by the names of their types.
    changed_closures: Vec<String>,
    /// Whether the program asks for the size of a closure, which shows what that captures.
    measures_closure: bool,
}

impl<'a> Editions<'a> {
    pub fn new(program: &'a Program, survey: &'a Survey, edition: u16) -> Editions<'a> {
        let own = survey.code.definitions.iter().filter(|x| x.is_own);
        let mut callees = own.flat_map(|x| &x.steps).map(|step| survey.code.callee(step));
        let measures_closure =
            callees.any(|name| name.contains("::size_of") && name.contains("{closure"));
        let mut editions =
            Editions { program, survey, edition, changed_closures: Vec::new(), measures_closure };
        let is_changed = |x: &&Definition| {
            x.name.ends_with('}') && x.at.is_some_and(|at| editions.crosses(at, 2021))
        };
        let closures = survey.code.definitions.iter().filter(is_changed);
        editions.changed_closures =
            closures.map(|closure| closure.name.replace("::<", "<")).collect();
        editions
    }

    /// The leeway for a function that is made from the `source` tokens. One that is written wholly
    /// in the bundle's edition has none, unless it handles a closure of another edition.
    pub fn leeway(
        &self,
        function: &Definition,
        source: &BTreeSet<usize>,
        is_in_doubt: bool,
    ) -> Option<Leeway> {
        let (program, code) = (self.program, &self.survey.code);
        let crosses = |year| source.iter().any(|&at| self.crosses(at, year));
        let items: BTreeSet<_> = source.iter().map(|&at| program.tokens[at].item).collect();
        let mut tokens = items.iter().flat_map(|&id| program.items[id].tokens.clone());
        let makes_closure =
            tokens.any(|at| self.crosses(at, 2021) && starts_closure(&program.tokens, at));
        let mut names =
            function.steps.iter().map(|step| code.callee(step)).chain([&*function.name]);
        let handles_closure = names.any(|name| self.has_changed_closure(name));
        let is_edited = self
            .survey
            .fixes
            .iter()
            .any(|fix| items.contains(&program.tokens[fix.tokens.start].item));
        let in_moves = (makes_closure || handles_closure || is_edited)
            && !is_in_doubt
            && !self.measures_closure;
        let in_panics = crosses(2021);
        (in_moves || in_panics || crosses(2024)).then_some(Leeway { in_panics, in_moves })
    }

    fn has_changed_closure(&self, name: &str) -> bool {
        name.contains('{') && {
            let name = name.replace("::<", "<");
            self.changed_closures.iter().any(|closure| name.contains(closure))
        }
    }

    /// Whether the rules of this edition hold for a token in its crate or in the bundle, but not in
    /// both.
    fn crosses(&self, at: usize, year: u16) -> bool {
        (self.program.crate_at(at).edition_within(self.edition) < year) != (self.edition < year)
    }
}

/// Whether a token is a `|` that comes after no operand, and so is not an "or".
fn starts_closure(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at) == "|"
        && !tokens[at - 1].is_name()
        && tokens[at - 1].kind != Kind::Literal
        && !matches!(tokens.previous(at), ")" | "]" | "|")
}
