//! `[package.metadata.judge]` in a problem's manifest.

use crate::Tolerance;
use anyhow::{Context, Result, bail};
use std::time::Duration;
use toml_edit::Item;

#[derive(Clone, Debug)]
pub struct Settings {
    pub link: Option<String>,
    pub time_limit: Duration,
    pub comparison: Comparison,
    /// The most bytes in a bundle.
    pub source_limit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    BuiltIn(Tolerance),
    /// The problem's `examples/check.rs` decides.
    Checker,
    /// The problem is interactive or uses named files, which the harness cannot judge.
    Unjudged,
}

impl Settings {
    pub fn parse(table: Option<&Item>) -> Result<Settings> {
        let mut settings = Settings {
            link: None,
            time_limit: Duration::from_secs(2),
            comparison: Comparison::BuiltIn(Tolerance::Exact),
            source_limit: 64_000,
        };
        let Some(table) = table else { return Ok(settings) };
        let table = table.as_table_like().context("`package.metadata.judge` must be a table")?;
        for (key, value) in table.iter() {
            let must_be =
                |what| format!("`{key}` must be {what}, not {}", value.to_string().trim());
            match key {
                "link" => {
                    settings.link =
                        Some(value.as_str().with_context(|| must_be("a string"))?.into());
                }
                "time-limit" => {
                    settings.time_limit = number(value)
                        .filter(|seconds| (0.001..=600.0).contains(seconds))
                        .map(Duration::from_secs_f64)
                        .with_context(|| must_be("a number of seconds from 0.001 to 600"))?;
                }
                "compare" => {
                    let choices =
                        r#""exact", "lines", "tokens", "check", "none" or { float = 1e-6 }"#;
                    settings.comparison = comparison(value).with_context(|| must_be(choices))?;
                }
                "source-limit" => {
                    let bytes = value.as_integer().filter(|&bytes| bytes > 0);
                    settings.source_limit =
                        bytes.with_context(|| must_be("a number of bytes"))? as _;
                }
                _ => bail!(
                    "unknown setting `{key}`; the settings are link, time-limit, compare and \
                     source-limit"
                ),
            }
        }
        Ok(settings)
    }

    /// A limit that only guards against hangs, for a busy machine or a slow program.
    pub fn hang_limit(&self) -> Duration {
        (10 * self.time_limit).max(Duration::from_secs(10))
    }
}

fn number(value: &Item) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn comparison(value: &Item) -> Option<Comparison> {
    Some(Comparison::BuiltIn(match value.as_str() {
        Some("exact") => Tolerance::Exact,
        Some("lines") => Tolerance::Lines,
        Some("tokens") => Tolerance::Tokens,
        Some("check") => return Some(Comparison::Checker),
        Some("none") => return Some(Comparison::Unjudged),
        _ => {
            let table = value.as_table_like().filter(|table| table.len() == 1)?;
            Tolerance::Float(number(table.get("float")?).filter(|x| x.is_finite() && *x >= 0.0)?)
        }
    }))
}
