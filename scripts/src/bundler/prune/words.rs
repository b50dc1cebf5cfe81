//! Picking names out of the paths and types that rustc writes, and ranking guesses by them.

use std::collections::BTreeSet;

pub type Words<'a> = BTreeSet<&'a str>;

/// The marks that start a reference, a tuple and an array. These types have no name, so the mark
/// serves as one.
pub const SHAPES: [&str; 3] = ["&", "(", "["];

/// The names and `SHAPES` in a text of rustc's: `&`, `Vec` and `u8` in `&Vec<u8>`.
pub fn words_of(text: &str) -> Words<'_> {
    let names = text.split(|x: char| !x.is_alphanumeric() && x != '_').filter(|x| !x.is_empty());
    names.chain(SHAPES.into_iter().filter(|shape| text.contains(shape))).collect()
}

/// The names in a path, without its modules and generic arguments: `B`, `D` and `f` in
/// `<a::B<C> as D>::f::<E>`.
pub fn outer_names(path: &str) -> Vec<&str> {
    let (mut names, mut open) = (Vec::new(), Vec::new());
    let is_part = |x: char| x.is_alphanumeric() || x == '_' || x == '#';
    for (index, piece) in path.split_inclusive(|x| !is_part(x)).enumerate() {
        let name = piece.trim_end_matches(|x| !is_part(x));
        let is_module = piece.ends_with(':') && name.starts_with(char::is_lowercase);
        if !name.is_empty() && !is_module && !open.contains(&true) {
            names.push(name);
        }
        match &piece[name.len()..] {
            "<" => open.push(index > 0),
            "(" => open.push(true),
            ">" | ")" => _ = open.pop(),
            _ => {}
        }
    }
    names
}

/// If a function is a method of a tuple, the number of fields: 2 for `<(A, B) as C>::f`.
pub fn tuple_length(name: &str) -> Option<usize> {
    let (mut depth, mut commas) = (0, 0);
    let fields = name.strip_prefix("<(")?;
    for (at, mark) in fields.char_indices() {
        match mark {
            '(' | '<' | '[' => depth += 1,
            ')' if depth == 0 => return Some(commas + usize::from(!fields[..at].ends_with(','))),
            ')' | '>' | ']' => depth -= 1,
            ',' if depth == 0 => commas += 1,
            _ => {}
        }
    }
    None
}

/// Picks the likeliest items. Each item comes with a row of clues, strongest first. The items with
/// the best row win, and an item with no true clue never does.
pub fn likeliest<const N: usize>(ranked: impl Iterator<Item = (usize, [bool; N])>) -> Vec<usize> {
    let ranked: Vec<_> = ranked.filter(|(_, clues)| clues.contains(&true)).collect();
    let best = ranked.iter().map(|&(_, clues)| clues).max();
    ranked.into_iter().filter(|&(_, clues)| Some(clues) == best).map(|(id, _)| id).collect()
}
