//! Messages: coloured on a terminal, and plain in a pipe.

use anstream::{eprint, eprintln};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use std::io::{ErrorKind, IsTerminal, Write};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
const NOTICE: Style = AnsiColor::Yellow.on_default().bold();

pub fn error(error: &anyhow::Error) {
    eprintln!("{BAD}error:{BAD:#} {error:#}");
}

pub fn warning(message: impl std::fmt::Display) {
    eprintln!("{NOTICE}warning:{NOTICE:#} {message}");
}

/// A line that the next one replaces. An empty one clears it.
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
