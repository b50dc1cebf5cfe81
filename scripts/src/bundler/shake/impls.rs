//! Telling whether kept code could use an `impl`, which it can do without naming its module.

use super::Shaker;
use crate::bundler::program::Item;
use crate::bundler::tokens::{Token, Tokens};

impl<'a> Shaker<'a> {
    pub(super) fn has_live_impl(&self, id: usize, item: &'a Item) -> bool {
        // A macro call that spells out `impl`s says more about them than its definition does.
        let count = if item.tokens.has("impl") { 1 } else { usize::MAX };
        self.expansions(item).iter().take(count).any(|tokens| self.spells_live_impl(id, tokens))
    }

    fn spells_live_impl(&self, id: usize, tokens: &[Token]) -> bool {
        // After these, `impl` starts a type.
        let is_type = |at| {
            [":", ">", "<", "&", ",", "=", "mut"].contains(&tokens.before(at, 1))
                || tokens.before(at, 1) == "(" && tokens.before(at, 2) != "$"
        };
        (0..tokens.len()).filter(|&at| tokens.text(at) == "impl" && !is_type(at)).any(|at| {
            let (header, body) = split(&tokens[at + 1..]);
            let is_of_trait = header.iter().any(|token| token.text == "for");
            !header.iter().any(|token| token.is_head && self.is_dropped_type(id, &token.text))
                && (is_of_trait || (0..body.len()).any(|at| self.may_be_used_member(body, at)))
        })
    }

    fn may_be_used_member(&self, body: &[Token], at: usize) -> bool {
        let word = body.text(at);
        match body.before(at, 1) {
            "fn" | "const" => word == "$" || word != "fn" && self.words.contains(word),
            _ => self.definitions.contains_key(word) && body.is_call(at),
        }
    }

    /// Whether, in this module, the name surely stands for a type or trait that is not kept.
    fn is_dropped_type(&self, id: usize, name: &str) -> bool {
        let modules = &self.program.modules;
        let declares = |id: usize| modules[id].items.iter().any(|item| declares_type(item, name));
        let imports = |is_std| {
            let is_it = |x: &Token| x.is_import && x.is_std == is_std && x.text == name;
            modules[id].items.iter().any(|item| item.tokens.iter().any(is_it))
        };
        declares(id)
            || imports(false)
                && !imports(true)
                && !self.words.contains(name)
                && (0..modules.len()).any(declares)
    }
}

/// The tokens of an `impl`'s header outside angle brackets and before `where`, and its body.
fn split(tokens: &[Token]) -> (Vec<&Token>, &[Token]) {
    let (mut header, mut depth, mut is_bound) = (Vec::new(), 0, false);
    for (at, token) in tokens.iter().enumerate() {
        match &*token.text {
            "<" => depth += 1,
            ">" if tokens.before(at, 1) != "-" => depth -= 1,
            "{" if depth <= 0 => return (header, &tokens[at..tokens.group_end(at)]),
            "where" => is_bound = true,
            _ if depth == 0 && !is_bound => header.push(token),
            _ => {}
        }
    }
    (header, &[])
}

fn declares_type(item: &Item, name: &str) -> bool {
    match &item.syntax {
        Some(syn::Item::Struct(item)) => item.ident == name,
        Some(syn::Item::Enum(item)) => item.ident == name,
        Some(syn::Item::Trait(item)) => item.ident == name,
        _ => false,
    }
}
