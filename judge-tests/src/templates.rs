//! Telling code that a contestant has written from code that is still as a template wrote it.

use crate::{Comparison, Problem, Workspace, text};
use anyhow::Result;
use std::path::Path;

/// The same for two sources that differ only in their headings and their layout.
pub fn fingerprint(source: &str) -> String {
    let code = source.lines().filter(|line| !line.starts_with("//!"));
    let code: String = code.flat_map(str::split_whitespace).collect();
    text::short_digest(code.as_bytes(), 8)
}

fn fingerprint_of(path: &Path) -> Option<String> {
    Some(fingerprint(&text::read(path).ok()?))
}

impl Workspace {
    pub fn template(&self, name: &str) -> Result<String> {
        text::read(&self.root.join("scripts/templates").join(name))
    }

    /// Whether the solution has not been begun.
    pub fn is_untouched(&self, problem: &Problem) -> bool {
        let source = problem.folder.join("src/main.rs");
        self.is_template(&source)
            || problem.settings.template.is_some()
                && problem.settings.template == fingerprint_of(&source)
    }

    /// Why the problem can only be built, if that is so.
    pub fn why_unjudged(&self, problem: &Problem) -> Option<String> {
        if problem.settings.comparison == Comparison::Unjudged {
            return Some("it has compare = \"none\"".into());
        }
        let referee = problem.example(problem.settings.referee()?);
        let is_missing = self.is_template(&referee) || !referee.exists();
        (problem.settings.interactive && is_missing)
            .then(|| format!("crates/{}/examples/interact.rs is not filled in", problem.name))
    }

    /// Whether a file is the template of its name.
    pub fn is_template(&self, path: &Path) -> bool {
        let template = self.template(&path.file_name().unwrap_or_default().to_string_lossy());
        template.is_ok_and(|template| Some(fingerprint(&template)) == fingerprint_of(path))
    }
}
