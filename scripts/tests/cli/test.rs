//! `cargo judge test`

use crate::sandbox::{MISBEHAVE, Sandbox};
use crate::stdout;
use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn each_case_gets_a_plain_line_in_natural_order() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "time-limit = 60", MISBEHAVE);
    sandbox.problem("unfinished", "typo = 1", "fn main( {");
    sandbox.case("a", "1", "touch 200", "ok\n");
    sandbox.case("a", "2", "\u{feff}behave\r\n", "ok\r\n");
    sandbox.case("a", "10", "wrong", "ok\n");
    sandbox.write("judge-tests/cases/a/11.in", "");
    let log = stdout(
        sandbox.command(&["test"]).current_dir(sandbox.path("crates/a/src")).assert().failure(),
    );
    let rows: Vec<Vec<&str>> = log
        .lines()
        .filter(|x| !x.starts_with(' '))
        .map(|x| x.split_whitespace().collect())
        .collect();
    let starts: Vec<_> = rows.iter().map(|row| row[..2].join(" ")).collect();
    assert_eq!(starts, ["1 passed", "2 passed", "10 wrong", "11 not", "2 passed,"]);
    assert!(!log.contains('\x1b'));
    let mebibytes = |row: usize| rows[row][4].parse::<f64>().unwrap();
    assert!(mebibytes(0) >= 200.0 && mebibytes(1) < 100.0, "each case has its own peak: {log}");
    assert!(sandbox.path("built/judge").is_dir() && !sandbox.path("target").exists());
}

#[test]
fn with_no_name_every_problem_is_tested() {
    let sandbox = Sandbox::new();
    sandbox.problem("good", "compare = { float = 0.01 }", "fn main() { print!(\"0.501\") }");
    sandbox.problem("bad", "", "fn main() { typo }");
    sandbox.case("good", "1", "", "0.5\n");
    sandbox.case("orphan", "1", "", "");
    let errors = contains("error[E0425]").and(contains("these problems failed: bad, orphan"));
    sandbox.judge(&["test"]).failure().stdout(contains("1 passed, 0 failed")).stderr(errors);
}

#[cfg(unix)]
#[test]
fn an_interrupt_kills_the_solution_and_its_children() {
    use crate::sandbox::{assert_grandchild_dies, eventually};
    let sandbox = Sandbox::new();
    sandbox.problem("a", "time-limit = 100", MISBEHAVE);
    sandbox.case("a", "1", &format!("fork-and-spin {}", sandbox.path("lock").display()), "");
    let mut judge =
        sandbox.command(&["test", "a"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("the grandchild starts", || sandbox.path("lock.held").exists());
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", judge.id())])
        .assert()
        .success();
    assert!(!judge.wait().unwrap().success());
    assert_grandchild_dies(&sandbox.path("lock"));
}
