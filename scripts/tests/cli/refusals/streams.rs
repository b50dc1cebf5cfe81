//! `io::run` buffers stdin and stdout itself, so nothing else may use them meanwhile.

use crate::sandbox::Sandbox;
use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;

const LIBRARY: &str = "pub fn quiet() { eprintln!(\"fine\") }
pub fn loud() { print!(\"1\") }
#[macro_export] macro_rules! say { () => { println!(\"1\") } }";

/// Bundles a solution with code before, inside and after its runner, on lines 3, 5 and 7.
fn bundle(sandbox: &Sandbox, runner: &str, [before, inside, after]: [&str; 3]) -> Assert {
    let main = format!(
        "use std::io::*;\nfn main() {{\n{before};\ncontest_kit::{runner}::run(|input, output| {{\n\
         if input.read::<u8>() == 9 {{ {inside}; }}\noutput.line(1); }});\n{after};\n}}"
    );
    let manifest =
        "edition = '2021'\n[dependencies]\ncontest-kit.workspace = true\nlib.path = '../lib'";
    sandbox.package("lib", "edition = '2021'", &[("src/lib.rs", LIBRARY)]);
    sandbox.package("app", manifest, &[("src/main.rs", &main)]);
    sandbox.judge(&["bundle", "app", "--no-check"]).append_context("main", main)
}

#[test]
fn printing_inside_and_reading_inside_or_after_are_refused() {
    let sandbox = Sandbox::new();
    let (write, read) = ("output.line", "input.read");
    for (pieces, place, advice) in [
        (["", "println!(\"2\")", ""], "main.rs:5", write),
        (["", "stdout().write_all(b\"2\")", ""], "main.rs:5", write),
        (["let mut out = stdout().lock()", "writeln!(out, \"2\")", ""], "main.rs:5", write),
        (["", "lib::say!()", ""], "main.rs:5", write),
        (["", "(0..2).for_each(|_| lib::loud())", ""], "lib.rs:2", write),
        (["let f: fn() = lib::loud", "f()", ""], "lib.rs:2", write),
        (["let f: Box<dyn Fn()> = Box::new(|| println!())", "f()", ""], "main.rs:3", write),
        (["", "stdin().read_line(&mut String::new())", ""], "main.rs:5", read),
        (["", "", "stdin().lines().count()"], "main.rs:7", read),
    ] {
        for runner in ["io", "fast_io"] {
            let refused = bundle(&sandbox, runner, pieces).failure().stdout("");
            refused.stderr(contains(place).and(contains(advice)));
        }
    }
}

#[test]
fn other_uses_of_the_streams_are_fine() {
    let sandbox = Sandbox::new();
    for pieces in [
        ["lib::loud(); stdin().read_line(&mut String::new())", "lib::quiet()", "lib::say!()"],
        ["", "#[cfg(debug_assertions)] println!(); if cfg!(debug_assertions) { lib::loud() }", ""],
        ["", "dbg!(1); writeln!(stderr(), \"1\"); std::process::exit(0)", "stdout().flush()"],
    ] {
        bundle(&sandbox, "io", pieces).success();
    }
}
