//! Problems with a checker, with an interactor and with named files.

use crate::sandbox::{Sandbox, real_workspace};
use judge_tests::{Report, Verdict};

/// Does what each word of its input says: of stdin, or of the file in its first argument.
const ACTOR: &str = r#"fn main() {
    let is_referee = std::env::args().len() > 1;
    let mut script = String::new();
    match std::env::args().nth(1) {
        Some(path) => script = std::fs::read_to_string(path).unwrap(),
        None => drop(std::io::stdin().read_line(&mut script)),
    }
    if let (true, Some((solution, own))) = (is_referee, script.clone().split_once('|')) {
        println!("{solution}");
        script = own.into();
    }
    for word in script.split_whitespace() {
        match word {
            "hear" => drop(std::io::stdin().lines().next().expect("heard nothing")),
            "say" => println!("said"),
            "mumble" => print!("mumbled"),
            "panic" => panic!("no good"),
            "abort" => std::process::abort(),
            "spin" => loop {},
            code => std::process::exit(code.parse().unwrap()),
        }
    }
}"#;

fn explain(report: anyhow::Result<Report>) -> String {
    report.map_or_else(|x| format!("{x:#}"), |x| format!("{}: {}", x.verdict, x.explanation()))
}

#[test]
fn an_interaction_blames_the_side_that_failed_first() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "interactive = true\ntime-limit = 0.3", ACTOR);
    sandbox.write("crates/a/examples/interact.rs", ACTOR);
    let judge = sandbox.judge_of("a");
    // The solution's script, then the interactor's.
    for (scripts, start, part) in [
        ("say hear | hear say", "passed", ""),
        ("say hear | hear 1", "wrong answer", "solution: said"),
        ("say hear panic | hear say panic", "wrong answer", "no good"),
        ("say spin | hear 2", "wrong answer", "interactor: say spin"),
        ("0 | hear", "wrong answer", "heard nothing"),
        ("panic | hear", "runtime error", "no good"),
        ("say hear 3 | hear say", "runtime error", ": 3"),
        ("spin | hear", "time limit", "CPU time"),
        ("mumble hear | hear say", "time limit", "flush"),
        ("say hear | hear abort", "examples/interact.rs failed", ""),
        ("say hear | hear 3", "examples/interact.rs failed", ": 3"),
    ] {
        let report = explain(judge(scripts, None));
        assert!(report.starts_with(start) && report.contains(part), "{scripts}: {report}");
    }
}

#[test]
fn a_checker_speaks_in_testlibs_exit_codes_and_needs_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "compare = 'check'", "fn main() {}");
    sandbox.write("crates/a/examples/check.rs", ACTOR);
    let judge = sandbox.judge_of("a");
    assert_eq!(judge("0", None).unwrap().verdict, Verdict::Passed);
    for script in ["say 1", "say 2", "say 4", "say 7", "say 8", "say panic"] {
        let report = judge(script, None).unwrap();
        assert_eq!(report.verdict, Verdict::WrongAnswer);
        assert!(report.detail.contains("reason   said"), "{report:?}");
        assert_eq!(report.detail.contains("no good"), script == "say panic");
    }
    for script in ["3", "42", "abort"] {
        assert!(explain(judge(script, None)).starts_with("examples/check.rs failed"));
    }
}

#[test]
fn each_problem_has_its_own_checker_which_gets_clean_files() {
    let sandbox = Sandbox::new();
    let judges = [("a", r#"["7\n", "fine\n", "ok\n"]"#), ("b", r#"["8", "fine\n", ""]"#)].map(
        |(name, expected)| {
            sandbox.problem(name, "compare = 'check'", r#"fn main() { println!("fine") }"#);
            let files = "std::env::args().skip(1).map(|x| std::fs::read_to_string(x).unwrap())";
            let source = format!("fn main() {{ assert!({files}.eq({expected})) }}");
            sandbox.write(format!("crates/{name}/examples/check.rs"), source);
            sandbox.judge_of(name)
        },
    );
    let passes = |input, answer| judges.each_ref().map(|x| x(input, answer).unwrap().passed());
    assert_eq!(passes("7\r\n", Some("\u{feff}ok\n")), [true, false]);
    assert_eq!(passes("8", None), [false, true]);
}

#[test]
fn named_files_are_in_a_fresh_folder_for_each_case() {
    let sandbox = Sandbox::new();
    let source = r#"fn main() {
        assert_eq!(std::io::stdin().lines().count(), 0);
        match &*std::fs::read_to_string("a.in").unwrap() {
            "print" => println!("print"),
            "flood" => {
                let mut file = std::fs::File::create("a.out").unwrap();
                loop { std::io::Write::write_all(&mut file, &[0; 999]).unwrap() }
            }
            text => std::fs::write("a.out", text).unwrap(),
        }
    }"#;
    sandbox.problem("a", "input-file = 'a.in'\noutput-file = 'a.out'\ntime-limit = 60", source);
    let judge = sandbox.judge_of("a");
    for (input, answer, start) in [
        ("print", "print", "wrong answer: the solution did not write a.out"),
        ("same", "same", "passed"),
        ("print", "same", "wrong answer: the solution did not write a.out"),
        ("other", "same", "wrong answer: line 1"),
        ("flood", "same", "output limit"),
    ] {
        let report = explain(judge(input, Some(answer)));
        assert!(report.starts_with(start), "{report}");
    }
}

#[test]
fn the_shipped_referees_reject_wrong_solutions() {
    let (sandbox, real) = (Sandbox::new(), real_workspace().root);
    let echo = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()\
                .replace('2', \"00 01 10 11\").replace('3', \"0 1\")) }";
    let counts_up = "fn main() { for guess in 1.. { println!(\"{guess}\"); \
                     if std::io::stdin().lines().next().unwrap().unwrap() == \"correct\" { break } } }";
    for (name, source, cases) in [
        ("cses-2205", echo, [("2", "differ in 2 bits"), ("3", "number of strings")]),
        ("kattis-guess", counts_up, [("10", "passed"), ("11", "first ten")]),
    ] {
        sandbox.copy(&real, format!("crates/{name}").as_ref());
        sandbox.write(format!("crates/{name}/src/main.rs"), source);
        let judge = sandbox.judge_of(name);
        for (input, part) in cases {
            let report = explain(judge(input, None));
            assert!(report.contains(part), "{report}");
        }
    }
}
