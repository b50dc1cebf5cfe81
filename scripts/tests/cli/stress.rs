//! `cargo judge stress`

use crate::sandbox::Sandbox;
use predicates::str::contains;

#[test]
fn the_templates_are_written_on_first_use() {
    let sandbox = Sandbox::new();
    sandbox.write("scripts/templates/generate.rs", "fn main() {}");
    sandbox.write("scripts/templates/brute.rs", "fn main() { println!(\"5\") }");
    sandbox.judge(&["new", "a"]).success();
    sandbox
        .judge(&["stress", "a"])
        .failure()
        .stderr(contains("fill in crates/a/examples/generate.rs"));
    sandbox
        .judge(&["stress", "a", "--rounds=20"])
        .success()
        .stdout(contains("no difference in 20 rounds"));
}

#[test]
fn the_first_difference_is_saved_and_a_crash_is_blamed() {
    let sandbox = Sandbox::new();
    let echo = |body: &str| {
        let read = "std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap()";
        format!("fn main() {{ let n: u32 = {read}; println!(\"{{}}\", {body}) }}")
    };
    sandbox.problem("a", "", &echo("n % 7"));
    sandbox.write("crates/a/examples/brute.rs", echo("if n == 50 { panic!() } else { n }"));
    let generate =
        "fn main() { println!(\"{}\", std::env::args().nth(1).unwrap().parse::<u8>().unwrap()) }";
    sandbox.write("crates/a/examples/generate.rs", generate);
    for _ in 0..2 {
        sandbox.judge(&["stress", "a"]).failure().stdout(contains("seed 7: wrong answer"));
    }
    sandbox
        .judge(&["stress", "a", "--seed=50"])
        .failure()
        .stderr(contains("brute.rs failed on seed 50"));
    sandbox
        .judge(&["stress", "a", "--seed=300"])
        .failure()
        .stderr(contains("generate.rs failed on seed 300"));
    assert_eq!(sandbox.case_files("a"), ["stress-7.in", "stress-7.out"]);
    assert_eq!(sandbox.read("judge-tests/cases/a/stress-7.out"), "7\n");
}
