//! Writing a draft as one file: as its authors wrote it or, to meet a size limit, compactly.

use super::source::{Crate, Draft, ItemKind, Kind, Program};
use std::collections::BTreeSet;

/// The pairs of marks that would be read as one token, or would start or end a comment.
const JOINED: [&str; 25] = [
    "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "..", ".=", "//", "/*", "*/",
];

/// Which crates lose their layout and comments. The solution never does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Compact {
    #[default]
    Nothing,
    RegistryCrates,
    AllLibraries,
}

#[derive(Default)]
pub struct Rendered {
    pub source: String,
    pub compact: Compact,
    /// Each crate's name, and the number of bytes that it takes.
    pub shares: Vec<(String, usize)>,
    /// The byte at which each token that is written starts, and that token.
    starts: Vec<(usize, usize)>,
}

impl Rendered {
    /// The most readable form of a draft that has at most `limit` bytes, or else the smallest.
    pub fn within(program: &Program, draft: &Draft, limit: usize) -> Rendered {
        let forms = [Compact::Nothing, Compact::RegistryCrates].into_iter();
        let mut forms = forms.map(|compact| render(program, draft, compact));
        let fitting = forms.find(|form| form.source.len() <= limit);
        fitting.unwrap_or_else(|| render(program, draft, Compact::AllLibraries))
    }

    /// The token that is written at a byte of the source.
    pub fn token_at(&self, byte: usize) -> usize {
        let next = self.starts.partition_point(|&(start, _)| start <= byte);
        self.starts[next.saturating_sub(1)].1
    }
}

/// Writes the solution, then the user's libraries, and then the crates from a registry.
fn render(program: &Program, draft: &Draft, compact: Compact) -> Rendered {
    let mut crates: Vec<_> = program.crates.iter().collect();
    crates.retain(|krate| draft.text(program.tokens_of(krate).start).is_some());
    crates.sort_by_key(|krate| krate.notice.is_some());
    let file = Rendered { compact, ..Rendered::default() };
    let mut renderer = Renderer { program, draft, copyrights: BTreeSet::new(), file };
    for krate in crates {
        let start = renderer.file.source.len();
        renderer.write_crate(
            krate,
            match compact {
                Compact::Nothing => false,
                Compact::RegistryCrates => krate.notice.is_some(),
                Compact::AllLibraries => !krate.is_solution,
            },
        );
        renderer.file.shares.push((krate.name.clone(), renderer.file.source.len() - start));
    }
    renderer.file
}

struct Renderer<'a> {
    program: &'a Program,
    draft: &'a Draft<'a>,
    /// The comments on copyright that have been written already.
    copyrights: BTreeSet<&'a str>,
    file: Rendered,
}

impl<'a> Renderer<'a> {
    fn write_crate(&mut self, krate: &Crate, is_compact: bool) {
        let tokens = &self.program.tokens;
        if !self.file.source.is_empty() {
            self.file.source += "\n";
        }
        if let Some(notice) = &krate.notice {
            // Comments nest, so neither of their marks may be inside this one.
            let notice = notice.replace("/*", "/ *").replace("*/", "* /");
            self.file.source += &format!("/* {notice} */\n");
        }
        let range = self.program.tokens_of(krate);
        // The last token that was written. If some have been left out since, `left_out` has the gap
        // before those, and whether they start an item of a library that is gone.
        let (mut last, mut left_out) = (range.start, None::<(String, bool)>);
        for at in range.filter(|&at| !self.draft.is_absorbed(at)) {
            let (text, is_gone) = (self.draft.text(at), self.is_gone(at));
            let starts_kept_item = self.program.item_at(at).tokens.start == at && !is_gone;
            let keeps_gap = text.is_some() || starts_kept_item || left_out.is_none();
            if !krate.is_solution && (is_compact || is_gone || !keeps_gap) {
                self.copy_copyright(at);
            }
            if !keeps_gap {
                continue;
            }
            let gap = match left_out.take() {
                Some((before, was_gone)) => self.gap_across(&before, was_gone, at),
                None => tokens[at].gap.clone(),
            };
            let Some(text) = text else {
                left_out = Some((gap, is_gone && !krate.is_solution));
                continue;
            };
            let gap = match is_compact {
                true => self.compact_gap(&gap, last, at, text).into(),
                false if krate.is_solution => gap,
                false => self.tidy_gap(gap, text),
            };
            let is_word = |x: char| x.is_alphanumeric() || x == '_';
            let would_join = self.file.source.ends_with(is_word) && text.starts_with(is_word);
            self.file.source += if gap.is_empty() && would_join { " " } else { &gap };
            self.file.starts.push((self.file.source.len(), at));
            self.file.source += text;
            last = at;
        }
        self.file.source.truncate(self.file.source.trim_end().len());
        self.file.source += "\n";
    }

