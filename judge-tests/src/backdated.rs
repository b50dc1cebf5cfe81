//! Noticing a source file that was replaced by an older one, as `mv backup.rs main.rs` does.
//!
//! Cargo rebuilds only for a file that is newer than its last build, so it would keep the binary
//! of the code that is gone.

use anyhow::Result;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

/// Touches each such source of `program`, and tells whether there were any. `record` keeps the
/// sources' dates from one call to the next.
pub fn touch_sources(program: &Path, record: &Path) -> Result<bool> {
    let date = |path: &Path| {
        Some(fs::metadata(path).ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos())
    };
    let known: BTreeMap<String, u128> =
        serde_json::from_slice(&fs::read(record).unwrap_or_default()).unwrap_or_default();
    // Cargo lists the sources as a Makefile rule, in which a space within a path is escaped.
    let rule = fs::read_to_string(program.with_extension("d"))?.replace("\\ ", "\0");
    let (mut dates, mut touched) = (BTreeMap::new(), false);
    for path in rule.trim_end().split(' ').skip(1).map(|path| path.replace('\0', " ")) {
        let found = date(path.as_ref());
        if known.get(&path).is_some_and(|&known| Some(known) != found) && found < date(record) {
            File::options().write(true).open(&path)?.set_modified(SystemTime::now())?;
            touched = true;
        }
        dates.extend(date(path.as_ref()).map(|date| (path, date)));
    }
    if dates != known {
        fs::write(record, serde_json::to_vec(&dates)?)?;
    }
    Ok(touched)
}
