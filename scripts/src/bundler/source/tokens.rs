//! Source code as a flat list of tokens that remember their spacing and where they came from.
//!
//! A token is known by its index in the list. Throughout the bundler, `at` is such an index.

use std::ops::{Deref, DerefMut, Range};
use std::path::Path;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Literal,
    /// A doc comment.
    Doc,
    /// Punctuation, a bracket, `::` or a lifetime.
    Other,
}

/// Which builds a token is part of, as its `cfg` attributes decide. The order is such that
/// `all(…)` is the least of its parts, and `any(…)` the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Built {
    /// No build for a judge has it: `#[cfg(test)]`, or a feature that is off.
    Never,
    /// This machine leaves it out, and a judge may not: `#[cfg(windows)]` on Linux.
    Elsewhere,
    /// The condition is hidden in a macro, as in `cfg_if!` or `#[cfg($condition)]`.
    DecidedByMacro,
    /// This machine builds it, and a judge may not: `#[cfg(unix)]` on Linux.
    Here,
    Always,
}

impl Built {
    /// Whether a judge may compile code here that our own rustc has not looked at.
    pub fn is_uncertain(self) -> bool {
        matches!(self, Built::Elsewhere | Built::DecidedByMacro)
    }
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// The whitespace and comments before the token.
    pub gap: String,
    pub file: Rc<Path>,
    pub line: usize,
    pub column: usize,
    pub built: Built,
    /// The innermost item that holds the token.
    pub item: usize,
    /// The index of the next token or, for an opening bracket, of the one after its partner.
    pub end: usize,
    /// The opening bracket of the group that holds the token. For a closing bracket, its partner.
    pub parent: Option<usize>,
    /// Whether the token is a word that starts a path or stands alone: `a` in `a::b`, but not `b`.
    pub is_head: bool,
    /// Whether the token is a word in a path that starts with `std`, `core` or `alloc`.
    pub is_std: bool,
    /// Whether the token is a word in a `use`.
    pub is_import: bool,
    /// Whether the token is between the brackets of a macro call or of a macro's definition.
    pub is_in_macro: bool,
    /// For the token that opens a module, the module's first `//!` comment.
    pub module_doc: Option<Box<str>>,
    /// Why a bundle that keeps this token must be refused.
    pub refusal: Option<&'static str>,
}

impl Token {
    pub fn new(text: &str, file: &Rc<Path>) -> Token {
        Token {
            kind: Kind::Other,
            text: text.into(),
            gap: String::new(),
            file: file.clone(),
            line: 1,
            column: 1,
            built: Built::Always,
            item: 0,
            end: 0,
            parent: None,
            is_head: false,
            is_std: false,
            is_import: false,
            is_in_macro: false,
            module_doc: None,
            refusal: None,
        }
    }

    /// Whether the token is a word other than a keyword.
    pub fn is_name(&self) -> bool {
        const KEYWORDS: [&str; 33] = [
            "as", "break", "const", "continue", "dyn", "else", "enum", "extern", "false", "fn",
            "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
            "return", "static", "struct", "trait", "true", "type", "unsafe", "use", "where",
            "while", "yield",
        ];
        self.kind == Kind::Word && KEYWORDS.binary_search(&&*self.text).is_err()
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        let is_string = self.kind == Kind::Literal && self.text.starts_with(['"', 'r']);
        Some(syn::parse_str::<syn::LitStr>(is_string.then_some(&self.text)?).ok()?.value())
    }

    /// The names that a format string may capture: `x` and `y` in `"{x} {y:?}"`.
    pub fn captured_names(&self) -> impl Iterator<Item = &str> + Clone {
        let text = if self.kind == Kind::Literal { &*self.text } else { "" };
        text.split('{').skip(1).filter_map(|rest| rest.split([':', '}']).next())
    }

    /// The token's file and line, as `src/main.rs:7`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }
}

#[derive(Default)]
pub struct Tokens(Vec<Token>);

impl Tokens {
    pub fn new(list: Vec<Token>) -> Tokens {
        let mut tokens = Tokens(list);
        tokens.match_brackets();
        tokens.mark_paths();
        tokens
    }

