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

#[test]
fn cases_that_are_added_at_once_are_all_kept() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", "unfinished");
    // Reading this case keeps each command between its look at the folder and its own case.
    let long = "x".repeat(4 << 20);
    sandbox.case("a", "long", &long, "");
    std::thread::scope(|scope| {
        for number in [1, 2, 3, 4, 5, 6, 6, 6] {
            let (sandbox, pasted) = (&sandbox, format!("{number}\n---\n-{number}\n"));
            scope.spawn(move || sandbox.judge_with_stdin(&["add", "a"], &pasted).success());
        }
    });
    let added: Vec<_> = (1..=6).map(|n| [format!("{n}\n"), format!("-{n}\n")]).collect();
    let mut texts = sandbox.case_texts("a");
    texts.retain(|case| case[0] != long);
    assert_eq!(texts, added);
    assert!(sandbox.case_files("a").contains(&"6.in".into()));
}
