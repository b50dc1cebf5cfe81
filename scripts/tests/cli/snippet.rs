//! `cargo judge snippet`: what it prints compiles in any template, and holds only what is asked.

use crate::sandbox::{Sandbox, real_workspace};
use crate::{compile, printing, rustc, stdout};
use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;
use std::process::Command;

#[test]
fn a_snippet_compiles_above_or_below_a_template_in_every_edition() {
    let sandbox = Sandbox::new();
    let snippet =
        stdout(sandbox.judge(&["snippet", "queens", "contest-kit::permutations"]).success());
    let template = "use std::io;\nfn main() {\n    let _ = io::stdin();\n    \
        println!(\"{}\", contest_kit::queens::Board::new(6).count_solutions());\n}\n";
    for (edition, source) in [
        ("2015", format!("{snippet}{template}")),
        ("2018", format!("{template}{snippet}")),
        ("2021", format!("#![deny(unused)]\n{snippet}{template}")),
        ("2024", format!("{template}{snippet}")),
    ] {
        Command::new(compile(&mut rustc(edition), &sandbox.path(""), &source))
            .assert()
            .stdout("4\n");
    }
    let names = syn::parse_file(&snippet).unwrap().items.into_iter().map(|item| match item {
        syn::Item::Mod(module) => module.ident.to_string(),
        _ => panic!("a snippet has only modules"),
    });
    assert_eq!(names.collect::<Vec<_>>(), ["contest_kit"]);
}

#[test]
fn a_snippet_says_its_size_and_formatting_leaves_it_alone() {
    let sandbox = Sandbox::new();
    let assert = sandbox.judge(&["snippet", "io"]).success();
    let size = format!("{} bytes", assert.get_output().stdout.len());
    let snippet = stdout(assert.stderr(contains(size)));
    let mut rustfmt = assert_cmd::Command::new("rustfmt");
    let formatted =
        rustfmt.arg("--edition=2021").write_stdin(format!("fn main(){{}}\n\n{snippet}"));
    formatted.assert().success().stdout(format!("fn main() {{}}\n\n{snippet}"));
}

#[test]
fn a_generic_function_comes_with_the_impls_of_a_registry_crate_that_it_allows() {
    let sandbox = Sandbox::new();
    let library = "pub fn one(x: i64) -> usize { itoa::Buffer::new().format(x).len() }
        pub fn any(x: impl itoa::Integer) -> usize { itoa::Buffer::new().format(x).len() }";
    let manifest = "edition = '2021'\n[dependencies]\nitoa.workspace = true";
    sandbox.package("mine", manifest, &[("src/lib.rs", library)]);
    let [one, any] =
        ["mine::one", "mine::any"].map(|x| stdout(sandbox.judge(&["snippet", x]).success()));
    assert!(one.len() < any.len());
    let template = "fn main() { print!(\"{} {}\", mine::any(10u8), mine::any(-1i128)) }";
    Command::new(compile(&mut rustc("2021"), &sandbox.path(""), &(any + template)))
        .assert()
        .stdout("2 2");
}

#[test]
fn the_manuals_library_and_template_work() {
    let (sandbox, page) = (Sandbox::new(), real_workspace().root.join("docs/own-code.md"));
    let page = judge_tests::text::read(&page).unwrap();
    let blocks = page.split("```").skip(1).step_by(2).map(|x| x.split_once('\n').unwrap().1);
    let [manifest, library, template] = blocks.collect::<Vec<_>>()[..] else { panic!("{page}") };

    sandbox.write("crates/algo/Cargo.toml", manifest);
    sandbox.write("crates/algo/src/lib.rs", library);
    sandbox.problem("a", "", &format!("use algo::gcd;\n{}", printing("gcd(n.into(), 12)")));
    sandbox.case("a", "1", "18", "6\n");
    sandbox.judge(&["bundle", "a"]).success().stdout(contains(library));

    let command = page.split('`').find(|code| code.starts_with("cargo judge snippet scanner"));
    let arguments: Vec<_> = command.unwrap().split(' ').skip(2).collect();
    let source = template.to_string() + &stdout(sandbox.judge(&arguments).success());
    let program = compile(rustc("2021").arg("-O"), &sandbox.path(""), &source);
    let mut program = assert_cmd::Command::new(program);
    program.write_stdin("2\n3\n1 3 2\n2\n-5 7\n").assert().stdout("[2, 1, 3]\n[7, -5]\n");
}

#[test]
fn own_libraries_are_listed_and_their_macros_stay_inside() {
    let sandbox = Sandbox::new();
    let module =
        "//! Small things.\n#[macro_export] macro_rules! one { () => { $crate::inner::value() } }";
    sandbox.package(
        "mine",
        "edition = '2021'",
        &[
            ("src/lib.rs", "pub mod io; pub mod inner { pub fn value() -> u8 { 1 } }"),
            ("src/io.rs", module),
        ],
    );
    sandbox
        .judge(&["snippet"])
        .success()
        .stdout(contains("mine::io").and(contains("Small things.")));
    sandbox.judge(&["snippet", "io"]).failure().stderr(contains("contest_kit::io or mine::io"));
    sandbox.judge(&["snippet", "absent"]).failure().stderr(contains("no module `absent`"));
    let snippet = stdout(sandbox.judge(&["snippet", "mine::io"]).success());
    let template = "#[macro_export] macro_rules! one { () => { 2 } }\nfn main() { print!(\"{}{}\", mine::one!(), one!()) }";
    let program = compile(&mut rustc("2021"), &sandbox.path(""), &(snippet + template));
    Command::new(program).assert().stdout("12");
}

#[test]
fn a_single_item_comes_with_only_what_it_needs() {
    let sandbox = Sandbox::new();
    let snippet = stdout(sandbox.judge(&["snippet", "permutations::next_permutation"]).success());
    assert_eq!(snippet.matches("fn ").count(), 1, "{snippet}");
    let template = "fn main() { let mut a = [1, 3, 2]; \
        contest_kit::permutations::next_permutation(&mut a); print!(\"{a:?}\") }";
    let program = compile(&mut rustc("2021"), &sandbox.path(""), &(snippet + template));
    Command::new(program).assert().stdout("[2, 1, 3]");
}

#[test]
fn a_type_keeps_its_methods_and_impls_and_a_broken_library_blocks_no_other() {
    let sandbox = Sandbox::new();
    let library = r#"
        pub mod shapes {
            mod inner { pub struct Square(pub u8); pub struct Idle; }
            pub use self::inner::*;
            impl Square { pub fn area(&self) -> u8 { self.0 * self.0 } fn idle(&self) {} }
            impl std::ops::Neg for Square { type Output = i8; fn neg(self) -> i8 { -(self.0 as i8) } }
        }
        pub mod idle { pub fn idle() {} }"#;
    sandbox.package("mine", "edition = '2021'", &[("src/lib.rs", library)]);
    sandbox.package("broken", "edition = '2021'", &[("src/lib.rs", "pub fn f( {")]);
    let snippet = stdout(sandbox.judge(&["snippet", "shapes::Square"]).success());
    assert!(!snippet.to_lowercase().contains("idle"), "{snippet}");
    let template =
        "use mine::shapes::Square; fn main() { print!(\"{} {}\", Square(3).area(), -Square(2)) }";
    let program = compile(&mut rustc("2021"), &sandbox.path(""), &(snippet + template));
    Command::new(program).assert().stdout("9 -2");
}
