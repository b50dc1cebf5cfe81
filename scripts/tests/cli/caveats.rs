//! Bundles that are given with a caveat: they did not pass, or they write to stderr.

use crate::sandbox::Sandbox;
use crate::{printing, stdout};
use predicates::prelude::*;
use predicates::str::{contains, ends_with, starts_with};

#[test]
fn a_wrong_answer_ends_with_the_command_that_gives_the_file_anyway() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "1", "1\n");
    sandbox.problem("a", "", &printing("n + 1"));
    let offer = || ends_with("`cargo judge bundle a --copy --anyway` copies it\n");
    sandbox.judge(&["test", "a"]).failure().stdout(offer());
    sandbox.judge(&["bundle", "a"]).failure().stdout("").stderr(offer());
    let anyway = sandbox.judge(&["bundle", "a", "--anyway"]).success();
    anyway.stdout(starts_with(printing("n + 1"))).stderr(ends_with(", but it did not pass\n"));

    sandbox.problem("a", "", &printing("1 / (n - 1)"));
    sandbox.judge(&["test", "a"]).failure().stdout(ends_with("0 passed, 1 failed\n"));
    sandbox.judge(&["bundle", "a", "--anyway"]).success().stderr(ends_with("did not pass\n"));
}

#[test]
fn anyway_needs_no_cases_but_the_file_must_compile_on_the_judge() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "site = 'cses'", &printing("n"));
    sandbox.judge(&["bundle", "a", "--anyway"]).success().stderr(ends_with("was not judged\n"));
    sandbox.problem("a", "site = 'cses'", &printing("n.isqrt()"));
    sandbox.judge(&["bundle", "a", "--anyway"]).failure().stdout("").stderr(contains("isqrt"));
}

#[test]
fn only_a_bundle_that_still_writes_to_stderr_draws_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "1", "1\n");
    sandbox.problem("a", "", &printing("dbg!(n)"));
    let warned = contains("warning: the bundle writes to stderr").and(ends_with("to stderr\n"));
    sandbox.judge(&["bundle", "a"]).success().stderr(warned);
    sandbox.problem("a", "", &printing("if cfg!(debug_assertions) { dbg!(n) } else { n }"));
    assert!(stdout(sandbox.judge(&["test", "a"]).success()).contains("n = 1"));
    sandbox.judge(&["bundle", "a"]).success().stderr(contains("stderr").not());
}
