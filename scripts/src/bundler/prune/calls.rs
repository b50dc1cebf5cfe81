//! Guessing what a macro call makes, since rustc does not tell which call an item came from. A
//! wrong guess costs another round of the proof, or some bytes.

use super::words::{Words, outer_names, tuple_length, words_of};
use crate::bundler::source::Program;

/// What is known of a macro call that stands where an item would, such as `impl_add!(u8);`.
#[derive(Default)]
pub struct Call<'a> {
    /// The names in the call's arguments.
    pub arguments: Words<'a>,
    /// The first of those names, which is usually the type that the call is about.
    first_argument: &'a str,
    /// The names in the arguments and in the macro's rules.
    pub words: Words<'a>,
    /// The names of the items that the call makes.
    pub items: Words<'a>,
    /// The names of the functions, constants and aliases that the call makes, in `impl`s too.
    pub members: Words<'a>,
    /// The names of the macros that the call makes with `#[macro_export]`.
    pub exports: Words<'a>,
    pub makes_imports: bool,
}

impl<'a> Call<'a> {
    pub fn read(program: &'a Program, id: usize) -> Call<'a> {
        let (tokens, mut call) = (&program.tokens, Call::default());
        call.first_argument = &program.items[id].name;
        let expanded = program.expanded(id);
        let is_in_module = program.items[id].parent == Some(program.module_of(id));
        let has_impl = !is_in_module || expanded.iter().any(|&at| tokens.text(at) == "impl");
        let has_export = expanded.iter().any(|&at| tokens.text(at) == "macro_export");
        let mut has_unknown_members = false;
        for at in expanded {
            call.makes_imports |= tokens.starts(at, &["extern", "crate"]);
            let is_variable = tokens.previous(at) == "$";
            if !(tokens[at].is_name() || is_variable) || tokens.is_in_matcher(at) {
                continue;
            }
            let keyword = tokens.previous(at - usize::from(is_variable));
            let is_constant = keyword == "const" && tokens.next(at) == ":";
            let is_member = is_constant || matches!(keyword, "fn" | "type");
            // `ref` is for `lazy_static! { static ref NAME: … }`.
            let is_item =
                matches!(keyword, "struct" | "enum" | "union" | "trait" | "mod" | "static" | "ref");
            let is_macro = tokens.follows(at - usize::from(is_variable), &["macro_rules", "!"]);
            let is_item = is_item || is_macro;
            let is_body = |open| tokens.text(open) == "{" && tokens.is_function_body(open);
            if (is_item || is_member || tokens[at].is_import) && !tokens.groups(at).any(is_body) {
                let names = program.names_at(id, at);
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
        // In `fn $name` within a second macro that this one calls, any word may be the name.
        if has_unknown_members {
            call.members.extend(&call.words);
        }
        call
    }

    /// The clues that this call made the item with a path such as `module::Owner::name`. They tell
    /// `unit!(First)` from `unit!(Second)` when the code uses `First::new`.
    pub fn clues_for_item(&self, path: &str) -> [bool; 5] {
        let mut names = outer_names(path).into_iter().rev();
        let (name, owner) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        let makes = self.items.contains(name) || self.members.contains(name);
        let may_make = makes || self.arguments.contains(name);
        let has_owner = self.items.contains(owner);
        [has_owner && makes, makes && self.words.contains(owner), makes, has_owner, may_make]
    }

    /// The clues that this call, of all the calls of its macro, made the function with this name.
    /// They tell `read!(u8)` from `read!(u16)` for `<u8 as Read>::read`, and `tuple!(A B)` from
    /// `tuple!(A B C)` for `<(u8, u8) as Read>::read`. With no other clue, every call is kept.
    pub fn clues_for_function(&self, name: &str) -> [bool; 6] {
        let (outer, fields) = (outer_names(name), tuple_length(name));
        let parameters = self.arguments.iter().filter(|x| x.starts_with(char::is_uppercase));
        [
            outer.iter().any(|name| self.items.contains(name)),
            outer.contains(&self.first_argument),
            outer.iter().any(|name| self.arguments.contains(name)),
            Some(parameters.count()) == fields,
            fields.is_none() && !self.arguments.is_disjoint(&words_of(name)),
            true,
        ]
    }
}

/// Whether a token is in the rules of the very macro that a call names.
fn is_direct(program: &Program, call: usize, at: usize) -> bool {
    program.first_call(call).is_some_and(|name| {
        program.macros.rules(program.tokens.text(name)).iter().any(|x| x.contains(&at))
    })
}