    pub fn into_list(self) -> Vec<Token> {
        self.0
    }

    /// The text at an index, or nothing past either end.
    pub fn text(&self, at: usize) -> &str {
        self.get(at).map_or("", |token| &token.text)
    }

    pub fn previous(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    pub fn next(&self, at: usize) -> &str {
        self.text(at + 1)
    }

    /// Whether the tokens from `at` on have these texts.
    pub fn starts(&self, at: usize, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(index, text)| self.text(at + index) == *text)
    }

    /// Whether the tokens just before `at` have these texts.
    pub fn follows(&self, at: usize, texts: &[&str]) -> bool {
        at.checked_sub(texts.len()).is_some_and(|start| self.starts(start, texts))
    }

    pub fn has(&self, range: Range<usize>, text: &str) -> bool {
        self[range].iter().any(|token| token.text == text)
    }

    /// What lies between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self[open].end - 1).max(open + 1)
    }

    /// The tokens in a range that are in none of its groups.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(range.start), |&at| Some(self.get(at)?.end));
        all.take_while(move |&at| at < range.end)
    }

    /// The parts of a list that has commas between them.
    pub fn list(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let commas = self.outermost(range.clone()).filter(|&at| self.text(at) == ",");
        let mut start = range.start;
        let parts =
            commas.chain([range.end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// The brackets around a token, innermost first.
    pub fn groups(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self[at].parent, |&open| self[open].parent)
    }

    /// What is in the brackets of the attribute whose `#` is at `at`.
    pub fn attribute(&self, at: usize) -> Option<Range<usize>> {
        let open = at + 1 + usize::from(self.next(at) == "!");
        (self.text(at) == "#" && self.text(open) == "[").then(|| self.inside(open))
    }

    /// The attributes of the item that starts at `at`.
    pub fn attributes(&self, mut at: usize) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        loop {
            at += self[at..].iter().take_while(|token| token.kind == Kind::Doc).count();
            let Some(attribute) = self.attribute(at) else { return found };
            at = attribute.end + 1;
            found.push(attribute);
        }
    }

    /// The arguments of the macro call whose name is at `at`.
    pub fn call(&self, at: usize) -> Option<Range<usize>> {
        let is_call = self.next(at) == "!" && matches!(self.text(at + 2), "(" | "[" | "{");
        (is_call && self[at].is_name()).then(|| self.inside(at + 2))
    }

    /// If a macro call starts at `at`, the index of its name: `b` when `at` is `a` in `a::b!()`.
    pub fn call_from(&self, at: usize) -> Option<usize> {
        let last = (at..self.len()).find(|&at| self.text(at) != "::" && self.next(at) != "::")?;
        self.call(last).map(|_| last)
    }

    /// The names of the macro calls around a token, innermost first.
    pub fn calls_around(&self, at: usize) -> impl Iterator<Item = usize> {
        let names = self.groups(at).filter_map(|open| open.checked_sub(2));
        names.filter(|&name| self.call(name).is_some())
    }

    /// The name of the macro whose rules the bracket at `open` holds.
    pub fn defined_by(&self, open: usize) -> Option<&str> {
        let name = open.checked_sub(1)?;
        let starts = |start: &[&str]| self.follows(name, start);
        (starts(&["macro_rules", "!"]) || starts(&["macro_rules", "!", "$"]))
            .then(|| self.text(name))
    }

    /// Whether a token is in the rules of a `macro_rules`.
    pub fn is_in_definition(&self, at: usize) -> bool {
        self.groups(at).any(|open| self.defined_by(open).is_some())
    }

    /// Whether a token is on the left of the `=>` of a macro's rule.
    pub fn is_in_matcher(&self, at: usize) -> bool {
        self.groups(at).any(|open| {
            self.starts(self[open].end, &["=", ">"])
                && self[open].parent.is_some_and(|rules| self.defined_by(rules).is_some())
        })
    }

    /// Whether the brace at `open` starts the body of a function.
    pub fn is_function_body(&self, open: usize) -> bool {
        let around = self[open].parent.map_or(0, |parent| parent + 1);
        let signature = (around..open).rev().filter(|&at| self[at].parent == self[open].parent);
        let mut signature = signature.take_while(|&at| !matches!(self.text(at), ";" | "{"));
        signature.any(|at| self.text(at) == "fn" && self.next(at) != "(")
    }

    /// Where the path that has a segment at `at` starts.
    pub fn path_start(&self, mut at: usize) -> usize {
        while self.previous(at) == "::" {
            at -= if at >= 2 && self[at - 2].is_name() { 2 } else { return at - 1 };
        }
        at
    }

    /// In `use name::{a, self}`, with `name` at `at`, the index of `self`.
    pub fn own_import(&self, at: usize) -> Option<usize> {
        let is_group = self[at].is_import && self.starts(at + 1, &["::", "{"]);
        let parts = self.list(self.inside(is_group.then_some(at + 2)?));
        parts
            .iter()
            .find(|part| part.len() == 1 && self.text(part.start) == "self")
            .map(|x| x.start)
    }

    /// Whether a word is the name of a new module, type or trait, all of which share a namespace.
    pub fn declares_type(&self, at: usize) -> bool {
        matches!(self.previous(at), "mod" | "struct" | "enum" | "union" | "trait" | "type")
    }

    /// Sets `end`, `parent` and `is_in_macro` on each token.
    fn match_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for at in 0..self.len() {
            (self[at].end, self[at].parent) = (at + 1, open.last().copied());
            match self.text(at) {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => {
                    self[open.pop().expect("the lexer matches brackets")].end = at + 1
                }
                _ => {}
            }
        }
        let mut at = 0;
        while at < self.len() {
            let rules = || self.defined_by(at).map(|_| self.inside(at));
            let inside = self.call(at).or_else(rules).unwrap_or(at + 1..at + 1);
            at = inside.end;
            self[inside].iter_mut().for_each(|token| token.is_in_macro = true);
        }
    }

    /// Sets `is_head`, `is_std` and `is_import` on each word.
    fn mark_paths(&mut self) {
        // Within a `use`, this has the segment before each open brace: `b` in `use a::b::{c, d}`.
        let mut prefixes: Option<Vec<Option<usize>>> = None;
        for at in 0..self.len() {
            let continues = self.previous(at) == "::" && at >= 2 && self[at - 2].is_name();
            let prefix = prefixes.as_ref().and_then(|prefixes| *prefixes.last()?);
            let segment = if continues { Some(at - 2) } else { prefix };
            match (self.text(at), &mut prefixes) {
                ("use", _) if self.next(at) != "<" => prefixes = Some(Vec::new()),
                (";", _) => prefixes = None,
                ("{", Some(open)) => open.push(segment),
                ("}", Some(open)) if !open.is_empty() => _ = open.pop(),
                ("}", _) => prefixes = None,
                (word, _) if self[at].kind == Kind::Word => {
                    let is_std = matches!(word, "std" | "core" | "alloc");
                    let is_import = prefixes.is_some();
                    let may_start = match self.previous(at) {
                        "as" => !is_import,
                        "." => self.follows(at, &[".", "."]),
                        "::" => {
                            !self.follows(at, &[">", "::"]) || self.follows(at, &["=", ">", "::"])
                        }
                        previous => previous != "$",
                    };
                    self[at].is_std = segment.map_or(is_std, |segment| self[segment].is_std);
                    self[at].is_head = segment.is_none()
                        && (may_start || self.previous(at) == "::" && !self[at - 1].gap.is_empty());
                    self[at].is_import = is_import;
                }
                _ => {}
            }
        }
    }
}

impl Deref for Tokens {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.0
    }
}

impl DerefMut for Tokens {
    fn deref_mut(&mut self) -> &mut [Token] {
        &mut self.0
    }
}

pub fn is_primitive(word: &str) -> bool {
    let width = word.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
    width == "size" || width.parse::<u8>().is_ok() || matches!(word, "bool" | "char" | "str")
}
