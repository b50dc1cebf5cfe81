//! `bundle` compiles and runs the file as the problem's judge would.

use crate::printing;
use crate::sandbox::{MISBEHAVE, Sandbox};
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn what_fails_only_on_the_judge_fails_here() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "9", "9\n");
    for (site, body, cause) in [
        ("codeforces", "{ #[cfg(ONLINE_JUDGE)] let n: () = n; n }", "does not compile"),
        ("atcoder", "n + cfg!(atcoder) as u32", "wrong answer"),
        ("atcoder", "{ let gen = n; gen }", "does not compile"),
        ("luogu", "n + std::env::var(\"ONLINE_JUDGE\").is_ok() as u32", "wrong answer"),
        ("luogu", "n + option_env!(\"ONLINE_JUDGE\").is_some() as u32", "wrong answer"),
        ("cses", "(n * n).isqrt()", "isqrt"),
        ("cses", "{ assert!([n].is_sorted()); n }", "is_sorted"),
        ("cses", "*std::sync::LazyLock::new(|| n)", "LazyLock"),
    ] {
        sandbox.problem("a", "", &printing(body));
        sandbox.judge(&["bundle", "a"]).success();
        sandbox.problem("a", &format!("site = '{site}'"), &printing(body));
        sandbox.judge(&["bundle", "a"]).failure().stdout("").stderr(contains(cause));
    }
}

#[test]
fn a_lint_that_clippy_denies_does_not_matter() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "2", "6\n");
    sandbox.problem(
        "a",
        "site = 'cses'",
        &printing("(3.141592653589793 * n as f64) as u32 + n * 0"),
    );
    sandbox.judge(&["bundle", "a"]).success();
}

#[test]
fn the_stack_and_the_memory_are_the_judges() {
    let sandbox = Sandbox::new();
    let bundle = |settings: &str, order| {
        sandbox.problem("a", &format!("time-limit = 60\n{settings}"), MISBEHAVE);
        sandbox.case("a", "1", order, "ok\n");
        sandbox.judge(&["bundle", "a"])
    };
    bundle("stack = 64", "recurse").failure().stderr(contains("overflowed its stack"));
    bundle("stack = 256", "recurse").success().stderr(contains("8 MiB of stack").not());
    bundle("", "touch 30").success().stderr(contains("8 MiB of stack").not());
    #[cfg(unix)]
    bundle("", "recurse").success().stderr(contains("over 8 MiB of stack"));
    bundle("memory-limit = 16", "touch 30").failure().stderr(contains("memory limit"));
    bundle("memory-limit = 16", "touch 1").success();
}
