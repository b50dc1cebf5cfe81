//! A few lines of a text that may be of any size, safe to show on a terminal.

use crate::text;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// The line with which std begins one.
pub const BACKTRACE: &str = "stack backtrace:";

const FIRST_LINES: usize = 12;
const LAST_LINES: usize = 15;
const BACKTRACE_LINES: usize = 40;
/// In characters.
const LINE_WIDTH: usize = 160;
/// How much of a text is looked at, in bytes.
const WINDOW: u64 = 1 << 16;

/// `text` beside a label, on new lines. Nothing, for no text.
pub fn labelled(label: &str, text: &str) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(text.lines()).map(|(label, line)| format!("\n{label:8} {line}")).collect()
}

/// The start of a case's file, `labelled`.
pub fn of_file(label: &str, path: &Path) -> anyhow::Result<String> {
    Ok(labelled(label, &start(text::open(path)?)?))
}

pub fn start(reader: impl Read) -> io::Result<String> {
    let mut start = Vec::new();
    reader.take(WINDOW).read_to_end(&mut start)?;
    let mut lines = lines(&start);
    if lines.len() > FIRST_LINES {
        lines.splice(FIRST_LINES.., ["...".into()]);
    }
    Ok(if start.is_empty() { "<empty>".into() } else { lines.join("\n") })
}

/// The end of a stderr. A backtrace is cut from its own end, and pushes nothing out.
pub fn end(mut file: &File) -> io::Result<String> {
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(WINDOW)))?;
    file.take(WINDOW).read_to_end(&mut end)?;
    let mut lines = lines(&end);
    lines.retain(|line| !line.is_empty() && !line.starts_with("note: run with `RUST_BACKTRACE"));
    let backtrace = lines.iter().position(|x| x == BACKTRACE).unwrap_or(lines.len());
    lines.truncate(backtrace + BACKTRACE_LINES);
    if backtrace > LAST_LINES {
        lines.splice(..backtrace - LAST_LINES, ["...".into()]);
    }
    Ok(lines.join("\n"))
}

pub fn line(bytes: &[u8]) -> String {
    let mut line = text::escape(&bytes[..bytes.len().min(4 * LINE_WIDTH + 4)]);
    if let Some((end, _)) = line.char_indices().nth(LINE_WIDTH) {
        line.replace_range(end.., "...");
    }
    line
}

fn lines(text: &[u8]) -> Vec<String> {
    text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n').map(line).collect()
}
