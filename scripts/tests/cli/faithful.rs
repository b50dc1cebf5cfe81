//! A bundle prints what its crate prints, for the constructs that are easy to get wrong.

mod builds;
mod crates;
mod editions;
mod layout;
mod macros;
mod pruning;
mod toolchains;

use crate::sandbox::Sandbox;
use crate::{compile, rustc, stdout};
use assert_cmd::assert::OutputAssertExt;
use std::process::Command;

/// A workspace with the problem `app`, in which `lib` is one of its dependencies.
pub fn app(editions: [&str; 2], main: &str, library: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let manifest = format!("edition = '{}'\n[dependencies]\nlib.path = '../lib'", editions[0]);
    sandbox.package("app", &manifest, &[("src/main.rs", main)]);
    sandbox.package("lib", &format!("edition = '{}'", editions[1]), library);
    sandbox
}

/// Checks that the bundle of `app`, compiled in this edition, prints what Cargo's build prints.
/// Returns the bundle.
fn assert_faithful(sandbox: &Sandbox, edition: &str) -> String {
    let mut cargo = sandbox.workspace.cargo();
    cargo.args(["run", "--quiet", "--package=app"]).env("CARGO_TARGET_DIR", sandbox.path("built"));
    let expected = stdout(cargo.assert().success());
    assert!(!expected.is_empty());
    let source = stdout(sandbox.judge(&["bundle", "app", "--no-check"]).success());
    println!("{source}");
    let program = compile(&mut rustc(edition), &sandbox.path(""), &source);
    Command::new(program).assert().success().stdout(expected);
    source
}

/// Replaces the solution and the library of a workspace that `app` made.
pub fn rewrite(sandbox: &Sandbox, main: &str, library: &str) {
    sandbox.write("crates/app/src/main.rs", main);
    sandbox.write("crates/lib/src/lib.rs", library);
}

/// `assert_faithful` for a solution and a library that are both in edition 2021.
fn same(main: &str, library: &[(&str, &str)]) -> String {
    assert_faithful(&app(["2021"; 2], main, library), "2021")
}

#[test]
fn literals_are_untouched() {
    let text = "pub const TEXT: [&str; 3] = [\"one\n        two // crate::x\n\n    /// lib::y\", \
        r#\"\n    #[cfg(test)] \" /* 字\n\"#, \"a\\\n     b\"]; // kept\n\
        pub fn mark<'a>(_: &'a u8) -> [char; 3] { ['\"', '{', /* kept */ '\\''] }";
    let main = format!(
        "{text}\nfn main() {{ println!(\"{{:?}}\", (TEXT, lib::TEXT, mark(&0), lib::mark(&0))) }}"
    );
    let source = same(&main, &[("src/lib.rs", text)]);
    assert_eq!(source.matches(text).count(), 2, "the solution and the library are as written");
}

#[test]
fn a_crates_paths_stay_its_own() {
    let library = r#"
        pub const MOD: u32 = 7;
        extern crate self as me;
        extern crate alloc;
        pub mod deep {
            use crate as root;
            use {alloc::string::String, core::cmp};
            pub(in crate::deep) fn text() -> String { format!("{} {}", crate::MOD, me::MOD) }
            pub fn show() -> String {
                let all = 0..crate::MOD;
                format!("{} {all:?} {} {}", text(), cmp::max(root::MOD, 1), stringify!(crate::MOD))
            }
        }"#;
    let main = r#"
        const MOD: u32 = 1;
        mod inner { pub fn f() -> ::core::ops::Range<u32> { crate::MOD..lib::MOD + ::lib::MOD } }
        fn main() { println!("{} {MOD} {:?}", lib::deep::show(), inner::f()) }"#;
    same(main, &[("src/lib.rs", library)]);
}

#[test]
fn what_a_library_hides_stays_hidden() {
    let library = r#"
        pub struct Thing;
        impl Thing { pub(crate) fn name(&self) -> &str { "library" } }
        pub(crate) fn drop(_: u8) { println!("wrong") }
        pub fn call() { drop(0); print!("{}", Thing.name()); }"#;
    let main = r#"
        #![forbid(unsafe_code)]
        #![deny(unused)]
        use lib::*;
        macro_rules! print { ($($any:tt)*) => { println!("the solution's") } }
        trait Named { fn name(&self) -> &str { "solution" } }
        impl Named for Thing {}
        fn main() { drop(Box::new(0)); call(); print!(); println!("{}", Thing.name()) }"#;
    same(main, &[("src/lib.rs", &format!("{library}\npub unsafe fn idle() {{}}"))]);
}

