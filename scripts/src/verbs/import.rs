//! `cargo judge import`: adding the cases in a folder, a zip or a Competitive Companion file.

use crate::case_store::{CaseStore, names_like};
use crate::choice::choose;
use crate::intake::Task;
use crate::{layouts, terminal};
use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use fs_err::File;
use judge_tests::cases::{self, Pair, Role};
use judge_tests::{Answer, Workspace, text};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

const SIZE_LIMIT: u64 = 1 << 30;
const FILE_LIMIT: usize = 20_000;

struct Import {
    store: CaseStore,
    needs_answers: bool,
    /// The reason for each case that was skipped.
    skipped: Vec<String>,
}

pub fn run(workspace: &Workspace, wanted: Option<&str>, path: &Path) -> Result<()> {
    let wanted = wanted.or(workspace.owner(&workspace.start));
    let wanted = wanted.context("name a problem, or run this inside its folder")?;
    let problem = choose(workspace, Some(wanted))?;
    let store = CaseStore::open(&problem.case_folder)?;
    let mut import = Import { store, needs_answers: problem.needs_answers(), skipped: Vec::new() };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let imported = match extension.to_str() {
        _ if !path.exists() => bail!("{} does not exist", path.display()),
        _ if path.is_dir() => import.folder(path),
        Some("zip") => import.zip(path),
        Some("json") => import.json(path),
        _ => bail!("{} is not a folder, a .zip file or a .json file", path.display()),
    };
    import.skipped.iter().map(text::escape).for_each(terminal::warning);
    imported.with_context(|| format!("cannot import {}", path.display()))?;
    println!("{}: {}", problem.name, import.store.summary());
    ensure!(import.skipped.is_empty(), "cases skipped: {}", import.skipped.len());
    Ok(())
}

impl Import {
    fn json(&mut self, path: &Path) -> Result<()> {
        let task = Task::read(File::open(path)?)?;
        ensure!(!task.interactive, "the problem is interactive, so its samples are not cases");
        ensure!(task.has_samples(), "the problem has no samples");
        self.skipped = task.add_samples(&mut self.store)?;
        Ok(())
    }

