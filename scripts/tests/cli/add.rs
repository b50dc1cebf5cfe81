//! `cargo judge add`

use crate::sandbox::Sandbox;
use predicates::str::contains;

#[test]
fn a_case_gets_the_next_number_and_is_not_added_twice() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", "unfinished");
    sandbox.case("a", "9", "old\n", "");
    let add = |stdin| sandbox.judge_with_stdin(&["add", "a"], stdin);
    add("\u{feff}1\r\n\r\n2\r\n--- \r\n3").success().stdout(contains("10.in"));
    add("1\n\n2\n---\n3\n").success().stdout(contains("already"));
    add("1\n\n2\n---\n4\n").failure().stderr(contains("another answer"));
    for ambiguous in ["1\n", "1\n---\n2\n---\n3\n"] {
        add(ambiguous).failure().stderr(contains("exactly one line `---`"));
    }
    add("---\n").failure().stderr(contains("nothing was given"));
    assert_eq!(sandbox.case_files("a"), ["10.in", "10.out", "9.in", "9.out"]);
    let read = |file| sandbox.read(&format!("judge-tests/cases/a/{file}"));
    assert_eq!([read("10.in"), read("10.out")], ["1\n\n2\n", "3\n"]);
}
