//! Turns a crate and its dependencies into one source file.
//!
//! syn finds the structure, and edits are made to tokens, so that the inside of a literal is never
//! touched. `graph` finds the crates and `load` their modules; `shake` picks what is needed;
//! `attributes`, `builtins` and `paths` make that mean the same inside one crate, or refuse;
//! `render` writes it; and `editions` refuses it if the one edition would change its meaning.

mod attributes;
mod builtins;
mod cfg;
mod editions;
mod graph;
mod load;
mod macros;
mod names;
mod paths;
mod program;
mod render;
mod shake;
mod tokens;

use anyhow::{Result, bail};
use graph::Metadata;
use judge_tests::{Problem, Workspace};
use program::Program;
use std::path::Path;
use std::process::Command;

pub struct Bundle {
    pub source: String,
    pub edition: u16,
    pub link_flags: Vec<std::ffi::OsString>,
}

pub fn bundle(workspace: &Workspace, problem: &Problem) -> Result<Bundle> {
    let program = load::load(Metadata::read(workspace)?.solution(&problem.name)?)?;
    let edition = problem.settings.edition(program.crates[0].edition);
    Ok(Bundle { source: finish(program, &[0], edition)?, edition, link_flags: Vec::new() })
}

/// The libraries' top-level modules as `library::module`, each with its first line of docs.
pub fn modules(workspace: &Workspace) -> Result<Vec<(String, String)>> {
    let program = load::load(Metadata::read(workspace)?.libraries(workspace)?)?;
    let describe = |id| (program.path_of(id), program.modules[id].summary.clone());
    Ok(program.public_modules().into_iter().map(describe).collect())
}

/// The named modules, whole, and what they need. A name is `module`, `library::module` or
/// `library`.
pub fn snippet(workspace: &Workspace, names: &[String]) -> Result<String> {
    let program = load::load(Metadata::read(workspace)?.libraries(workspace)?)?;
    let mut wanted = Vec::new();
    for name in names {
        let ending = format!("::{}", name.replace('-', "_"));
        let mut found = program.public_modules();
        found.retain(|&id| format!("::{}", program.path_of(id)).ends_with(&ending));
        let paths: Vec<_> = found.iter().map(|&id| program.path_of(id)).collect();
        match found[..] {
            [id] => wanted.push(id),
            [] => bail!("there is no module `{name}`; `cargo judge snippet` lists them"),
            _ => bail!("`{name}` could be {}", paths.join(" or ")),
        }
    }
    let edition = program.crate_of(wanted[0]).edition;
    finish(program, &wanted, edition)
}

/// The command with which a judge compiles this source, into a program named `bundle` in `folder`.
pub fn rustc(source: &str, edition: u16, folder: &Path) -> Result<Command> {
    let file = folder.join("bundle.rs");
    std::fs::write(&file, source)?;
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["-O", "--edition", &edition.to_string(), "--out-dir"]).arg(folder).arg(file);
    Ok(rustc)
}

fn finish(mut program: Program, wanted: &[usize], edition: u16) -> Result<String> {
    shake::shake(&mut program, wanted);
    let macros = macros::Macros::find(&program)?;
    attributes::rewrite(&mut program, &macros)?;
    builtins::rewrite(&mut program)?;
    let names = paths::rewrite(&mut program, &macros)?;
    let renderer =
        render::Renderer { program: &program, macros: &macros, names: &names, footer: "" };
    editions::check(&renderer, edition)?;
    Ok(renderer.bundle())
}
