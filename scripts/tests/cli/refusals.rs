//! What cannot be bundled faithfully is refused, by name or by file and line.

mod streams;
mod traps;

use crate::faithful::{app, rewrite};
use predicates::prelude::*;
use predicates::str::contains;

const MAIN: &str = "use lib::*;\nfn main() { f() }";

#[test]
fn a_rare_construct_is_refused_with_its_file_and_line() {
    let sandbox = app(["2021"; 2], MAIN, &[("src/x.rs", "pub const A: u8 = 1;")]);
    for (code, cause) in [
        ("macro_rules! m { () => { line!() } } const A: u32 = m!();", "`line!`"),
        ("struct S; const A: fn() -> &'static str = || std::any::type_name::<S>();", "`type_name`"),
        (
            "struct S; const A: fn() = || { let x = std::any::type_name::<S>(); eprint!(\"{x}\"); print!(\"{x}\") };",
            "`type_name`",
        ),
        (
            "struct S; const A: fn() = || print!(\"{:?}\", std::marker::PhantomData::<S>);",
            "`type_name`",
        ),
        ("const A: fn() -> u32 = || std::panic::Location::caller().line();", "`Location::caller`"),
        ("const A: &str = env!(\"CARGO_PKG_NAME\");", "`env!`"),
        ("const A: Option<&str> = option_env!(\"CARGO_PKG_NAME\");", "`option_env!`"),
        ("const A: &str = include_str!(concat!(\"x\", \".rs\"));", "x.rs"),
        ("macro_rules! m { ($x:ident) => { mod $x; } } m!(x); use x::A;", "module `x`"),
        ("#[cfg_attr(any(unix, windows), path = \"x.rs\")] mod y; use y::A;", "conditional"),
        ("mod absent; const A: u8 = 1;", "does not compile"),
        (
            "macro_rules! m { ($x:expr) => { stringify!($x) } } fn g() -> &'static str { m!(crate::f) } \
             const A: fn() -> &'static str = g;",
            "into text",
        ),
        ("fn g( {", "does not compile"),
    ] {
        rewrite(&sandbox, MAIN, &format!("pub fn f() {{ println!(\"{{:?}}\", A) }}\n{code}"));
        let assert = sandbox.judge(&["bundle", "app", "--no-check"]).append_context("code", code);
        assert.failure().stdout("").stderr(contains("lib.rs:2").and(contains(cause)));
    }
}

#[test]
fn an_edition_that_would_change_a_meaning_is_refused() {
    let loud = "struct A; impl Drop for A { fn drop(&mut self) { println!() } } \
        static mut LAST: u8 = 0; struct B(u8); impl Drop for B { fn drop(&mut self) { unsafe { LAST = self.0 } } }";
    for (editions, code) in [
        (["2018", "2021"], "println!(\"{}\", std::mem::size_of_val(&[1u8].into_iter().next()));"),
        (
            ["2021", "2024"],
            "let c = std::cell::RefCell::new(0); if let 1 = *c.borrow() {} else { c.replace(1); };",
        ),
        (["2024", "2021"], "fn a() -> A { A } let _a = (a(), 1); drop(&a())"),
        // A closure captures a whole pair, and so has another size and drops in another order.
        (
            ["2021", "2018"],
            "let p = (1u8, 2u64); let c = move || p.0; print!(\"{}\", std::mem::size_of_val(&c));",
        ),
        (
            ["2018", "2021"],
            "let p = (B(1), B(2)); let c = move || p.1.0 + p.0.0 + { let _ = [&p.1, &p.0].len(); 0 }; c();",
        ),
        // Two values of one type swap their turns.
        (["2024", "2021"], "fn g() -> u8 { let _b = B(1); B(2).0 } g();"),
        // A drop and a read of a static swap theirs.
        (["2024", "2021"], "let x = { B(2).0 } + unsafe { LAST }; print!(\"{x}\");"),
        (
            ["2024", "2021"],
            "use std::rc::Rc; let r = Rc::new(1); let x = { *r.clone() } + Rc::strong_count(&r); print!(\"{x}\");",
        ),
    ] {
        let library = format!("{loud}\npub fn f() {{ {code} }}");
        let sandbox = app(editions, MAIN, &[("src/lib.rs", &library)]);
        let assert = sandbox.judge(&["bundle", "app", "--no-check"]).append_context("code", code);
        let edition = format!("`lib` is written in edition {}", editions[1]);
        assert.failure().stderr(
            contains("lib.rs:2").and(contains("mean something else")).and(contains(edition)),
        );
    }
}

#[test]
fn a_proc_macro_that_the_judge_lacks_is_refused_where_it_is_used() {
    let library =
        "#[proc_macro] pub fn m(x: proc_macro::TokenStream) -> proc_macro::TokenStream { x }";
    let sandbox = app(["2021"; 2], "fn main() {\nlib::m!(()) }", &[("src/lib.rs", library)]);
    sandbox.package("lib", "edition = '2021'\n[lib]\nproc-macro = true", &[]);
    let refusal = contains("main.rs:2").and(contains("`lib`: it is a proc macro"));
    sandbox.judge(&["bundle", "app"]).failure().stderr(refusal);
}

#[test]
fn a_proc_macro_behind_a_library_is_named_with_advice_and_no_talk_of_editions() {
    let main = "use lib::fastout;\n#[fastout] fn main() { lib::f() }";
    let sandbox = app(["2021"; 2], main, &[("src/lib.rs", "pub use derive::*; pub fn f() {}")]);
    let source = "use proc_macro::TokenStream;
        #[proc_macro_attribute] pub fn fastout(_: TokenStream, x: TokenStream) -> TokenStream { x }";
    sandbox.package(
        "derive",
        "edition = '2021'\n[lib]\nproc-macro = true",
        &[("src/lib.rs", source)],
    );
    sandbox.package("lib", "edition = '2018'\n[dependencies]\nderive.path = '../derive'", &[]);
    let advice = contains("`derive`: it is a proc macro").and(contains("rewrite the code"));
    let assert =
        sandbox.judge(&["bundle", "app"]).failure().stderr(contains("main.rs:1").and(advice));
    assert.stderr(contains("edition").not());
}

#[test]
fn an_error_in_the_solution_is_shown_at_its_own_line() {
    let sandbox = app(["2021"; 2], "mod own;\nfn main() {}", &[("src/lib.rs", "")]);
    sandbox.write("crates/app/src/own.rs", "\n#[cfg(not(debug_assertions))]\nconst A: u8 = \"\";");
    let message =
        contains("does not compile").and(contains("mismatched types")).and(contains("own.rs:3:15"));
    sandbox.judge(&["bundle", "app", "--no-check"]).failure().stderr(message);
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
        "#[path = \"main.rs\"] mod again;",
        "m! { macro_rules! }",
        "m! { use lib::{ } extern crate }",
    ] {
        let sandbox = app(["2021"; 2], &format!("{code}\nfn main() {{}}"), &[("src/lib.rs", "")]);
        let assert = sandbox.judge(&["bundle", "app"]).append_context("code", code);
        assert.code(1).stdout("").stderr(contains("does not compile").or(contains("main.rs:1")));
    }
}
