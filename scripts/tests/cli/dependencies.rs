//! A crate that a build misses is added to the manifest.

use crate::printing;
use crate::sandbox::Sandbox;
use predicates::prelude::*;
use predicates::str::contains;

const LIBRARY: &str = "pub fn id(n: u32) -> u32 { n }
    #[macro_export] macro_rules! same { ($n:expr) => { $n } }";

/// Has a library called `my_algo`, whose package and folder have two other names.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let manifest = "[package]\nname = 'algo-kit'\nedition = '2021'\n[lib]\nname = 'my_algo'";
    sandbox.write("crates/my 库/Cargo.toml", manifest);
    sandbox.write("crates/my 库/src/lib.rs", LIBRARY);
    sandbox.case("a", "1", "1", "1\n");
    sandbox
}

#[test]
fn a_library_is_added_however_it_is_named_and_whichever_verb_builds() {
    let sandbox = sandbox();
    for (verb, items, body) in [
        (&["test", "a"][..], "use my_algo::id;", "id(n)"),
        (&["run", "a", "1"], "\u{feff}// 字\r\n\r\nuse ::my_algo::*;", "id(n)"),
        (&["bundle", "a"], "", "my_algo::id(n)"),
        (&["bundle", "a", "--no-check"], "use my_algo as x;", "x::id(n)"),
        (&["test", "a"], "#[macro_use] extern crate my_algo;", "same!(n)"),
        (&["test", "a"], "use {contest_kit as _, my_algo::{self}};", "my_algo::id(n)"),
        (&["test", "a"], "", "my_algo::same!(n)"),
    ] {
        sandbox.problem("a", "# mine", &format!("{items}\n{}", printing(body)));
        sandbox.judge(verb).success().stderr(contains("added algo-kit"));
        let manifest = sandbox.read("crates/a/Cargo.toml");
        assert!(manifest.contains(r#"algo-kit = { path = "../my 库" }"#), "{manifest}");
        assert!(manifest.contains("# mine"));
    }
}

#[test]
fn an_example_or_another_library_may_be_what_misses_it() {
    let sandbox = sandbox();
    for example in ["generate", "brute", "check"] {
        sandbox.problem("a", "compare = 'check'", &printing("n"));
        for name in ["generate", "brute", "check"] {
            let body = if name == example { "my_algo::id(1)" } else { "1" };
            let source = format!("fn main() {{ println!(\"{{}}\", {body}) }}");
            sandbox.write(format!("crates/a/examples/{name}.rs"), source);
        }
        sandbox.judge(&["stress", "a", "--rounds=2"]).success().stderr(contains("added algo-kit"));
    }
    sandbox.package("two-words", "edition = '2021'", &[("src/lib.rs", "pub use my_algo::id;")]);
    sandbox.problem("a", "", &printing("two_words::id(n)"));
    sandbox.judge(&["test", "a"]).success();
    assert!(sandbox.read("crates/two-words/Cargo.toml").contains("algo-kit"));
    assert!(!sandbox.read("crates/a/Cargo.toml").contains("algo-kit"));
}

#[test]
fn the_judges_crate_is_added_with_its_version() {
    let sandbox = sandbox();
    let body = "itoa::Buffer::new().format(n)";
    sandbox.problem("a", "crates.itoa.version = '1.0.1'", &printing(body));
    // The workspace needs a later itoa, so exactly the judge's does not resolve.
    sandbox.judge(&["test", "a"]).success().stderr(contains(r#"itoa = { version = "1.0.1" }"#));
}

#[test]
fn a_manifest_is_left_alone_where_adding_would_not_help_or_would_break_the_workspace() {
    let sandbox = sandbox();
    let unchanged = |manifest: &str, body, cause| {
        let source = printing(body);
        sandbox.package("a", &format!("edition = '2021'\n{manifest}"), &[("src/main.rs", &source)]);
        let manifests = || ["a", "my 库"].map(|x| sandbox.read(&format!("crates/{x}/Cargo.toml")));
        let before = manifests();
        sandbox
            .judge(&["test", "a"])
            .failure()
            .stderr(contains(cause).and(contains("added").not()));
        assert_eq!(manifests(), before);
        sandbox.workspace.ask_cargo(&["update", "--workspace"]).unwrap();
    };
    unchanged("", "crate::my_algo::id(n)", "E0433");
    unchanged("", "my_algo", "E0425");
    let renamed = "[dependencies]\nx = { package = 'algo-kit', path = '../my 库' }";
    unchanged(renamed, "my_algo::id(n)", "E0433");
    unchanged("metadata.judge.crates.itoa.version = '99'", "itoa::N", "cannot add `itoa`");

    let uses_algo = "edition = '2021'\n[dependencies]\nalgo-kit.path = '../my 库'";
    sandbox.package("top", uses_algo, &[("src/lib.rs", "pub const N: u32 = 1;")]);
    sandbox.write("crates/my 库/src/lib.rs", "pub use top::N;");
    unchanged(renamed, "x::N", "cyclic");
    sandbox.package("my-algo", "edition = '2021'", &[("src/lib.rs", LIBRARY)]);
    unchanged("", "my_algo::id(n)", "have a library `my_algo`");
}
