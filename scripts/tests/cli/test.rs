//! `cargo judge test`

use crate::sandbox::{MISBEHAVE, Sandbox};
use crate::{printing, stdout};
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
    sandbox.judge(&["new", "later"]).success();
    sandbox.write("crates/.vscode/settings.json", "");
    sandbox.write("crates/notes/today.txt", "");
    let errors = contains("error[E0425]").and(contains("these problems failed: bad, orphan\n"));
    let log = contains("1 passed, 0 failed").and(contains("later: ignored"));
    sandbox.judge(&["test"]).failure().stdout(log).stderr(errors);
}

#[test]
fn a_failure_shows_its_case_and_cases_can_be_chosen() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", &printing("{ eprintln!(\"n is {n}\"); 12 / n }"));
    sandbox.case("a", "sample-1", "4\n", "3\n");
    sandbox.case("a", "2", "5\n", &"2\n".repeat(1000));
    sandbox.case("a", "3", "0\n", "");
    let passed = contains("MiB\n    stderr   n is 4\n").and(contains("1 passed, 0 failed"));
    sandbox.judge(&["test", "a", "1"]).success().stdout(passed);
    let log = stdout(sandbox.judge(&["test", "a", "judge-tests/cases/a/2.in"]).failure());
    for part in ["2.in\n", "input    5\n", "...\n    output   2\n", "stderr   n is 5\n", "0 passed"]
    {
        assert!(log.contains(part) && log.lines().count() < 30, "{part} in {log}");
    }
    sandbox.judge(&["test", "a", "3"]).failure().stdout(contains("backtrace").not());
    let traced = sandbox.command(&["test", "a", "3"]).env("RUST_BACKTRACE", "1").assert();
    traced.stdout(
        contains("n is 0").and(contains("stack backtrace")).and(contains("main.rs:1:").count(2)),
    );
    sandbox.judge(&["test", "a", "9"]).failure().stderr(contains("no case `9`"));
}

#[test]
fn the_stderr_of_passing_cases_is_cut_short() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", &printing("{ (1..=99).for_each(|i| eprintln!(\"{n}.{i}\")); n }"));
    for case in ["1", "2", "3", "4"] {
        sandbox.case("a", case, case, &format!("{case}\n"));
    }
    let log = stdout(sandbox.judge(&["test", "a"]).success());
    assert!(log.contains("1.99\n") && log.contains("3.99\n") && !log.contains("1.50"), "{log}");
    assert!(log.ends_with("MiB  (wrote to stderr)\n4 passed, 0 failed\n"), "{log}");
}

#[test]
fn a_judges_cfg_is_off_and_draws_no_warning() {
    let sandbox = Sandbox::new();
    let body = "n + cfg!(ONLINE_JUDGE) as u32 + cfg!(atcoder) as u32 + cfg!(typo) as u32";
    sandbox.problem("a", "site = 'codeforces'", &printing(body));
    sandbox.case("a", "1", "1", "1\n");
    let warnings = contains("name: `typo`").and(contains("condition name").count(1));
    sandbox.judge(&["test", "a"]).success().stderr(warnings);
}

#[test]
fn a_referee_is_written_on_first_use_and_passes_nothing_until_it_is_filled_in() {
    let sandbox = Sandbox::new();
    for name in ["check", "interact"] {
        sandbox.write(format!("scripts/templates/{name}.rs"), "fn main() {}");
    }
    sandbox.problem("a", "compare = 'check'", "fn main() {}");
    sandbox.write("judge-tests/cases/a/1.in", "");
    sandbox.judge(&["test", "a"]).failure().stderr(contains("fill in crates/a/examples/check.rs"));
    assert!(sandbox.read("crates/a/examples/check.rs").ends_with("fn main() {}"));
    sandbox.problem("a", "interactive = true", "fn main() {}");
    for verb in ["test", "bundle"] {
        sandbox.judge(&[verb, "a"]).success().stderr(contains("interact.rs is not filled in"));
    }
    sandbox.write("crates/a/examples/interact.rs", "fn main() { panic!() }");
    sandbox.judge(&["test", "a"]).failure().stdout(contains("interact.rs rejected"));
    sandbox.judge(&["bundle", "a"]).failure().stderr(contains("interact.rs rejected"));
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
    crate::session::signal(&judge, "INT");
    assert!(!judge.wait().unwrap().success());
    assert_grandchild_dies(&sandbox.path("lock"));
}

#[test]
fn workspaces_that_share_a_target_folder_each_run_their_own_code() {
    let (sandboxes, target) = ([Sandbox::new(), Sandbox::new()], tempfile::tempdir().unwrap());
    for (number, sandbox) in sandboxes.iter().enumerate() {
        sandbox.problem("a", "", &format!("fn main() {{ print!(\"{number}\") }}"));
        sandbox.case("a", "1", "", &number.to_string());
    }
    std::thread::scope(|scope| {
        for sandbox in &sandboxes {
            scope.spawn(|| {
                for _ in 0..3 {
                    sandbox
                        .command(&["test", "a"])
                        .env("CARGO_TARGET_DIR", target.path())
                        .assert()
                        .success();
                }
            });
        }
    });
}
