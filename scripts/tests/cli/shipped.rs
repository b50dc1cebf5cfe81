//! The bundles of this workspace's own problems, on their cases.

use crate::sandbox::real_workspace;
use crate::{PROGRAM, compile, rustc, stdout};
use assert_cmd::assert::OutputAssertExt;
use judge_tests::{Judge, Problem};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

struct Shipped {
    problem: Problem,
    source: String,
    edition: String,
}

/// The bundles of the problems that came with the workspace, less any that the user has deleted.
/// They are made once, since each is compiled in many ways.
static SHIPPED: LazyLock<Vec<Shipped>> = LazyLock::new(|| {
    let workspace = real_workspace();
    let list = judge_tests::text::read(&workspace.cases().join(".shipped")).unwrap();
    let bundle = |name: &str| {
        let assert = Command::new(PROGRAM).args(["bundle", name, "--no-check"]).assert().success();
        let summary = String::from_utf8_lossy(&assert.get_output().stderr).into_owned();
        let edition = summary.trim().rsplit(' ').next().unwrap().into();
        Shipped { problem: workspace.problem(name).unwrap(), source: stdout(assert), edition }
    };
    list.lines().filter(|name| workspace.is_problem(name)).map(bundle).collect()
});

/// The same bundles, for a test that would prove nothing without them.
fn shipped() -> &'static [Shipped] {
    assert!(!SHIPPED.is_empty(), "this test needs the problems that came with the workspace");
    &SHIPPED
}

fn judge(problem: &Problem, program: impl Fn() -> Command) {
    let judge = Judge::new(&real_workspace(), problem).unwrap().without_time_limit();
    for (name, case) in problem.cases().unwrap() {
        let result = judge.judge(program(), &case.unwrap()).unwrap().into_result();
        result.unwrap_or_else(|error| panic!("{}::{name}: {error}", problem.name));
    }
}

/// Judges every shipped bundle as built by `rustc`, and compares its message for bad input with
/// the crate's.
fn prove_shipped(rustc: impl Fn() -> Command, program: impl Fn(&Path) -> Command) {
    let (workspace, folder) = (real_workspace(), tempfile::tempdir().unwrap());
    for Shipped { problem, source, .. } in shipped() {
        let bundled = compile(rustc().arg("-O"), folder.path(), source);
        judge(problem, || program(&bundled));
        let refuse =
            |command| assert_cmd::Command::from_std(command).write_stdin("{?}").assert().code(1);
        let expected = refuse(Command::new(workspace.build(problem).unwrap()));
        refuse(program(&bundled))
            .stdout(expected.get_output().stdout.clone())
            .stderr(expected.get_output().stderr.clone());
    }
}

#[test]
fn every_bundle_passes_its_cases() {
    let folder = tempfile::tempdir().unwrap();
    for Shipped { problem, source, edition } in &*SHIPPED {
        let mut rustc = rustc(edition);
        let program =
            compile(rustc.arg("-O").args(problem.settings.stack_flags()), folder.path(), source);
        judge(problem, || Command::new(&program));
    }
}

#[test]
#[ignore = "users add to the library; .ci/run runs it"]
fn shipped_bundles_start_with_the_solution_and_hold_only_what_it_uses() {
    for Shipped { problem, source, .. } in shipped() {
        let main = judge_tests::text::read(&problem.folder.join("src/main.rs")).unwrap();
        assert!(source.starts_with(&main));
        assert_eq!(source.contains("mod fast_io"), main.contains("fast_io"));
        assert_eq!(source.contains("mod itoa"), source.contains("Permission is hereby granted"));
        assert!(!source.contains("///") && !source.contains("fn run_on"));
        assert!(!(source.contains("mod queens") && source.contains("mod permutations")));
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn on_every_edition() {
    for edition in ["2015", "2018", "2021", "2024"] {
        prove_shipped(|| rustc(edition), |path| Command::new(path));
    }
}

fn old_rustc(arguments: &[&str]) -> Command {
    let path = std::env::var_os("OLD_RUSTC").expect("OLD_RUSTC is the path of rustc 1.63");
    Command::new(&path).arg("-V").assert().stdout(predicates::str::contains("rustc 1.63"));
    let mut rustc = Command::new(path);
    rustc.args(arguments);
    rustc
}

#[test]
#[ignore = "needs rustc 1.63; .ci/run runs it"]
fn on_the_oldest_compiler() {
    for edition in [&[][..], &["--edition=2018"], &["--edition=2021"]] {
        prove_shipped(|| old_rustc(edition), |path| Command::new(path));
    }
}

#[test]
#[ignore = "needs MinGW and Wine; .ci/run runs it"]
fn on_windows() {
    let wine = |program: &Path| {
        let mut wine = Command::new("wine");
        wine.arg(program).env("WINEDEBUG", "-all");
        wine
    };
    prove_shipped(|| old_rustc(&["--edition=2021", "--target=x86_64-pc-windows-gnu"]), wine);
}

#[test]
#[ignore = "needs std for wasm32; .ci/run runs it"]
fn off_x86() {
    let folder = tempfile::tempdir().unwrap();
    for Shipped { source, .. } in shipped() {
        let mut rustc = old_rustc(&["-O", "--emit=obj", "--target=wasm32-unknown-unknown"]);
        let object = compile(&mut rustc, folder.path(), source);
        assert!(std::fs::read(object).unwrap().starts_with(b"\0asm"));
    }
}
