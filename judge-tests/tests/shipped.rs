//! How the shipped problems treat untidy input, bad input and unusual streams, and how their
//! checker and interactor treat wrong solutions.

#[path = "support/sandbox.rs"]
mod sandbox;

use assert_cmd::assert::{Assert, OutputAssertExt};
use judge_tests::{Answer, Expected, Judge, Settings};
use libtest_mimic::{Arguments, Trial};
use predicates::prelude::*;
use sandbox::{Sandbox, eventually, real_workspace};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

fn feed(program: &Path, input: impl Into<Vec<u8>>) -> Assert {
    assert_cmd::Command::new(program).write_stdin(input).timeout(Duration::from_secs(60)).assert()
}

fn assert_refused(assert: Assert, cause: &str) {
    let is_short = predicate::function(|text: &str| text.lines().count() == 1 && text.len() < 200);
    assert.code(1).stdout("").stderr(is_short.and(predicate::str::contains(cause)));
}

fn untidy_input(name: &str, program: &Path) {
    let answer = Answer::Text(real_workspace().cases().join(name).join("4.out"));
    for input in ["4", "4\r\n", "\u{feff}4\n", " \t4\t \n", "\n\r\n4\n\n", "+4", "04", "4 junk\0"] {
        let expected = Expected::new(answer.clone(), &Settings::default());
        feed(program, input).success().stdout(expected).stderr("");
    }
}

