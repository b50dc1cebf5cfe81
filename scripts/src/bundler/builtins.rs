//! What depends on where the code is: included files, Cargo's variables, and positions.

use super::macros::is_diagnostic;
use super::program::{Program, refusal};
use super::tokens::{self, Token, Tokens};
use anyhow::{Context, Result, bail};
use proc_macro2::Literal;
use std::fs;
use std::path::Path;

pub fn rewrite(program: &mut Program) -> Result<()> {
    for module in &mut program.modules {
        for item in module.items.iter_mut().filter(|item| item.child.is_none()) {
            for at in (0..item.tokens.len()).rev() {
                check(&item.tokens, at, &module.file)?;
                if matches!(item.tokens.text(at), "include_str" | "include_bytes")
                    && item.tokens.is_call(at)
                {
                    include(&mut item.tokens, at, &module.file)?;
                }
            }
        }
    }
    Ok(())
}

fn check(tokens: &[Token], at: usize, file: &Path) -> Result<()> {
    let (name, is_call) = (tokens.text(at), tokens.is_call(at));
    let is_position = match name {
        "line" | "column" | "file" | "module_path" => is_call,
        "type_name" | "type_name_of_val" => {
            tokens[at].is_import || tokens.text(at + 1) == "::" || tokens[at].is_std
        }
        "caller" => tokens.before(at, 2) == "Location",
        _ => false,
    };
    let what = match name {
        _ if is_position && !is_diagnostic(tokens, at) => {
            "outside a message for stderr, as its value would change"
        }
        "env" if is_call => "since the judge does not set the variable",
        "option_env" if is_call && tokens.text(at + 3).contains("CARGO") => {
            "since the judge does not set the variable"
        }
        "include" if is_call => "here: make the file a module, with #[path] if need be",
        "mod"
            if tokens.text(at + 2) == ";"
                || tokens.text(at + 1) == "$" && tokens.text(at + 3) == ";" =>
        {
            "for a file, inside a function or a macro"
        }
        _ => return Ok(()),
    };
    bail!(refusal(file, &tokens[at], &format!("`{name}` {what}")))
}

fn include(tokens: &mut Vec<Token>, at: usize, file: &Path) -> Result<()> {
    let fault = |what: &str| refusal(file, &tokens[at], &format!("`{}!` {what}", tokens.text(at)));
    if tokens.enclosing_macros(at).contains(&"macro_rules") {
        bail!(fault("in a macro, where its path depends on the caller"));
    }
    let path = tokens[at + 3].string().with_context(|| fault("of a path that is not a literal"))?;
    let bytes = fs::read(file.with_file_name("").join(&path)).with_context(|| fault(&path))?;
    let literal = match tokens.text(at) {
        "include_str" => Literal::string(str::from_utf8(&bytes).with_context(|| fault(&path))?),
        _ => Literal::byte_string(&bytes),
    };
    let end = tokens.group_end(at + 2);
    tokens::replace(tokens, at..end, literal.to_string());
    let path = tokens[..at].iter_mut().rev().take_while(|token| token.is_std || token.text == "::");
    path.for_each(|token| token.text.clear());
    Ok(())
}
