//! Which builds a piece of code is part of.

use crate::bundler::macros::Macros;
use crate::bundler::tokens::{Kind, Tokens};
use std::collections::BTreeSet;
use std::ops::Range;

/// In this order, `all` is the least of its parts and `any` the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Built {
    /// Cargo leaves it out, as it does tests.
    Never,
    /// Not in the judge's build as this machine makes it, but perhaps on another platform.
    Elsewhere,
    /// A macro decides, so it may be built here and elsewhere in different ways.
    Perhaps,
    Here,
    Always,
}

impl Built {
    /// Whether some build may need more for this code than the compiler here has told.
    pub fn is_uncertain(self) -> bool {
        matches!(self, Built::Elsewhere | Built::Perhaps)
    }
}

pub struct Conditions<'a> {
    /// The cfgs that Cargo sets for this crate.
    pub cargo: &'a BTreeSet<String>,
    /// Those that rustc and the judge set.
    pub host: &'a BTreeSet<String>,
    /// Only then may someone build it with a cfg of their own.
    pub is_users_own: bool,
}

impl Conditions<'_> {
    pub fn evaluate(&self, tokens: &Tokens, condition: Range<usize>) -> Built {
        let name = tokens.text(condition.start);
        if condition.is_empty() || tokens.has(condition.clone(), "$") {
            return Built::Perhaps;
        }
        let parts = || tokens.list(tokens.inside(condition.start + 1)).into_iter();
        let values = || parts().map(|part| self.evaluate(tokens, part));
        let option: String = condition.clone().map(|at| tokens.text(at)).collect();
        match name {
            "all" => values().min().unwrap_or(Built::Always),
            "any" => values().max().unwrap_or(Built::Never),
            "not" => match values().next() {
                Some(Built::Never) => Built::Always,
                Some(Built::Elsewhere) => Built::Here,
                Some(Built::Always) => Built::Never,
                Some(Built::Here) => Built::Elsewhere,
                Some(Built::Perhaps) | None => Built::Perhaps,
            },
            _ if name == "true" || self.cargo.contains(&option) => Built::Always,
            "false" | "feature" | "test" | "doc" | "doctest" | "docsrs" | "miri" => Built::Never,
            _ if self.host.contains(&option) => Built::Here,
            "unix" | "windows" | "debug_assertions" | "overflow_checks" | "panic" => {
                Built::Elsewhere
            }
            _ if name.starts_with("target_") || self.is_users_own => Built::Elsewhere,
            _ => Built::Never,
        }
    }

    /// Where an attribute lets the code that it stands on be built.
    pub fn of_attribute(&self, tokens: &Tokens, attribute: Range<usize>) -> Built {
        match tokens.text(attribute.start) {
            "test" | "bench" if attribute.len() == 1 => Built::Never,
            "cfg" => self.of_call(tokens, attribute.start + 1),
            _ => Built::Always,
        }
    }

    /// The condition that comes first in the brackets of `cfg`, `cfg_attr` or `cfg!`.
    pub fn of_call(&self, tokens: &Tokens, open: usize) -> Built {
        let first = tokens.list(tokens.inside(open)).into_iter().next();
        first.map_or(Built::Perhaps, |condition| self.evaluate(tokens, condition))
    }

    /// Sets `built` on the tokens of a crate.
    pub fn mark(&self, tokens: &mut Tokens) {
        for at in 0..tokens.len() {
            if let Some(attribute) = tokens.attribute(at).filter(|_| !tokens.is_in_matcher(at)) {
                if tokens.text(attribute.start) == "cfg_attr" {
                    let built = self.of_call(tokens, attribute.start + 1);
                    limit(tokens, at..attribute.end + 1, built);
                }
                let built = self.of_attribute(tokens, attribute);
                if built != Built::Always {
                    limit(tokens, extent(tokens, at), built);
                }
            }
            // These choose among branches in ways of their own.
            if let Some(arguments) = tokens.call(at)
                && matches!(tokens.text(at), "cfg_select" | "cfg_if")
            {
                limit(tokens, arguments, Built::Perhaps);
            }
        }
    }

    /// Whether a token is in code that does not run here, such as `if cfg!(debug_assertions)`.
    pub fn is_idle(&self, tokens: &Tokens, at: usize) -> bool {
        let is_idle_block = |block: usize| {
            let test = block.checked_sub(1).and_then(|close| tokens[close].parent);
            test.is_some_and(|open| {
                tokens[open].end == block
                    && tokens.follows(open, &["if", "cfg", "!"])
                    && self.of_call(tokens, open) < Built::Here
            })
        };
        tokens[at].built < Built::Perhaps || tokens.groups(at).any(is_idle_block)
    }
}

/// A macro with code for another build may put its arguments there.
pub fn mark_arguments(tokens: &mut Tokens, macros: &Macros) {
    let conditional = macros.with(|at, found| {
        tokens[at].built.is_uncertain()
            || found.contains(tokens.text(at)) && tokens.call(at).is_some()
    });
    for at in 0..tokens.len() {
        if let Some(arguments) = tokens.call(at).filter(|_| conditional.contains(tokens.text(at))) {
            limit(tokens, arguments, Built::Perhaps);
        }
    }
}

pub fn limit(tokens: &mut Tokens, range: Range<usize>, built: Built) {
    tokens[range].iter_mut().for_each(|token| token.built = token.built.min(built));
}

/// The attribute at `at` with what it stands on. This has to work inside macros too.
fn extent(tokens: &Tokens, mut at: usize) -> Range<usize> {
    let (start, around) = (at, tokens[at].parent.map_or(0..tokens.len(), |x| tokens.inside(x)));
    if tokens.next(at) == "!" {
        return around;
    }
    at = tokens.attributes(at).last().map_or(at, |last| last.end + 1);
    let (mut commas_end, mut braces_end) = (true, true);
    for at in tokens.outermost(at..around.end) {
        let end = tokens[at].end;
        match tokens.text(at) {
            "let" | "static" | "const" | "use" | "type" if commas_end => {
                (commas_end, braces_end) = (false, false);
            }
            "fn" if tokens[end].kind == Kind::Word => (commas_end, braces_end) = (false, true),
            "impl" | "struct" | "enum" | "trait" | "for" | "if" | "while" => commas_end = false,
            ";" => return start..end,
            "," if commas_end => return start..end,
            // In `cfg_if!`, an `else` starts another branch.
            "{" if tokens.text(end) == "else" && tokens.previous(start) != "if" => {}
            "{" if braces_end && tokens.text(end) != "=" => return start..end,
            _ => {}
        }
    }
    start..around.end
}
