//! What a macro call seems to make, as rustc does not tell which call an item came from. A wrong
//! guess costs a round of the proof, or some bytes.

use super::graph::{Graph, Words, words_of};
use crate::bundler::ir::Function;
use crate::bundler::program::{ItemKind, Program};

#[derive(Default)]
pub struct Call<'a> {
    pub arguments: Words<'a>,
    /// Every name in the arguments and in the macro's rules.
    pub words: Words<'a>,
    /// The names of the items that it makes.
    pub items: Words<'a>,
    /// The names of the functions and constants that it makes, in `impl`s too.
    pub members: Words<'a>,
    /// The macros that it makes with `#[macro_export]`.
    pub exports: Words<'a>,
    pub makes_imports: bool,
}

impl<'a> Call<'a> {
    pub fn read(program: &'a Program, id: usize) -> Call<'a> {
        let (tokens, mut call) = (&program.tokens, Call::default());
        let expanded = program.expanded(id);
        let is_in_module = program.items[id].parent == Some(program.module_of(id));
        let has_impl = !is_in_module || expanded.iter().any(|&at| tokens.text(at) == "impl");
        let has_export = expanded.iter().any(|&at| tokens.text(at) == "macro_export");
        let mut has_unknown_members = false;
        for at in expanded {
            let is_variable = tokens.previous(at) == "$";
            if !(tokens[at].is_name() || is_variable) || tokens.is_in_matcher(at) {
                continue;
            }
            let keyword = tokens.previous(at - usize::from(is_variable));
            let is_constant = keyword == "const" && tokens.next(at) == ":";
            let is_member = is_constant || matches!(keyword, "fn" | "type");
            let is_item =
                matches!(keyword, "struct" | "enum" | "union" | "trait" | "mod" | "static" | "ref");
            let is_macro = tokens.follows(at - usize::from(is_variable), &["macro_rules", "!"]);
            let is_item = is_item || is_macro;
            let is_body = |open| tokens.text(open) == "{" && tokens.is_function_body(open);
            if (is_item || is_member || tokens[at].is_import) && !tokens.groups(at).any(is_body) {
                let names = names_at(program, id, at);
                call.items.extend(names.iter().filter(|_| is_item || is_member && !has_impl));
                has_unknown_members |= is_member && is_variable && !is_direct(program, id, at);
                call.members.extend(names.iter().filter(|_| is_member));
                call.exports.extend(names.iter().filter(|_| is_macro && has_export));
                call.makes_imports |= tokens[at].is_import;
            }
            if !is_variable {
                call.arguments.extend((tokens[at].item == id).then(|| tokens.text(at)));
                call.words.insert(tokens.text(at));
            }
        }
        if has_unknown_members {
            call.members.extend(&call.words);
        }
        call
    }
}

/// Whether a token is in the rules of the very macro that a call names.
fn is_direct(program: &Program, call: usize, at: usize) -> bool {
    let name = program.own_tokens(call).find(|&at| program.tokens.call(at).is_some());
    name.is_some_and(|name| {
        program.macros.rules(program.tokens.text(name)).iter().any(|x| x.contains(&at))
    })
}

/// The word at `at` or, for a macro's `$variable`, the names that a call may put there. That is the
/// first name of the argument in the same place, counting by commas, or else any argument.
pub fn names_at(program: &Program, call: usize, at: usize) -> Vec<&str> {
    let tokens = &program.tokens;
    if tokens.previous(at) != "$" {
        return vec![tokens.text(at)];
    }
    let Some(name) = program.own_tokens(call).find(|&at| tokens.call(at).is_some()) else {
        return Vec::new();
    };
    let arguments = tokens.call(name).unwrap_or_default();
    let names = |range: std::ops::Range<usize>| {
        range.filter(|&at| tokens[at].is_name()).map(|at| tokens.text(at))
    };
    let is_declaration = |other| tokens.starts(other, &["$", tokens.text(at), ":"]);
    let rules = program.macros.rules(tokens.text(name)).iter().find(|rules| rules.contains(&at));
    let declaration = rules.and_then(|rules| {
        (rules.start..at).rfind(|&x| is_declaration(x) && tokens.is_in_matcher(x))
    });
    let place = declaration.and_then(|declaration| {
        let matcher = tokens[declaration].parent.filter(|&open| tokens.previous(open) != "$")?;
        let parts = tokens.list(tokens.inside(matcher));
        let index = parts.iter().position(|part| part.contains(&declaration))?;
        let is_earlier_name =
            |x| tokens.text(x) == ":" && matches!(tokens.next(x), "ident" | "ty" | "tt");
        let earlier = (parts[index].start..declaration).filter(|&x| is_earlier_name(x)).count();
        names(tokens.list(arguments.clone()).get(index)?.clone()).nth(earlier)
    });
    place.map_or_else(|| names(arguments).collect(), |name| vec![name])
}

impl Graph<'_> {
    /// The calls among an item's children that may have made what has this path.
    pub fn makers_of_item(&self, around: usize, path: &str) -> Vec<usize> {
        let mut names = outer_names(path).into_iter().rev();
        let (name, owner) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        let children = self.program.items[around].children.iter().copied();
        self.best_calls(children, |_, call| {
            let makes = call.items.contains(name) || call.members.contains(name);
            let may_make = makes || call.arguments.contains(name);
            let has_owner = call.items.contains(owner);
            [has_owner && makes, makes && call.words.contains(owner), makes, has_owner, may_make]
        })
    }

