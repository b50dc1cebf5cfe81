//! A few lines of a text that may be of any size, safe to show on a terminal.

use crate::text;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// The line with which Rust's std begins a backtrace.
pub const BACKTRACE: &str = "stack backtrace:";

const FIRST_LINES: usize = 12;
const LAST_LINES: usize = 15;
const BACKTRACE_LINES: usize = 40;
/// How many lines are shown before and after one that differs.
const NEIGHBOURS: usize = 3;
/// The most characters that are shown of a line.
const LINE_WIDTH: usize = 160;
/// Enough bytes for one character more than `LINE_WIDTH`, so that a longer line is seen to be cut.
const LINE_BYTES: usize = 4 * (LINE_WIDTH + 1);
/// How many bytes at the end of a stderr are looked at.
const STDERR_BYTES: u64 = 1 << 16;

/// Puts `text` on new lines, with a label to the left of the first. An empty text gives nothing.
pub fn labelled(label: &str, text: &str) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(text.lines()).map(|(label, line)| format!("\n{label:8} {line}")).collect()
}

/// The first lines of a case's file, beside a label.
pub fn of_file(label: &str, path: &Path) -> anyhow::Result<String> {
    Ok(labelled(label, &start(text::open(path)?)?))
}

/// The first lines of a text.
fn start(reader: impl Read) -> io::Result<String> {
    let (lines, goes_on) = lines_from(reader, 1, FIRST_LINES)?;
    let shown = lines.join("\n") + if goes_on { "\n..." } else { "" };
    Ok(if lines.is_empty() { "<empty>".into() } else { shown })
}

/// The lines around the one with this number, each with its own. If the first lines of the text
/// include them, those are shown as they are.
pub fn around(reader: impl Read, number: usize) -> io::Result<String> {
    if number + NEIGHBOURS <= FIRST_LINES {
        return start(reader);
    }
    let (first, width) = (number - NEIGHBOURS, (number + NEIGHBOURS).to_string().len());
    let (lines, goes_on) = lines_from(reader, first, 2 * NEIGHBOURS + 1)?;
    let numbered = (first..).zip(lines).map(|(own, line)| {
        format!("{} {own:width$} | {line}\n", if own == number { '>' } else { ' ' })
    });
    Ok(format!("...\n{}{}", numbered.collect::<String>(), if goes_on { "..." } else { "<end>" }))
}

/// Up to `count` lines, starting at the one numbered `first`, and whether more follow them.
fn lines_from(reader: impl Read, first: usize, count: usize) -> io::Result<(Vec<String>, bool)> {
    let (mut reader, mut lines) = (BufReader::with_capacity(1 << 16, reader), Vec::new());
    for _ in 1..first {
        reader.skip_until(b'\n')?;
    }
    while lines.len() < count && !reader.fill_buf()?.is_empty() {
        let mut bytes = Vec::new();
        (&mut reader).take(LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
        if bytes.pop_if(|last| *last == b'\n').is_none() {
            reader.skip_until(b'\n')?;
        }
        lines.push(line(&bytes));
    }
    Ok((lines, !reader.fill_buf()?.is_empty()))
}

/// The last lines that a program wrote to stderr. If a backtrace follows them, its first lines are
/// added, so that a long one does not hide the panic's message.
pub fn end(mut file: &File) -> io::Result<String> {
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(STDERR_BYTES)))?;
    file.take(STDERR_BYTES).read_to_end(&mut end)?;
    let mut lines: Vec<String> = end.split(|&byte| byte == b'\n').map(line).collect();
    lines.retain(|line| !line.is_empty() && !line.starts_with("note: run with `RUST_BACKTRACE"));
    let backtrace = lines.iter().position(|x| x == BACKTRACE).unwrap_or(lines.len());
    lines.truncate(backtrace + BACKTRACE_LINES);
    if backtrace > LAST_LINES {
        lines.splice(..backtrace - LAST_LINES, ["...".into()]);
    }
    Ok(lines.join("\n"))
}

/// One line, cut short if it is long.
pub fn line(bytes: &[u8]) -> String {
    let mut line = text::escape(&bytes[..bytes.len().min(LINE_BYTES)]);
    if let Some((end, _)) = line.char_indices().nth(LINE_WIDTH) {
        line.replace_range(end.., "...");
    }
    line
}
