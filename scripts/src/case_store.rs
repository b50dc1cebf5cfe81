//! Adding cases to a problem, without replacing one or adding one twice.

use anyhow::Result;
use judge_tests::run::Scratch;
use judge_tests::{Answer, Expected, IgnoreCase, Tolerance, cases, text};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

pub struct CaseStore {
    folder: PathBuf,
    staging: Scratch,
    staged: usize,
    /// In lower case, since Windows and macOS do not tell names apart by that.
    names: HashSet<String>,
    /// For the digest of each input, its case and its answer.
    inputs: HashMap<String, (String, Option<Answer>)>,
    added: usize,
    known: usize,
}

/// What became of a case, and the name of the one that has its input.
pub enum Outcome {
    Added(String),
    Known(String),
    /// The input is there with another answer, which is kept.
    Contradicted(String),
}

impl Outcome {
    /// Why the case that was offered as `name` was skipped, if it was.
    pub fn complaint(&self, name: &str) -> Option<String> {
        let Outcome::Contradicted(known) = self else { return None };
        Some(format!("{name} has the input of case {known}, but another answer; kept {known}"))
    }
}

impl CaseStore {
    pub fn open(folder: &Path) -> Result<CaseStore> {
        fs_err::create_dir_all(folder)?;
        let (mut names, mut inputs) = (HashSet::new(), HashMap::new());
        for (name, case) in cases::in_folder(folder, false)? {
            names.insert(name.to_lowercase());
            if let Ok(case) = case {
                inputs.insert(digest(&case.input)?, (name, case.answer));
            }
        }
        let staging = Scratch::inside(folder)?;
        Ok(CaseStore {
            folder: folder.into(),
            staging,
            staged: 0,
            names,
            inputs,
            added: 0,
            known: 0,
        })
    }

    /// Makes a clean copy, for `add` to move into place.
    pub fn stage(&mut self, content: impl Read) -> Result<PathBuf> {
        self.staged += 1;
        text::save(text::clean(content), self.staging.join(self.staged.to_string()))
    }

    /// Takes staged files. The case gets `name`, or one like it.
    pub fn add(&mut self, name: &str, input: PathBuf, answer: Option<Answer>) -> Result<Outcome> {
        let input_digest = digest(&input)?;
        if let Some((known, known_answer)) = self.inputs.get(&input_digest).cloned() {
            match (known_answer, answer) {
                (Some(Answer::Text(old)), Some(Answer::Text(new))) if contradicts(&old, &new)? => {
                    return Ok(Outcome::Contradicted(known));
                }
                (None, Some(new)) => {
                    let answer = Some(self.place(&known, new)?);
                    self.inputs.insert(input_digest, (known.clone(), answer));
                }
                _ => {}
            }
            self.known += 1;
            return Ok(Outcome::Known(known));
        }
        let name = numbered(&file_name(name)).find(|name| self.names.insert(name.to_lowercase()));
        let name = name.expect("the numbers never end");
        let answer = answer.map(|answer| self.place(&name, answer)).transpose()?;
        fs_err::rename(input, self.folder.join(format!("{name}.in")))?;
        self.inputs.insert(input_digest, (name.clone(), answer));
        self.added += 1;
        Ok(Outcome::Added(name))
    }

    /// Stages and adds.
    pub fn add_texts(
        &mut self,
        name: &str,
        input: impl Read,
        answer: Option<impl Read>,
    ) -> Result<Outcome> {
        let answer = answer.map(|answer| self.stage(answer).map(Answer::Text)).transpose()?;
        let input = self.stage(input)?;
        self.add(name, input, answer)
    }

    /// One more than the highest case that is named by a number.
    pub fn next_number(&self) -> u64 {
        self.names.iter().flat_map(|name| name.parse::<u32>()).max().map_or(1, |x| u64::from(x) + 1)
    }

    pub fn summary(&self) -> String {
        format!("cases: {} added, {} already there", self.added, self.known)
    }

    fn place(&self, name: &str, staged: Answer) -> Result<Answer> {
        let placed = match staged {
            Answer::Text(_) => Answer::Text(self.folder.join(format!("{name}.out"))),
            Answer::Digest(_) => Answer::Digest(self.folder.join(format!("{name}.sha256"))),
        };
        fs_err::rename(staged.path(), placed.path())?;
        Ok(placed)
    }
}

/// Copies of one answer often differ in a final line break.
fn contradicts(old: &Path, new: &Path) -> Result<bool> {
    let (answer, ignore_case) = (Answer::Text(old.into()), IgnoreCase::Never);
    let expected = Expected { answer, tolerance: Tolerance::Lines, ignore_case };
    Ok(expected.difference(fs_err::File::open(new)?.file())?.is_some())
}

pub fn digest(path: &Path) -> Result<String> {
    Ok(text::sha256(text::open(path)?)?)
}

/// `name`, then `name-2`, `name-3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> + use<> {
    let name = name.to_string();
    [name.clone()].into_iter().chain((2..).map(move |number| format!("{name}-{number}")))
}

/// A name that every system takes, and that cannot leave the folder.
fn file_name(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let name: String =
        words.filter(|x| !x.is_empty()).collect::<Vec<_>>().join("-").chars().take(60).collect();
    if name.is_empty() || is_windows_device(&name) { format!("{name}_") } else { name }
}

pub fn is_windows_device(name: &str) -> bool {
    match name.to_ascii_lowercase().as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        name => matches!(name, b"con" | b"prn" | b"aux" | b"nul"),
    }
}