    /// Joins the gap `before` tokens that are left out with the gap after them, at `next`. The
    /// comments above and beside an item that `is_gone` go with it.
    fn gap_across(&self, before: &str, is_gone: bool, next: usize) -> String {
        let tokens = &self.program.tokens;
        let after = &*tokens[next].gap;
        match (before.split_once('\n'), after.split_once('\n')) {
            // A block comment may span lines, and so cannot be cut.
            _ if before.contains("/*") || after.contains("/*") => format!("{before}{after}"),
            (None, Some(_)) => after.into(),
            (_, None) => before.into(),
            (Some((end_of_line, above)), Some((_, below))) => {
                let above = above.trim_end_matches([' ', '\t']);
                let is_comment = |line: &&str| is_gone && line.contains('/');
                let above: String =
                    above.split_inclusive('\n').filter(|x| !is_comment(x)).collect();
                let gap = format!("{end_of_line}\n{above}{below}");
                if gap.contains("\n\n\n") { self.tidy_gap(gap, tokens.text(next)) } else { gap }
            }
        }
    }

    /// Whether a token's whole item is left out, and not just an attribute of it.
    fn is_gone(&self, at: usize) -> bool {
        self.draft.text(self.program.item_at(at).tokens.end - 1).is_none()
    }

    /// Removes the empty lines that leaving things out has put together, or next to a brace.
    fn tidy_gap(&self, mut gap: String, next: &str) -> String {
        while gap.contains("\n\n\n") {
            gap = gap.replace("\n\n\n", "\n\n");
        }
        let is_at_brace = self.file.source.ends_with('{') || next == "}" && gap.trim().is_empty();
        let is_after_copyright = self.file.source.ends_with('\n') && gap.starts_with('\n');
        if is_at_brace && gap.starts_with("\n\n") || is_after_copyright {
            gap.remove(0);
        }
        gap
    }

    /// A line break between items, a space where one is needed, and nothing else.
    fn compact_gap(&self, gap: &str, last: usize, at: usize, text: &str) -> &'static str {
        let (tokens, source) = (&self.program.tokens, &self.file.source);
        let starts_item =
            tokens[last].item != tokens[at].item && !tokens[at].is_import && tokens.text(at) != "}";
        if gap.contains('\n') && (starts_item || tokens[last].kind == Kind::Doc) {
            return "\n";
        }
        let (Some(left), Some(right)) = (source.chars().next_back(), text.chars().next()) else {
            return "";
        };
        let is_wordy = |x: char| x.is_alphanumeric() || !x.is_ascii() || "_\"'#".contains(x);
        // `1. .. 2.` and `pair.0 .1` need their spaces.
        let is_number = source.ends_with(|x: char| x.is_ascii_digit() || x == '.');
        let would_join = is_wordy(left) && is_wordy(right)
            || is_number && (right == '.' || left == '.')
            || JOINED.contains(&&*String::from_iter([left, right]));
        // A macro may turn its arguments into text, spaces and all.
        let may_show = || tokens.calls_around(at).next().is_some();
        if !gap.is_empty() && (would_join || may_show()) { " " } else { "" }
    }

    /// Writes the comments before a token if they are about copyright, and their module is kept.
    fn copy_copyright(&mut self, at: usize) {
        let (program, comments) = (self.program, self.program.tokens[at].gap.trim());
        if comments.is_empty() {
            return;
        }
        let is_notice = ["copyright", "licen"].iter().any(|x| comments.to_lowercase().contains(x));
        let (id, item) = (program.tokens[at].item, program.item_at(at));
        let is_inside = item.kind == ItemKind::Module && item.tokens.start != at;
        let module = program.module_of(item.parent.filter(|_| !is_inside).unwrap_or(id));
        let is_kept = self.draft.text(program.items[module].tokens.end - 1).is_some();
        if is_notice && is_kept && self.copyrights.insert(comments) {
            self.file.source += &format!("\n{comments}\n");
        }
    }
}
