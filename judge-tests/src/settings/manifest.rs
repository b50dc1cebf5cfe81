//! Reading a problem's settings from its manifest.

use super::{Settings, Sites, values};
use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use toml_edit::de::from_str;

const TABLE: &str = "package.metadata.judge";

#[derive(Deserialize)]
struct Manifest {
    package: Package,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    judge: Settings,
}

pub fn read(name: &str, manifest: &str, sites: &Sites) -> Result<Settings> {
    let Package { name: package, metadata } = from_str::<Manifest>(manifest)?.package;
    ensure!(package == name, "the package must be named `{name}`, as its folder is");
    let whole: Value = from_str(manifest)?;
    let written = whole["package"]["metadata"]["judge"].as_object();
    refuse_misplaced("", &whole, written.is_some())?;

    // The keys have been checked above, where an error has a line number. They are now read again,
    // over the judge's.
    let own = metadata.judge;
    let site = own.site.as_deref().or_else(|| sites.of_link(own.link.as_deref()?));
    let mut keys = site.map_or(Ok(Map::new()), |site| sites.keys(site))?;
    keys.extend(written.cloned().unwrap_or_default());
    let program = |key| values::program(keys.get(key)?).map(String::from);
    let settings = Settings {
        site: site.map(String::from),
        checker_program: program("compare"),
        interactor_program: program("interactive"),
        ..Settings::deserialize(&keys)?
    };
    ensure!(
        !(settings.interactive && settings.uses_files()),
        "an `interactive` problem cannot have an `input-file` or an `output-file`"
    );
    Ok(settings)
}

/// Refuses settings that are outside the right table. Cargo accepts any table under `metadata`, so
/// a misspelt one would otherwise leave the defaults in force without a word.
fn refuse_misplaced(path: &str, value: &Value, has_table: bool) -> Result<()> {
    for (key, value) in value.as_object().into_iter().flatten() {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        if path == TABLE || key.ends_with("dependencies") || key == "features" {
            continue;
        }
        let is_near =
            value.is_object() && strsim::damerau_levenshtein(&key.to_lowercase(), "judge") <= 1;
        let is_setting = ["time-limit", "memory-limit", "compare"].contains(&key.as_str());
        // If the right table is there too, such a key in other metadata may be another tool's.
        if is_near || is_setting && !(has_table && path.starts_with("package.metadata.")) {
            bail!("`{path}` is not read: settings go under [{TABLE}]");
        }
        refuse_misplaced(&path, value, has_table)?;
    }
    Ok(())
}
