//! What cannot be bundled faithfully is refused, by name or by file and line.

use crate::faithful::app;
use predicates::prelude::*;
use predicates::str::contains;

const MAIN: &str = "use lib::*;\nfn main() { f() }";

#[test]
fn a_rare_construct_is_refused_with_its_file_and_line() {
    let sandbox = app(["2021"; 2], MAIN, &[("src/x.rs", "")]);
    for (code, cause) in [
        ("const A: u32 = line!();", "`line`"),
        ("const A: &str = module_path!();", "`module_path`"),
        ("fn g() -> &'static str { std::any::type_name::<u8>() }", "`type_name`"),
        ("const A: &str = env!(\"CARGO_PKG_NAME\");", "`env`"),
        ("const A: Option<&str> = option_env!(\"CARGO_PKG_NAME\");", "`option_env`"),
        ("include!(\"x.rs\");", "`include`"),
        ("const A: &str = include_str!(concat!(\"x\", \".rs\"));", "not a literal"),
        ("macro_rules! m { ($x:ident) => { mod $x; } } m!(x);", "`mod`"),
        ("#[cfg_attr(unix, path = \"x.rs\")] mod y;", "conditional"),
        ("#[path = \"lib.rs\"] mod y;", "includes itself"),
        ("mod absent;", "missing"),
        ("macro_rules! m { ($x:literal) => { cfg!(feature = $x) } }", "feature"),
        (
            "macro_rules! m { ($x:meta) => { cfg!($x) } } const A: bool = m!(feature = \"x\");",
            "feature",
        ),
        ("#[macro_export] macro_rules! m { () => { crate::f } } const A: fn() = m!();", "`$crate`"),
        (
            "macro_rules! m { ($x:expr) => { stringify!($x) } } const A: &str = m!(crate::f);",
            "into text",
        ),
        ("fn g( {", "lib.rs"),
    ] {
        sandbox.write("crates/lib/src/lib.rs", format!("pub fn f() {{}}\n{code}"));
        let assert = sandbox.judge(&["bundle", "app", "--no-check"]).append_context("code", code);
        assert.failure().stdout("").stderr(contains("lib.rs:2").and(contains(cause)));
    }
    sandbox.write("crates/lib/src/lib.rs", "pub fn f() { eprintln!(\"{}\", line!()) }");
    sandbox.judge(&["bundle", "app", "--no-check"]).success();
}

#[test]
fn a_name_that_may_or_may_not_be_the_crate_is_refused() {
    let main = "mod a { pub mod lib { pub const X: u8 = 1; } }\nuse a::*;\nfn main() { lib::X; }";
    let sandbox = app(["2021"; 2], main, &[("src/lib.rs", "pub const X: u8 = 2;")]);
    sandbox.judge(&["bundle", "app", "--no-check"]).failure().stderr(contains("main.rs:3"));
}

#[test]
fn an_edition_that_would_change_a_meaning_is_refused() {
    for (editions, code) in [
        (["2021", "2015"], ""),
        (["2021", "2018"], "panic!(\"{n}\")"),
        (["2018", "2021"], "[1].into_iter();"),
        (
            ["2021", "2018"],
            "struct A; impl Drop for A { fn drop(&mut self) {} } let p = (A, A); || drop(p.0);",
        ),
        (["2024", "2021"], "let b: Box<[u8]> = Box::new([]); b.into_iter();"),
        (["2021", "2024"], "let c = std::cell::RefCell::new(0); if let 1 = *c.borrow() {} else {}"),
        (
            ["2024", "2021"],
            "struct A; impl Drop for A { fn drop(&mut self) {} } fn a() -> A { A } let _a = a(); drop(&a())",
        ),
    ] {
        let sandbox = app(editions, MAIN, &[("src/lib.rs", &format!("pub fn f() {{ {code} }}"))]);
        let assert = sandbox.judge(&["bundle", "app", "--no-check"]).append_context("code", code);
        assert.failure().stderr(contains("cannot inline `lib`").and(contains("edition")));
    }
    let harmless = [("src/lib.rs", "pub fn f() { vec![1].into_iter(); }")];
    app(["2024", "2018"], MAIN, &harmless).judge(&["bundle", "app", "--no-check"]).success();
}

#[test]
fn proc_macros_and_build_scripts_are_refused() {
    let sandbox = app(["2021"; 2], MAIN, &[("src/lib.rs", "")]);
    let refused = |why| sandbox.judge(&["bundle", "app"]).failure().stderr(contains(why));
    sandbox.package("lib", "edition = '2021'\n[lib]\nproc-macro = true", &[]);
    refused("`lib`: it is a proc macro");
    sandbox.package("lib", "edition = '2021'", &[("build.rs", "fn main() {}")]);
    refused("`lib`: it has a build script");
}

#[test]
fn half_typed_code_that_still_parses_gets_a_message() {
    for code in [
        "#![deny]",
        "#![forbid]",
        "#[cfg] fn g() {}",
        "#[cfg(all(,), not)] fn g() {}",
        "#[cfg(feature =)] fn g() {}",
        "#[cfg_attr()] fn g() {}",
        "const A: bool = cfg!();",
        "const A: &str = include_str!();",
        "m! { macro_rules! }",
        "m! { use lib::{ } extern crate }",
    ] {
        let sandbox = app(["2021"; 2], &format!("{code}\nfn main() {{}}"), &[("src/lib.rs", "")]);
        let assert = sandbox.judge(&["bundle", "app"]).append_context("code", code);
        assert.code(1).stdout("").stderr(contains("does not compile").or(contains("main.rs:1")));
    }
}
