//! The bundles of this workspace's own problems, on their cases.

use crate::sandbox::real_workspace;
use crate::{PROGRAM, compile, rustc, stdout};
use assert_cmd::assert::OutputAssertExt;
use judge_tests::{Judge, Problem};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

/// The problems that are promised to mean the same in every edition. Users' own are not.
const SHIPPED: [&str; 13] = [
    "aoj-alds1-13-a",
    "aoj-itp2-5-d",
    "cses-1622",
    "cses-1624",
    "cses-2205",
    "kattis-guess",
    "library-checker-many-aplusb",
    "luogu-p1157",
    "luogu-p1219",
    "luogu-p1562",
    "luogu-p1706",
    "n-queens",
    "permutations",
];

/// The file, and its edition.
fn bundle(name: &str) -> (String, String) {
    let assert = Command::new(PROGRAM).args(["bundle", name, "--no-check"]).assert().success();
    let summary = String::from_utf8_lossy(&assert.get_output().stderr).into_owned();
    (stdout(assert), summary.trim().rsplit(' ').next().unwrap().into())
}

/// Made once, since each is compiled in many ways.
fn shipped(name: &str) -> &'static str {
    static SOURCES: LazyLock<[String; SHIPPED.len()]> =
        LazyLock::new(|| SHIPPED.map(|x| bundle(x).0));
    &SOURCES[SHIPPED.iter().position(|x| *x == name).unwrap()]
}

fn judge(problem: &Problem, program: impl Fn() -> Command) {
    let judge = Judge::new(&real_workspace(), problem).unwrap();
    for (name, case) in problem.cases().unwrap() {
        let result = judge.judge(program(), &case.unwrap()).unwrap().into_result();
        result.unwrap_or_else(|error| panic!("{}::{name}: {error}", problem.name));
    }
}

/// Judges every shipped bundle as built by `rustc`, and compares its message for bad input with
/// the crate's.
fn prove_shipped(rustc: impl Fn() -> Command, program: impl Fn(&Path) -> Command) {
    let (workspace, folder) = (real_workspace(), tempfile::tempdir().unwrap());
    for name in SHIPPED {
        let problem = workspace.problem(name).unwrap();
        let bundled = compile(rustc().arg("-O"), folder.path(), shipped(name));
        judge(&problem, || program(&bundled));
        let refuse =
            |command| assert_cmd::Command::from_std(command).write_stdin("{?}").assert().code(1);
        let expected = refuse(Command::new(workspace.build(&problem).unwrap()));
        refuse(program(&bundled))
            .stdout(expected.get_output().stdout.clone())
            .stderr(expected.get_output().stderr.clone());
    }
}

#[test]
fn every_bundle_passes_its_cases() {
    let (workspace, folder) = (real_workspace(), tempfile::tempdir().unwrap());
    for name in workspace.problem_names().unwrap() {
        let problem = workspace.problem(&name).unwrap();
        // Bare rustc lacks a judge's crates. `bundle` itself checks those problems.
        if workspace.is_untouched(&problem) || !problem.settings.crates.is_empty() {
            continue;
        }
        let (source, edition) = bundle(&name);
        let mut rustc = rustc(&edition);
        rustc.args(["-O", "-Awarnings"]).args(problem.settings.stack_flags());
        let program = compile(&mut rustc, folder.path(), &source);
        if workspace.why_unjudged(&problem).is_none() {
            judge(&problem, || Command::new(&program));
        }
    }
}

#[test]
#[ignore = "users add to the library; .ci/run runs it"]
fn shipped_bundles_start_with_the_solution_and_hold_only_what_it_uses() {
    for name in SHIPPED {
        let main = real_workspace().crates().join(name).join("src/main.rs");
        let source = shipped(name);
        assert!(source.starts_with(&judge_tests::text::read(&main).unwrap()));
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
    for name in SHIPPED {
        let mut rustc = old_rustc(&["-O", "--emit=obj", "--target=wasm32-unknown-unknown"]);
        let object = compile(&mut rustc, folder.path(), shipped(name));
        assert!(std::fs::read(object).unwrap().starts_with(b"\0asm"));
    }
}
