//! Source code as a flat list of tokens that remember their spacing.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Literal,
    Doc,
    /// Punctuation, a bracket, `::` or a lifetime.
    Other,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// The whitespace and comments before it.
    pub gap: String,
    pub line: usize,
    pub offset: usize,
    /// Whether this word starts a path, or stands alone.
    pub is_head: bool,
    /// Whether this word is in a path that starts with `std`, `core` or `alloc`.
    pub is_std: bool,
    /// Whether this word is in a `use`.
    pub is_import: bool,
}

/// Flattens the tokens that were lexed from `source`.
pub fn flatten(source: &str, stream: TokenStream) -> Vec<Token> {
    let mut spans = Vec::new();
    collect(source, stream, &mut spans);
    let mut end = 0;
    let token = |(kind, range, line): (Kind, Range<usize>, usize)| {
        let gap = source[std::mem::replace(&mut end, range.end)..range.start].into();
        let (offset, text) = (range.start, source[range].into());
        Token { kind, text, gap, line, offset, is_head: false, is_std: false, is_import: false }
    };
    let mut tokens: Vec<Token> = spans.into_iter().map(token).collect();
    mark_paths(&mut tokens);
    tokens
}

fn collect(source: &str, stream: TokenStream, spans: &mut Vec<(Kind, Range<usize>, usize)>) {
    let entry = |kind, span: Span| (kind, span.byte_range(), span.start().line);
    let mut trees = stream.into_iter().peekable();
    while let Some(tree) = trees.next() {
        let (_, mut range, line) = entry(Kind::Other, tree.span());
        let kind = match tree {
            TokenTree::Ident(_) => Kind::Word,
            TokenTree::Literal(_) => Kind::Literal,
            TokenTree::Group(group) => {
                debug_assert!(group.delimiter() != Delimiter::None);
                spans.push(entry(Kind::Other, group.span_open()));
                collect(source, group.stream(), spans);
                spans.push(entry(Kind::Other, group.span_close()));
                continue;
            }
            // The lexer turns a doc comment into an attribute, all with the comment's span.
            TokenTree::Punct(mark)
                if mark.as_char() == '#' && source[range.clone()].starts_with('/') =>
            {
                trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                Kind::Doc
            }
            TokenTree::Punct(mark) => {
                let is_pair =
                    mark.spacing() == Spacing::Joint && source[range.start..].starts_with("::");
                if let Some(rest) = trees.next_if(|_| is_pair || mark.as_char() == '\'') {
                    range.end = rest.span().byte_range().end;
                }
                Kind::Other
            }
        };
        spans.push((kind, range, line));
    }
}

fn mark_paths(tokens: &mut [Token]) {
    // Within a `use`, the last segment before each open brace.
    let mut prefixes: Option<Vec<Option<usize>>> = None;
    for at in 0..tokens.len() {
        let follows = tokens.before(at, 1) == "::" && at >= 2 && tokens[at - 2].is_segment();
        let prefix = prefixes.as_ref().and_then(|prefixes| *prefixes.last()?);
        let previous = if follows { Some(at - 2) } else { prefix };
        match (tokens.text(at), &mut prefixes) {
            ("use", _) if tokens.text(at + 1) != "<" => prefixes = Some(Vec::new()),
            (";", _) => prefixes = None,
            ("{", Some(open)) => open.push(previous),
            ("}", Some(open)) if !open.is_empty() => _ = open.pop(),
            ("}", _) => prefixes = None,
            _ if tokens[at].kind == Kind::Word => {
                let is_import = prefixes.is_some();
                let is_renaming = is_import && tokens.before(at, 1) == "as";
                let is_std = matches!(tokens.text(at), "std" | "core" | "alloc");
                tokens[at].is_std = previous.map_or(is_std, |previous| tokens[previous].is_std);
                tokens[at].is_head = previous.is_none()
                    && !is_renaming
                    && !matches!(tokens.before(at, 1), "$" | ".")
                    || tokens.before(at, 2) == "." && tokens.before(at, 1) == ".";
                tokens[at].is_import = is_import;
            }
            _ => {}
        }
    }
}

pub fn is_keyword(word: &str) -> bool {
    syn::parse_str::<syn::Ident>(word).is_err()
}

impl Token {
    fn is_segment(&self) -> bool {
        let is_special = matches!(&*self.text, "self" | "Self" | "super" | "crate");
        self.kind == Kind::Word && (is_special || !is_keyword(&self.text))
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        let is_string = self.kind == Kind::Literal && self.text.starts_with(['"', 'r']);
        Some(syn::parse_str::<syn::LitStr>(is_string.then_some(&self.text)?).ok()?.value())
    }
}

