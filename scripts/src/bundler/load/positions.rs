//! The macros whose value depends on where the code is, such as `line!`, or on who builds it, such
//! as `env!`.

use super::cfg::Conditions;
use crate::bundler::rustc::Rustc;
use crate::bundler::source::{Kind, Program, is_for_message};
use proc_macro2::Literal;
use std::path::Path;

const POSITIONS: [&str; 4] = ["line", "column", "file", "module_path"];
const IN_A_MACRO: &str = "a macro that uses `line!`, `column!`, `file!` or `module_path!` outside \
    a message for stderr, as its value would change. Pass the value in as an argument";
const UNSET: &str = "`env!` or `option_env!`, since the judge does not set the variable. Write \
    the value instead";

/// Wherever a position may reach stdout, replaces the call with the value that it has in its crate.
/// In a macro's definition it has no one value, so the calls of that macro are marked for refusal.
pub fn settle(program: &mut Program, rustc: &Rustc, workspace: &Path) {
    let tokens = &program.tokens;
    let matters = |at: usize| {
        let conditions = Conditions::of(program.crate_at(at), rustc);
        !is_for_message(tokens, at) && !conditions.is_idle(tokens, at)
    };
    let is_position = |at: usize| POSITIONS.contains(&tokens.text(at)) && is_builtin(program, at);
    let positional = program.macros.find_all(|at, found| {
        tokens.call(at).is_some()
            && (is_position(at) || found.contains(tokens.text(at)))
            && matters(at)
    });

    let (mut values, mut refusals) = (Vec::new(), Vec::new());
    for at in 0..tokens.len() {
        let Some(arguments) = tokens.call(at) else { continue };
        let is_expanded = || !tokens.is_in_definition(at) && matters(at);
        if is_position(at) && is_expanded() {
            values.push((tokens.path_start(at)..arguments.end + 1, value(program, at, workspace)));
        } else if positional.contains(tokens.text(at)) && is_expanded() {
            refusals.push((at, IN_A_MACRO));
        } else if is_unset(program, at, arguments.start, rustc) {
            refusals.push((at, UNSET));
        }
    }
    for (at, refusal) in refusals {
        program.tokens[at].refusal = Some(refusal);
    }
    for (call, value) in values {
        let first = &mut program.tokens[call.start];
        (first.kind, first.text) = (Kind::Literal, value.to_string());
        for token in &mut program.tokens[call][1..] {
            (token.kind, token.text, token.gap) = (Kind::Other, String::new(), String::new());
        }
    }
}

/// Whether a call is of std's macro. Contestants often have a `line!` of their own, to read one.
fn is_builtin(program: &Program, at: usize) -> bool {
    let (token, krate) = (&program.tokens[at], program.item_at(at).krate);
    let is_visible = |definition: usize| {
        let item = program.tokens[definition].item;
        let is_own = program.items[item].krate == krate;
        is_own || program.is_exported_macro(item) && program.crate_at(at).notice.is_none()
    };
    let mut namesakes = program.macros.rules(&token.text).iter();
    token.is_std || token.is_head && !namesakes.any(|rules| is_visible(rules.start))
}

/// Whether an `env!` or `option_env!` reads a variable that Cargo sets and the judge does not.
fn is_unset(program: &Program, call: usize, name: usize, rustc: &Rustc) -> bool {
    let name = || program.tokens[name].string().unwrap_or_default();
    let is_unset = match program.tokens.text(call) {
        "env" => !rustc.judge.environment.contains_key(&name()),
        "option_env" => {
            name().starts_with("CARGO") || program.crate_at(call).environment.contains_key(&name())
        }
        _ => false,
    };
    is_unset && is_builtin(program, call)
}

/// The value that the position macro at `at` has when Cargo builds its crate.
fn value(program: &Program, at: usize, workspace: &Path) -> Literal {
    let token = &program.tokens[at];
    let start = &program.tokens[program.tokens.path_start(at)];
    match &*token.text {
        "line" => Literal::u32_suffixed(start.line as u32),
        "column" => Literal::u32_suffixed(start.column as u32),
        "file" => Literal::string(
            &token.file.strip_prefix(workspace).unwrap_or(&token.file).to_string_lossy(),
        ),
        _ => Literal::string(&program.path_of(program.module_of(token.item))),
    }
}
