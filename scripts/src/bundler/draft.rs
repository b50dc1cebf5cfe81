//! A program's tokens as one step would write them: some left out, and some respelled.

use super::tokens::{Kind, Tokens};
use proc_macro2::Literal;
use std::borrow::Cow;
use std::ops::Range;

pub struct Draft<'a> {
    pub tokens: &'a Tokens,
    texts: Vec<Option<Cow<'a, str>>>,
}

impl<'a> Draft<'a> {
    pub fn new(tokens: &'a Tokens, is_kept: impl Fn(usize) -> bool) -> Draft<'a> {
        let texts = (0..tokens.len()).map(|at| is_kept(at).then(|| tokens.text(at).into()));
        Draft { tokens, texts: texts.collect() }
    }

    pub fn text(&self, at: usize) -> Option<&str> {
        self.texts[at].as_deref()
    }

    pub fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.texts.len()).filter(|&at| self.texts[at].is_some())
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.texts[range].fill(None);
    }

    /// Puts `text` in the place of the first token, and leaves out the others.
    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.remove(range.clone());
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

    /// Writes token `origin + i` on line `i + 1`. So a line in rustc's output names a token, and
    /// code is at the same place in every file that is made of it.
    pub fn spread(&self, range: Range<usize>, origin: usize) -> String {
        let (mut source, mut line) = (String::new(), origin);
        for at in range {
            let Some(text) = self.text(at) else { continue };
            if !self.continues_operator(at) {
                source.extend((line..at).map(|_| '\n'));
                line = at;
            }
            source += &on_one_line(text, self.tokens[at].kind);
        }
        source
    }

    fn continues_operator(&self, at: usize) -> bool {
        let is_part = |text: &str| text.len() == 1 && "+-*/%^!&|=<>.".contains(text);
        self.tokens[at].gap.is_empty()
            && is_part(self.tokens.text(at))
            && is_part(self.tokens.previous(at))
    }
}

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
