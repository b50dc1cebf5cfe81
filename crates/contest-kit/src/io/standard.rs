//! The standard streams, shared with code that uses std's own before or after a solution.

use super::system::widen_pipe;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether some solution has read stdin, and so taken more of it than it used.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

struct Stdin {
    is_ours: bool,
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_ours && IS_TAKEN.swap(true, Ordering::Relaxed) {
            let cause = "an earlier io::run took it, so loop inside one io::run";
            return Err(io::Error::new(ErrorKind::Other, cause));
        }
        self.is_ours = true;
        // This starts with whatever an earlier `read_line` left in std's buffer.
        io::stdin().read(buffer)
    }
}

pub fn input() -> Box<dyn Read> {
    widen_pipe(0);
    Box::new(Stdin { is_ours: false })
}

pub fn output() -> Box<dyn Write> {
    widen_pipe(1);
    // An earlier `print!` comes first. If stdout is broken, our own writes will say so.
    let _ = io::stdout().flush();
    // `Stdout` splits each write at its last line break, which slows a pipe, so go around it.
    #[cfg(unix)]
    if let Ok(copy) = std::os::unix::io::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(copy));
    }
    Box::new(io::stdout())
}