#[test]
fn features_are_those_of_this_problem_alone() {
    let library = r#"
        #![cfg_attr(not(feature = "on"), no_std)]
        #[cfg(feature = "off")] mod missing;
        #[cfg(test)] mod tests { const SECRET: u8 = 0; }
        #[test] fn also_secret() {}
        #[cfg(all(feature = "on", not(test), any(unix, windows)))] pub const A: u8 = 1;
        #[cfg(not(feature = "on"))] pub const A: u8 = 2;
        #[cfg_attr(feature = "implied", derive(Debug))]
        pub struct S { #[cfg(feature = "off")] pub off: u8, pub on: [bool; 4] }
        pub fn s() -> S {
            #[cfg(feature = "off")] return missing::s();
            S { on: [cfg!(feature = "on"), cfg!(feature = "default"), cfg!(feature = "off"), base::X] }
        }
        #[macro_export] macro_rules! callers { () => { (cfg!(feature = "on"), cfg!(feature = "own")) } }"#;
    let main = r#"fn main() { println!("{:?}", (lib::A, lib::s(), lib::callers!(), cfg!(feature = "own"), cfg!(test))) }"#;
    let sandbox = Sandbox::new();
    let uses = |features| {
        format!("edition = '2021'\n[dependencies]\nlib = {{ path = '../lib', {features} }}\n")
    };
    let own = uses("default-features = false, features = ['on']")
        + "[features]\ndefault = ['own']\nown = []";
    sandbox.package("app", &own, &[("src/main.rs", main)]);
    sandbox.package("other", &uses("features = ['off']"), &[("src/main.rs", "broken(")]);
    let manifest = "edition = '2021'\n[features]\ndefault = ['off']\non = ['implied', 'base/x']\n\
        implied = ['idle?/x']\noff = ['dep:idle']\n[dependencies]\n\
        base = { path = '../base', optional = true }\nidle = { path = '../idle', optional = true }";
    sandbox.package("lib", manifest, &[("src/lib.rs", library)]);
    let base = [("src/lib.rs", r#"pub const X: bool = cfg!(feature = "x");"#)];
    sandbox.package("base", "edition = '2021'\n[features]\nx = []", &base);
    sandbox.package(
        "idle",
        "[features]\nx = []",
        &[("src/lib.rs", ""), ("build.rs", "fn main() {}")],
    );
    assert!(!assert_faithful(&sandbox, "2021").to_lowercase().contains("secret"));
}

#[test]
fn modules_and_included_files_are_found() {
    let main = r#"
        mod own;
        fn main() { println!("{:?}", (lib::a::b::X, lib::a::c::X, lib::a::i::d::X, lib::p::q::X, lib::r#type::X, own::all())) }"#;
    let sandbox = app(
        ["2021"; 2],
        main,
        &[
            (
                "src/lib.rs",
                "#![doc = include_str!(\"absent.md\")]\npub mod a;\n#[path = \"../far/p.rs\"] pub mod p;\npub mod r#type;",
            ),
            ("src/absent.md", ""),
            (
                "src/a.rs",
                "pub mod b;\n#[path = \"beside.rs\"] pub mod c;\npub mod i { #[path = \"e.rs\"] pub mod d; }",
            ),
            ("src/a/b.rs", "pub const X: &str = std::include_str!(\"text\"); // no line break"),
            ("src/a/text", "\u{feff}a\r\n\"b\\\0"),
            ("src/beside.rs", "pub const X: &[u8; 10] = include_bytes!(\"a/text\",);"),
            ("src/a/i/e.rs", "#![allow(unused)]\npub const X: u8 = 3;"),
            ("far/p.rs", "pub mod q;"),
            ("far/q.rs", "pub const X: u8 = 4;"),
            ("src/type/mod.rs", "pub const X: u8 = 5;"),
        ],
    );
    sandbox.write(
        "crates/app/src/own.rs",
        "//! Mine.\nuse lib::p;\npub fn all() -> u8 { p::q::X } // end",
    );
    assert_faithful(&sandbox, "2021");
}

const MACROS: &str = r#"
    pub const MOD: u32 = 7;
    #[macro_use] mod private { #[macro_use] mod deeper {
        pub fn twice() {}
        /// Doubles.
        #[macro_export] macro_rules! twice { ($x:expr) => { 2 * $x % $crate::MOD } }
        #[macro_export] macro_rules! four { ($x:expr) => { $crate::twice!($crate::twice!($x)) } }
        #[macro_export(local_inner_macros)] macro_rules! eight { ($x:expr) => { twice!(four!($x)) } }
    } }
    pub mod twice { pub fn call() -> u32 { twice!(1) + crate::four!(1) } }
    pub mod prelude { pub use crate::{bare, four}; }
    #[macro_export] macro_rules! bare { () => { four!(crate::MOD) + lib::MOD } }
    #[cfg(target_os = "none")] #[macro_export] macro_rules! either { () => { 1 } }
    #[cfg(not(target_os = "none"))] #[macro_export] macro_rules! either { () => { 2 } }
    mod idle { #[macro_export] macro_rules! idle { () => {} } }"#;

#[test]
fn exported_macros_work_by_path() {
    let main = r#"
        use lib::prelude::*;
        const MOD: u32 = 3;
        #[macro_export] macro_rules! twice { () => { 9 } }
        mod inner { use lib::eight as other; pub fn f() -> u32 { other!(1) } }
        fn main() { println!("{:?}", (bare!(), twice!(), inner::f(), lib::twice::call(), lib::either!())) }"#;
    assert!(!same(main, &[("src/lib.rs", MACROS)]).contains("idle"));
}

#[test]
fn exported_macros_work_by_macro_use() {
    let main = r#"
        #[macro_use] extern crate lib;
        extern crate lib as alias;
        const MOD: u32 = 3;
        mod inner { pub fn f() -> u32 { bare!() + alias::MOD } }
        fn main() { println!("{:?}", (inner::f(), eight!(2), lib::MOD, alias::MOD)) }"#;
    same(main, &[("src/lib.rs", MACROS)]);
}

#[test]
fn a_library_is_found_however_it_is_named() {
    let library = [(
        "src/lib.rs",
        "#![crate_name = \"lib\"]\npub mod a { pub const X: u8 = 1; }\npub use a::*;\npub fn lib() -> u8 { 2 }\npub mod idle {}",
    )];
    for main in [
        r#"use lib::*; fn main() { println!("{X}") }"#,
        r#"use lib::*; fn main() { println!("{}", a::X) }"#,
        r#"fn main() { println!("{}", lib::a::X) }"#,
        r#"fn main() { let lib = 5; println!("{} {lib}", lib + lib::X) }"#,
        r#"use lib::lib; fn main() { println!("{}", lib()) }"#,
        r#"#[allow(unused)] use {lib::{self, a}, std::convert::identity}; fn main() { println!("{}", identity(a::X + lib::X)) }"#,
        r#"mod m { pub use lib as other; pub use lib; } fn main() { println!("{}", m::other::X + m::lib::X) }"#,
        r#"mod lib { pub const X: u8 = 9; } fn main() { println!("{} {}", lib::X, ::lib::X) }"#,
        r#"mod a { pub mod lib { pub const X: u8 = 9; } } use a::*; fn main() { println!("{}", lib::X) }"#,
        r#"macro_rules! get { ($m:ident) => { lib::$m::X } } fn main() { println!("{}", get!(a)) }"#,
    ] {
        assert!(!same(main, &library).contains("idle"));
    }
}

#[test]
fn renamed_dependencies_and_an_own_library_work() {
    let main = r#"
        mod itoa { pub const X: u8 = 1; }
        fn main() { kit::io::run(|_, output| { output.line(itoa::X + app::own()); }) }"#;
    let sandbox = Sandbox::new();
    let manifest = "edition = '2021'\n[dependencies]\nkit = { package = 'contest-kit', path = '../contest-kit' }";
    let library = "pub fn own() -> u8 { kit::permutations::count(0..3) as u8 }";
    sandbox.package("app", manifest, &[("src/main.rs", main), ("src/lib.rs", library)]);
    assert!(!assert_faithful(&sandbox, "2021").contains("mod queens"));
}

#[test]
fn modules_that_are_needed_only_for_their_impls_are_kept() {
    let library = r#"
        pub struct Thing;
        pub trait Size { fn size(&self) -> u8 { 1 } }
        mod display { impl std::fmt::Display for crate::Thing {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("thing") }
        } }
        mod inherent { use super::Thing; impl Thing { pub fn size(&self) -> u8 { 2 } } }
        mod by_macro { macro_rules! all { ($($t:ty),*) => { $(impl crate::Size for $t {})* } } all!(u8, crate::Thing); }
        mod hidden { const _: () = { impl crate::Size for bool {} }; }
        mod extension { pub trait Twice { fn twice(self) -> u8; } impl Twice for u8 { fn twice(self) -> u8 { 2 * self } } }
        pub type Alias = Thing;
        mod idle_namesake { pub struct Alias; }
        mod by_alias { use crate::Alias; impl Drop for Alias { fn drop(&mut self) { println!("!") } } }
        mod idle_methods { use super::Thing; impl Thing { pub fn never(&self) {} } }
        mod idle_type { pub struct Other; impl crate::Size for Other {} }
        pub use crate::{extension::Twice, idle_type::Other};"#;
    let main = r#"use lib::*; fn main() { println!("{Thing} {:?}", (Thing.size(), 1u8.size(), true.size(), 4.twice())) }"#;
    assert!(!same(main, &[("src/lib.rs", library)]).contains("idle"));
}

#[test]
fn sources_saved_on_windows_and_every_edition_work() {
    let main = "\u{feff}extern crate contest_kit;\r\nstruct Loud;\r\nimpl Drop for Loud { fn drop(&mut self) {} }\r\n\
        fn main() {\r\n    let _loud = Loud;\r\n    contest_kit::io::run(|_, output| { output.put(\"a\r\nb\").line(1); });\r\n}\r\n";
    let sandbox = Sandbox::new();
    for edition in ["2015", "2018", "2024"] {
        let manifest =
            format!("edition = '{edition}'\n[dependencies]\ncontest-kit.workspace = true");
        sandbox.package("app", &manifest, &[("src/main.rs", main)]);
        assert_faithful(&sandbox, edition);
    }
    let library = "pub fn f(x: Option<u8>) -> impl Copy + std::fmt::Debug + use<> { if let Some(x) = x && x > 1 { x } else { 0 } }";
    let main = r#"fn main() { println!("{:?}", lib::f(Some(2))) }"#;
    assert_faithful(&app(["2024"; 2], main, &[("src/lib.rs", library)]), "2024");
}
