//! A program's tokens as one step would write them: some left out, and some respelled.

use super::tokens::{Kind, Tokens};
use proc_macro2::Literal;
use std::borrow::Cow;
use std::ops::Range;

pub struct Draft<'a> {
    pub tokens: &'a Tokens,
    texts: Vec<Option<Cow<'a, str>>>,
    /// Whether each token is gone because the text of an earlier one now stands for it too.
    is_absorbed: Vec<bool>,
}

impl<'a> Draft<'a> {
    pub fn new(tokens: &'a Tokens, is_kept: impl Fn(usize) -> bool) -> Draft<'a> {
        let texts = (0..tokens.len()).map(|at| is_kept(at).then(|| tokens.text(at).into()));
        Draft { tokens, texts: texts.collect(), is_absorbed: vec![false; tokens.len()] }
    }

    /// What is written for a token, unless it is left out.
    pub fn text(&self, at: usize) -> Option<&str> {
        self.texts[at].as_deref()
    }

    pub fn is_absorbed(&self, at: usize) -> bool {
        self.is_absorbed[at]
    }

    pub fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.texts.len()).filter(|&at| self.texts[at].is_some())
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.texts[range].fill(None);
    }

    /// Puts `text` in the place of the first token of the range, and leaves out the others.
    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.remove(range.clone());
        self.is_absorbed[range.start + 1..range.end].fill(true);
        self.texts[range.start] = Some(text.into());
    }

    pub fn set(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at + 1, text.into());
    }

    pub fn prepend(&mut self, at: usize, text: &str) {
        self.set(at, format!("{text}{}", self.text(at).unwrap_or_default()));
    }

    pub fn append(&mut self, at: usize, text: &str) {
        self.set(at, format!("{}{text}", self.text(at).unwrap_or_default()));
    }

    /// Writes token `origin + i` on line `i + 1`, so that a line in the output of rustc or syn
    /// names a token. Tokens that must stay together share the line of the first.
    pub fn spread(&self, range: Range<usize>, origin: usize) -> String {
        let (mut source, mut line) = (String::new(), origin);
        for at in range {
            let Some(text) = self.text(at) else { continue };
            if !is_joined(self.tokens, at) {
                source.extend((line..at).map(|_| '\n'));
                line = at;
            }
            source += &on_one_line(text, self.tokens[at].kind);
        }
        source
    }
}

impl Tokens {
    /// The token at a line and column, both from 1, of a text that `spread` wrote from origin 0.
    pub fn at_position(&self, line: usize, column: usize) -> usize {
        let (mut at, mut next_column) = (line.saturating_sub(1), 1);
        while at + 1 < self.len() && is_joined(self, at + 1) {
            next_column += self.text(at).chars().count();
            if column < next_column {
                break;
            }
            at += 1;
        }
        at
    }
}

/// Whether a space before this token could change the program. It would split an operator such as
/// `+=`, and in a macro it would show in what `stringify!(a+b)` gives.
fn is_joined(tokens: &Tokens, at: usize) -> bool {
    let is_mark = |text: &str| text.len() == 1 && "+-*/%^!&|=<>.".contains(text);
    let is_operator = || is_mark(tokens.text(at)) && is_mark(tokens.previous(at));
    let is_in_macro = || tokens[at].is_in_macro && tokens[at - 1].is_in_macro;
    tokens[at].gap.is_empty() && (is_operator() || is_in_macro())
}

/// Respells a string literal that has line breaks, which would move every later token.
fn on_one_line(text: &str, kind: Kind) -> Cow<'_, str> {
    if !text.contains('\n') {
        return text.into();
    }
    match (kind, syn::parse_str(text)) {
        (Kind::Literal, Ok(syn::Lit::Str(x))) => Literal::string(&x.value()).to_string(),
        (Kind::Literal, Ok(syn::Lit::ByteStr(x))) => Literal::byte_string(&x.value()).to_string(),
        (Kind::Literal, Ok(syn::Lit::CStr(x))) => Literal::c_string(&x.value()).to_string(),
        _ => text.replace('\n', " "),
    }
    .into()
}
