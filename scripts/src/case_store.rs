//! Adding cases to a problem, without replacing one or adding one twice.
//!
//! Several commands may add to one folder at once, and no lock keeps them apart. Each file is
//! written in a hidden folder and then moved into place by a call that fails if the name is taken.
//! The input moves first, so whoever places it owns the case's name.

use anyhow::{Context, Result};
use judge_tests::run::{self, Scratch};
use judge_tests::{Answer, Expected, IgnoreCase, Tolerance, cases, text};
use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

pub struct CaseStore {
    folder: PathBuf,
    /// The hidden folder in which files are written before they move into `folder`.
    staging: Scratch,
    staged_count: usize,
    /// The names in use, in lower case, since Windows and macOS do not tell `A.in` from `a.in`.
    names: HashSet<String>,
    /// For the digest of each input in the folder, the name of its case and that case's answer.
    inputs: HashMap<String, (String, Option<Answer>)>,
    added_count: usize,
    known_count: usize,
}

/// What became of a case that was offered. Each variant has the name under which its input is kept.
pub enum Outcome {
    Added(String),
    /// The input was there already.
    Known(String),
    /// The input was there already with another answer, which is kept.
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
        Ok(CaseStore {
            folder: folder.into(),
            staging: Scratch::inside(folder)?,
            staged_count: 0,
            names,
            inputs,
            added_count: 0,
            known_count: 0,
        })
    }

    /// Writes `content` as clean UTF-8 to a hidden file, for `add_staged` to move into place.
    pub fn stage(&mut self, content: impl Read) -> Result<PathBuf> {
        self.staged_count += 1;
        text::save(text::clean(content), self.staging.join(self.staged_count.to_string()))
    }

    /// Adds a case under `name`, or under a name like it if that one is taken.
    pub fn add_texts(
        &mut self,
        name: &str,
        input: impl Read,
        answer: Option<impl Read>,
    ) -> Result<Outcome> {
        let answer = answer.map(|answer| self.stage(answer).map(Answer::Text)).transpose()?;
        let input = self.stage(input)?;
        self.add_staged(names_like(name), &input, answer)
    }

    /// Adds a case whose files came from `stage`, under the first of `names` that is free.
    pub fn add_staged(
        &mut self,
        mut names: impl Iterator<Item = String>,
        input: &Path,
        answer: Option<Answer>,
    ) -> Result<Outcome> {
        let input_digest = digest(input)?;
        // Ctrl-C must not come between the move of the input and the move of the answer.
        let _whole = run::defer_interrupts();
        let mut new_input = None;
        while !self.inputs.contains_key(&input_digest) {
            let name = names.find(|name| self.names.insert(name.to_lowercase()));
            let name = name.expect("the names never end");
            let path = self.folder.join(format!("{name}.in"));
            if move_unless_taken(input, &path)? {
                new_input = Some(path);
                self.inputs.insert(input_digest.clone(), (name, None));
            } else {
                // Another command has added this case since the folder was read.
                self.inputs.entry(digest(&path)?).or_insert((name, None));
            }
        }
        let (name, kept) = self.inputs.get_mut(&input_digest).expect("the loop ended on it");
        if let Some(answer) = &answer {
            if kept.is_none() {
                let undo = |_: &_| drop(new_input.as_ref().map(std::fs::remove_file));
                *kept = Some(place_answer(&self.folder, name, answer).inspect_err(undo)?);
            }
            // An answer that is still staged found another in its place.
            if let (Some(Answer::Text(kept)), Answer::Text(staged)) = (kept, answer)
                && staged.exists()
                && contradicts(kept, staged)?
            {
                return Ok(Outcome::Contradicted(name.clone()));
            }
        }
        if new_input.is_none() {
            self.known_count += 1;
            return Ok(Outcome::Known(name.clone()));
        }
        self.added_count += 1;
        Ok(Outcome::Added(name.clone()))
    }

    /// The numbers that follow the highest one that names a case.
    pub fn next_numbers(&self) -> impl Iterator<Item = String> + use<> {
        let highest = self.names.iter().flat_map(|name| name.parse::<u32>()).max().unwrap_or(0);
        (u64::from(highest) + 1..).map(|number| number.to_string())
    }

    pub fn summary(&self) -> String {
        format!("cases: {} added, {} already there", self.added_count, self.known_count)
    }
}

/// Makes `staged` the answer of the case `name`, unless it has one. Returns the case's answer.
fn place_answer(folder: &Path, name: &str, staged: &Answer) -> Result<Answer> {
    let placed = match staged {
        Answer::Text(_) => Answer::Text(folder.join(format!("{name}.out"))),
        Answer::Digest(_) => Answer::Digest(folder.join(format!("{name}.sha256"))),
    };
    move_unless_taken(staged.path(), placed.path())?;
    Ok(placed)
}

/// Moves a file in one step. Returns false, and moves nothing, if there is a file at `to`.
fn move_unless_taken(from: &Path, to: &Path) -> Result<bool> {
    let mut file = tempfile::TempPath::try_from_path(from)?;
    file.disable_cleanup(true);
    match file.persist_noclobber(to) {
        Ok(()) => Ok(true),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error).context(format!("cannot write {}", to.display())),
    }
}

/// Whether two answers differ by more than a final line break or spaces at the ends of lines, as
/// copies of one answer often do.
fn contradicts(old: &Path, new: &Path) -> Result<bool> {
    let (answer, ignore_case) = (Answer::Text(old.into()), IgnoreCase::Never);
    let expected = Expected { answer, tolerance: Tolerance::Lines, ignore_case };
    Ok(expected.difference(fs_err::File::open(new)?.file())?.is_some())
}

/// The SHA-256 of a text file, which a BOM or CRLF does not change.
pub fn digest(path: &Path) -> Result<String> {
    Ok(text::sha256(text::open(path)?)?)
}

/// `name`, then `name-2`, `name-3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> + use<> {
    let name = name.to_string();
    [name.clone()].into_iter().chain((2..).map(move |number| format!("{name}-{number}")))
}

/// Names for a case that resemble `wanted`. Every system takes them, and none leaves the folder.
pub fn names_like(wanted: &str) -> impl Iterator<Item = String> + use<> {
    let words = wanted.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let name: String =
        words.filter(|x| !x.is_empty()).collect::<Vec<_>>().join("-").chars().take(60).collect();
    numbered(&if name.is_empty() || is_windows_device(&name) { format!("{name}_") } else { name })
}

/// Whether Windows keeps this name for a device, so that no file can have it.
pub fn is_windows_device(name: &str) -> bool {
    match name.to_ascii_lowercase().as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        name => matches!(name, b"con" | b"prn" | b"aux" | b"nul"),
    }
}
