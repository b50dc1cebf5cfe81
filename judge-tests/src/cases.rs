//! Pairing the files in a problem's case folder.

use crate::Problem;
use crate::workspace::{entries, natural_order};
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Case {
    pub input: PathBuf,
    pub answer: Answer,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Text(PathBuf),
    /// A file that starts with the SHA-256 of the output.
    Digest(PathBuf),
}

/// What a file is to its case.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Role {
    Input,
    Output,
    Digest,
    Unknown,
}

impl Role {
    /// A file's case, and its role.
    pub fn of(file: &str) -> (&str, Role) {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        match extension.to_ascii_lowercase().as_str() {
            "in" => (stem, Role::Input),
            "out" | "ans" => (stem, Role::Output),
            "sha256" => (stem, Role::Digest),
            _ => (file, Role::Unknown),
        }
    }
}

impl Problem {
    /// The cases by name, in natural order. Files that make no case give an error in its place.
    pub fn found_cases(&self) -> Result<Vec<(String, Result<Case>)>> {
        let files = entries(&self.case_folder)?;
        let mut groups: BTreeMap<&str, Vec<(Role, &str)>> = BTreeMap::new();
        for file in &files {
            let (name, role) = Role::of(file);
            groups.entry(name).or_default().push((role, file));
        }
        let mut cases: Vec<_> =
            groups.into_iter().map(|(name, files)| (name.to_string(), self.pair(files))).collect();
        cases.sort_by(|a, b| natural_order(&a.0, &b.0));
        Ok(cases)
    }

    /// As `found_cases`, but none is an error.
    pub fn cases(&self) -> Result<Vec<(String, Result<Case>)>> {
        let (name, cases) = (&self.name, self.found_cases()?);
        ensure!(
            !cases.is_empty(),
            "`{name}` has no cases: put 1.in and 1.out in judge-tests/cases/{name}"
        );
        Ok(cases)
    }

    fn pair(&self, mut files: Vec<(Role, &str)>) -> Result<Case> {
        let path = |file| self.case_folder.join(file);
        let case = |input, answer| Ok(Case { input: path(input), answer });
        files.sort();
        let fault = match files[..] {
            [(Role::Input, input), (Role::Output, x)] => return case(input, Answer::Text(path(x))),
            [(Role::Input, input), (Role::Digest, x)] => {
                return case(input, Answer::Digest(path(x)));
            }
            [(Role::Input, _)] => "has no .out, .ans or .sha256 file beside it",
            [(Role::Unknown, _)] => "is not a .in, .out, .ans or .sha256 file",
            [_] => "has no .in file beside it",
            _ => "do not make one input and one answer",
        };
        let files: Vec<&str> = files.iter().map(|file| file.1).collect();
        Err(anyhow!("judge-tests/cases/{}/{} {fault}", self.name, files.join(" and ")))
    }
}
