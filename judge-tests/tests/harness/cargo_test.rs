//! What `cargo test` does in a workspace, with a copy of this harness in it.

use crate::sandbox::{Sandbox, real_workspace};
use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::prelude::*;
use predicates::str::contains;

/// The lines that make `cargo test` of a problem's crate judge it.
const HOOK: &str = "[dev-dependencies]\ngolden-hook.path = '../../judge-tests/hook'\n\
    [[test]]\nname = 'golden'\npath = '../../judge-tests/hook/golden.rs'\nharness = false\n";

/// Adds a problem that prints `word` where `right` is expected, and notes each of its runs.
fn add_problem(sandbox: &Sandbox, name: &str, manifest: &str, word: &str) {
    let source = format!(
        r#"use std::io::Write;
        fn main() {{
            let log = std::fs::File::options().append(true).open({:?});
            log.unwrap().write_all(b"{name} ").unwrap();
            print!("{word}");
        }}
        #[test]
        fn own_test() {{}}"#,
        sandbox.path("runs")
    );
    sandbox.package(name, &format!("edition = '2021'\n{manifest}"), &[("src/main.rs", &source)]);
    sandbox.case(name, "1", "", "right");
}

/// Runs `cargo test` in a folder, and checks which solutions that ran, and how often.
fn cargo_test(sandbox: &Sandbox, folder: &str, arguments: &[&str], expected: &[&str]) -> Assert {
    sandbox.write("runs", "");
    let mut cargo = sandbox.workspace.cargo();
    // The harness's dependencies are then compiled only the first time that this test runs.
    cargo.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/cargo-test"));
    let assert = cargo.current_dir(sandbox.path(folder)).arg("test").args(arguments).assert();
    let runs = sandbox.read("runs");
    let mut runs: Vec<&str> = runs.split_whitespace().collect();
    runs.sort();
    assert_eq!(runs, expected, "{arguments:?}: {assert}");
    assert
}

#[test]
fn each_case_runs_once_for_one_problem_or_for_all() {
    let (sandbox, real) = (Sandbox::new(), real_workspace().root);
    for path in ["Cargo.toml", "src", "tests"] {
        sandbox.copy(&real, format!("judge-tests/{path}").as_ref());
    }
    let manifest =
        sandbox.read("Cargo.toml").replacen("members = [", "members = ['judge-tests', ", 1);
    sandbox.write("Cargo.toml", manifest);
    // The real library's tests would only add to the wait.
    std::fs::remove_dir_all(sandbox.path("crates/contest-kit")).unwrap();
    sandbox.package("own", "edition = '2021'", &[("src/lib.rs", "#[test] fn in_library() {}")]);
    add_problem(&sandbox, "first", HOOK, "right");
    add_problem(&sandbox, "second", HOOK, "right");
    add_problem(&sandbox, "older", "", "right");

    let has_all = contains("own_test ... ok").count(3).and(contains("in_library ... ok"));
    cargo_test(&sandbox, "", &[], &["first", "older", "second"]).success().stdout(has_all);
    cargo_test(&sandbox, "", &["second"], &["second"]).success();
    cargo_test(&sandbox, "crates/first", &[], &["first"]).success().stdout(contains("first::1"));

    add_problem(&sandbox, "first", HOOK, "wrong");
    cargo_test(&sandbox, "", &["-p", "first"], &["first"])
        .failure()
        .stdout(contains("wrong answer"));
    cargo_test(&sandbox, "", &[], &["first", "older", "second"]).failure();

    sandbox.write("crates/first/src/main.rs", "broken");
    cargo_test(&sandbox, "", &["-p", "second"], &["second"]).success();
    cargo_test(&sandbox, "", &["-p", "judge-tests", "older"], &["older"]).success();
    let assert = cargo_test(&sandbox, "", &["-p", "judge-tests"], &["older", "second"]);
    assert.failure().stdout(contains("`first` does not build"));
}
