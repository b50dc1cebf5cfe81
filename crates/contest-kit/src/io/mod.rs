//! Fast, checked standard input and buffered standard output.
//!
//! Reads return plain values. Bad input ends the solution with one line on stderr and exit code 1.

mod digits;
mod ending;
mod input;
mod output;
mod standard;
mod system;

pub use self::ending::fail;
pub use self::input::readable::{Readable, Usize1};
pub use self::input::Input;
pub use self::output::printable::{Printable, Show};
pub use self::output::Output;

use self::output::{open, sink::Sink};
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
    connect(&mut *standard::input(), &mut *standard::output(), solve);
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
    let mut reader = match input_path {
        "-" => standard::input(),
        path => opened(path, File::open(path)),
    };
    let mut writer = match output_path {
        "-" => standard::output(),
        path => opened(path, File::create(path)),
    };
    connect(&mut *reader, &mut *writer, solve);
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
    ending::catch(|| connect(&mut reader, &mut writer, solve))
}

fn connect(
    reader: &mut dyn Read,
    writer: &mut dyn Write,
    solve: impl FnOnce(&mut Input, &mut Output),
) {
    let sink = RefCell::new(Sink::new(writer));
    open::during(&sink, || {
        solve(&mut Input::new(reader), &mut Output::new(&sink));
        Output::new(&sink).flush();
    });
}

/// Two buffers for one stream would send their text out of order.
fn refuse_nesting() {
    if open::any() {
        fail("io::run cannot be called inside another: pass `input` and `output` down");
    }
}

fn opened(path: &str, file: io::Result<File>) -> Box<File> {
    Box::new(file.unwrap_or_else(|error| fail(format!("cannot open {path}: {error}"))))
}
