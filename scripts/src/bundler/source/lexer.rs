//! Turning a file into tokens. proc-macro2 does the lexing, and this module flattens its trees and
//! keeps the text between the tokens.

use super::tokens::{Kind, Token, Tokens};
use proc_macro2::{Spacing, Span, TokenStream, TokenTree};
use std::path::Path;
use std::rc::Rc;

/// The result ends with an empty token, whose gap is whatever follows the file's last real one.
pub fn lex(source: &str, file: &Rc<Path>) -> syn::Result<Tokens> {
    let mut lexer = Lexer { source, file, offset: 0, tokens: Vec::new() };
    lexer.flatten(source.parse()?);
    lexer.tokens.push(Token { gap: source[lexer.offset..].into(), ..Token::new("", file) });
    Ok(Tokens::new(lexer.tokens))
}

struct Lexer<'a> {
    source: &'a str,
    file: &'a Rc<Path>,
    /// The byte at which the last token ended.
    offset: usize,
    tokens: Vec<Token>,
}

impl Lexer<'_> {
    fn flatten(&mut self, stream: TokenStream) {
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            match tree {
                TokenTree::Ident(word) => self.push(Kind::Word, word.span()),
                TokenTree::Literal(literal) => self.push(Kind::Literal, literal.span()),
                TokenTree::Group(group) => {
                    self.push(Kind::Other, group.span_open());
                    self.flatten(group.stream());
                    self.push(Kind::Other, group.span_close());
                }
                TokenTree::Punct(mark) => {
                    let rest = &self.source[mark.span().byte_range().start..];
                    // The lexer turns a doc comment into an attribute, all with the comment's span.
                    if mark.as_char() == '#' && rest.starts_with('/') {
                        trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                        self.push(Kind::Doc, mark.span());
                        continue;
                    }
                    let is_pair = mark.spacing() == Spacing::Joint && rest.starts_with("::");
                    let second = trees.next_if(|_| is_pair || mark.as_char() == '\'');
                    let both = second.and_then(|second| mark.span().join(second.span()));
                    self.push(Kind::Other, both.unwrap_or(mark.span()));
                }
            }
        }
    }

    fn push(&mut self, kind: Kind, span: Span) {
        let (bytes, start) = (span.byte_range(), span.start());
        let gap = self.source[std::mem::replace(&mut self.offset, bytes.end)..bytes.start].into();
        let token = Token::new(&self.source[bytes], self.file);
        self.tokens.push(Token { kind, gap, line: start.line, column: start.column + 1, ..token });
    }
}
