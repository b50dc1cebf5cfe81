//! Deliberately wrong solutions get the right verdicts.

#[path = "support/sandbox.rs"]
mod sandbox;

use judge_tests::{Judge, Report, Verdict};
use sandbox::{MISBEHAVE, Sandbox, assert_grandchild_dies};
use std::process::Command;

fn judge(sandbox: &Sandbox, name: &str, input: &str) -> anyhow::Result<Report> {
    sandbox.case(name, "1", input, "ok\n");
    let problem = sandbox.workspace.problem(name)?;
    let program = Command::new(sandbox.workspace.build(&problem)?);
    Judge::new(&sandbox.workspace, &problem)?.judge(program, &problem.cases()?.remove(0).1?)
}

#[test]
fn each_fault_has_its_own_verdict() {
    let sandbox = Sandbox::new();
    sandbox.problem("faults", "time-limit = 60", MISBEHAVE);
    for (order, verdict, detail) in [
        ("behave", Verdict::Passed, ""),
        ("recurse", Verdict::Passed, ""),
        ("wrong", Verdict::WrongAnswer, "line 1, column 1"),
        ("exit", Verdict::RuntimeError, ": 3\ncomplaint 4993\n"),
        ("abort", Verdict::RuntimeError, if cfg!(unix) { "SIGABRT" } else { "exit code" }),
        ("overflow", Verdict::RuntimeError, "attempt to add with overflow"),
        ("babble", Verdict::OutputLimit, "to stdout"),
        #[cfg(not(target_vendor = "apple"))]
        ("hoard", Verdict::RuntimeError, "memory allocation"),
    ] {
        let report = judge(&sandbox, "faults", order).unwrap();
        assert_eq!(report.verdict, verdict, "{order}: {report:?}");
        assert!(report.detail.contains(detail), "{order}: {report:?}");
        assert!(report.detail.lines().count() < 20);
    }
}

#[test]
fn nothing_outlives_a_run() {
    let sandbox = Sandbox::new();
    for (order, limit, verdict) in
        [("fork-and-spin", 2, Verdict::TimeLimit), ("fork", 60, Verdict::Passed)]
    {
        sandbox.problem("forks", &format!("time-limit = {limit}"), MISBEHAVE);
        let lock = sandbox.path(order);
        let report = judge(&sandbox, "forks", &format!("{order} {}", lock.display())).unwrap();
        assert_eq!(report.verdict, verdict);
        assert_grandchild_dies(&lock);
    }
}

#[test]
fn a_broken_solution_never_passes_on_its_old_build() {
    let sandbox = Sandbox::new();
    sandbox.problem("unfinished", "", "fn main( {");
    let mut verdicts = Vec::new();
    for body in [r#"println!("ok")"#, r#"println!("no")"#, "typo"] {
        sandbox.problem("edited", "", &format!("fn main() {{ {body} }}"));
        verdicts.push(judge(&sandbox, "edited", "").map(|report| report.verdict));
    }
    assert!(matches!(verdicts[..2], [Ok(Verdict::Passed), Ok(Verdict::WrongAnswer)]));
    assert!(verdicts[2].as_ref().unwrap_err().to_string().contains("cannot find value `typo`"));
}

#[test]
fn an_older_file_moved_into_place_is_built() {
    let sandbox = Sandbox::new();
    sandbox.write("backup.rs", r#"fn main() { println!("no") }"#);
    let backup = std::fs::File::options().write(true).open(sandbox.path("backup.rs"));
    backup
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30))
        .unwrap();
    sandbox.problem("restored", "", r#"fn main() { println!("ok") }"#);
    assert_eq!(judge(&sandbox, "restored", "").unwrap().verdict, Verdict::Passed);
    std::fs::rename(sandbox.path("backup.rs"), sandbox.path("crates/restored/src/main.rs"))
        .unwrap();
    assert_eq!(judge(&sandbox, "restored", "").unwrap().verdict, Verdict::WrongAnswer);
}

#[test]
fn each_problem_has_its_own_checker_and_a_crash_is_the_checkers_fault() {
    let sandbox = Sandbox::new();
    let checker = |name: &str, body: &str| {
        sandbox.problem(name, "compare = 'check'", r#"fn main() { println!("fine") }"#);
        let files = "std::env::args().skip(1).map(|x| std::fs::read_to_string(x).unwrap())";
        let source = format!("fn main() {{ let files: Vec<_> = {files}.collect(); {body} }}");
        sandbox.write(format!("crates/{name}/examples/check.rs"), source);
    };
    checker("accepts", r#"assert_eq!(files, ["7\n", "fine\n", "ok\n"])"#);
    checker("rejects", r#"eprintln!("bad: {}", files[1]); std::process::exit(1)"#);
    checker("crashes", "drop(&files[9])");
    for _ in 0..2 {
        assert_eq!(judge(&sandbox, "accepts", "7\r\n").unwrap().verdict, Verdict::Passed);
        let report = judge(&sandbox, "rejects", "").unwrap();
        assert_eq!(report.verdict, Verdict::WrongAnswer);
        assert!(report.detail.ends_with("bad: fine"));
    }
    assert!(judge(&sandbox, "crashes", "").unwrap_err().to_string().contains("check.rs failed"));
}
