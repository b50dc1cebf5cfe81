//! Problems with a checker, with an interactor and with named files.

use crate::sandbox::Sandbox;
use judge_tests::{Judge, Report, Verdict};

/// A program that does what each word of a script says. As a solution, it reads the script from
/// stdin. As a referee, it reads the case's input, and sends the part before a `|` to the solution.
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
            "flood" => (0..1 << 20).for_each(|_| println!("more")),
            "nap" => std::thread::sleep(std::time::Duration::from_millis(1800)),
            "sleep" => std::thread::sleep(std::time::Duration::from_secs(60)),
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
    // Each row has the solution's script, and then the interactor's.
    for (scripts, start, part) in [
        ("say hear | hear say", "passed", ""),
        ("say hear | hear 1", "wrong answer", "solution: said"),
        ("say hear panic | hear say panic", "wrong answer", "no good"),
        ("say spin | hear 2", "wrong answer", "interactor: say spin"),
        ("0 | hear", "wrong answer", "heard nothing"),
        ("panic | hear", "runtime error", "no good"),
        ("say hear 3 | hear say", "runtime error", ": 3"),
        ("spin | hear", "time limit", "CPU time"),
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
fn a_stalled_interaction_is_told_by_what_was_seen() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "interactive = true\ntime-limit = 0.3", ACTOR);
    sandbox.write("crates/a/examples/interact.rs", ACTOR);
    let judge = sandbox.judge_of("a");
    for (scripts, start) in [
        ("mumble hear | hear say", "time limit: the interactor is waiting to read"),
        ("flood | flood", "time limit: a pipe is full: the interactor is writing"),
        ("flood | sleep", "time limit: a pipe is full: the solution is writing"),
        ("say hear | hear sleep say", "examples/interact.rs is too slow"),
        ("say hear | hear nap say hear", "examples/interact.rs is too slow"),
    ] {
        let report = explain(judge(scripts, None));
        assert!(report.starts_with(start), "{scripts}: {report}");
        assert_eq!(report.contains("flush"), scripts.starts_with("mumble"), "{report}");
    }
}

#[test]
fn a_checker_judges_what_the_interactor_wrote() {
    let sandbox = Sandbox::new();
    let solution = r#"fn main() { println!("7") }"#;
    sandbox.problem("a", "interactive = true\ncompare = 'check'", solution);
    let file = |number| format!("std::env::args().nth({number}).unwrap()");
    let heard = "std::io::read_to_string(std::io::stdin()).unwrap()";
    let interactor = format!("fn main() {{ std::fs::write({}, {heard}).unwrap() }}", file(2));
    sandbox.write("crates/a/examples/interact.rs", interactor);
    let error = Judge::new(&sandbox.workspace, &sandbox.workspace.problem("a").unwrap()).err();
    assert!(error.unwrap().to_string().contains("fill in crates/a/examples/check.rs"));

    let [input, output] = [1, 2].map(|number| format!("std::fs::read({}).unwrap()", file(number)));
    let checker = format!("fn main() {{ assert!({input} == {output}) }}");
    sandbox.write("crates/a/examples/check.rs", checker);
    let judge = sandbox.judge_of("a");
    assert!(judge("7\n", None).unwrap().passed());
    assert!(explain(judge("8\n", None)).starts_with("wrong answer: examples/check.rs rejected"));
}

#[test]
fn any_executable_can_be_the_checker_or_the_interactor() {
    let sandbox = Sandbox::new();
    sandbox.problem("actor", "", ACTOR);
    let actor = sandbox.workspace.build(&sandbox.workspace.problem("actor").unwrap()).unwrap();
    for (name, key, accepts, rejects) in
        [("a", "compare", "0", "say 1"), ("b", "interactive", "say | hear", "say | hear 1")]
    {
        sandbox.problem(
            name,
            &format!("{key} = {{ program = 'src/its own' }}"),
            match name {
                "a" => "fn main() {}",
                _ => ACTOR,
            },
        );
        let error = Judge::new(&sandbox.workspace, &sandbox.workspace.problem(name).unwrap()).err();
        assert!(error.unwrap().to_string().ends_with("its own does not exist"));
        let program = format!("crates/{name}/src/its own{}", std::env::consts::EXE_SUFFIX);
        std::fs::hard_link(&actor, sandbox.path(program)).unwrap();
        let judge = sandbox.judge_of(name);
        assert!(judge(accepts, None).unwrap().passed());
        assert!(explain(judge(rejects, None)).starts_with("wrong answer: src/its own rejected"));
    }
}
