//! `cargo judge stress`

use crate::printing;
use crate::sandbox::Sandbox;
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn the_templates_are_written_on_first_use() {
    let sandbox = Sandbox::new();
    sandbox.write("scripts/templates/generate.rs", "fn main() {}");
    sandbox.write("scripts/templates/brute.rs", "fn main() { println!(\"5\") }");
    sandbox.judge(&["new", "a"]).success();
    // An earlier release left an empty file when the disk was full.
    sandbox.write("crates/a/examples/generate.rs", "");
    sandbox
        .judge(&["stress", "a"])
        .failure()
        .stderr(contains("fill in crates/a/examples/generate.rs"));
    sandbox
        .judge(&["stress", "a", "--rounds=20"])
        .success()
        .stdout(contains("no difference in 20 rounds"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_file_cut_short() {
    use assert_cmd::assert::OutputAssertExt;
    let sandbox = Sandbox::new();
    sandbox.write("scripts/templates/generate.rs", "fn main() {}");
    sandbox.problem("a", "", "fn main() {}");
    // Under this limit a file can be made but not written to, as on a full disk.
    for verb in ["$0 stress a", "printf '1\\n---\\n2\\n' | $0 add a"] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit -f 0; {verb}"), crate::PROGRAM]);
        shell.current_dir(sandbox.path("")).assert().failure().stderr(contains("too large"));
    }
    assert!(!sandbox.path("crates/a/examples/generate.rs").exists());
    assert_eq!(sandbox.case_files("a"), [""; 0]);
}

/// A sandbox with the problem `a`. Its generator prints the expression `body`, which can use
/// `seed`.
fn sandbox(settings: &str, solution: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("a", settings, &printing(solution));
    let seed = "let seed: u32 = std::env::args().nth(1).unwrap().parse().unwrap()";
    let generator = format!("fn main() {{ {seed}; println!(\"{{}}\", {body}) }}");
    sandbox.write("crates/a/examples/generate.rs", generator);
    sandbox
}

#[test]
fn the_shortest_failure_is_saved_and_a_crash_is_blamed() {
    let generated = "match seed { 1..5 => 0, 5..40 => 1000 + seed, 700 => panic!(), _ => seed }";
    let sandbox = sandbox("", "n % 70", generated);
    sandbox.write("crates/a/examples/brute.rs", printing("if n == 50 { panic!() } else { n }"));
    for _ in 0..2 {
        let shown = contains("seed 70: wrong answer").and(contains("input    70"));
        sandbox.judge(&["stress", "a"]).failure().stdout(shown);
    }
    assert_eq!(sandbox.case_files("a"), [".stress.json", "stress-70.in", "stress-70.out"]);
    assert_eq!(sandbox.read("judge-tests/cases/a/stress-70.out"), "70\n");
    let blamed = contains("seed 50: examples/brute.rs failed").and(contains("input    50"));
    sandbox.judge(&["stress", "a", "--seed=45"]).failure().stderr(blamed);
    assert_eq!(sandbox.read("crates/a/stress-50.in"), "50\n");
    let blamed = contains("generate.rs failed on seed 700");
    sandbox.judge(&["stress", "a", "--seed=700"]).failure().stderr(blamed);
}

#[test]
fn a_wrong_brute_force_is_caught_early_or_its_answers_are_corrected() {
    let sandbox = sandbox("", "n", "seed");
    let set_brute = |body| sandbox.write("crates/a/examples/brute.rs", printing(body));
    let answer = |seed| sandbox.read(&format!("judge-tests/cases/a/stress-{seed}.out"));
    sandbox.case("a", "sample", "2\n", "2\n");
    set_brute("n % 2");
    sandbox.judge(&["stress", "a"]).failure().stderr(contains("brute.rs is wrong on case sample"));

    set_brute("n % 800");
    for seed in ["--seed=801", "--seed=802"] {
        sandbox.judge(&["stress", "a", seed]).failure();
    }
    sandbox.judge(&["test", "a"]).failure().stdout(contains("answer is from examples/brute.rs"));
    assert_eq!([answer(801), answer(802)], ["1\n", "2\n"]);
    sandbox.write("judge-tests/cases/a/stress-802.out", "802\r\n");
    set_brute("n");
    let corrected = contains("corrected the answer of case stress-801").and(contains("802").not());
    sandbox.judge(&["test", "a"]).success().stderr(corrected);
    assert_eq!([answer(801), answer(802)], ["801\n", "802\r\n"]);
}

#[test]
fn a_checker_or_an_interactor_needs_no_brute_force() {
    let sandbox = sandbox("compare = 'check'", "n % 9", "seed");
    let read = "let read = |n| std::fs::read_to_string(std::env::args().nth(n).unwrap()).unwrap()";
    let check = format!("fn main() {{ {read}; assert_eq!(read(1), read(2)) }}");
    sandbox.write("crates/a/examples/check.rs", check);
    sandbox.judge(&["stress", "a"]).failure().stdout(contains("seed 9: wrong answer"));
    assert_eq!(sandbox.case_files("a"), ["stress-9.in"]);

    sandbox.problem("a", "interactive = true", "fn main() { println!(\"3\") }");
    let heard = "std::io::read_to_string(std::io::stdin()).unwrap()";
    let interact = format!("fn main() {{ {read}; assert_ne!(read(1), {heard}) }}");
    sandbox.write("crates/a/examples/interact.rs", interact);
    sandbox.judge(&["stress", "a"]).failure().stdout(contains("seed 3: wrong answer"));
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hang_up_is_survived() {
    let sandbox = sandbox(
        "",
        "n",
        "{ while !std::path::Path::new(\"go\").exists() { std::fs::write(\"waiting\", \"\").unwrap() } seed }",
    );
    sandbox.write("crates/a/examples/brute.rs", printing("n"));
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([crate::PROGRAM, "stress", "a", "--rounds=5"]).current_dir(sandbox.path(""));
    let mut stress = nohup.env("CARGO_TARGET_DIR", sandbox.path("built")).spawn().unwrap();
    crate::sandbox::eventually("the rounds begin", || sandbox.path("waiting").exists());
    crate::session::signal(&stress, "HUP");
    sandbox.write("go", "");
    assert!(stress.wait().unwrap().success());
}
