//! A library stands in a bundle as it was written, unless the file would be too large.

use super::{app, assert_faithful, same};
use crate::{compile, rustc, stdout};
use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;
use std::process::Command;

const LIBRARY: &str = "\
//! Docs of the crate.

// Copyright nobody.
use std::collections::HashMap;
use std::cmp::{max, min, Ordering};

// A comment on something unused.
pub fn idle() -> (HashMap<u8, u8>, Ordering, u8) {
    (HashMap::new(), Ordering::Less, min(1, 2))
} // And one after it.

pub struct Pair(pub u8, pub u8);

impl Pair {
    pub fn idle(&self) {}

    // Above the docs.
    /// Docs of a method.
    #[must_use]
    pub fn larger(&self) -> u8 {
        // Inside.
        let Pair(a, b) = *self; /* beside */

        pick(a,  b)
    }

    pub fn also_idle(&self) {}
}

pub(crate) fn pick(a: u8, b: u8) -> u8 { max(a, b) }

#[cfg(test)]
mod tests {}
";

const IN_A_BUNDLE: &str = "\
pub struct Pair(pub u8, pub u8);

impl Pair {
    // Above the docs.
    pub fn larger(&self) -> u8 {
        // Inside.
        let Pair(a, b) = *self; /* beside */

        pick(a,  b)
    }
}

pub(crate) fn pick(a: u8, b: u8) -> u8 { max(a, b) }
}
";

#[test]
fn layout_and_plain_comments_stay() {
    let main = r#"fn main() { println!("{}", lib::Pair(1, 2).larger()) }"#;
    let source = same(main, &[("src/lib.rs", LIBRARY)]);
    assert!(source.contains(&format!("\nuse std::cmp::max;\n\n{IN_A_BUNDLE}")));
    assert_eq!(source.matches("// Copyright nobody.").count(), 1);
    assert!(
        !source.contains("unused.") && !source.contains("after it") && !source.contains("Docs")
    );
}

#[test]
fn the_solution_loses_only_its_tests() {
    let (start, end) =
        ("// One.\nuse lib::Pair;\n\n", "// Two.\nfn main() { print!(\"{}\", Pair(1, 2).0) }\n");
    let tests = "#[cfg(test)]\nmod tests {\n    // Gone.\n    fn f() {}\n}\n\n";
    let source = same(&format!("{start}{tests}{end}"), &[("src/lib.rs", LIBRARY)]);
    assert!(source.starts_with(&format!("{start}{end}")));
}

#[test]
fn a_file_over_the_limit_is_made_compact_starting_with_the_registry() {
    let main = "fn main() {\n    // Mine.\n    let x = fastrand::Rng::with_seed(1).u8(..9);\n    \
        println!(\"{}\", lib::Pair(x, 9).larger());\n}\n";
    let sandbox = app(["2021"; 2], main, &[("src/lib.rs", LIBRARY)]);
    let bundle = |limit: usize| {
        let manifest = format!(
            "edition = '2021'\n[dependencies]\nlib.path = '../lib'\nfastrand.workspace = true\n\
             [package.metadata.judge]\nsource-limit = {limit}"
        );
        sandbox.package("app", &manifest, &[]);
        sandbox.judge(&["bundle", "app", "--no-check"])
    };
    let readable = stdout(bundle(64_000).success());
    assert_eq!(
        stdout(bundle(readable.len()).success().stderr(contains("compact").not())),
        readable
    );

    let shorter = stdout(bundle(readable.len() - 1).stderr(contains("registry were made compact")));
    assert!(shorter.starts_with(main) && shorter.contains(IN_A_BUNDLE));

    let shortest = stdout(bundle(shorter.len() - 1).stderr(contains("all the libraries")));
    assert!(shortest.starts_with(main) && !shortest.contains("// Inside."));
    assert!(shortest.contains("// Copyright nobody."));
    for source in [&shorter, &shortest] {
        Command::new(compile(&mut rustc("2021"), &sandbox.path(""), source)).assert().stdout("9\n");
    }

    let share = |name| contains(format!("  {name}\n"));
    bundle(shortest.len() - 1)
        .failure()
        .stderr(share("fastrand").and(share("lib")).and(share("app")));
}

#[test]
fn compact_code_keeps_the_spaces_that_it_needs() {
    let library = r##"
        macro_rules! show { ($($x:tt)*) => { stringify!($($x)*) } }
        macro_rules! apply { ($name:ident, $($x:tt)*) => { $name!($($x)*) } }
        fn first<A, B>(a: A, _: B,) -> A { a }
        pub fn f(x: i32) -> String {
            let one: (Result<u8, u8>,) = (first::<_, u8>(Ok(1), 2,),);
            let (pair, r) = (((1, 2),), & &x);
            let all = (x < -1, x - -1, x / *&2, 1. .. 2., pair.0 .1, 1 .max(2), | | 3, r"a", b'a' as u8 & &1);
            let texts = [show!(a + b, [c, d,]), stringify!(a+b < -1), apply!(stringify, a + b,c)];
            format!("{:?}", (one, r, all.0, all.1, all.2, all.3, all.4, all.5, all.6(), all.7, all.8, texts))
        }"##;
    let main = r#"fn main() { println!("{}", lib::f(-4)) }"#;
    let sandbox = app(["2021"; 2], main, &[("src/lib.rs", library)]);
    let limit = assert_faithful(&sandbox, "2021").len() - 1;
    let manifest = sandbox.read("crates/app/Cargo.toml");
    let settings = format!("\n[package.metadata.judge]\nsource-limit = {limit}");
    sandbox.write("crates/app/Cargo.toml", manifest + &settings);
    assert!(assert_faithful(&sandbox, "2021").len() <= limit);
}
