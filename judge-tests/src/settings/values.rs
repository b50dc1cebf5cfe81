//! The form and range of each setting that is more than a string or a list.

use crate::{Comparison, IgnoreCase, Tolerance};
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;
use std::time::Duration;

/// The size in MiB of an "unlimited" stack, which is more than a judge's memory limit lets a
/// solution use.
const UNLIMITED_STACK: u64 = 2048;
const MOST_MEBIBYTES: f64 = 1_048_576.0;

/// Converts a value, or fails with the `rule` that it breaks. The TOML reader adds the line number.
fn convert<'de, D: Deserializer<'de>, T>(
    from: D,
    rule: &str,
    convert: impl FnOnce(&Value) -> Option<T>,
) -> Result<T, D::Error> {
    convert(&Value::deserialize(from)?).ok_or_else(|| Error::custom(rule))
}

fn bytes(mebibytes: &Value) -> Option<u64> {
    let mebibytes = mebibytes.as_f64().filter(|x| (1.0..=MOST_MEBIBYTES).contains(x))?;
    Some((mebibytes * 1_048_576.0) as u64)
}

pub fn time_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    convert(from, "`time-limit` must be a number of seconds from 0.001 to 600", |value| {
        value.as_f64().filter(|x| (0.001..=600.0).contains(x)).map(Duration::from_secs_f64)
    })
}

pub fn memory_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    convert(from, "`memory-limit` must be a number of MiB from 1 to 1048576", bytes).map(Some)
}

pub fn stack<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    let rule = r#"`stack` must be a number of MiB from 1 to 1048576, or "unlimited""#;
    let size =
        |value: &Value| bytes(value).or((value == "unlimited").then_some(UNLIMITED_STACK << 20));
    convert(from, rule, size).map(Some)
}

pub fn source_limit<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    convert(from, "`source-limit` must be a number of bytes", |value| {
        value.as_u64().filter(|&bytes| bytes > 0)?.try_into().ok()
    })
}

pub fn comparison<'de, D: Deserializer<'de>>(from: D) -> Result<Comparison, D::Error> {
    let rule = "`compare` must be \"exact\", \"lines\", \"tokens\", \"check\", \"none\", \
                { program = \"check\" }, or { float = 1e-6 } with a tolerance of at least 0 \
                and under 1";
    convert(from, rule, |value| {
        Some(Comparison::BuiltIn(match value.as_str() {
            Some("exact") => Tolerance::Exact,
            Some("lines") => Tolerance::Lines,
            Some("tokens") => Tolerance::Tokens,
            Some("check") => return Some(Comparison::Checker),
            Some("none") => return Some(Comparison::Unjudged),
            _ if program(value).is_some() => return Some(Comparison::Checker),
            _ => {
                let error = value.as_object().filter(|table| table.len() == 1)?.get("float")?;
                Tolerance::Float(error.as_f64().filter(|x| (0.0..1.0).contains(x))?)
            }
        }))
    })
}

pub fn interactive<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    convert(from, r#"`interactive` must be true, false or { program = "interact" }"#, |value| {
        value.as_bool().or(program(value).map(|_| true))
    })
}

/// The path in a value of the form `{ program = "check" }`.
pub fn program(value: &Value) -> Option<&str> {
    let path = value.as_object().filter(|table| table.len() == 1)?.get("program")?;
    path.as_str().filter(|path| !path.is_empty())
}

pub fn ignore_case<'de, D: Deserializer<'de>>(from: D) -> Result<IgnoreCase, D::Error> {
    convert(from, r#"`ignore-case` must be true, false or "yes-no""#, |value| {
        match value.as_bool() {
            Some(true) => Some(IgnoreCase::Always),
            Some(false) => Some(IgnoreCase::Never),
            None => (value == "yes-no").then_some(IgnoreCase::YesNo),
        }
    })
}

pub fn file_name<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let rule = "`input-file` and `output-file` must be a file's name, with no folder";
    let is_plain = |name: &&str| {
        !matches!(*name, "" | "." | ".." | "-") && !name.contains(['/', '\\', ':', '\0'])
    };
    convert(from, rule, |value| value.as_str().filter(is_plain).map(String::from)).map(Some)
}

pub fn version<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let is_version = |text: &&str| {
        let parts: Option<Vec<u16>> = text.split('.').map(|part| part.parse().ok()).collect();
        matches!(parts.as_deref(), Some([1, _] | [1, _, _]))
    };
    convert(from, r#"`rustc` must be a version in quotes, such as "1.75""#, |value| {
        value.as_str().filter(is_version).map(|text| Some(text.into()))
    })
}

pub fn editions<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u16>, D::Error> {
    convert(from, "`editions` must be a list out of 2015, 2018, 2021 and 2024", |value| {
        let known = |year: &Value| [2015, 2018, 2021, 2024].into_iter().find(|known| year == known);
        value.as_array()?.iter().map(known).collect()
    })
}
