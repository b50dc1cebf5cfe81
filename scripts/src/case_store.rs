//! Adding cases to a problem, without replacing one or adding one twice.

use crate::terminal;
use anyhow::{Context, Result};
use judge_tests::{Answer, Problem, text};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub struct CaseStore {
    folder: PathBuf,
    /// In lower case, since Windows and macOS do not tell names apart by that.
    names: HashSet<String>,
    /// For the digest of each input, its case and its answer.
    inputs: HashMap<String, (String, Answer)>,
    added: usize,
    known: usize,
}

/// A clean copy of a file, under a hidden name in the case folder.
pub struct Staged(TempPath);

impl CaseStore {
    pub fn open(problem: &Problem) -> Result<CaseStore> {
        let folder = problem.case_folder.clone();
        fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
        let (mut names, mut inputs) = (HashSet::new(), HashMap::new());
        for (name, case) in problem.found_cases()? {
            names.insert(name.to_lowercase());
            if let Ok(case) = case {
                inputs.insert(digest(&case.input)?, (name, case.answer));
            }
        }
        Ok(CaseStore { folder, names, inputs, added: 0, known: 0 })
    }

    pub fn stage(&self, content: impl Read) -> Result<Staged> {
        let mut file =
            tempfile::Builder::new().make_in(&self.folder, |path| fs::File::create_new(path))?;
        io::copy(&mut text::clean(content), &mut file)?;
        Ok(Staged(file.into_temp_path()))
    }

    /// Returns the name of the case that has this input.
    pub fn add(&mut self, name: &str, input: Staged, output: Staged) -> Result<String> {
        let input_digest = digest(&input.0)?;
        if let Some((known, answer)) = self.inputs.get(&input_digest) {
            if matches!(answer, Answer::Text(path) if digest(path)? != digest(&output.0)?) {
                let name = text::escape(name);
                terminal::warning(format!(
                    "{name} has the input of case {known}, but another answer; kept {known}"
                ));
            }
            self.known += 1;
            return Ok(known.clone());
        }
        let name = numbered(&file_name(name)).find(|name| self.names.insert(name.to_lowercase()));
        let name = name.expect("the numbers never end");
        let [input_path, output_path] =
            ["in", "out"].map(|x| self.folder.join(format!("{name}.{x}")));
        output.0.persist_noclobber(&output_path)?;
        input.0.persist_noclobber(input_path)?;
        self.inputs.insert(input_digest, (name.clone(), Answer::Text(output_path)));
        self.added += 1;
        Ok(name)
    }

    pub fn summary(&self) -> String {
        format!("cases: {} added, {} already there", self.added, self.known)
    }
}

fn digest(path: &Path) -> Result<String> {
    Ok(text::sha256(text::open(path)?)?)
}

/// `name`, then `name-2`, `name-3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    [name.to_string()].into_iter().chain((2..).map(move |number| format!("{name}-{number}")))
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
