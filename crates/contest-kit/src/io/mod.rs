//! Fast, checked standard input and buffered standard output.
//!
//! Reads return plain values. Bad input ends the solution with one line on stderr and exit code 1.

mod input;
mod output;

pub use self::input::{read::Readable, Input};
pub use self::output::{Output, Printable};

use std::io::{self, Read, Write};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

/// Runs a solution on stdin and stdout.
///
/// What it wrote is flushed whether it returns, stops on bad input or panics. Only
/// [`std::process::exit`] skips that, so call [`Output::flush`] before it.
///
/// ```no_run
/// contest_kit::io::run(|input, output| {
///     let count = input.read_in(1..=200_000);
///     let numbers: Vec<i64> = input.vec(count);
///     output.line(numbers.iter().sum::<i64>());
/// });
/// ```
pub fn run(solve: impl FnOnce(&mut Input, &mut Output)) {
    if let Err(message) = run_on(io::stdin(), stdout(), solve) {
        let _ = writeln!(io::stderr(), "error: {message}");
        std::process::exit(1);
    }
}

/// Runs a solution on any streams, such as named files, and returns why it failed.
///
/// ```
/// let mut written = Vec::new();
/// let result = contest_kit::io::run_on(&b"21 x"[..], &mut written, |input, output| loop {
///     output.line(2 * input.read::<i32>());
/// });
/// assert_eq!(written, b"42\n");
/// assert_eq!(result.unwrap_err(), "expected an integer (i32), found \"x\"");
/// ```
pub fn run_on(
    mut reader: impl Read,
    mut writer: impl Write,
    solve: impl FnOnce(&mut Input, &mut Output),
) -> Result<(), String> {
    let output = &mut Output::new(&mut writer);
    let solved = catch_unwind(AssertUnwindSafe(|| solve(&mut Input::new(&mut reader), output)));
    let flushed = catch_unwind(AssertUnwindSafe(|| output.flush()));
    match solved.and(flushed).map_err(|cause| cause.downcast()) {
        Ok(()) => Ok(()),
        Err(Ok(result)) => *result,
        Err(Err(cause)) => resume_unwind(cause),
    }
}

/// Ends the solution because its input makes no sense, as a failed read does.
///
/// ```
/// use contest_kit::io;
/// let result = io::run_on(&b""[..], Vec::new(), |_, _| io::fail("the graph has a cycle"));
/// assert_eq!(result.unwrap_err(), "the graph has a cycle");
/// ```
pub fn fail(message: impl ToString) -> ! {
    stop(Err(message.to_string()))
}

/// Unwinds to [`run_on`], which returns `result`. Unlike a panic, this prints nothing.
fn stop(result: Result<(), String>) -> ! {
    resume_unwind(Box::new(result))
}

/// `Stdout` splits each write at its last line break, which slows a pipe, so go around it.
fn stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(copy) = std::os::unix::io::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(copy));
    }
    Box::new(io::stdout())
}
