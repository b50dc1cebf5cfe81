//! The library's promises about a whole process: its exit, its pipes and its files.

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::str::starts_with;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// This limit only guards against a hang.
const TIMEOUT: Duration = Duration::from_secs(60);

fn itoa_source() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    let metadata = cargo.output().unwrap().stdout;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap();
    let itoa = metadata["packages"].as_array().unwrap().iter().find(|x| x["name"] == "itoa");
    Path::new(itoa.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("src/lib.rs")
}

/// Builds the library with bare rustc, which may be too old for this Cargo.
fn build_library(rustc: &OsStr, edition: &str, flags: &[&str], folder: &Path) {
    let kit = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/contest-kit/src/lib.rs");
    let compile = |source: &Path, arguments: &[&str]| {
        let mut rustc = Command::new(rustc);
        rustc.current_dir(folder).args(["--crate-type=lib", "-L."]).args(flags);
        rustc.args(arguments).arg(source).assert().success();
    };
    compile(&itoa_source(), &["--crate-name=itoa", "--edition=2018"]);
    compile(&kit, &["--crate-name=contest_kit", "--extern=itoa", edition]);
}

/// Builds `support/streams.rs`.
fn build(rustc: impl AsRef<OsStr>, flags: &[&str], folder: &Path) -> PathBuf {
    let flags = [&["-O"], flags].concat();
    build_library(rustc.as_ref(), "--edition=2021", &flags, folder);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/support/streams.rs");
    let mut rustc = Command::new(rustc);
    rustc.current_dir(folder).args(flags).args(["--edition=2021", "-L.", "--extern=contest_kit"]);
    rustc.arg("-ostreams.exe").arg(source).assert().success();
    folder.join("streams.exe")
}

/// Checks the program that `command` starts, with each of the library's two runners.
fn check(folder: &Path, command: impl Fn() -> Command) {
    for runner in ["io", "fast_io"] {
        check_runner(folder, || {
            let mut command = command();
            command.env("RUNNER", runner);
            command
        });
    }
}

fn check_runner(folder: &Path, command: impl Fn() -> Command) {
    let run = |arguments: &str, input: &str| -> Assert {
        let mut command = assert_cmd::Command::from_std(command());
        command.current_dir(folder).args(arguments.split(' '));
        command.write_stdin(input).timeout(TIMEOUT).assert()
    };
    run("exit", "").code(3).stdout("1\n2").stderr("");
    let numbers: String = (1..=30_000).map(|number| format!("{number}\n")).collect();
    run("exit-in-thread", "").success().stdout(numbers);
    run("around", "1\n2\n").success().stdout("1 2 3 4 5\n");
    let cause = "error: cannot read input: an earlier io::run took it";
    run("twice", "1 2").code(1).stdout("1\n").stderr(starts_with(cause));
    run("nested", "").code(1).stdout("1\n").stderr(starts_with("error: io::run cannot be called"));
    run("fail", "").code(1).stderr("error: no reason\n");

    let source = include_str!("../support/streams.rs");
    let line = 1 + source.lines().position(|line| line.ends_with("that fails.")).unwrap();
    let message = "input line 3: expected an integer (i32), found \"x\"";
    let message = format!("error: solution line {line}, {message}\n");
    run("double", "a 1\n\nb x\n").code(1).stdout("2\n").stderr(message);

    fs::write(folder.join("in.txt"), "21").unwrap();
    run("files in.txt -", "").success().stdout("42\n");
    run("files - out.txt", "4").success().stdout("");
    run("files no.txt out.txt", "").code(1).stderr(starts_with("error: cannot open no.txt: "));
    run("files - no/out", "").code(1).stderr(starts_with("error: cannot open no/out: "));
    assert_eq!(fs::read_to_string(folder.join("out.txt")).unwrap(), "8\n");

    interact(command());
}

/// The solution never calls `flush`, and gets its next question only after it has answered.
fn interact(mut command: Command) {
    let mut child =
        command.arg("double").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut questions, answers) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || BufReader::new(answers).lines().try_for_each(|x| sender.send(x)));
    for number in 0..100 {
        writeln!(questions, "? {number}").unwrap();
        assert_eq!(receiver.recv_timeout(TIMEOUT).unwrap().unwrap(), (2 * number).to_string());
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

fn check_here(rustc: impl AsRef<OsStr>, flags: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let program = build(rustc, flags, folder.path());
    check(folder.path(), || Command::new(&program));
    if cfg!(target_os = "linux") {
        let full = fs::File::create("/dev/full").unwrap();
        let assert = Command::new(&program).env("RUNNER", "io").arg("exit").stdout(full).assert();
        assert.failure().stderr(starts_with("error: cannot write output"));
    }
}

fn old_rustc() -> String {
    std::env::var("OLD_RUSTC").expect("OLD_RUSTC is the path of rustc 1.63")
}

/// The shipped bundles are compiled in every edition too, but hold only the parts that they use.
#[test]
fn the_whole_library_compiles_in_other_editions() {
    for edition in ["--edition=2015", "--edition=2018", "--edition=2024"] {
        build_library(
            "rustc".as_ref(),
            edition,
            &["--emit=metadata"],
            tempfile::tempdir().unwrap().path(),
        );
    }
}

#[test]
fn when_panics_unwind() {
    check_here("rustc", &[]);
}

#[test]
fn when_panics_abort() {
    check_here("rustc", &["-Cpanic=abort"]);
}

#[test]
#[ignore = "needs rustc 1.63; .ci/run runs it"]
fn on_the_oldest_compiler() {
    check_here(old_rustc(), &[]);
}

#[test]
#[ignore = "needs MinGW and Wine; .ci/run runs it"]
fn on_windows() {
    let folder = tempfile::tempdir().unwrap();
    let program = build(old_rustc(), &["--target=x86_64-pc-windows-gnu"], folder.path());
    check(folder.path(), || {
        let mut wine = Command::new("wine");
        wine.arg(&program).env("WINEDEBUG", "-all");
        wine
    });
}
