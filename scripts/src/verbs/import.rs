//! `cargo judge import`

use crate::case_store::{CaseStore, Staged};
use crate::companion::Task;
use crate::terminal;
use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use judge_tests::{Problem, Role, text};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const SIZE_LIMIT: u64 = 1 << 30;
const FILE_LIMIT: usize = 20_000;

pub fn run(problem: &Problem, path: &Path) -> Result<()> {
    let mut store = CaseStore::open(problem)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let imported = match extension.to_str() {
        _ if !path.exists() => bail!("{} does not exist", path.display()),
        _ if path.is_dir() => from_folder(&mut store, path),
        Some("zip") => from_zip(&mut store, path),
        Some("json") => from_json(&mut store, path),
        _ => bail!("{} is not a folder, a .zip file or a .json file", path.display()),
    };
    imported.with_context(|| format!("cannot import {}", path.display()))?;
    println!("{}: {}", problem.name, store.summary());
    Ok(())
}

fn from_json(store: &mut CaseStore, path: &Path) -> Result<()> {
    let task = Task::read(File::open(path)?)?;
    if let Some(obstacle) = task.obstacle() {
        bail!("the problem {obstacle}, which the harness does not judge");
    }
    task.add_samples(store)
}

fn from_folder(store: &mut CaseStore, folder: &Path) -> Result<()> {
    let (mut paths, mut files) = (Vec::new(), Vec::new());
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())
    };
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_shown) {
        let path = entry?.into_path();
        if path.is_file() {
            ensure!(files.len() < FILE_LIMIT, "it has over {FILE_LIMIT} files");
            files.push((
                path.strip_prefix(folder)?.to_string_lossy().into_owned(),
                path.metadata()?.len(),
            ));
            paths.push(path);
        }
    }
    add_pairs(store, &files, |store, index| store.stage(File::open(&paths[index])?))
}

fn from_zip(store: &mut CaseStore, path: &Path) -> Result<()> {
    let mut archive = zip::ZipArchive::new(std::io::BufReader::new(File::open(path)?))?;
    ensure!(archive.len() <= FILE_LIMIT, "it has over {FILE_LIMIT} files");
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        files.push((entry.name()?.into_owned(), entry.size()));
    }
    add_pairs(store, &files, |store, index| {
        let (mut entry, size) = (archive.by_index(index)?, files[index].1);
        let staged = store.stage((&mut entry).take(size))?;
        // Reading to the end also has the checksum checked.
        ensure!(entry.read(&mut [0])? == 0, "it is larger than the archive says");
        Ok(staged)
    })
}

fn is_hidden(part: &str) -> bool {
    part.starts_with('.') && !matches!(part, "." | "..") || part == "__MACOSX"
}

/// Adds the cases among `files`, which are paths with sizes. A path only ever gives a case its
/// name.
fn add_pairs(
    store: &mut CaseStore,
    files: &[(String, u64)],
    mut stage: impl FnMut(&CaseStore, usize) -> Result<Staged>,
) -> Result<()> {
    let size = files.iter().fold(0, |size: u64, file| size.saturating_add(file.1));
    ensure!(size <= SIZE_LIMIT, "its files come to over 1 GiB");
    let mut groups: BTreeMap<Vec<&str>, Vec<(Role, usize)>> = BTreeMap::new();
    for (index, (path, _)) in files.iter().enumerate() {
        if !path.ends_with(['/', '\\']) && !path.split(['/', '\\']).any(is_hidden) {
            let (stem, role) = Role::of(path);
            groups.entry(stem.split(['/', '\\']).collect()).or_default().push((role, index));
        }
    }
    let mut pairs = Vec::new();
    for (parts, mut group) in groups {
        group.sort();
        if let [(Role::Input, input), (Role::Output, output)] = group[..] {
            pairs.push((parts, [input, output]));
        } else {
            for (_, index) in group {
                terminal::warning(format!("could not pair {}", text::escape(&files[index].0)));
            }
        }
    }
    let (first, _) =
        pairs.first().context("it has no .in file with a .out or .ans file beside it")?;
    let is_shared = |&depth: &usize| {
        pairs.iter().all(|(parts, _)| parts.len() > depth + 1 && parts[depth] == first[depth])
    };
    let shared_folders = (0..).take_while(is_shared).count();
    // Everything is read before anything is added, so that a damaged archive adds nothing.
    let mut staged = Vec::new();
    for (parts, indices) in &pairs {
        terminal::progress(&format!("case {} of {}", staged.len() + 1, pairs.len()));
        let [input, output] =
            indices.map(|index| stage(store, index).with_context(|| text::escape(&files[index].0)));
        staged.push((parts[shared_folders..].join("-"), input?, output?));
    }
    terminal::progress("");
    staged
        .into_iter()
        .try_for_each(|(name, input, output)| store.add(&name, input, output).map(drop))
}
