//! Finding what a pruned bundle lacks, from the names that rustc's errors quote.

use super::calls::Call;
use super::imports;
use super::kept::Kept;
use super::words::{Words, likeliest, words_of};
use crate::bundler::rustc::CompileError;
use crate::bundler::source::ItemKind;

const UNRESOLVED_IMPORT: &str = "E0432";
/// The errors for a path that does not resolve, as in an import.
pub const BAD_PATHS: [&str; 2] = [UNRESOLVED_IMPORT, "E0433"];
/// The errors for a name that is not known. The one for an unknown macro has no code.
const UNKNOWN_NAMES: [&str; 8] =
    ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", ""];
/// The errors for an `impl` that has a member which its trait does not.
const UNKNOWN_MEMBERS: [&str; 2] = ["E0407", "E0438"];
/// The error for a method that is not found, perhaps because its trait is not imported.
const UNKNOWN_METHOD: &str = "E0599";

/// The items that are likeliest to cure an error.
pub fn missing(kept: &Kept, error: &CompileError) -> Vec<usize> {
    let mut words: Words = error.quoted().flat_map(words_of).collect();
    let imports = missing_imports(kept, error);
    if !imports.is_empty() {
        return imports;
    }
    if UNKNOWN_NAMES.contains(&error.code()) {
        return missing_calls(kept, &words, error.at);
    }
    if UNKNOWN_MEMBERS.contains(&error.code()) {
        let traits = words.iter().flat_map(|x| kept.graph.named(x)).filter(|&&id| kept.has(id));
        let members = traits.flat_map(|&id| kept.program.children(id));
        let named = members.filter(|(id, x)| !kept.has(*id) && words.contains(&*x.name));
        return named.map(|(id, _)| id).collect();
    }
    // For `a * b`, only a `help` line names `Mul`. The types in such lines are only examples.
    let is_trait = |name: &&str| kept.graph.impls.values().any(|x| x.traits.contains(name));
    words.extend(error.suggested().flat_map(words_of).filter(is_trait));
    missing_impls(kept, &words)
}

/// The imports that were dropped wrongly: of a name that only a macro made by a macro uses, or of
/// a trait of std's that rustc suggests, such as `Write` for `out.write_all(…)`.
fn missing_imports(kept: &Kept, error: &CompileError) -> Vec<usize> {
    let (program, graph) = (kept.program, kept.graph);
    let names: Vec<_> = match error.code() {
        UNKNOWN_METHOD => error.suggested().collect(),
        code if UNKNOWN_NAMES.contains(&code) && code != UNRESOLVED_IMPORT => {
            error.quoted().collect()
        }
        _ => Vec::new(),
    };
    let Some(at) = error.at.filter(|_| !names.is_empty()) else { return Vec::new() };
    let scope = graph.scope_of(program.module_of(program.tokens[at].item));
    let is_dropped = |&id: &usize| {
        let has_target = graph.uses[id].is_empty() || graph.targets_of(id).any(|x| kept.has(x));
        program.items[id].kind == ItemKind::Import
            && !kept.has(id)
            && scope.contains(&program.module_of(id))
            && has_target
            && imports::has_source(kept, id)
    };
    names.into_iter().flat_map(|name| graph.named(name)).copied().filter(is_dropped).collect()
}

fn absent_calls<'a>(kept: &'a Kept) -> impl Iterator<Item = (usize, &'a Call<'a>)> {
    kept.graph.calls.iter().map(|(&id, call)| (id, call)).filter(|&(id, _)| !kept.has(id))
}

/// The macro calls that make an unknown name or, failing that, mention it in the same module.
fn missing_calls(kept: &Kept, words: &Words, at: Option<usize>) -> Vec<usize> {
    let module = at.map(|at| kept.program.module_of(kept.program.tokens[at].item));
    likeliest(absent_calls(kept).map(|(id, call)| {
        let is_near = module == Some(kept.program.module_of(id));
        (id, [!call.items.is_disjoint(words), is_near && !call.words.is_disjoint(words)])
    }))
}

/// The `impl`s that an error such as ``the trait bound `Key: Eq` is not satisfied`` asks for: of
/// that trait for that type if there are any, or else of the trait, or else for the type.
fn missing_impls(kept: &Kept, words: &Words) -> Vec<usize> {
    let graph = kept.graph;
    // An `impl` is in the crate of its trait or of its type, so some code of that crate is kept.
    let may_help = |id: usize| {
        let root = kept.program.crates[kept.program.items[id].krate].root;
        !kept.has(id) && kept.has_code_beside(root)
    };
    let absent = graph.impls.iter().filter(|(id, x)| may_help(**id) && !x.traits.is_empty());
    let likely = likeliest(absent.map(|(&id, found)| {
        let of_trait = !found.traits.is_disjoint(words);
        let of_type = found.types.iter().any(|name| name.len() > 1 && words.contains(name));
        let of_both = of_trait && (found.types.is_empty() || !found.types.is_disjoint(words));
        let fits = kept.can_apply(found) && graph.nameless_impl(id).is_some();
        (
            id,
            [
                fits && of_both && of_type,
                fits && of_both,
                fits && of_trait,
                fits && of_type,
                of_both,
            ],
        )
    }));
    if !likely.is_empty() {
        return likely;
    }
    // A macro may put an `impl` together from tokens, as in `$($header)* { … }`. Then any call
    // that mentions one of the program's types or traits from the error is taken.
    let is_own = |x: &&str| x.starts_with(char::is_uppercase) && !graph.named(x).is_empty();
    let own: Words = words.iter().copied().filter(is_own).collect();
    let calls = absent_calls(kept).filter(|(id, call)| may_help(*id) && call.items.is_empty());
    likeliest(
        calls.map(|(id, x)| (id, [!x.arguments.is_disjoint(&own), !x.words.is_disjoint(&own)])),
    )
}
