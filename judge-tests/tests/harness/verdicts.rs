//! Deliberately wrong solutions get the right verdicts.

use crate::sandbox::{MISBEHAVE, Sandbox, assert_grandchild_dies};
use judge_tests::Verdict;

fn assert_verdicts(settings: &str, rows: &[(&str, Verdict, &str)]) {
    let sandbox = Sandbox::new();
    sandbox.problem("faults", settings, MISBEHAVE);
    let judge = sandbox.judge_of("faults");
    for &(order, verdict, part) in rows {
        let report = judge(order, Some("ok\n")).unwrap();
        assert_eq!(report.verdict, verdict, "{order}: {report:?}");
        assert!(report.explanation().contains(part), "{order}: {report:?}");
        assert!(report.explanation().lines().count() < 80);
    }
}

#[test]
fn each_fault_has_its_own_verdict() {
    let rows = [
        ("behave", Verdict::Passed, ""),
        ("recurse", Verdict::Passed, ""),
        ("wrong", Verdict::WrongAnswer, "^\ninput    wrong\nanswer   ok\noutput   not ok"),
        ("exit", Verdict::RuntimeError, "complaint 4999\n         complaint 5000"),
        ("abort", Verdict::RuntimeError, if cfg!(unix) { "SIGABRT" } else { "exit code" }),
        ("overflow", Verdict::RuntimeError, "attempt to add with overflow"),
        ("doubt", Verdict::RuntimeError, "a debug assertion"),
        ("babble", Verdict::OutputLimit, "bytes to its output"),
        #[cfg(not(target_vendor = "apple"))]
        ("hoard", Verdict::RuntimeError, "memory allocation"),
    ];
    assert_verdicts("time-limit = 60", &rows);
}

#[test]
fn memory_and_the_stack_are_the_judges() {
    let rows = [
        ("touch 100", Verdict::Passed, ""),
        ("touch 300", Verdict::MemoryLimit, "more than 256 MiB"),
        ("recurse", Verdict::RuntimeError, "stack"),
        #[cfg(not(target_vendor = "apple"))]
        ("hoard", Verdict::MemoryLimit, ""),
    ];
    assert_verdicts("time-limit = 60\nmemory-limit = 256\nstack = 64", &rows);
}

#[test]
fn the_cap_on_runaways_stays_above_the_memory_limit() {
    assert_verdicts("memory-limit = 8192", &[("reserve 4000", Verdict::Passed, "")]);
}

#[test]
fn the_time_limit_is_on_cpu_time() {
    let rows = [("sleep 900", Verdict::Passed, ""), ("spin", Verdict::TimeLimit, "CPU time")];
    assert_verdicts("time-limit = 0.3", &rows);
}

#[test]
fn a_near_miss_names_the_setting_and_the_file() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", r#"fn main() { println!("Yes 0.3333333") }"#);
    let judge = sandbox.judge_of("a");
    let [case, float, tokens] =
        ["ignore-case = true", "compare = { float = 1e-6 }", "compare = \"tokens\""];
    for (answer, settings) in [
        ("YES 0.3333333\n", &[case][..]),
        ("Yes 0.33333333\n", &[float]),
        ("Yes\n0.3333333\n", &[tokens]),
        ("YES 0.33333333\n", &[case, float]),
        ("YES 0.34\n", &[]),
    ] {
        let detail = judge("", Some(answer)).unwrap().detail;
        let hints = detail.lines().filter_map(|x| x.trim().strip_suffix(" in crates/a/Cargo.toml"));
        assert_eq!(hints.collect::<Vec<_>>(), settings, "{detail}");
    }
}

#[test]
fn a_long_output_is_shown_around_its_difference() {
    let sandbox = Sandbox::new();
    let echo =
        r#"fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }"#;
    sandbox.problem("a", "compare = 'tokens'", echo);
    let judge = sandbox.judge_of("a");
    let shown = |output: &str, answer: &str| {
        let detail = judge(output, Some(answer)).unwrap().detail;
        detail.split_once("\nanswer").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    // The second output is too large to be held in memory.
    for lines in [200, 200_000] {
        let answer: String = (1..=lines).map(|number| format!("n{number}\n")).collect();
        assert!(judge(&answer, Some(&answer)).unwrap().passed());
        assert_eq!(
            shown(&format!("\n{}", answer.replace("n99\n", "bad\n")), &answer),
            "... 96 | n96 97 | n97 98 | n98 > 99 | n99 100 | n100 101 | n101 102 | n102 ... \
             output ... 97 | n96 98 | n97 99 | n98 > 100 | bad 101 | n100 102 | n101 103 | n102 ..."
        );
    }
    assert!(shown(&"x\n".repeat(20), &"x\n".repeat(21)).ends_with("19 | x 20 | x <end>"));
}

#[test]
fn nothing_outlives_a_run() {
    let sandbox = Sandbox::new();
    for (order, limit, verdict) in
        [("fork-and-spin", 1, Verdict::TimeLimit), ("fork", 60, Verdict::Passed)]
    {
        sandbox.problem("forks", &format!("time-limit = {limit}"), MISBEHAVE);
        let lock = sandbox.path(order);
        let report =
            sandbox.judge_of("forks")(&format!("{order} {}", lock.display()), Some("ok\n"));
        assert_eq!(report.unwrap().verdict, verdict);
        assert_grandchild_dies(&lock);
    }
}
