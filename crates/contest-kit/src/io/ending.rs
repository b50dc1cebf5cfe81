//! Ending a solution early: the process exits, unless `run_on` waits for the result.

use super::output::open;
use std::cell::Cell;
use std::io::{Error, ErrorKind};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe, Location};
use std::process::exit;

type Outcome = Result<(), String>;

thread_local!(static IS_CAUGHT: Cell<bool> = const { Cell::new(false) });

/// Ends the solution because its input makes no sense, with one line on stderr and exit code 1.
///
/// ```
/// use contest_kit::io;
/// let result = io::run_on(&b""[..], Vec::new(), |_, _| io::fail("the graph has a cycle"));
/// assert_eq!(result.unwrap_err(), "the graph has a cycle");
/// ```
pub fn fail(message: impl ToString) -> ! {
    let message = message.to_string();
    leave(Err(message.clone()));
    eprintln!("error: {message}");
    exit(1)
}

/// As [`fail`], and names the caller's line. Its file has another name in a bundle.
#[track_caller]
pub fn fail_to_read(message: String) -> ! {
    leave(Err(message.clone()));
    eprintln!("error: solution line {}, {message}", Location::caller().line());
    exit(1)
}

/// A closed pipe is no failure: its reader has seen enough.
pub fn fail_to_write(error: Error) -> ! {
    if error.kind() != ErrorKind::BrokenPipe {
        fail(format!("cannot write output: {error}"));
    }
    leave(Ok(()));
    exit(0)
}

/// Unwinds to [`catch`] if it can, printing nothing. Otherwise, gets ready for the exit.
fn leave(outcome: Outcome) {
    if cfg!(panic = "unwind") && IS_CAUGHT.with(Cell::get) {
        resume_unwind(Box::new(outcome));
    }
    let _ = open::flush_all();
}

pub fn catch(solve: impl FnOnce()) -> Outcome {
    let was_caught = IS_CAUGHT.with(|is_caught| is_caught.replace(true));
    let result = catch_unwind(AssertUnwindSafe(solve));
    IS_CAUGHT.with(|is_caught| is_caught.set(was_caught));
    result.or_else(|cause| *cause.downcast::<Outcome>().unwrap_or_else(|bug| resume_unwind(bug)))
}
