//! Crates from a registry, with build scripts or proc macros, and those that the judge has.

use super::assert_faithful;
use crate::sandbox::Sandbox;
use crate::stdout;
use predicates::prelude::*;
use predicates::str::contains;

pub const PROC_MACRO: &str = "#[proc_macro_attribute]
    pub fn same(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream { item }";

/// Adds the problem `app`, or a library of any other name.
pub fn package(sandbox: &Sandbox, name: &str, manifest: &str, source: &str) {
    let file = if name == "app" { "src/main.rs" } else { "src/lib.rs" };
    sandbox.package(
        name,
        &format!("version = '1.2.0'\nedition = '2021'\n{manifest}"),
        &[(file, source)],
    );
}

#[test]
fn crates_from_a_registry_come_with_the_shortest_licence() {
    let sandbox = Sandbox::new();
    let main = r#"
        use proconio::{input, marker::Usize1, source::once::OnceSource};
        fn main() {
            input! { from OnceSource::from("2 5 6"), n: usize, a: [Usize1; n] }
            println!("{a:?} {}", fastrand::Rng::with_seed(1).u32(..1000));
        }"#;
    let uses = "[dependencies]\nfastrand.workspace = true\n\
        proconio = { version = '0.6', default-features = false }";
    package(&sandbox, "app", uses, main);
    let source = assert_faithful(&sandbox, "2021");
    assert!(
        source.contains("Permission is hereby granted") && !source.contains("TERMS AND CONDITIONS")
    );
    assert!(!source.contains("fn shuffle"));
}

#[test]
fn a_build_scripts_cfgs_hold_and_what_is_not_kept_blocks_nothing() {
    let sandbox = Sandbox::new();
    package(&sandbox, "marks", "[lib]\nproc-macro = true", PROC_MACRO);
    package(&sandbox, "never", "", "compile_error!(\"never built\");");
    let library = r#"
        #[cfg(has_it)] pub const X: u8 = 1;
        #[cfg(not(has_it))] pub const X: u8 = 2;
        pub fn is_fast() -> bool { cfg!(speed = "high") && !cfg!(speed = "low") }
        pub mod idle { use marks::same; #[same] pub fn f() {} include!(concat!(env!("OUT_DIR"), "/made.rs")); }"#;
    let uses = "[dependencies]\nmarks.path = '../marks'\n\
        [target.'cfg(any())'.dependencies]\nnever.path = '../never'";
    package(&sandbox, "lib", uses, library);
    let script = r#"fn main() {
        println!("cargo::rustc-cfg=has_it\ncargo::rustc-cfg=speed=\"high\"");
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "pub fn made() {}").unwrap();
    }"#;
    sandbox.write("crates/lib/build.rs", script);
    let uses = "[dependencies]\nlib.path = '../lib'\nmarks.path = '../marks'\ncontest-kit.workspace = true";
    package(&sandbox, "app", uses, r#"fn main() { println!("{} {}", lib::X, lib::is_fast()) }"#);
    let source = assert_faithful(&sandbox, "2021");
    assert!(!source.contains("idle") && !source.contains("contest_kit"));
}

#[test]
fn the_judges_crates_stay_out_and_are_linked_for_the_check() {
    let sandbox = Sandbox::new();
    package(&sandbox, "marks", "[lib]\nproc-macro = true", PROC_MACRO);
    let theirs = "pub struct Secret(pub u8); #[macro_export] macro_rules! secret { () => { $crate::Secret(4) } }";
    package(&sandbox, "theirs", "[features]\nextra = []", theirs);
    let library = "#[macro_use] extern crate renamed;\npub mod a { pub fn f() -> renamed::Secret { secret!() } }";
    package(
        &sandbox,
        "lib",
        "[dependencies]\nrenamed = { package = 'theirs', path = '../theirs', features = ['extra'] }",
        library,
    );
    let main =
        "#[marks::same]\nfn main() { let theirs::Secret(x) = lib::a::f(); println!(\"{x}\") }\n";
    sandbox.case("app", "1", "", "4\n");
    let bundle = |theirs: &str| {
        let manifest = format!(
            "[dependencies]\nlib.path = '../lib'\nmarks.path = '../marks'\ntheirs.path = '../theirs'\n\
             contest-kit.workspace = true\n[package.metadata.judge.crates]\nmarks = {{}}\ntheirs = {{ {theirs} }}"
        );
        package(&sandbox, "app", &manifest, main);
        sandbox.judge(&["bundle", "app"]).success()
    };
    let source =
        stdout(bundle("version = '1.2.0', features = ['extra']").stderr(contains("warning").not()));
    assert!(source.starts_with(main) && !source.contains("struct Secret") && source.len() < 400);
    bundle("version = '1.1.0'")
        .stderr(contains("theirs 1.1.0, but this is 1.2.0").and(contains("`extra`")));
}

#[test]
fn nothing_is_fetched_that_a_test_does_not_need() {
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.path("crates/contest-kit")).unwrap();
    // A registry that lists one crate, and does not have its file.
    let source =
        "source.crates-io.replace-with = 'local'\nsource.local.local-registry = 'registry'";
    sandbox.write(".cargo/config.toml", source);
    let entry = r#"{"name":"absent","vers":"1.0.0","deps":[],"cksum":"0","features":{}}"#;
    sandbox.write("registry/index/ab/se/absent", entry);
    let absent = "[dev-dependencies]\nabsent = '1'";
    package(&sandbox, "lib", absent, "pub fn f() {}");
    let uses = format!("[dependencies]\nlib.path = '../lib'\n{absent}");
    package(&sandbox, "app", &uses, "fn main() { lib::f() }");
    assert!(sandbox.workspace.ask_cargo(&["metadata"]).is_err());
    sandbox.judge(&["bundle", "app", "--no-check"]).success();
    sandbox.judge(&["snippet", "lib"]).success();
}

#[test]
fn a_vendored_crate_works_and_a_licence_without_a_notice_gets_one_line() {
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.path("crates/contest-kit")).unwrap();
    let source = "source.crates-io.replace-with = 'local'\nsource.local.directory = 'vendor'";
    sandbox.write(".cargo/config.toml", source);
    for (path, content) in [
        (".cargo-checksum.json", r#"{"files":{}}"#),
        ("Cargo.toml", "[package]\nname = 'free'\nversion = '1.0.0'\nlicense = 'CC0-1.0'"),
        ("LICENSE", "A long text, without warranty."),
        ("src/lib.rs", "pub fn f() -> u8 { 1 }"),
    ] {
        sandbox.write(format!("vendor/free/{path}"), content);
    }
    package(
        &sandbox,
        "app",
        "[dependencies]\nfree = '1'",
        "fn main() { print!(\"{}\", free::f()) }",
    );
    assert!(assert_faithful(&sandbox, "2021").contains("\n/* free 1.0.0, CC0-1.0 */\n"));
}
