//! The names that crates go by: in each other's code, and as modules of the bundle.

use crate::bundler::source::{Extern, ItemKind, Program};
use std::collections::BTreeMap;

/// Finds the names that each crate has for crates, beyond those that Cargo gives it.
pub fn add_aliases(program: &mut Program) {
    for index in 0..program.crates.len() {
        program.crates[index].aliases = aliases(program, index);
    }
}

fn aliases(program: &Program, index: usize) -> BTreeMap<String, Extern> {
    let (tokens, krate, mut found) = (&program.tokens, &program.crates[index], BTreeMap::new());
    let is_declared = |at: usize| tokens.follows(at, &["extern", "crate"]);
    // A macro of the library `algo` may say `algo::gcd(…)`, as its callers would.
    let names_itself = |at: usize| {
        let starts_path = tokens[at].is_head && tokens.next(at) == "::";
        tokens.text(at) == krate.name
            && (starts_path || is_declared(at))
            && tokens.is_in_definition(at)
    };
    if !krate.is_solution
        && !krate.externs.contains_key(&krate.name)
        && program.tokens_of(krate).any(names_itself)
    {
        found.insert(krate.name.clone(), Extern::Inlined(index));
    }

    // `extern crate a as b` makes `b` a name in every module, even if a macro writes that line.
    let declares = |&id: &usize| {
        let item = &program.items[id];
        item.krate == index && (item.kind == ItemKind::Call || item.kind == ItemKind::Import)
    };
    let in_macros = (0..program.items.len()).filter(declares);
    for (id, start) in
        in_macros.flat_map(|id| program.expanded(id).into_iter().map(move |at| (id, at)))
    {
        let skip_dollar = |at: usize| at + usize::from(tokens.text(at) == "$");
        let source = skip_dollar(start);
        if !is_declared(start) || tokens.next(source) != "as" {
            continue;
        }
        let target = |name: &str| match name {
            "self" => Some(Extern::Inlined(index)),
            "std" | "core" | "alloc" => Some(Extern::Std),
            _ => krate.externs.get(name).cloned(),
        };
        // For `$(extern crate $a as $b;)*`, both lists have every argument, so the crates among
        // them are paired in order with the other names.
        let targets = program.names_at(id, source).into_iter().filter_map(target);
        let mut names = program.names_at(id, skip_dollar(source + 2));
        if names.len() > 1 {
            names.retain(|name| target(name).is_none());
        }
        found.extend(names.into_iter().map(String::from).zip(targets));
    }
    found
}

/// Names each library's module after its crate. If the solution has another use for that name, as
/// in `mod algo {}` or `use algo;`, the module becomes `algo_crate`.
pub fn name_modules(program: &mut Program) {
    let tokens = &program.tokens;
    let solution = program.solution().map(|solution| program.tokens_of(solution));
    for index in 0..program.crates.len() {
        let clashes = |at: usize| match program.extern_at(at) {
            Some(&Extern::Inlined(found)) if found == index && tokens.next(at) == "::" => {
                tokens.own_import(at).is_some()
            }
            Some(_) => !program.is_crate_argument(at),
            None if tokens.next(at) == "::" => {
                tokens[at].is_head || tokens.own_import(at).is_some()
            }
            None => tokens[at].is_import || tokens.declares_type(at),
        };
        let is_taken = |name: &str| {
            program.crates[..index].iter().any(|other| !other.is_solution && other.module == name)
                || solution
                    .clone()
                    .unwrap_or_default()
                    .any(|at| tokens.text(at) == name && clashes(at))
        };
        let mut name = program.crates[index].name.clone();
        while is_taken(&name) {
            name += "_crate";
        }
        program.crates[index].module = name;
    }
}
