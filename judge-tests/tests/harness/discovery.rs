//! Problems and cases are found by looking, and nothing is passed over in silence.

use crate::sandbox::Sandbox;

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
        "judge-tests/cases/a/3.in has no answer to go with it",
        "judge-tests/cases/a/4.out has no input to go with it",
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
fn a_problem_is_untouched_until_its_code_changes() {
    let sandbox = Sandbox::new();
    for (source, is_untouched) in [
        ("//! A title\r\n\r\nfn main() {\r\n    println!(\"5\")\r\n}", true),
        ("fn main() { println!(\"6\") }", false),
    ] {
        sandbox.problem("a", "", source);
        let problem = sandbox.workspace.problem("a").unwrap();
        assert_eq!(sandbox.workspace.is_untouched(&problem), is_untouched);
    }
}
