//! Ending a solution early: the process exits, unless `run_on` waits for the result.

use std::cell::Cell;
use std::io::{ErrorKind, Result};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

thread_local!(
    /// Whether [`catch`] waits for this thread's solution to end.
    static IS_CAUGHT: Cell<bool> = const { Cell::new(false) }
);

/// Ends the solution because its input makes no sense, with one line on stderr and exit code 1.
///
/// ```
/// use contest_kit::io;
/// let result = io::run_on(&b""[..], Vec::new(), |_, _| io::fail("the graph has a cycle"));
/// assert_eq!(result.unwrap_err(), "the graph has a cycle");
/// ```
pub fn fail(message: impl ToString) -> ! {
    end("", Some(message.to_string()))
}

/// Ends the solution if a write has failed. A closed pipe ends it quietly, because the pipe's
/// reader has seen enough.
pub fn check_write(result: Result<()>) {
    match result {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => end("", None),
        Err(error) => fail(format!("cannot write output: {error}")),
    }
}

/// Sends what the running solution has written, and ends the solution if that fails.
#[cold]
pub fn flush() {
    check_write(super::exit_hook::flush());
}

/// Unwinds to [`catch`], if that waits. Otherwise this sends the output, prints the failure after
/// `place` if there is one, and exits.
pub fn end(place: &str, failure: Option<String>) -> ! {
    if IS_CAUGHT.with(Cell::get) {
        resume_unwind(Box::new(failure));
    }
    let _ = super::exit_hook::flush();
    if let Some(message) = &failure {
        eprintln!("error: {place}{message}");
    }
    std::process::exit(failure.is_some().into())
}

/// Runs `solve`, and returns the failure that ended it. A panic passes through.
pub fn catch(solve: impl FnOnce()) -> std::result::Result<(), String> {
    let was_caught = IS_CAUGHT.with(|is_caught| is_caught.replace(cfg!(panic = "unwind")));
    let result = catch_unwind(AssertUnwindSafe(solve));
    IS_CAUGHT.with(|is_caught| is_caught.set(was_caught));
    result.or_else(|cause| match cause.downcast::<Option<String>>() {
        Ok(failure) => failure.map_or(Ok(()), Err),
        Err(bug) => resume_unwind(bug),
    })
}
