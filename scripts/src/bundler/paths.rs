//! Pointing paths at the modules that the libraries have become.

use super::macros::{Macros, Reader, is_diagnostic};
use super::names;
use super::program::{Item, Program, refusal};
use super::tokens::{self, Kind, Tokens};
use anyhow::{Result, bail};
use std::ops::Range;

type Edit = (Range<usize>, String);

/// Returns the name of each crate's module.
pub fn rewrite(program: &mut Program, macros: &Macros) -> Result<Vec<String>> {
    let names = names::of_modules(program);
    let mut edits = Vec::new();
    for (id, module) in program.modules.iter().enumerate() {
        for (index, item) in module.items.iter().enumerate() {
            let site =
                Site { program, macros, names: &names, id, item, reader: macros.reader(id, index) };
            edits.push(site.edits()?);
        }
    }
    for (item, edits) in program.modules.iter_mut().flat_map(|x| &mut x.items).zip(edits) {
        for (range, text) in edits.into_iter().rev() {
            tokens::replace(&mut item.tokens, range, text);
        }
    }
    Ok(names)
}

/// An item in its surroundings.
struct Site<'a> {
    program: &'a Program,
    macros: &'a Macros,
    names: &'a [String],
    id: usize,
    item: &'a Item,
    reader: Reader,
}

impl Site<'_> {
    fn edits(&self) -> Result<Vec<Edit>> {
        let (tokens, mut edits) = (&self.item.tokens[..], Vec::new());
        for at in (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::Word) {
            let Some(edit) = self.edit(at)? else { continue };
            let around = tokens.enclosing_macros(at);
            if around.first() == Some(&"stringify") && tokens.before(at, 1) != "$" {
                continue;
            }
            if around.iter().any(|&x| self.macros.stringifying.contains(x))
                && !is_diagnostic(tokens, at)
            {
                bail!(
                    self.refusal(at, "in a macro that turns it into text: import the name first")
                );
            }
            edits.push(edit);
            // `self` would take the module's name, which may not be the one written.
            if let Some(own) = names::own_import(tokens, at).filter(|_| tokens[at].text != "crate")
            {
                edits.push((own..own + 1, format!("self as {}", tokens[at].text)));
            }
        }
        edits.sort_by_key(|edit| edit.0.start);
        Ok(edits)
    }

    fn edit(&self, at: usize) -> Result<Option<Edit>> {
        let (tokens, krate) = (&self.item.tokens[..], self.program.modules[self.id].krate);
        let (word, previous, next) = (tokens.text(at), tokens.before(at, 1), tokens.text(at + 1));
        let is_library = !self.program.crates[krate].is_solution;
        let with = |text: String| Some((at..at + 1, text));
        Ok(match word {
            "extern" if next == "crate" => self.extern_crate(at),
            "crate" if !is_library || previous == "extern" => None,
            "crate" if previous == "$" => with(self.path_to(krate)),
            // The solution must not gain sight of what a library keeps to itself.
            "crate" if tokens.before(at, 2) == "pub" && next == ")" => {
                with(format!("in {}", self.path_to(krate)))
                    .filter(|_| self.reader == Reader::OwnCrate)
            }
            "crate" => self.unless_for_caller(at, self.path_to(krate))?,
            // Macros are no longer exported, and a `pub use` of one would not compile.
            "pub" if next == "use" => {
                let has_macro =
                    self.macros.exports.iter().any(|export| is_library || tokens.has(&export.name));
                with("pub(crate)".into()).filter(|_| has_macro)
            }
            // The solution comes first, so its own `println!` would reach into the libraries.
            _ if is_library
                && tokens[at].is_head
                && tokens.is_call(at)
                && self.macros.in_solution.contains(word)
                && !self.macros.in_libraries.contains(word) =>
            {
                self.unless_for_caller(at, format!("std::{word}"))?
            }
            _ if tokens[at].is_head && (next == "::" || tokens[at].is_import) => self.head(at)?,
            _ => None,
        })
    }

    /// An edit that holds only where the token is read in its own crate.
    fn unless_for_caller(&self, at: usize, text: String) -> Result<Option<Edit>> {
        match self.reader {
            Reader::OwnCrate => Ok(Some((at..at + 1, text))),
            Reader::Solution => Ok(None),
            Reader::AnyCrate => {
                bail!(self.refusal(at, "in a macro that several crates may call: use `$crate`"))
            }
        }
    }

    /// Turns `extern crate a as b;` into an import.
    fn extern_crate(&self, at: usize) -> Option<Edit> {
        let (tokens, krate) = (&self.item.tokens[..], self.program.modules[self.id].krate);
        let name = tokens.text(at + 2);
        let target = self.program.extern_crate(krate, name)?;
        let alias = if tokens.text(at + 3) == "as" { String::new() } else { format!(" as {name}") };
        let is_public = matches!(tokens.before(at, 1), "pub" | ")");
        let lint = if is_public { "" } else { "#[allow(unused_imports)] " };
        Some((at..at + 3, format!("{lint}use {}{alias}", self.path_to(target))))
    }

    /// The first word of a path, which may name a crate.
    fn head(&self, at: usize) -> Result<Option<Edit>> {
        let (tokens, module) = (&self.item.tokens[..], &self.program.modules[self.id]);
        let (word, krate) = (tokens.text(at), &self.program.crates[module.krate]);
        let is_absolute = tokens.before(at, 1) == "::";
        let own = (self.reader != Reader::OwnCrate && word == krate.name).then_some(module.krate);
        let path = match krate.externs.get(word).copied().or(own) {
            Some(target) => self.path_to(target),
            // Edition 2015 cannot import from `core`, and `alloc` needs declaring in the root.
            None if !krate.is_solution && tokens[at].is_std && word != "std" => "std".into(),
            None => return Ok(None),
        };
        if tokens.spell(at + 1, &["::", "<"])
            || !is_absolute && names::is_shadowed(self.program, module, self.item, &tokens[at])?
        {
            return Ok(None);
        }
        let is_in_scope = krate.is_solution
            && module.parent.is_none()
            && !is_absolute
            && !tokens.has("macro_rules")
            && !tokens.has("mod")
            && path == format!("crate::{word}");
        let is_bare = !matches!(tokens.text(at + 1), "::" | "as");
        let text = if is_bare { format!("{path} as {word}") } else { path };
        Ok((!is_in_scope).then_some((at - usize::from(is_absolute)..at + 1, text)))
    }

    fn path_to(&self, krate: usize) -> String {
        match &*self.names[krate] {
            "" => "crate".into(),
            name => format!("crate::{name}"),
        }
    }

    fn refusal(&self, at: usize, what: &str) -> anyhow::Error {
        let token = &self.item.tokens[at];
        refusal(&self.program.modules[self.id].file, token, &format!("`{}` {what}", token.text))
    }
}
