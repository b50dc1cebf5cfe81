//! The last step: writing the solution as it was written, and the libraries compactly.

use super::draft::Draft;
use super::program::{Crate, ItemKind, Program};
use super::tokens::Kind;
use std::collections::BTreeSet;

pub fn render(program: &Program, draft: &Draft) -> String {
    let mut crates: Vec<_> = program.crates.iter().collect();
    crates.retain(|krate| draft.text(program.tokens_of(krate).start).is_some());
    crates.sort_by_key(|krate| krate.notice.is_some());
    let tokens = &program.tokens;
    let quotes = |at, found: &BTreeSet<String>| {
        tokens.text(at) == "stringify" || found.contains(tokens.text(at))
    };
    let mut quoting =
        program.macros.with(|at, found| tokens.call(at).is_some() && quotes(at, found));
    quoting.insert("stringify".into());
    let mut renderer =
        Renderer { program, draft, quoting, notices: BTreeSet::new(), text: String::new() };
    for krate in crates {
        if krate.is_solution { renderer.solution(krate) } else { renderer.library(krate) }
    }
    renderer.text
}

struct Renderer<'a> {
    program: &'a Program,
    draft: &'a Draft<'a>,
    /// The macros that may turn their arguments into text, spaces and all.
    quoting: BTreeSet<String>,
    /// The comments on copyright that have been written.
    notices: BTreeSet<&'a str>,
    text: String,
}

impl<'a> Renderer<'a> {
    fn solution(&mut self, krate: &Crate) {
        // The gap before tokens that are left out.
        let mut before: Option<&str> = None;
        for at in self.program.tokens_of(krate) {
            let gap = &self.program.tokens[at].gap;
            let Some(text) = self.draft.text(at) else {
                before = before.or(Some(gap));
                continue;
            };
            // They leave no empty line behind.
            let before = before.take().unwrap_or_default();
            let lines = before.rsplit_once('\n').filter(|_| gap.contains('\n')).map(|x| x.0);
            self.text.extend([lines.unwrap_or(before), gap, text]);
        }
        self.text.truncate(self.text.trim_end().len());
        self.text += "\n";
    }

    fn library(&mut self, krate: &Crate) {
        let tokens = &self.program.tokens;
        self.text += "\n";
        if let Some(notice) = &krate.notice {
            // Comments nest, so neither of their marks may be inside.
            let notice = notice.replace("/*", "/ *").replace("*/", "* /");
            self.text += &format!("/* {notice} */\n");
        }
        let (mut last, mut is_spaced, mut is_new_line) = (0, false, false);
        for at in self.program.tokens_of(krate) {
            let gap = &tokens[at].gap;
            self.copy_notice(at);
            let follows_kept = last + 1 == at;
            let Some(text) = self.draft.text(at).filter(|_| !self.is_needless(at)) else {
                is_spaced |= !gap.is_empty();
                is_new_line |= follows_kept && gap.contains('\n');
                continue;
            };
            let is_spaced = std::mem::take(&mut is_spaced) || !gap.is_empty();
            if std::mem::take(&mut is_new_line) || gap.contains('\n') {
                self.break_line(last, at);
            } else if is_spaced && self.needs_space(at, text) {
                self.text += " ";
            }
            self.text += text;
            last = at;
        }
        self.text += "\n";
    }

    /// Whether a token is a comma that ends a list, or a brace around the one import that is left.
    fn is_needless(&self, at: usize) -> bool {
        let (tokens, is_kept) = (&self.program.tokens, |&at: &usize| self.draft.text(at).is_some());
        let is_plain = || tokens.calls_around(at).next().is_none() && !tokens.is_in_definition(at);
        match (tokens.text(at), tokens[at].parent) {
            (",", Some(open)) => {
                // A tuple may need it.
                let is_list = tokens.text(open) != "(" || tokens[open - 1].is_name();
                let is_last = (at + 1..tokens.len()).find(is_kept) == Some(tokens[open].end - 1);
                let is_wanted =
                    self.program.solution().is_none() && tokens[at + 1].gap.contains('\n');
                is_last && !is_wanted && is_list && is_plain()
            }
            ("{" | "}", _) => {
                let list = self.program.item_at(at);
                let mut left = list
                    .children
                    .iter()
                    .map(|&id| self.program.items[id].tokens.start)
                    .filter(is_kept);
                let is_import = list.kind == ItemKind::List && tokens[list.tokens.start].is_import;
                is_import
                    && left.next().is_some_and(|first| tokens.text(first) != "self")
                    && left.next().is_none()
            }
            _ => false,
        }
    }

    /// A library loses its comments, but not those on its copyright.
    fn copy_notice(&mut self, at: usize) {
        let (program, gap) = (self.program, self.program.tokens[at].gap.trim());
        let is_notice =
            || ["copyright", "licen"].iter().any(|word| gap.to_lowercase().contains(word));
        let item = program.tokens[at].item;
        let starts_item = program.items[item].tokens.start == at;
        let around = program.items[item].parent.filter(|_| starts_item).unwrap_or(item);
        let is_kept = self.draft.text(program.items[around].tokens.end - 1).is_some();
        if !gap.is_empty() && is_kept && is_notice() && self.notices.insert(gap) {
            self.text += &format!("\n{gap}\n");
        }
    }

    /// A snippet is for reading, so it keeps its lines. A bundle has a line for each item.
    fn break_line(&mut self, last: usize, at: usize) {
        let tokens = &self.program.tokens;
        if self.program.solution().is_none() {
            let indent =
                tokens[at].gap.rsplit('\n').next().unwrap_or_default().replace('\t', "    ");
            self.text +=
                &format!("\n{}", "\t".repeat(indent.chars().take_while(|&x| x == ' ').count() / 4));
        } else if tokens[last].kind == Kind::Doc
            || tokens[last].item != tokens[at].item
                && !tokens[at].is_import
                && tokens.text(at) != "}"
        {
            self.text += "\n";
        } else if self.needs_space(at, self.draft.text(at).unwrap_or_default()) {
            self.text += " ";
        }
    }

    fn needs_space(&self, at: usize, text: &str) -> bool {
        let tokens = &self.program.tokens;
        let (Some(left), Some(right)) = (self.text.chars().next_back(), text.chars().next()) else {
            return true;
        };
        let is_wordy = |x: char| x.is_alphanumeric() || !x.is_ascii() || "_\"'#".contains(x);
        let is_number = self.text.ends_with(|x: char| x.is_ascii_digit() || x == '.');
        let would_join = is_wordy(left) && is_wordy(right)
            || is_number && (right == '.' || left == '.')
            || JOINED.contains(&&*String::from_iter([left, right]));
        let may_show =
            || tokens.calls_around(at).any(|call| self.quoting.contains(tokens.text(call)));
        would_join || self.program.solution().is_none() && !self.text.ends_with("::") || may_show()
    }
}

/// The pairs of marks that are read as one token, or start a comment.
const JOINED: [&str; 25] = [
    "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "..", ".=", "//", "/*", "*/",
];
