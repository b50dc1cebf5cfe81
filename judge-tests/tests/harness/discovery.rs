//! Problems and cases are found by looking, and nothing is passed over in silence.

use crate::sandbox::Sandbox;
use judge_tests::templates::{fingerprint, marked};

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
fn the_cases_of_a_deleted_shipped_problem_are_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("judge-tests/cases/.shipped", "# A comment\r\ndeleted\r\nkept\r\n");
    sandbox.problem("kept", "", "");
    ["deleted", "kept", "orphan"].iter().for_each(|name| sandbox.case(name, "1", "", ""));
    assert_eq!(sandbox.workspace.problem_names().unwrap(), ["kept", "orphan"]);
}

#[test]
fn a_file_is_a_template_until_its_code_changes() {
    let (sandbox, template) = (Sandbox::new(), "//! A heading\n\nfn main() { println!(\"5\") }\n");
    let first_release = "use contest_kit::io::{self, Input, Output};
        fn solve(input: &mut Input, output: &mut Output) {
            let n: usize = input.read();
            let numbers: Vec<i64> = input.vec(n);
            output.line(numbers.iter().sum::<i64>());
        }
        fn main() { io::run(solve); }";
    let recorded = format!("template = '{}'", fingerprint(template));
    for (settings, source, is_untouched) in [
        (&*recorded, "//! A title\r\n\r\nfn main() {\r\n    println!(\"5\")\r\n}", true),
        (&recorded, "fn main() { println!(\"6\") }", false),
        ("", &marked(template), true),
        ("", &marked(template).replace("\"5\"", "\"6\""), false),
        ("", first_release, true),
    ] {
        sandbox.problem("a", settings, source);
        let problem = sandbox.workspace.problem("a").unwrap();
        assert_eq!(sandbox.workspace.is_untouched(&problem), is_untouched, "{source}");
    }
}
