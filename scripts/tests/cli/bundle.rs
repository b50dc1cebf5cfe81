//! `cargo judge bundle`: the check, and the care taken with FILE.

use crate::sandbox::Sandbox;
use crate::stdout;
use predicates::str::contains;

const PRINTS_ONE: &str = "fn main() { println!(\"1\") }";

#[test]
fn a_failure_prints_nothing_and_leaves_no_old_file() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "", "1\n");
    for (settings, source, cause) in [
        ("", "fn main() { println!(\"2\") }", "wrong answer"),
        ("", "fn main() { typo }", "does not compile"),
        ("", "fn main( {", "main.rs:1"),
        ("source-limit = 20", PRINTS_ONE, "`source-limit` is 20"),
        ("time-limit = 0.1", "fn main() { loop {} }", "time limit"),
        ("typo = 1", PRINTS_ONE, "`typo`"),
    ] {
        sandbox.problem("a", "", PRINTS_ONE);
        sandbox.judge(&["bundle", "a", "-o", "out.rs"]).success().stdout("");
        assert!(sandbox.read("out.rs").starts_with(PRINTS_ONE));
        sandbox.problem("a", settings, source);
        sandbox.judge(&["bundle", "a"]).failure().stdout("").stderr(contains(cause));
        sandbox.judge(&["bundle", "a", "-o", "out.rs"]).failure();
        assert!(!sandbox.path("out.rs").exists());
    }
}

#[test]
fn a_file_that_is_not_an_unedited_bundle_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", PRINTS_ONE);
    let bundle = stdout(sandbox.judge(&["bundle", "a", "--no-check"]).success());
    for content in ["", "mine\n", &bundle.replace("\"1\"", "\"2\""), &format!("{bundle}// mine\n")]
    {
        sandbox.write("out.rs", content);
        sandbox
            .judge(&["bundle", "a", "--no-check", "-o", "out.rs"])
            .failure()
            .stderr(contains("left alone"));
        assert_eq!(sandbox.read("out.rs"), content);
    }
}

#[test]
fn a_bundle_is_not_passed_without_cases() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", PRINTS_ONE);
    sandbox.judge(&["bundle", "a"]).failure().stdout("").stderr(contains("has no cases"));
    sandbox.problem("a", "compare = 'none'", PRINTS_ONE);
    sandbox.judge(&["bundle", "a"]).success().stderr(contains("not judged"));
}