    /// The calls that may have made a function, which rustc places in the macro's definition.
    pub fn makers_of_function(&self, function: &Function) -> Vec<usize> {
        let Some(definition) = function.at.map(|at| self.program.tokens[at].item) else {
            return Vec::new();
        };
        if self.program.items[definition].kind != ItemKind::Macro {
            return Vec::new();
        }
        let (words, outer) = (words_of(&function.name), outer_names(&function.name));
        let fields = tuple_length(&function.name);
        let callers = self.calls.keys().copied().filter(|&id| {
            let around = self.program.items[id].parent.and_then(|parent| self.impls.get(&parent));
            self.targets_of(id).any(|target| target == definition)
                && around.is_none_or(|x| {
                    [&x.types, &x.traits].iter().all(|names| names.is_subset(&words))
                })
        });
        self.best_calls(callers, |id, call| {
            let first = &*self.program.items[id].name;
            let parameters = call.arguments.iter().filter(|x| x.starts_with(char::is_uppercase));
            [
                outer.iter().any(|name| call.items.contains(name)),
                outer.contains(&first),
                outer.iter().any(|name| call.arguments.contains(name)),
                Some(parameters.count()) == fields,
                fields.is_none() && !call.arguments.is_disjoint(&words),
                true,
            ]
        })
    }

    /// Those with the best rank, unless that is all false.
    fn best_calls<const N: usize>(
        &self,
        items: impl Iterator<Item = usize>,
        rank: impl Fn(usize, &Call) -> [bool; N],
    ) -> Vec<usize> {
        best(items.filter_map(|id| Some((id, rank(id, self.calls.get(&id)?)))))
    }
}

/// The items with the best rank, unless that is all false.
pub fn best<const N: usize>(ranked: impl Iterator<Item = (usize, [bool; N])>) -> Vec<usize> {
    let ranked: Vec<_> = ranked.filter(|(_, rank)| rank.contains(&true)).collect();
    let best = ranked.iter().map(|&(_, rank)| rank).max();
    ranked.into_iter().filter(|&(_, rank)| Some(rank) == best).map(|(id, _)| id).collect()
}

/// The names in a path such as `<a::B<C> as D>::f::<E>`, without its modules and generic arguments.
fn outer_names(path: &str) -> Vec<&str> {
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

/// For a function named as `<(A, B) as C>::f`, the number of fields.
fn tuple_length(name: &str) -> Option<usize> {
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
