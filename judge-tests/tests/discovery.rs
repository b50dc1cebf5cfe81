//! Problems, cases and settings are found by looking, and nothing is passed over in silence.

#[path = "support/sandbox.rs"]
mod sandbox;

use sandbox::Sandbox;

#[test]
fn files_that_make_no_case_fail_by_name() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", "");
    let files =
        "10.in 10.ans 2.IN 2.sha256 3.in 4.out 5.in 5.out 5.ans 6.in.txt .DS_Store notes.md";
    files.split(' ').for_each(|file| sandbox.write(format!("judge-tests/cases/a/{file}"), ""));
    let cases = sandbox.workspace.problem("a").unwrap().cases().unwrap();
    let found: Vec<_> = cases
        .into_iter()
        .map(|(name, case)| case.map_or_else(|x| x.to_string(), |_| name))
        .collect();
    let expected = [
        "2",
        "judge-tests/cases/a/3.in has no .out, .ans or .sha256 file beside it",
        "judge-tests/cases/a/4.out has no .in file beside it",
        "judge-tests/cases/a/5.in and 5.ans and 5.out do not make one input and one answer",
        "judge-tests/cases/a/6.in.txt is not a .in, .out, .ans or .sha256 file",
        "10",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_problem_needs_cases_and_cases_need_a_problem() {
    let sandbox = Sandbox::new();
    sandbox.problem("bare", "", "");
    sandbox.case("orphan", "1", "", "");
    let workspace = &sandbox.workspace;
    assert_eq!(workspace.problem_names().unwrap(), ["bare", "orphan"]);
    let error = |name| workspace.problem(name).and_then(|x| x.cases()).unwrap_err().to_string();
    assert!(error("bare").contains("`bare` has no cases"));
    assert!(error("orphan").contains("no problem named `orphan`"));
}

#[test]
fn a_bad_setting_is_named() {
    let sandbox = Sandbox::new();
    for setting in [
        "time_limit = 1",
        "time-limit = '1s'",
        "time-limit = 0",
        "time-limit = 2000",
        "time-limit = nan",
        "compare = 'fuzzy'",
        "compare = { float = -1 }",
        "compare = { float = 1e-6, relative = true }",
        "source-limit = 0",
        "link = 7",
    ] {
        sandbox.problem("a", setting, "");
        let error = format!("{:#}", sandbox.workspace.problem("a").err().expect(setting));
        let key = setting.split(' ').next().unwrap();
        assert!(
            error.contains("crates/a/Cargo.toml") && error.contains(&format!("`{key}`")),
            "{error}"
        );
    }
}
