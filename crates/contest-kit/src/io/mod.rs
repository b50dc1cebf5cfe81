//! Checked standard input and buffered standard output.
//!
//! Reads return plain values. Bad input ends the solution with one line on stderr and exit code 1.
//!
//! Every submission holds the parts of this module that it uses, so the code that the template
//! needs is kept short, and is explained in doc comments, which a submission leaves out.

pub(crate) mod digits;
mod ending;
#[macro_use]
mod exit_hook;
pub(crate) mod input;
mod output;
mod printable;
mod read_float;
mod read_text;
mod readable;
mod write_float;

pub use self::ending::fail;
pub use self::input::{Input, Readable};
pub use self::output::{Output, Printable};
pub use self::printable::Show;
pub use self::readable::Usize1;

use self::input::Source;
use crate::scanner::Scanner;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Write};

/// Runs a solution on stdin and stdout.
///
/// What it writes is sent before any read that may wait, and when it returns, panics or calls
/// [`std::process::exit`]. It reads ahead and writes late, so inside it use only `input` and
/// `output`, not `stdin()` or `println!`.
///
/// ```no_run
/// contest_kit::io::run(|input, output| {
///     let count = input.read_in(1..=200_000);
///     let numbers: Vec<i64> = input.vec(count);
///     output.line(numbers.iter().sum::<i64>());
/// });
/// ```
pub fn run(solve: impl FnOnce(&mut Input, &mut Output)) {
    refuse_nesting();
    connect(&mut io::stdin(), true, &mut io::stdout(), solve);
}

/// As [`run`], on named files. The path `-` stands for the standard stream.
///
/// ```no_run
/// contest_kit::io::run_files("double.in", "double.out", |input, output| {
///     output.line(2 * input.read::<i64>());
/// });
/// ```
pub fn run_files(input_path: &str, output_path: &str, solve: impl FnOnce(&mut Input, &mut Output)) {
    refuse_nesting();
    let mut reader: Box<dyn Read> = match input_path {
        "-" => Box::new(io::stdin()),
        path => opened(path, File::open(path)),
    };
    let mut writer: Box<dyn Write> = match output_path {
        "-" => Box::new(io::stdout()),
        path => opened(path, File::create(path)),
    };
    connect(&mut reader, input_path == "-", &mut writer, solve);
}

/// Runs a solution on any streams, such as bytes in memory, and returns why it failed. Under
/// `panic=abort` a failure ends the process, as in [`run`].
///
/// ```
/// let mut written = Vec::new();
/// let result = contest_kit::io::run_on(&b"21 x"[..], &mut written, |input, output| loop {
///     output.line(2 * input.read::<i32>());
/// });
/// assert_eq!(written, b"42\n");
/// assert_eq!(result.unwrap_err(), "input line 1: expected an integer (i32), found \"x\"");
/// ```
pub fn run_on(
    mut reader: impl Read,
    mut writer: impl Write,
    solve: impl FnOnce(&mut Input, &mut Output),
) -> Result<(), String> {
    ending::catch(|| connect(&mut reader, false, &mut writer, solve))
}

/// Runs a solution, with its output registered so that a read, a panic or an exit sends it.
/// Text leaves the buffer even if its write fails, so that the failure is reported once.
pub(crate) fn connect(
    reader: &mut dyn Read,
    is_stdin: bool,
    writer: &mut dyn Write,
    solve: impl FnOnce(&mut Input, &mut Output),
) {
    let (buffer, writer) = (&RefCell::new(Vec::new()), &RefCell::new(writer));
    let flush = || {
        writer.try_borrow_mut().map_or(Ok(()), |mut writer| {
            writer.write_all(buffer.borrow_mut().drain(..).as_slice()).and(writer.flush())
        })
    };
    let scanner = Scanner::new(Source { reader, is_stdin, reads: 0 });
    exit_hook::flushing(&flush, || {
        solve(&mut Input { scanner, ahead: Default::default() }, &mut Output { buffer, writer });
        ending::flush();
    });
}

/// Ends a solution that starts inside another, since two buffers for stdout would send their text
/// out of order.
pub(crate) fn refuse_nesting() {
    if exit_hook::is_running() {
        fail("io::run cannot be called inside another: pass `input` and `output` down");
    }
}

fn opened(path: &str, file: io::Result<File>) -> Box<File> {
    Box::new(file.unwrap_or_else(|error| fail(format!("cannot open {path}: {error}"))))
}
