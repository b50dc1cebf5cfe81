//! The finished file: its size, its last line, and compiling it as its judge would.

use super::proof::{Proven, Subject};
use super::render::Compact;
use super::rustc::{self, CompileError, Rustc};
use super::source::{Linked, Refusal};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use judge_tests::{Settings, text};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

/// Clippy's lint for a use of std that is newer than a given rustc.
const NEWER_STD: &str = "clippy::incompatible_msrv";

pub struct Bundle {
    pub source: String,
    pub edition: u16,
    /// The user's own source files that were read for the bundle.
    pub files: Vec<PathBuf>,
    /// The judge's crates that the file uses, as Cargo built them.
    provided: Vec<Linked>,
    /// The version of the user's own rustc.
    own_version: String,
}

impl Bundle {
    /// How many bytes the judge leaves for code, beside the checksum.
    pub(super) fn room(settings: &Settings) -> usize {
        settings.source_limit.saturating_sub(checksum_line("").len())
    }

    pub(super) fn new(subject: &Subject, Proven { file, provided }: Proven) -> Result<Bundle> {
        let Subject { program, rustc, edition, .. } = subject;
        let source = file.source.clone() + &checksum_line(&file.source);
        let (size, limit) = (source.len(), rustc.judge.source_limit);
        if size > limit {
            let mut shares = file.shares;
            shares.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
            let shares = shares.iter().map(|(name, bytes)| format!("\n{bytes:>9}  {name}"));
            bail!(Refusal(format!(
                "the bundle has {size} bytes with its libraries made compact, and `source-limit` \
                 is {limit}. Use less of the largest crates:{}",
                String::from_iter(shares)
            )));
        }
        let compact = match file.compact {
            Compact::Nothing => None,
            Compact::RegistryCrates => Some("the crates from a registry"),
            Compact::AllLibraries => Some("all the libraries"),
        };
        if let Some(crates) = compact {
            terminal::note(format!("{crates} were made compact, to fit in {limit} bytes"));
        }
        provided.iter().flat_map(|linked| &linked.warnings).for_each(terminal::warning);
        let own = program.crates.iter().filter(|krate| krate.notice.is_none());
        let tokens = own.flat_map(|krate| &program.tokens[program.tokens_of(krate)]);
        let mut files: Vec<_> = tokens.map(|token| &token.file).collect();
        files.dedup_by(|a, b| std::rc::Rc::ptr_eq(a, b));
        let files = BTreeSet::from_iter(files).into_iter().map(|file| file.to_path_buf()).collect();
        Ok(Bundle {
            source,
            edition: *edition,
            files,
            provided,
            own_version: rustc.version().into(),
        })
    }

    /// Whether a text is a bundle that nobody has edited.
    pub fn is_unedited(text: &str) -> bool {
        let (body, last) = text.split_at(text.trim_end().rfind('\n').map_or(0, |at| at + 1));
        last == checksum_line(body)
    }

    /// Compiles the file in `folder` as the judge would, and returns the executable.
    pub fn compile(&self, settings: &Settings, folder: &Path) -> Result<PathBuf> {
        let is_own_version = |version: &&str| is_release_of(&self.own_version, version);
        let Some(version) = settings.rustc.as_deref().filter(|x| !is_own_version(x)) else {
            return self.build(Rustc::bare(), settings, folder);
        };
        // The judge's crates were built by the user's rustc, and no other can link them.
        if self.provided.is_empty() {
            if let Some(compiler) = installed_rustc(version) {
                let built = self.build(compiler, settings, folder);
                return built.with_context(|| format!("the judge has rustc {version}"));
            }
            terminal::progress("");
            terminal::note(format!(
                "to check with the judge's own rustc, run `rustup toolchain install {version}`"
            ));
        }
        thread::scope(|scope| {
            let lint =
                scope.spawn(|| self.refuse_newer_std(settings, version, &folder.join("lint")));
            let program = self.build(Rustc::bare(), settings, folder)?;
            lint.join().expect("it returns its errors").map(|()| program)
        })
    }

