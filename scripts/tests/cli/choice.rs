//! The ways to name a problem.

use crate::sandbox::Sandbox;
use predicates::str::contains;
use std::time::{Duration, UNIX_EPOCH};

#[test]
fn a_name_its_last_parts_a_path_or_the_last_edit() {
    let sandbox = Sandbox::new();
    for (name, day) in [("cf-2-a", 1), ("cf-1-a", 2), ("cf-1-ba", 3), ("b", 0), ("cf-1-b", 4)] {
        sandbox.problem(name, "compare = 'check'", "");
        let source = sandbox.path(format!("crates/{name}/src/main.rs"));
        let file = std::fs::File::options().write(true).open(source).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(86_400 * day)).unwrap();
    }
    for (number, (arguments, name)) in [
        (&["add", "a"][..], "cf-1-a"),
        (&["add", "2-A"], "cf-2-a"),
        (&["add", "b"], "b"),
        (&["add", "crates/cf-2-a/"], "cf-2-a"),
        (&["add", "./crates/b/../cf-1-ba/src/main.rs"], "cf-1-ba"),
        (&["add", "judge-tests/cases/cf-1-a/1.in"], "cf-1-a"),
        (&["add"], "cf-1-b"),
    ]
    .into_iter()
    .enumerate()
    {
        let assert = sandbox.judge_with_stdin(arguments, &number.to_string()).success();
        let said =
            if name == "b" { String::new() } else { format!("note: the problem is {name}\n") };
        assert.stderr(said).stdout(contains(name));
    }
    sandbox.judge(&["run", "f-1-a"]).failure().stderr(contains("no problem has"));
}
