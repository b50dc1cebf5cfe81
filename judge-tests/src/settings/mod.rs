//! What a problem and its judge are like, as the one value that the build, the run and the
//! bundler take.

mod manifest;
mod sites;
mod values;

pub use sites::Sites;

use crate::run::Limits;
use crate::{IgnoreCase, Tolerance};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::time::Duration;

/// `[package.metadata.judge]` in a problem's manifest, laid over its judge's in `judges.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Settings {
    pub link: Option<String>,
    pub site: Option<String>,
    /// The problem's title, which tells apart problems that share a link.
    pub title: Option<String>,
    /// The `fingerprint` of the solution as the template wrote it.
    pub template: Option<String>,

    /// The limit on CPU time.
    #[serde(deserialize_with = "values::time_limit")]
    pub time_limit: Duration,
    /// The limit on peak resident memory, in bytes.
    #[serde(deserialize_with = "values::memory_limit")]
    pub memory_limit: Option<u64>,
    #[serde(rename = "compare", deserialize_with = "values::comparison")]
    pub comparison: Comparison,
    #[serde(deserialize_with = "values::ignore_case")]
    pub ignore_case: IgnoreCase,
    #[serde(deserialize_with = "values::interactive")]
    pub interactive: bool,
    /// The `program` of `compare`: a checker, relative to the crate, to run in place of the
    /// example.
    #[serde(skip)]
    pub checker_program: Option<String>,
    /// The `program` of `interactive`, which likewise takes the place of the example.
    #[serde(skip)]
    pub interactor_program: Option<String>,
    #[serde(deserialize_with = "values::file_name")]
    pub input_file: Option<String>,
    #[serde(deserialize_with = "values::file_name")]
    pub output_file: Option<String>,

    #[serde(deserialize_with = "values::version")]
    pub rustc: Option<String>,
    /// The editions that the judge offers, the preferred one first. An empty list allows any.
    #[serde(deserialize_with = "values::editions")]
    pub editions: Vec<u16>,
    pub flags: Vec<String>,
    pub cfgs: Vec<String>,
    /// The variables that the judge sets, both when it compiles and when it runs a solution.
    pub environment: BTreeMap<String, String>,
    /// The size of the judge's stack in bytes, where that is confirmed.
    #[serde(deserialize_with = "values::stack")]
    pub stack: Option<u64>,
    /// The most bytes in a bundle.
    #[serde(deserialize_with = "values::source_limit")]
    pub source_limit: usize,
    /// The crates that the judge has, by package name.
    pub crates: BTreeMap<String, Provided>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    BuiltIn(Tolerance),
    /// A checker decides: the `checker_program`, or else the problem's `examples/check.rs`.
    Checker,
    /// The problem is built and never judged.
    Unjudged,
}

/// A crate as the judge provides it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `version` and `features`")]
pub struct Provided {
    pub version: Option<String>,
    pub features: Vec<String>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            link: None,
            site: None,
            title: None,
            template: None,
            time_limit: Duration::from_secs(2),
            memory_limit: None,
            comparison: Comparison::BuiltIn(Tolerance::Exact),
            ignore_case: IgnoreCase::Never,
            interactive: false,
            checker_program: None,
            interactor_program: None,
            input_file: None,
            output_file: None,
            rustc: None,
            editions: Vec::new(),
            flags: vec!["-O".into()],
            cfgs: Vec::new(),
            environment: BTreeMap::new(),
            stack: None,
            source_limit: 64_000,
            crates: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The settings in the manifest of the problem `name`, over those of its judge.
    pub fn read(name: &str, manifest: &str, sites: &Sites) -> anyhow::Result<Settings> {
        manifest::read(name, manifest, sites)
    }

    /// The edition in which the judge compiles a solution that was written in `written`.
    pub fn edition(&self, written: u16) -> u16 {
        let first = self.editions.first().copied();
        first.filter(|_| !self.editions.contains(&written)).unwrap_or(written)
    }

    /// Whether a checker or an interactor gives the verdict, so that a case needs no answer.
    pub fn has_referee(&self) -> bool {
        self.comparison == Comparison::Checker
            || self.interactive && self.comparison != Comparison::Unjudged
    }

    /// The names of the examples that the user must fill in as the interactor and the checker.
    pub fn referee_examples(&self) -> Vec<&'static str> {
        let interacts = self.has_referee() && self.interactive && self.interactor_program.is_none();
        let checks = self.comparison == Comparison::Checker && self.checker_program.is_none();
        [interacts.then_some("interact"), checks.then_some("check")].into_iter().flatten().collect()
    }

    pub fn uses_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }

    /// The solution's limits.
    pub fn limits(&self) -> Limits {
        let helper = self.helper_limits();
        Limits { time: self.time_limit, stack: self.stack.unwrap_or(helper.stack), ..helper }
    }

    /// The limits of a generator, a brute force, a checker or an interactor. They only stop a
    /// runaway.
    pub fn helper_limits(&self) -> Limits {
        let (usual, guard) = (Limits::default(), 10 * self.time_limit.max(Duration::from_secs(1)));
        let memory = usual.memory.max(2 * self.memory_limit.unwrap_or(0));
        Limits { time: guard, wall: guard, memory, ..usual }
    }

    /// The flags that make bare rustc give a program its stack. Only Windows needs any, as it takes
    /// the size from the executable.
    pub fn stack_flags(&self) -> Vec<String> {
        let bytes = self.limits().stack;
        match (cfg!(windows), cfg!(target_env = "msvc")) {
            (true, true) => vec![format!("-Clink-arg=/STACK:{bytes}")],
            (true, false) => vec![format!("-Clink-arg=-Wl,--stack,{bytes}")],
            (false, _) => Vec::new(),
        }
    }
}
