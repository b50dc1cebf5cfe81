//! Keeping the target folder small.

use super::Build;
use std::cmp::Reverse;

/// Enough for the problems in hand, with their generators, brute forces and checkers.
const KEPT_CACHES: usize = 12;

impl Build {
    /// Removes the incremental caches of all but the crates that were compiled last and this
    /// build's libraries. A cache shortens the wait after a save, but is far larger than its
    /// program.
    ///
    /// Cargo does not say where the caches are. If they are elsewhere, they merely stay.
    pub(super) fn remove_old_caches(&self) {
        let mut compiled = self.artifacts.iter().filter(|artifact| !artifact.fresh);
        let Some(program) = compiled.find_map(|x| x.executable.as_ref()) else { return };
        let Ok(caches) = program.with_file_name("incremental").read_dir() else { return };
        let libraries = self.artifacts.iter().filter(|artifact| artifact.executable.is_none());
        let prefixes: Vec<_> = libraries.map(|x| x.target.name.replace('-', "_") + "-").collect();
        let mut caches: Vec<_> = caches.flatten().collect();
        caches.retain(|cache| {
            !prefixes.iter().any(|prefix| cache.file_name().to_string_lossy().starts_with(prefix))
        });
        caches.sort_by_cached_key(|x| Reverse(x.metadata().and_then(|x| x.modified()).ok()));
        for cache in caches.iter().skip(KEPT_CACHES) {
            let _ = std::fs::remove_dir_all(cache.path());
        }
    }
}
