//! Evaluating `cfg` conditions, to tell which builds each token is part of.

use crate::bundler::rustc::Rustc;
use crate::bundler::source::{Built, Crate, Kind, Macros, Tokens};
use std::collections::BTreeSet;
use std::ops::Range;

/// The cfgs under which one crate is compiled.
pub struct Conditions<'a> {
    /// The cfgs that Cargo sets for this crate, which are the same on every machine.
    cargo: &'a BTreeSet<String>,
    /// The cfgs that rustc and the judge set.
    host: &'a BTreeSet<String>,
    /// The user may build their own crate with a cfg of their choosing, such as `--cfg local`. In
    /// a crate from a registry, an unknown cfg is taken to be off everywhere.
    is_users_own: bool,
}

impl<'a> Conditions<'a> {
    pub fn of(krate: &'a Crate, rustc: &'a Rustc) -> Conditions<'a> {
        Conditions {
            cargo: &krate.options,
            host: &rustc.cfgs,
            is_users_own: krate.notice.is_none(),
        }
    }

    fn evaluate(&self, tokens: &Tokens, condition: Range<usize>) -> Built {
        let name = tokens.text(condition.start);
        if condition.is_empty() || tokens.has(condition.clone(), "$") {
            return Built::DecidedByMacro;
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
                Some(Built::DecidedByMacro) | None => Built::DecidedByMacro,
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

    /// The builds that have the code which this attribute stands on.
    pub fn of_attribute(&self, tokens: &Tokens, attribute: Range<usize>) -> Built {
        match tokens.text(attribute.start) {
            "test" | "bench" if attribute.len() == 1 => Built::Never,
            "cfg" => self.of_call(tokens, attribute.start + 1),
            _ => Built::Always,
        }
    }

    /// Evaluates the condition of a `cfg`, `cfg_attr` or `cfg!` whose bracket opens at `open`.
    pub fn of_call(&self, tokens: &Tokens, open: usize) -> Built {
        let first = tokens.list(tokens.inside(open)).into_iter().next();
        first.map_or(Built::DecidedByMacro, |condition| self.evaluate(tokens, condition))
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
            // These two macros choose among their arguments, by a syntax that is not read here.
            if let Some(arguments) = tokens.call(at)
                && matches!(tokens.text(at), "cfg_select" | "cfg_if")
            {
                limit(tokens, arguments, Built::DecidedByMacro);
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
        tokens[at].built < Built::DecidedByMacro || tokens.groups(at).any(is_idle_block)
    }
}

/// Marks the arguments of each macro that has code for another build, since they may end up in it:
/// `trace!(x)` uses `x` only where `#[cfg(debug_assertions)] eprintln!("{}", $x)` is built.
pub fn mark_arguments(tokens: &mut Tokens, macros: &Macros) {
    let conditional = macros.containing(tokens, |at| tokens[at].built.is_uncertain());
    for at in 0..tokens.len() {
        if let Some(arguments) = tokens.call(at).filter(|_| conditional.contains(tokens.text(at))) {
            limit(tokens, arguments, Built::DecidedByMacro);
        }
    }
}

/// Narrows the builds that these tokens are part of to at most `built`.
pub fn limit(tokens: &mut Tokens, range: Range<usize>, built: Built) {
    tokens[range].iter_mut().for_each(|token| token.built = token.built.min(built));
}

/// The attribute at `at`, together with the item, statement, field or arm that it stands on. syn
/// cannot tell this inside a macro, so the end is found from the first keyword: a field ends at a
/// comma, `fn` at its closing brace, and `let` at a semicolon.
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