    fn command(&self, compiler: Command, settings: &Settings) -> Command {
        let mut command = rustc::judges_command(compiler, settings);
        command.arg(format!("--edition={}", self.edition)).args(Linked::all_flags(&self.provided));
        command
    }

    fn build(&self, compiler: Command, settings: &Settings, folder: &Path) -> Result<PathBuf> {
        let mut command = self.command(compiler, settings);
        command.args(settings.stack_flags()).arg("-Awarnings");
        let diagnostics = Rustc::compile(&mut command, &self.source, folder)?;
        let errors: String =
            CompileError::all(&diagnostics, |_| 0).iter().map(|x| x.rendered()).collect();
        ensure!(errors.is_empty(), "the file does not compile\n{}", errors.trim_end());
        Ok(folder.join(rustc::FILE).with_extension(std::env::consts::EXE_EXTENSION))
    }

    /// Has Clippy look for the parts of std that the judge's older rustc lacks.
    fn refuse_newer_std(&self, settings: &Settings, version: &str, folder: &Path) -> Result<()> {
        fs_err::create_dir_all(folder)?;
        fs_err::write(folder.join("clippy.toml"), format!("msrv = \"{version}\"\n"))?;
        let mut clippy = self.command(Command::new("clippy-driver"), settings);
        clippy.env("CLIPPY_CONF_DIR", folder).env_remove("CARGO_PKG_RUST_VERSION");
        // No other lint may speak, not even one that Clippy denies, such as `approx_constant`.
        clippy.args(["--cap-lints=allow", "--force-warn", NEWER_STD, "--force-warn=unknown_lints"]);
        let diagnostics = Rustc::compile(clippy.arg("--emit=metadata"), &self.source, folder)
            .context("the check against the judge's rustc needs `rustup component add clippy`")?;
        let mut uses = BTreeSet::new();
        for diagnostic in &diagnostics {
            let Some(span) = rustc::call_site(diagnostic) else {
                // This is how Clippy would say that it no longer has the lint.
                ensure!(
                    !diagnostic.message.contains("incompatible_msrv"),
                    "{}",
                    diagnostic.message
                );
                continue;
            };
            if diagnostic.code() == NEWER_STD {
                let code = self.source.get(span.byte_start..span.byte_end);
                let code = code.and_then(|code| code.lines().next()).unwrap_or_default();
                uses.insert((span.line_start, code, &diagnostic.message));
            }
        }
        if let Some(error) = CompileError::all(&diagnostics, |_| 0).first() {
            bail!("Clippy cannot check the file\n{}", error.rendered());
        }
        let show = |(line, code, message)| format!("\nline {line}: `{code}`: {message}");
        let uses: String = uses.into_iter().map(show).collect();
        ensure!(uses.is_empty(), "the judge has rustc {version}{uses}");
        Ok(())
    }
}

/// The last line of a bundle, which holds a checksum of the lines before it.
fn checksum_line(body: &str) -> String {
    format!("// bundle {}\n", text::short_digest(body.as_bytes(), 8))
}

/// The command for this version of rustc, if rustup has it. Nothing is downloaded.
fn installed_rustc(version: &str) -> Option<Command> {
    let listed = Command::new("rustup").args(["toolchain", "list"]).output().ok()?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    let toolchain = listed.split_whitespace().find(|name| is_release_of(name, version))?;
    let mut command = Command::new("rustup");
    command.args(["run", toolchain, "rustc"]);
    Some(command)
}

/// Whether a name such as `1.75.0` or `1.75-x86_64-pc-windows-msvc` is of a version such as `1.75`.
fn is_release_of(name: &str, version: &str) -> bool {
    let numbers = name.split('-').next().unwrap_or_default().split('.');
    numbers.take(2).eq(version.split('.').take(2)) && !name.contains("nightly")
}
