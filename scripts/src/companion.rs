//! A problem as the Competitive Companion extension sends it.

use crate::case_store::CaseStore;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::io::Read;

/// The most bytes in a request or a file.
pub const SIZE_LIMIT: u64 = 64 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    #[serde(default)]
    pub url: String,
    /// In milliseconds.
    pub time_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    input: Option<Stream>,
    output: Option<Stream>,
    tests: Vec<Sample>,
}

#[derive(Deserialize)]
struct Stream {
    r#type: String,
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

    /// Why the harness cannot judge it, if it cannot.
    pub fn obstacle(&self) -> Option<&'static str> {
        let mut streams = self.input.iter().chain(&self.output);
        let uses_files = streams.any(|stream| !matches!(&*stream.r#type, "stdin" | "stdout"));
        self.interactive.then_some("is interactive").or(uses_files.then_some("uses named files"))
    }

    pub fn add_samples(&self, store: &mut CaseStore) -> Result<()> {
        for (number, sample) in (1..).zip(&self.tests) {
            let input = store.stage(sample.input.as_bytes())?;
            store.add(
                &format!("sample-{number}"),
                input,
                store.stage(sample.output.as_bytes())?,
            )?;
        }
        Ok(())
    }
}
