//! A problem as the Competitive Companion extension sends it.

use crate::case_store::CaseStore;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::io::Read;
use toml_edit::Value;

/// The most bytes in a request or a file.
pub const SIZE_LIMIT: u64 = 64 << 20;
/// What an empty program is measured to need here, with a little to spare.
const LEAST_MEBIBYTES: f64 = 4.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    /// The judge's name, and after " - " the contest's.
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub url: String,
    /// The time limit in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit in megabytes, by which judges mean MiB.
    memory_limit: Option<f64>,
    #[serde(default)]
    pub interactive: bool,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
    tests: Vec<Sample>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

impl Task {
    pub fn read(reader: impl Read) -> Result<Task> {
        let mut json = Vec::new();
        judge_tests::text::clean(reader).take(SIZE_LIMIT + 1).read_to_end(&mut json)?;
        anyhow::ensure!(json.len() as u64 <= SIZE_LIMIT, "the problem is over 64 MiB");
        serde_json::from_slice(&json).context("this is not a problem from Competitive Companion")
    }

    /// The problem's title on one line, with no invisible characters.
    pub fn title(&self) -> String {
        let words = self.name.split_whitespace().collect::<Vec<_>>().join(" ");
        // An accent is visible once it has a letter to sit on.
        let is_visible =
            |x: &char| "'\"\\".contains(*x) || format!("a{x}").escape_debug().count() == 2;
        words.chars().filter(is_visible).collect()
    }

    pub fn has_samples(&self) -> bool {
        !self.tests.is_empty()
    }

    /// The memory limit, if not even an empty program would keep to it. The extension sends such a
    /// limit when it misreads a page, as by taking "2 GB" for 2 MB.
    pub fn implausible_memory_limit(&self) -> Option<f64> {
        self.memory_limit.filter(|&mebibytes| mebibytes < LEAST_MEBIBYTES)
    }

    /// The keys to write in the new problem's `[package.metadata.judge]`.
    pub fn settings(&self) -> Vec<(&'static str, Value)> {
        let seconds = self.time_limit.filter(|&x| x >= 1.0).map(|x| (x / 1000.0).min(600.0));
        let is_kept = |x: &f64| self.implausible_memory_limit().is_none() && *x <= 1e6;
        let mebibytes = self.memory_limit.filter(is_kept).map(f64::ceil);
        // An input of type `regex` is a file that the contestant downloads, as in Hacker Cup. The
        // judge then never runs the program, so stdin and stdout will do.
        let has_files = !self.interactive && self.input.r#type != "regex";
        let file = |stream: &Stream| {
            stream
                .file_name
                .as_deref()
                .filter(|_| has_files && stream.r#type == "file")
                .map(Value::from)
        };
        let settings = [
            ("link", Some(self.url.as_str().into())),
            ("time-limit", seconds.map(Value::from)),
            ("memory-limit", mebibytes.map(|whole| (whole as i64).into())),
            ("interactive", self.interactive.then(|| true.into())),
            ("input-file", file(&self.input)),
            ("output-file", file(&self.output)),
        ];
        settings.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// Saves the samples as cases, and returns a complaint for each that had to be skipped.
    pub fn add_samples(&self, store: &mut CaseStore) -> Result<Vec<String>> {
        let mut skipped = Vec::new();
        for (number, Sample { input, output }) in (1..).zip(&self.tests) {
            let name = format!("sample-{number}");
            let outcome = store.add_texts(&name, input.as_bytes(), Some(output.as_bytes()))?;
            skipped.extend(outcome.complaint(&name));
        }
        Ok(skipped)
    }
}
