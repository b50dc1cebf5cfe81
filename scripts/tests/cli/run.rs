//! `cargo judge run`

use crate::printing;
use crate::sandbox::{MISBEHAVE, Sandbox};
use predicates::prelude::*;
use predicates::str::{contains, starts_with};

#[test]
fn the_input_is_a_case_a_file_or_stdin() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", &printing("{ eprintln!(\"seen\"); n + 1 }"));
    sandbox.write("judge-tests/cases/a/sample-1.in", "\u{feff}1\r\n");
    sandbox.write("big.txt", "2");
    let stderr = starts_with("seen\n").and(contains(" ms ")).and(contains(" MiB\n"));
    sandbox.judge(&["run", "a", "1"]).success().stdout("2\n").stderr(stderr);
    sandbox.judge(&["run", "judge-tests/cases/a/sample-1.in"]).success().stdout("2\n");
    sandbox.judge(&["run", "big.txt"]).success().stdout("3\n");
    sandbox.judge_with_stdin(&["run"], "3").success().stdout("4\n");
    sandbox.judge_with_stdin(&["run"], "x").failure().stderr(contains("panicked"));
    sandbox.judge(&["run", "a", "2"]).failure().stderr(contains("neither a file nor a case"));
}

#[test]
fn it_has_the_judges_stack_and_the_problems_files() {
    let sandbox = Sandbox::new();
    for (stack, passes) in [(64, false), (256, true)] {
        sandbox.problem("a", &format!("stack = {stack}"), MISBEHAVE);
        let status = sandbox.judge_with_stdin(&["run", "a"], "recurse").get_output().status;
        assert_eq!(status.success(), passes);
    }
    let copies = "fn main() { std::fs::copy(\"x.in\", \"x.out\").unwrap(); }";
    sandbox.problem("a", "input-file = 'x.in'\noutput-file = 'x.out'", copies);
    sandbox.judge_with_stdin(&["run", "a"], "text").success().stdout("text");
}

#[test]
#[cfg(unix)]
fn a_stack_that_the_system_cuts_short_is_named() {
    use assert_cmd::assert::OutputAssertExt;
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "recurse", "ok\n");
    for (stack, is_cut_short) in [(256, true), (32, false)] {
        sandbox.problem("a", &format!("stack = {stack}"), MISBEHAVE);
        for verb in ["run", "test"] {
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", r#"ulimit -s 49152 && exec "$@" 2>&1"#, "sh", crate::PROGRAM]);
            shell.args([verb, "a", "1"]).current_dir(sandbox.path(""));
            let said = crate::stdout(shell.env_remove("CARGO_TARGET_DIR").assert().failure());
            let note = format!("limits the stack to 48 MiB, in place of the {stack} MiB");
            assert_eq!(said.contains(&note), is_cut_short, "{said}");
        }
    }
}