    fn folder(&mut self, folder: &Path) -> Result<()> {
        let mut files = Vec::new();
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())
        };
        for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_shown) {
            let path = entry?.into_path();
            if path.is_file() {
                ensure!(files.len() < FILE_LIMIT, "it has over {FILE_LIMIT} files");
                let name = path.strip_prefix(folder)?.to_string_lossy().into_owned();
                files.push((name, fs_err::metadata(&path)?.len()));
            }
        }
        self.add_pairs(&files, |store, name| store.stage(File::open(folder.join(name))?))
    }

    fn zip(&mut self, path: &Path) -> Result<()> {
        let mut archive = zip::ZipArchive::new(std::io::BufReader::new(File::open(path)?))?;
        ensure!(archive.len() <= FILE_LIMIT, "it has over {FILE_LIMIT} files");
        let (mut files, mut indices) = (Vec::new(), HashMap::new());
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            files.push((entry.name()?.into_owned(), entry.size()));
            indices.insert(entry.name()?.into_owned(), index);
        }
        self.add_pairs(&files, |store, name| {
            let mut entry = archive.by_index(indices[name])?;
            let size = entry.size();
            let staged = store.stage((&mut entry).take(size))?;
            // Reading to the end also has the checksum checked.
            ensure!(entry.read(&mut [0])? == 0, "it is larger than the archive says");
            Ok(staged)
        })
    }

    /// Adds the cases among `files`, which are paths with their sizes. `stage` copies one of them.
    /// Nothing is written at these paths, since those in a zip can point anywhere.
    fn add_pairs(
        &mut self,
        files: &[(String, u64)],
        mut stage: impl FnMut(&mut CaseStore, &str) -> Result<PathBuf>,
    ) -> Result<()> {
        let size = files.iter().fold(0, |size: u64, file| size.saturating_add(file.1));
        ensure!(size <= SIZE_LIMIT, "its files come to over 1 GiB");
        let pairs = self.pair(files.iter().map(|file| file.0.as_str()));
        ensure!(!pairs.is_empty(), "it has no input with an answer, in any layout that is known");
        let shared = shared_folders(pairs.iter().map(|(name, _)| name.as_str()));
        // Everything is read before anything is added, so that a damaged archive adds nothing.
        let mut staged = Vec::new();
        for (name, Pair { input, answer }) in &pairs {
            terminal::progress(&format!("case {} of {}", staged.len() + 1, pairs.len()));
            let mut stage = |file| stage(&mut self.store, file).with_context(|| text::escape(file));
            let answer = match *answer {
                Some((Role::Digest, file)) => Some(Answer::Digest(stage(file)?)),
                Some((_, file)) => Some(Answer::Text(stage(file)?)),
                None => None,
            };
            staged.push((&name[shared..], stage(input)?, answer));
        }
        terminal::progress("");
        for (name, input, answer) in staged {
            let outcome = self.store.add_staged(names_like(name), &input, answer)?;
            self.skipped.extend(outcome.complaint(name));
        }
        Ok(())
    }

    /// Groups files into cases, and says which of them make none.
    fn pair<'a>(&mut self, files: impl Iterator<Item = &'a str>) -> Vec<(String, Pair<'a>)> {
        let is_file = |path: &&str| !path.ends_with(['/', '\\']);
        let shown = files.filter(is_file).filter(|path| !path.split(['/', '\\']).any(is_hidden));
        let (mut others, mut files): (Vec<_>, Vec<_>) =
            shown.partition(|path| layouts::role_of(path).1 == Role::Unknown);
        let strays = self.stray_inputs(&files);
        others.extend(files.extract_if(.., |file| strays.contains(file)));
        if let Some(last) = others.last() {
            let (count, last) = (others.len(), text::escape(last));
            terminal::note(format!("files that are no part of a case: {count}, such as {last}"));
        }
        let mut pairs = Vec::new();
        for (name, pair) in cases::pair(files, layouts::role_of, self.needs_answers) {
            match pair {
                Ok(pair) => pairs.push((name, pair)),
                Err(fault) => self.skipped.push(fault),
            }
        }
        pairs
    }

    /// The inputs that stand apart from a package's cases and were never meant to have answers,
    /// such as a generator's `gen/a.in` or a validator's tests.
    fn stray_inputs<'a>(&self, files: &[&'a str]) -> HashSet<&'a str> {
        let pairs = cases::pair(files.iter().copied(), layouts::role_of, true);
        let answered: Vec<&str> = pairs.into_iter().flat_map(|x| x.1).map(|x| x.input).collect();
        let case_folders: HashSet<&str> =
            answered.iter().copied().map(layouts::folder_of).collect();
        // A checker can do without answers. For its problem, only a package that keeps its inputs
        // in a folder such as `in` shows that the other inputs are not cases.
        let is_evident = |input: &&str| self.needs_answers || layouts::is_in_role_folder(input);
        if !answered.iter().any(is_evident) {
            return HashSet::new();
        }
        let is_stray = |file: &&str| {
            layouts::role_of(file).1 == Role::Input
                && !layouts::is_in_role_folder(file)
                && !case_folders.contains(layouts::folder_of(file))
        };
        files.iter().copied().filter(is_stray).collect()
    }
}

/// Whether a file or a folder of this name is one that a system adds to an archive or hides.
fn is_hidden(part: &str) -> bool {
    part.starts_with('.') && !matches!(part, "." | "..") || part == "__MACOSX"
}

/// The length in bytes of the folders that all these paths start with, which case names leave out.
fn shared_folders<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> usize {
    let first = paths.clone().next().unwrap_or_default();
    let mut ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
    ends.find(|&end| paths.clone().all(|path| path.starts_with(&first[..end]))).unwrap_or(0)
}
