//! Messages: coloured on a terminal, and plain in a pipe.

use anstream::{eprint, eprintln};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();

/// The error of a verb that has already shown what failed.
#[derive(Debug)]
pub struct AlreadyShown;

impl Display for AlreadyShown {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("see above")
    }
}

impl std::error::Error for AlreadyShown {}

/// Shows an error with its causes, unless it is only `AlreadyShown`.
pub fn error(error: &anyhow::Error) {
    progress("");
    if !error.chain().all(|cause| cause.is::<AlreadyShown>()) {
        eprintln!("{BAD}error:{BAD:#} {}", format!("{error:#}").trim_end());
    }
}

pub fn warning(message: impl Display) {
    eprintln!("{NOTICE}warning:{NOTICE:#} {message}");
}

pub fn note(message: impl Display) {
    eprintln!("{BOLD}note:{BOLD:#} {message}");
}

/// On a terminal, shows a line that the next call replaces. An empty message clears the line.
pub fn progress(message: &str) {
    if std::io::stderr().is_terminal() {
        eprint!("\r{message:30}\r");
    }
}

/// Writes source code to stdout exactly as it is.
pub fn print_source(source: &str) -> Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(source.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