fn bad_numbers(_: &str, program: &Path) {
    for (input, found) in [
        (&b""[..], "the end of input"),
        (b"abc", "\"abc\""),
        (b"3.5", "\"3.5\""),
        (b"-1", "\"-1\""),
        (b"17", "\"17\""),
        (b"123456789012345678901234567890", "\"123456789012345678901234\"..."),
        ("４".as_bytes(), r#""\xef\xbc\x94""#),
        (b"4\0\n\0", r#""4\x00""#),
        (b"\x7fELF\x02\x1b[", r#""\x7fELF\x02\x1b[""#),
    ] {
        assert_refused(feed(program, input), &format!("to 16, found {found}\n"));
    }
    assert_refused(feed(program, *b"\xff\xfe4\0\r\0\n\0"), "expected UTF-8, found UTF-16");
}

/// The program must end though stdin stays open, as at a terminal, and stdout closes early, as with
/// `head -1`.
fn open_input_and_closed_output(_: &str, program: &Path) {
    let mut command = Command::new(program);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"16\n").unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let reader = std::thread::spawn(|| stdout.lines().next().unwrap().unwrap());
    eventually("the program ends", || child.try_wait().unwrap().is_some());
    let first = reader.join().unwrap();
    assert!(["1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 ", "Q..............."].contains(&&*first));
    child.wait_with_output().unwrap().assert().success().stderr("");
}

#[cfg(target_os = "linux")]
fn devices(name: &str, program: &Path) {
    use std::fs::File;
    let zeros = Command::new(program).stdin(File::open("/dev/zero").unwrap()).assert();
    assert_refused(zeros, r#"found "\x00\x00"#);
    for case in ["4.in", "9.in"] {
        let input = File::open(real_workspace().cases().join(name).join(case)).unwrap();
        let full =
            Command::new(program).stdin(input).stdout(File::create("/dev/full").unwrap()).assert();
        assert_refused(full, "cannot write output");
    }
}

/// Runs `examples/brute.rs` on the cases for n up to 9.
fn brute_force(name: &str, _: &Path) {
    let workspace = real_workspace();
    let problem = workspace.problem(name).unwrap();
    let brute = workspace.build_example(&problem, "brute").unwrap();
    let judge = Judge::new(&workspace, &problem).unwrap().without_time_limit();
    for (_, case) in problem.cases().unwrap().drain(..10) {
        judge.judge(Command::new(&brute), &case.unwrap()).unwrap().into_result().unwrap();
    }
}

/// Each row has a problem, a bad input and a part of the message that it must get.
const REFUSALS: &[(&str, &str, &str)] = &[
    ("aoj-itp2-5-d", "0", "from 1 to 16, found \"0\""),
    ("luogu-p1706", "17", "from 1 to 16, found \"17\""),
    ("luogu-p1219", "17", "from 1 to 16, found \"17\""),
    ("luogu-p1157", "21 1", "from 0 to 20, found \"21\""),
    ("luogu-p1157", "3\n4", "input line 2: expected an integer (usize) from 0 to 3, found \"4\""),
    ("library-checker-many-aplusb", "1\n1", "found the end of input"),
    ("library-checker-many-aplusb", "1\n1 1000000000000000001", "to 1000000000000000000, found"),
    ("cses-1622", "", "found the end of input"),
    ("cses-1622", "aBc", "letters from a to z, found \"aBc\""),
    ("cses-1622", "aaaaaaaaaaaaaaaaa", "expected 1 to 16 letters"),
    ("luogu-p1562", "2\n**\n*\n", "2 characters in row 2, found \"*\""),
    ("luogu-p1562", "2\n***\n**\n", "2 characters in row 1, found \"***\""),
    ("luogu-p1562", "2\n**\n", "row 2, found the end of input"),
    ("luogu-p1562", "2\n**\n*Q\n", "only characters from \"*.\" in row 2, found \"*Q\""),
    ("cses-1624", "........\n.......\n", "8 characters in row 2"),
    ("cses-1624", "....#...\n", "only characters from \".*\" in row 1"),
    ("aoj-alds1-13-a", "9", "from 0 to 8, found \"9\""),
    ("aoj-alds1-13-a", "1\n0 8", "from 0 to 7, found \"8\""),
    ("aoj-alds1-13-a", "2\n0 0", "found the end of input"),
    ("aoj-alds1-13-a", "2\n0 0\n3 3", "the queens at 0 0 and 3 3 attack each other"),
    ("aoj-alds1-13-a", "2\n0 0\n0 5", "attack each other"),
    ("aoj-alds1-13-a", "2\n0 0\n1 2", "no solution"),
];

fn refusals(name: &str, program: &Path) {
    for (_, input, cause) in REFUSALS.iter().filter(|row| row.0 == name) {
        assert_refused(feed(program, *input), cause);
    }
}

/// Judges a wrong solution in a copy of a shipped crate. Each row has an input and a part of the
/// report.
fn assert_reports(name: &str, solution: &str, rows: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    sandbox.copy(&real_workspace().root, format!("crates/{name}").as_ref());
    sandbox.write(format!("crates/{name}/src/main.rs"), solution);
    let judge = sandbox.judge_of(name);
    for (input, part) in rows {
        let report = judge(input, None).unwrap();
        assert!(format!("{}: {}", report.verdict, report.detail).contains(part), "{report:?}");
    }
}

fn gray_code_checker(name: &str, _: &Path) {
    let solution = r#"fn main() {
        let n = std::io::read_to_string(std::io::stdin()).unwrap();
        print!("{}", n.replace('2', "00 01 10 11").replace('3', "0 1"));
    }"#;
    assert_reports(name, solution, &[("2", "differ in 2 bits"), ("3", "number of strings")]);
}

fn guessing_interactor(name: &str, _: &Path) {
    let counts_up = r#"fn main() {
        for guess in 1.. {
            println!("{guess}");
            if std::io::stdin().lines().next().unwrap().unwrap() == "correct" {
                return if guess == 5 { println!("more") };
            }
        }
    }"#;
    assert_reports(name, counts_up, &[("10", "passed"), ("11", "first ten"), ("5", "goes on")]);
}

fn main() {
    let (workspace, mut trials) = (real_workspace(), Vec::new());
    let mut add = |name: &'static str, title: &str, test: fn(&str, &Path)| {
        let trial = Trial::test(format!("{name}::{title}"), move || {
            let workspace = real_workspace();
            test(name, &workspace.build(&workspace.problem(name)?)?);
            Ok(())
        });
        // A user may delete any shipped problem.
        trials.push(trial.with_ignored_flag(!workspace.is_problem(name)));
    };
    for name in ["permutations", "n-queens"] {
        add(name, "untidy_input", untidy_input);
        add(name, "bad_numbers", bad_numbers);
        add(name, "open_input_and_closed_output", open_input_and_closed_output);
        #[cfg(target_os = "linux")]
        add(name, "devices", devices);
        add(name, "brute_force", brute_force);
    }
    for rows in REFUSALS.chunk_by(|a, b| a.0 == b.0) {
        add(rows[0].0, "refusals", refusals);
    }
    add("cses-2205", "checker", gray_code_checker);
    add("kattis-guess", "interactor", guessing_interactor);
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
