//! Programs that compile as one file, and would then print something else than Cargo's build.
//!
//! In each, a library and the solution both call one macro, whose `crate::M` means the caller's
//! own `M`. One file has only one text for that macro, so the proof has to refuse it.

use crate::sandbox::Sandbox;
use predicates::str::contains;

/// The library's `M`, the solution's `M`, and the macro's body, which may use the number `$x`.
const TRAPS: [[&str; 3]; 13] = [
    ["static M: u64 = 7;", "static M: u64 = 11;", "$x % crate::M"],
    ["const M: u64 = 7;", "const M: u64 = 11;", "$x % crate::M"],
    [
        "const M: bool = true;",
        "const M: bool = false;",
        "{ let mut a = crate::M; a ^= $x > 99; a }",
    ],
    ["const M: [u8; 2] = [1, 2];", "const M: [u8; 2] = [2, 1];", "crate::M[$x as usize % 2]"],
    ["const M: &str = \"a\";", "const M: &str = \"b\";", "{ assert!($x > 0); crate::M }"],
    ["static M: u64 = 7;", "static M: u64 = 11;", "$x % dbg!(crate::M)"],
    ["const M: u64 = 7;", "const M: u64 = 11;", "{ eprintln!(\"{}\", line!()); $x % crate::M }"],
    ["type M = u8;", "type M = i8;", "(($x + 100) as crate::M) as i64"],
    ["type M = u32;", "type M = i32;", "((0u64.wrapping_sub($x) as crate::M) < 5) as u8"],
    [
        "static M: AtomicU32 = AtomicU32::new(0);",
        "static M: AtomicU32 = AtomicU32::new(0);",
        "crate::M.fetch_add($x as u32, std::sync::atomic::Ordering::Relaxed)",
    ],
    ["static mut M: u64 = 0;", "static mut M: u64 = 0;", "unsafe { crate::M += $x; crate::M }"],
    [
        "static M: std::thread::LocalKey<Cell<u64>> = { thread_local!(static A: Cell<u64> = Cell::new(0)); A };",
        "static M: std::thread::LocalKey<Cell<u64>> = { thread_local!(static A: Cell<u64> = Cell::new(0)); A };",
        "crate::M.replace($x)",
    ],
    [
        "struct M { pub a: u64, pub b: u64 }",
        "struct M { pub b: u64, pub a: u64 }",
        "unsafe { std::mem::transmute::<[u64; 2], crate::M>([$x, 1]) }.a",
    ],
];

/// Tries every trap with a solution and a library of these editions. The library's function has a
/// closure and a guard, so that it gets all the leeway that its edition allows.
fn assert_refused(editions: [&str; 2], uses_kit: bool) {
    let sandbox = Sandbox::new();
    let manifest = format!(
        "edition = '{}'\n[dependencies]\nlib.path = '../lib'\ncontest-kit.workspace = true",
        editions[0]
    );
    let imports = "#[allow(unused)] use std::{cell::*, sync::atomic::AtomicU32};";
    let show = match uses_kit {
        true => "contest_kit::io::run(|_, output| { output.line(text).line(1); })",
        false => "println!(\"{text}\")",
    };
    for [theirs, ours, body] in TRAPS {
        let library = format!(
            "{imports} pub {theirs}\n#[macro_export] macro_rules! m {{ ($x:expr) => {{ {body} }} }}\n\
             pub fn f(x: u64) -> String {{ let pair = (x, RefCell::new(0)); let first = || pair.0;\n\
             if let 1 = *pair.1.borrow() {{ panic!(\"one\") }}\nformat!(\"{{}}\", m!(first())) }}"
        );
        let main = format!(
            "{imports} {ours}\nfn main() {{ let x = 100u64;\n\
             let text = format!(\"{{}} {{}}\", lib::f(x), lib::m!(x)); {show} }}"
        );
        sandbox.package(
            "lib",
            &format!("edition = '{}'", editions[1]),
            &[("src/lib.rs", &library)],
        );
        sandbox.package("app", &manifest, &[("src/main.rs", &main)]);
        let assert = sandbox.judge(&["bundle", "app", "--no-check"]).append_context("macro", body);
        assert.failure().stdout("").stderr(contains("mean something else"));
    }
}

#[test]
fn in_one_edition() {
    assert_refused(["2021", "2021"], false);
}

#[test]
fn beside_the_kit() {
    assert_refused(["2021", "2021"], true);
}

#[test]
fn in_a_library_whose_closures_and_drops_change() {
    assert_refused(["2024", "2018"], true);
}

#[test]
fn in_a_constant_that_only_generic_code_of_the_judges_reads() {
    let sandbox = Sandbox::new();
    let theirs = "pub trait Modulus { const M: u8; } pub fn get<T: Modulus>() -> u8 { T::M }";
    sandbox.package("theirs", "edition = '2021'", &[("src/lib.rs", theirs)]);
    let define = |name: &str, value: u8| {
        format!(
            "pub const M: u8 = {value}; pub struct {name}; impl theirs::Modulus for {name} {{ const M: u8 = m!(); }}"
        )
    };
    let library =
        format!("#[macro_export] macro_rules! m {{ () => {{ crate::M }} }} {}", define("A", 7));
    let manifest = "edition = '2021'\n[dependencies]\ntheirs.path = '../theirs'";
    sandbox.package("lib", manifest, &[("src/lib.rs", &library)]);
    let main = format!(
        "use lib::m; {}\nfn main() {{ println!(\"{{}} {{}}\", theirs::get::<lib::A>(), theirs::get::<B>()) }}",
        define("B", 11)
    );
    let manifest =
        format!("{manifest}\nlib.path = '../lib'\n[package.metadata.judge]\ncrates.theirs = {{}}");
    sandbox.package("app", &manifest, &[("src/main.rs", &main)]);
    let assert = sandbox.judge(&["bundle", "app", "--no-check"]).failure();
    assert.stderr(contains("main.rs:2")).stderr(contains("mean something else"));
}
