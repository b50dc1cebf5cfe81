//! Source code as the bundler holds it: tokens, items and macros, and a draft of edits to them.
//! This module uses no other part of the bundler.

mod draft;
mod errors;
mod lexer;
mod macros;
mod messages;
mod program;
mod tokens;

pub use draft::Draft;
pub use errors::{InLibrary, Refusal};
pub use lexer::lex;
pub use macros::Macros;
pub use messages::{STDERR_MACROS, is_for_message, is_in_message};
pub use program::{Crate, Extern, Header, Item, ItemKind, Linked, Program};
pub use tokens::{Built, Kind, Token, Tokens, is_primitive};

use std::collections::BTreeSet;

/// The nodes in `start` and all that `next` leads to from them, nearest first.
pub fn reachable<T: Copy + Ord, I: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> Vec<T> {
    let mut seen = BTreeSet::new();
    let mut found: Vec<T> = start.into_iter().filter(|&x| seen.insert(x)).collect();
    let mut done = 0;
    while let Some(&from) = found.get(done) {
        found.extend(next(from).into_iter().filter(|&x| seen.insert(x)));
        done += 1;
    }
    found
}
