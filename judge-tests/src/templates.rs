//! Telling code that a contestant has written from code that is still as a template wrote it.
//!
//! Whoever writes a file from a template records its fingerprint: in the manifest's `template` key
//! for a solution, and in the file's own heading for an example. So the harness needs no templates,
//! and a user can edit them at any time.

use crate::{Comparison, Problem, Workspace, text};
use std::path::Path;

/// The fingerprints of `main.rs`, `brute.rs`, `check.rs` and `interact.rs` as the first two
/// releases wrote them, which kept no record of some.
const UNRECORDED: [&str; 4] = ["b5049412", "3b92c96f", "bbfd90d8", "ec0e3313"];

/// A short digest that is the same for sources that differ only in their headings and their layout.
pub fn fingerprint(source: &str) -> String {
    let code = source.lines().filter(|line| !line.starts_with("//!"));
    let code: String = code.flat_map(str::split_whitespace).collect();
    text::short_digest(code.as_bytes(), 8)
}

/// The source, with a line at the end of its heading that records its fingerprint.
pub fn marked(source: &str) -> String {
    let heading = source.split_inclusive('\n').take_while(|line| line.starts_with("//!"));
    let (heading, code) = source.split_at(heading.map(str::len).sum());
    format!(
        "{heading}//! This file counts as filled in once its code changes {}.\n{code}",
        mark(source)
    )
}

fn mark(source: &str) -> String {
    format!("(template {})", fingerprint(source))
}

impl Workspace {
    /// Whether the solution has not been begun.
    pub fn is_untouched(&self, problem: &Problem) -> bool {
        let path = problem.folder.join("src/main.rs");
        let is_recorded = |source: String| problem.settings.template == Some(fingerprint(&source));
        self.is_template(&path) || text::read(&path).is_ok_and(is_recorded)
    }

    /// Why the problem can only be built, if that is so.
    pub fn why_unjudged(&self, problem: &Problem) -> Option<String> {
        if problem.settings.comparison == Comparison::Unjudged {
            return Some("it has compare = \"none\"".into());
        }
        let needs_interactor = problem.settings.referee_examples().contains(&"interact");
        (needs_interactor && !self.is_filled_in(&problem.example("interact")))
            .then(|| format!("crates/{}/examples/interact.rs is not filled in", problem.name))
    }

    /// Whether a file exists, and has code other than its template's.
    pub fn is_filled_in(&self, path: &Path) -> bool {
        path.is_file() && !self.is_template(path)
    }

    /// Whether a file's code is still that of the template that it was written from.
    pub fn is_template(&self, path: &Path) -> bool {
        text::read(path).is_ok_and(|source| {
            source.contains(&mark(&source)) || UNRECORDED.contains(&&*fingerprint(&source))
        })
    }
}
