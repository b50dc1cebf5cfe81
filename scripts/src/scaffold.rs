//! Making a problem's crate from the templates, whole or not at all.

use crate::case_store::is_windows_device;
use crate::terminal;
use anyhow::{Context, Result, bail};
use judge_tests::run::Scratch;
use judge_tests::templates::{fingerprint, marked};
use judge_tests::{Problem, Settings, Workspace, text};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

const TEMPLATES: &str = "scripts/templates";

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
    } else if workspace.has_cases(name) {
        bail!(
            "cannot name a problem `{name}`: judge-tests/cases/{name} has the cases of another; \
             move or delete them"
        );
    } else {
        return Ok(());
    };
    bail!("cannot name a problem `{}`: {reason}", text::escape(name))
}

/// A name in the form in which two that would share a file in the target folder are equal.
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
        names.chain(["golden-hook", "judge-tests", "scripts"]).map(String::from).collect();
    for entry in fs_err::read_dir(workspace.crates())? {
        names.push(entry?.file_name().to_string_lossy().into());
    }
    Ok(names)
}

/// Makes the crate and its case folder. `heading` goes above the template's code, and `settings`
/// replace those of the manifest's template.
pub fn create(
    workspace: &Workspace,
    name: &str,
    heading: &str,
    settings: Vec<(&str, Value)>,
) -> Result<()> {
    let not_made = || format!("`{name}` was not made from {TEMPLATES}/manifest.toml");
    let (manifest, source) = draft(workspace, name, settings).with_context(not_made)?;
    // Cargo would take a half-made folder in `crates` for a member, so it is made outside.
    let staging = Scratch::inside(&workspace.root)?;
    let (draft, folder) = (staging.join(name), workspace.crates().join(name));
    fs_err::create_dir_all(draft.join("src"))?;
    fs_err::write(draft.join("Cargo.toml"), manifest)?;
    fs_err::write(draft.join("src/main.rs"), heading.to_string() + &source)?;
    fs_err::rename(&draft, &folder)?;

    if let Err(error) = workspace.describe_members() {
        // Taking the new crate away again shows whether the fault is its own or another crate's.
        fs_err::rename(&folder, &draft)?;
        let Err(other) = workspace.describe_members() else {
            return Err(error.context(not_made()));
        };
        fs_err::rename(&draft, &folder)?;
        terminal::warning(format!("nothing will build until this is mended:\n{other}"));
    }
    Ok(fs_err::create_dir_all(workspace.cases().join(name))?)
}

/// The texts of the new manifest and the new solution.
fn draft(
    workspace: &Workspace,
    name: &str,
    settings: Vec<(&str, Value)>,
) -> Result<(String, String)> {
    let mut manifest: DocumentMut = template(workspace, "manifest.toml")?.parse()?;
    set(&mut manifest, &["package", "name"], name)?;
    for (key, value) in settings {
        set(&mut manifest, &["package", "metadata", "judge", key], value)?;
    }
    let settings = Settings::read(name, &manifest.to_string(), &workspace.sites)?;
    let written = manifest["package"].get("edition").and_then(|x| x.as_str()?.parse().ok());
    let edition = settings.edition(written.unwrap_or_default());
    // In 2015 the template's `use` of a library needs an `extern crate`, so only the bundle gets
    // it.
    if !settings.editions.is_empty() && edition != 2015 {
        set(&mut manifest, &["package", "edition"], edition.to_string())?;
    }
    // This keeps the editor and plain `cargo build` from warning of the judge's cfgs.
    if !settings.cfgs.is_empty() && !manifest.contains_key("lints") {
        let cfgs: Array = settings.cfgs.iter().map(|cfg| format!("cfg({cfg})")).collect();
        let lint =
            InlineTable::from_iter([("level", "warn".into()), ("check-cfg", Value::from(cfgs))]);
        set(&mut manifest, &["lints", "rust", "unexpected_cfgs"], lint)?;
    }
    let source = if settings.uses_files() {
        let [input, output] = [settings.input_file, settings.output_file]
            .map(|file| format!("{:?}", file.as_deref().unwrap_or("-")));
        let template = template(workspace, "files.rs")?;
        template.replace(r#""input.txt", "output.txt""#, &format!("{input}, {output}"))
    } else {
        template(workspace, "main.rs")?
    };
    set(&mut manifest, &["package", "metadata", "judge", "template"], fingerprint(&source))?;
    add_golden_test(&mut manifest)?;
    Ok((manifest.to_string(), source))
}

/// Has `cargo test` of the crate judge its cases. These lines are not in the manifest's template,
/// so that one which a user has edited needs no change.
fn add_golden_test(manifest: &mut DocumentMut) -> Result<()> {
    const HOOK: &str = "../../judge-tests/hook";
    let mut dependency = InlineTable::from_iter([("path", HOOK)]);
    dependency.set_dotted(true);
    set(manifest, &["dev-dependencies", "golden-hook"], dependency)?;
    let tests = manifest.entry("test").or_insert(ArrayOfTables::new().into());
    let tests = tests.as_array_of_tables_mut().context("write `test` as `[[test]]` tables")?;
    tests.retain(|test| test.get("name").and_then(Item::as_str) != Some("golden"));
    let mut test = Table::from_iter([("name", "golden"), ("path", &format!("{HOOK}/golden.rs"))]);
    test.insert("harness", false.into());
    test.decor_mut().set_prefix("\n# With this, `cargo test` of this crate judges its cases.\n");
    tests.push(test);
    Ok(())
}

/// Sets a key of a manifest, and makes the tables that lead to it.
pub fn set(manifest: &mut DocumentMut, path: &[&str], value: impl Into<Value>) -> Result<()> {
    let mut item = manifest.as_item_mut();
    for key in path {
        if item.is_none() {
            let mut table = Table::new();
            table.set_implicit(true);
            *item = table.into();
        }
        item = item.get_mut(key).with_context(|| format!("cannot set `{}`", path.join(".")))?;
    }
    *item = value.into().into();
    Ok(())
}

/// Writes `examples/<name>.rs` from its template if it is missing or empty, and then returns its
/// path for showing.
pub fn example(workspace: &Workspace, problem: &Problem, name: &str) -> Result<Option<String>> {
    let path = problem.example(name);
    let is_missing = !path.metadata().is_ok_and(|file| file.len() > 0);
    let template = template(workspace, &format!("{name}.rs"));
    let source = if is_missing {
        template?
    } else {
        // A copy of the template that was made by hand, or by an earlier release, only needs
        // marking.
        let source = text::read(&path)?;
        let is_copy = template.is_ok_and(|x| fingerprint(&x) == fingerprint(&source));
        if !is_copy || workspace.is_template(&path) {
            return Ok(None);
        }
        source
    };
    let staging = Scratch::inside(&problem.folder)?;
    let whole = text::save(marked(&source).as_bytes(), staging.join(name))?;
    fs_err::create_dir_all(path.with_file_name(""))?;
    fs_err::rename(whole, &path)?;
    Ok(is_missing.then(|| workspace.shown(&path)))
}

fn template(workspace: &Workspace, name: &str) -> Result<String> {
    text::read(&workspace.root.join(TEMPLATES).join(name))
}