pub trait Tokens {
    /// The text at an index, or nothing past the end.
    fn text(&self, at: usize) -> &str;
    fn before(&self, at: usize, distance: usize) -> &str;
    fn spell(&self, at: usize, texts: &[&str]) -> bool;
    fn has(&self, text: &str) -> bool;
    /// The index after the bracket that closes the one at `open`.
    fn group_end(&self, open: usize) -> usize;
    /// The attribute that starts at `at`: the index of its name, and the index after it.
    fn attribute(&self, at: usize) -> Option<(usize, usize)>;
    /// The attributes that the list starts with, each from its name on.
    fn leading_attributes(&self) -> Vec<&[Token]>;
    /// Whether the word at `at` is the name in a macro call.
    fn is_call(&self, at: usize) -> bool;
    /// The macro calls around `at`, innermost first. A definition counts as `macro_rules`.
    fn enclosing_macros(&self, at: usize) -> Vec<&str>;
}

impl Tokens for [Token] {
    fn text(&self, at: usize) -> &str {
        self.get(at).map_or("", |token| &token.text)
    }

    fn before(&self, at: usize, distance: usize) -> &str {
        self.text(at.wrapping_sub(distance))
    }

    fn spell(&self, at: usize, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(index, text)| self.text(at + index) == *text)
    }

    fn has(&self, text: &str) -> bool {
        self.iter().any(|token| token.text == text)
    }

    fn group_end(&self, open: usize) -> usize {
        let mut depth = 0;
        let is_last = |token: &Token| {
            depth += nesting(token);
            depth == 0
        };
        self[open..].iter().position(is_last).map_or(self.len(), |last| open + last + 1)
    }

    fn attribute(&self, at: usize) -> Option<(usize, usize)> {
        let open = at + 1 + usize::from(self.text(at + 1) == "!");
        (self.text(at) == "#" && self.text(open) == "[").then(|| (open + 1, self.group_end(open)))
    }

    fn leading_attributes(&self) -> Vec<&[Token]> {
        let (mut found, mut at) = (Vec::new(), 0);
        loop {
            at += self[at..].iter().take_while(|token| token.kind == Kind::Doc).count();
            let Some((name, end)) = self.attribute(at) else { return found };
            found.push(&self[name..end - 1]);
            at = end;
        }
    }

    fn is_call(&self, at: usize) -> bool {
        self.text(at + 1) == "!"
            && self.get(at + 2).is_some_and(|x| nesting(x) > 0)
            && self[at].is_segment()
    }

    fn enclosing_macros(&self, at: usize) -> Vec<&str> {
        let (mut found, mut depth) = (Vec::new(), 0);
        for open in (2..at).rev() {
            depth += nesting(&self[open]);
            if depth > 0 {
                depth = 0;
                if self.is_call(open - 2) {
                    found.push(self.text(open - 2));
                } else if (3..=4).any(|distance| self.before(open, distance) == "macro_rules") {
                    found.push("macro_rules");
                }
            }
        }
        found
    }
}

fn nesting(token: &Token) -> i32 {
    match token.text.as_bytes() {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}

/// Removes tokens, and leaves no empty line in their place.
pub fn remove(tokens: &mut Vec<Token>, range: Range<usize>) {
    let before = tokens.drain(range.clone()).next().map(|first| first.gap);
    if let (Some(before), Some(next)) = (before, tokens.get_mut(range.start)) {
        next.gap = match before.rsplit_once('\n') {
            Some((lines, _)) if next.gap.contains('\n') => format!("{lines}{}", next.gap),
            _ => before + &next.gap,
        };
    }
}

/// Puts `text` in place of tokens.
pub fn replace(tokens: &mut Vec<Token>, range: Range<usize>, text: String) {
    tokens.drain(range.start + 1..range.end);
    (tokens[range.start].text, tokens[range.start].kind) = (text, Kind::Other);
}

/// Puts a token for each of `texts` in place of tokens, so that later steps can still read them.
pub fn respell(tokens: &mut Vec<Token>, range: Range<usize>, texts: &[&str]) {
    let model = Token { is_head: false, ..tokens[range.start].clone() };
    let mut gap = Some(model.gap.clone());
    let token = |text: &&str| Token {
        text: text.to_string(),
        gap: gap.take().unwrap_or_default(),
        ..model.clone()
    };
    tokens.splice(range, texts.iter().map(token));
}
