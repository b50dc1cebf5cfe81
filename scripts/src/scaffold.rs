//! Making a problem's crate from the templates, whole or not at all.

use crate::case_store::is_windows_device;
use anyhow::{Context, Result, bail, ensure};
use judge_tests::{Workspace, text};
use std::fs;
use toml_edit::{DocumentMut, Item, Value};

pub fn template(workspace: &Workspace, name: &str) -> Result<String> {
    text::read(&workspace.root.join("scripts/templates").join(name))
}

/// Fails, with the reason, unless a new crate can have this name.
pub fn check_name(workspace: &Workspace, name: &str) -> Result<()> {
    let is_allowed =
        |letter: char| letter.is_ascii_alphanumeric() || letter == '-' || letter == '_';
    let key = normal(name);
    let reserved =
        ["alloc", "build", "core", "deps", "examples", "incremental", "proc_macro", "std", "test"];
    let reason = if !name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        "it must start with an ASCII letter"
    } else if !name.chars().all(is_allowed) || name.len() > 64 {
        "it may have up to 64 ASCII letters, digits, `-` and `_`"
    } else if is_windows_device(name) {
        "Windows keeps it for a device"
    } else if reserved.contains(&&*key)
        || syn::parse_str::<syn::Ident>(&name.replace('-', "_")).is_err()
    {
        "Rust or Cargo reserves it"
    } else if let Some(other) = names_in_use(workspace)?.iter().find(|other| normal(other) == key) {
        bail!("cannot name a problem `{name}`: the crate `{other}` already exists");
    } else {
        return Ok(());
    };
    bail!("cannot name a problem `{}`: {reason}", text::escape(name))
}

/// Names that differ only in these ways would share a file.
pub fn normal(name: &str) -> String {
    name.to_ascii_lowercase().replace('-', "_")
}

fn names_in_use(workspace: &Workspace) -> Result<Vec<String>> {
    let lock: DocumentMut = text::read(&workspace.root.join("Cargo.lock"))?.parse()?;
    let packages = lock.get("package").and_then(Item::as_array_of_tables).into_iter().flatten();
    // Members come from the folders, since the lock file remembers one that has just been deleted.
    let dependencies = packages.filter(|package| package.contains_key("source"));
    let names = dependencies.filter_map(|package| package.get("name")?.as_str());
    let mut names: Vec<String> =
        names.chain(["judge-tests", "scripts"]).map(String::from).collect();
    for entry in workspace.crates().read_dir()? {
        names.push(entry?.file_name().to_string_lossy().into());
    }
    Ok(names)
}

/// Makes the crate and its case folder. `heading` goes above the template's code, and `settings`
/// over the template's.
pub fn create(
    workspace: &Workspace,
    name: &str,
    heading: &str,
    settings: Vec<(&str, Value)>,
) -> Result<()> {
    let in_template = "scripts/templates/manifest.toml";
    let mut manifest: DocumentMut =
        template(workspace, "manifest.toml")?.parse().context(in_template)?;
    let mut set = |path: &[&str], value: Value| -> Option<()> {
        *path.iter().try_fold(manifest.as_item_mut(), |item, key| item.get_mut(key))? =
            value.into();
        Some(())
    };
    set(&["package", "name"], name.into()).context(in_template)?;
    for (key, value) in settings {
        set(&["package", "metadata", "judge", key], value).context(in_template)?;
    }
    // Cargo would take a half-made folder in `crates` for a member, so it is made outside.
    let staging = tempfile::Builder::new().prefix(".new-").tempdir_in(&workspace.root)?;
    let (draft, folder) = (staging.path().join(name), workspace.crates().join(name));
    fs::create_dir_all(draft.join("src"))?;
    fs::write(draft.join("Cargo.toml"), manifest.to_string())?;
    fs::write(draft.join("src/main.rs"), heading.to_string() + &template(workspace, "main.rs")?)?;
    fs::rename(&draft, &folder)?;

    let finish = || {
        let output =
            workspace.cargo().args(["metadata", "--format-version=1", "--no-deps"]).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(fs::create_dir_all(workspace.problem(name)?.case_folder)?)
    };
    finish().or_else(|error| {
        fs::rename(&folder, &draft)?;
        Err(error.context(format!("`{name}` was not made; see {in_template}")))
    })
}
