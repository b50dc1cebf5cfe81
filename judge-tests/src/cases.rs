//! Pairing files into cases.

use crate::Problem;
use crate::workspace::{entries, natural_order};
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Case {
    pub input: PathBuf,
    /// A case may have no answer if a checker or an interactor judges it.
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Text(PathBuf),
    /// A file that holds the SHA-256 of the output.
    Digest(PathBuf),
}

impl Answer {
    pub fn path(&self) -> &Path {
        let (Answer::Text(path) | Answer::Digest(path)) = self;
        path
    }
}

/// What a file is to its case.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Role {
    Input,
    Output,
    Digest,
    Unknown,
}

impl Role {
    /// The name of the case that a file belongs to, and the role that its extension gives it.
    pub fn of(file: &str) -> (String, Role) {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        match extension.to_ascii_lowercase().as_str() {
            "in" => (stem.into(), Role::Input),
            "out" | "ans" => (stem.into(), Role::Output),
            "sha256" => (stem.into(), Role::Digest),
            _ => (file.into(), Role::Unknown),
        }
    }
}

/// The files of one case.
pub struct Pair<'a> {
    pub input: &'a str,
    pub answer: Option<(Role, &'a str)>,
}

/// Groups files by the case that `role_of` gives them, and sorts the cases so that 2 is before 10.
/// Where a group does not make a whole case, the reason stands in place of the pair.
pub fn pair<'a>(
    files: impl IntoIterator<Item = &'a str>,
    role_of: impl Fn(&str) -> (String, Role),
    needs_answer: bool,
) -> Vec<(String, Result<Pair<'a>, String>)> {
    let mut groups: BTreeMap<String, Vec<(Role, &str)>> = BTreeMap::new();
    for file in files {
        let (name, role) = role_of(file);
        groups.entry(name).or_default().push((role, file));
    }
    let pair = |mut files: Vec<(Role, &'a str)>| {
        files.sort();
        let fault = match files[..] {
            [(Role::Input, input), answer @ (Role::Output | Role::Digest, _)] => {
                return Ok(Pair { input, answer: Some(answer) });
            }
            [(Role::Input, input)] if !needs_answer => return Ok(Pair { input, answer: None }),
            [(Role::Input, _)] => "has no answer to go with it",
            [(Role::Unknown, _)] => "is not a .in, .out, .ans or .sha256 file",
            [_] => "has no input to go with it",
            _ => "do not make one input and one answer",
        };
        let files: Vec<&str> = files.iter().map(|file| file.1).collect();
        Err(format!("{} {fault}", files.join(" and ")))
    };
    let mut cases: Vec<_> = groups.into_iter().map(|(name, files)| (name, pair(files))).collect();
    cases.sort_by(|a, b| natural_order(&a.0, &b.0));
    cases
}

/// The cases in a folder, each with its name. Files that make no case give an error in its place.
pub fn in_folder(folder: &Path, needs_answer: bool) -> Result<Vec<(String, Result<Case>)>> {
    let files = entries(folder)?;
    let case = |Pair { input, answer }| Case {
        input: folder.join(input),
        answer: answer.map(|(role, file)| match role {
            Role::Digest => Answer::Digest(folder.join(file)),
            _ => Answer::Text(folder.join(file)),
        }),
    };
    let problem = folder.file_name().unwrap_or_default().display();
    let error = |fault| anyhow!("judge-tests/cases/{problem}/{fault}");
    let pairs = pair(files.iter().map(String::as_str), Role::of, needs_answer);
    Ok(pairs.into_iter().map(|(name, pair)| (name, pair.map(case).map_err(error))).collect())
}

impl Problem {
    pub fn needs_answers(&self) -> bool {
        !self.settings.has_referee()
    }

    /// Every case, with its name. A problem with no cases is an error.
    pub fn cases(&self) -> Result<Vec<(String, Result<Case>)>> {
        let (name, cases) = (&self.name, in_folder(&self.case_folder, self.needs_answers())?);
        ensure!(!cases.is_empty(), "`{name}` has no cases: `cargo judge add {name}` takes one");
        Ok(cases)
    }

    /// The cases that the user has picked, each as `find_case` understands it.
    pub fn cases_named(&self, wanted: &[String]) -> Result<Vec<(String, Result<Case>)>> {
        let mut cases = self.cases()?;
        let name_of = |text: &String| {
            let found = find_case(&cases, text).map(|index| cases[index].0.clone());
            found.with_context(|| format!("`{}` has no case `{text}`", self.name))
        };
        let chosen = wanted.iter().map(name_of).collect::<Result<Vec<String>>>()?;
        cases.retain(|(name, _)| chosen.contains(name));
        Ok(cases)
    }
}

/// The position of the case that a user means by `text`: its name, one of its files, or the end of
/// its name after a `-`, as `1` is of `sample-1`.
pub fn find_case(cases: &[(String, Result<Case>)], text: &str) -> Option<usize> {
    let stem = Role::of(text.rsplit(['/', '\\']).next().unwrap_or(text)).0;
    let exact = cases.iter().position(|(name, _)| *name == stem);
    exact.or_else(|| cases.iter().position(|(name, _)| name.ends_with(&format!("-{stem}"))))
}
