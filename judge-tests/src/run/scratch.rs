//! Temporary folders that are removed even if the program is interrupted.

use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempDir;

/// The folders that an interrupt must remove.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Held while an interrupt must wait.
static INTERRUPTS: Mutex<()> = Mutex::new(());

/// While the result is held, Ctrl-C and the like wait, so that a few steps are done all or not at
/// all. A thread that holds one must not ask for a second.
pub fn defer_interrupts() -> MutexGuard<'static, ()> {
    super::system::clean_up_on_interrupt();
    INTERRUPTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary folder, which is removed when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Scratch> {
        Scratch::inside(&std::env::temp_dir())
    }

    /// Makes a hidden folder in `parent`. A file that is written there can then be renamed into
    /// `parent`, so that it appears whole or not at all.
    pub fn inside(parent: &Path) -> Result<Scratch> {
        super::system::clean_up_on_interrupt();
        let mut folders = FOLDERS.lock().unwrap();
        let folder = tempfile::tempdir_in(parent)?;
        folders.push(folder.path().into());
        Ok(Scratch(folder))
    }
}

impl std::ops::Deref for Scratch {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = FOLDERS.lock().unwrap();
        let _ = std::fs::remove_dir_all(self.0.path());
        folders.retain(|folder| folder != self.0.path());
    }
}

/// Removes every folder, as this process is about to end. No more are made while the result is
/// held.
pub(super) fn remove_all() -> MutexGuard<'static, Vec<PathBuf>> {
    let folders = FOLDERS.lock().unwrap();
    for folder in folders.iter() {
        // Other threads are still running, and cannot add to a folder that has moved.
        let moved = folder.with_extension("gone");
        let _ =
            std::fs::remove_dir_all(std::fs::rename(folder, &moved).map_or(folder, |()| &moved));
    }
    folders
}
