//! Bundling under the Cargo configs and the compilers that users have.

use super::crates::{PROC_MACRO, package};
use crate::sandbox::Sandbox;
use predicates::str::contains;
use std::process::Command;
#[cfg(unix)]
use {assert_cmd::assert::OutputAssertExt, predicates::prelude::*};

fn ask_rustc(question: &str) -> String {
    let output = Command::new("rustc").arg(format!("--print={question}")).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().into()
}

#[test]
fn a_judges_crates_are_linked_whatever_the_cargo_config() {
    let sandbox = Sandbox::new();
    // As proconio does, the judge's crate has a dependency and re-exports a proc macro.
    package(&sandbox, "marks", "[lib]\nproc-macro = true", PROC_MACRO);
    package(&sandbox, "base", "", "pub fn four() -> u8 { 4 }");
    let uses = "[dependencies]\nmarks.path = '../marks'\nbase.path = '../base'";
    package(&sandbox, "theirs", uses, "pub use {base::four, marks::same};");
    let uses =
        "[dependencies]\ntheirs.path = '../theirs'\n[package.metadata.judge]\ncrates.theirs = {}";
    package(
        &sandbox,
        "app",
        uses,
        "#[theirs::same] fn main() { println!(\"{}\", theirs::four()) }",
    );
    sandbox.case("app", "1", "", "4\n");
    for config in [
        &format!("build.target = '{}'", ask_rustc("host-tuple")),
        "profile.release.panic = 'abort'",
        "profile.judge.panic = 'abort'",
        "build.rustflags = ['-Cpanic=abort']",
        "profile.release.lto = true",
    ] {
        sandbox.write(".cargo/config.toml", config);
        let assert = sandbox.judge(&["bundle", "app"]).append_context("config", config.to_string());
        assert.success().stderr(contains("1 passed"));
    }
}

#[test]
fn a_library_from_a_broken_workspace_of_its_own_works() {
    let (sandbox, elsewhere) = (Sandbox::new(), tempfile::tempdir().unwrap());
    let write = |path, text| sandbox.write(elsewhere.path().join(path), text);
    write("Cargo.toml", "[workspace]\nmembers = ['far', 'missing']\npackage.edition = '2021'");
    write("far/Cargo.toml", "[package]\nname = 'far'\nedition.workspace = true");
    write("far/src/lib.rs", "pub fn one() -> u8 { 1 }");
    let uses = format!("[dependencies]\nfar.path = '{}'", elsewhere.path().join("far").display());
    package(&sandbox, "app", &uses, "fn main() { print!(\"{}\", far::one()) }");
    super::assert_faithful(&sandbox, "2021");
}

/// Bundles a problem with a rustc that is the real one behind this line of shell.
#[cfg(unix)]
fn bundle_with_rustc(sandbox: &Sandbox, script: &str) -> assert_cmd::assert::Assert {
    sandbox.write("rustc.txt", format!("#!/bin/sh\n{script}\nexec rustc \"$@\"\n"));
    // Were this process to write the script, a thread that forks meanwhile could keep it busy.
    let mut install = Command::new("install");
    install.current_dir(sandbox.path("")).args(["rustc.txt", "rustc.sh"]).assert().success();
    sandbox
        .command(&["bundle", "app", "--no-check"])
        .env("RUSTC", sandbox.path("rustc.sh"))
        .assert()
}

#[test]
#[cfg(unix)]
fn a_compiler_whose_output_cannot_be_read_is_an_error_with_a_way_back() {
    let sandbox = Sandbox::new();
    sandbox.problem("app", "", "fn main() {}");
    let future =
        "[ \"$1\" = -vV ] && { rustc -vV | sed 's/^release: .*/release: 1.200.0/'; exit; }";
    bundle_with_rustc(&sandbox, future).success().stderr(contains("rustup").not());

    // Without debug info, the IR does not tell whose each function is.
    let blind = "case \"$*\" in *llvm-ir*) exec rustc \"$@\" -Cdebuginfo=0;; esac";
    std::fs::remove_dir_all(sandbox.path("built/surveys")).unwrap();
    let failure = bundle_with_rustc(&sandbox, &format!("{future}\n{blind}")).failure();
    failure
        .stdout("")
        .stderr(contains("cannot find std's").and(contains("`rustup override set 1.")));
}

#[test]
#[cfg(unix)]
#[ignore = "needs rustup and rustc 1.63; .ci/run runs it"]
fn the_judges_own_rustc_is_used_if_rustup_has_it() {
    let (sandbox, host) = (Sandbox::new(), ask_rustc("host-tuple"));
    let install = |name: &str, folder: &std::path::Path| {
        std::fs::create_dir_all(sandbox.path("rustup/toolchains")).unwrap();
        std::os::unix::fs::symlink(folder, sandbox.path(format!("rustup/toolchains/{name}")))
            .unwrap();
    };
    let bundle = |body: &str| {
        sandbox.problem(
            "app",
            "rustc = '1.63'",
            &format!("fn main() {{ {body}; println!(\"1\") }}"),
        );
        let mut command = sandbox.command(&["bundle", "app"]);
        command.env("RUSTUP_HOME", sandbox.path("rustup")).env("RUSTUP_TOOLCHAIN", "mine").assert()
    };
    sandbox.case("app", "1", "", "1\n");
    install("mine", ask_rustc("sysroot").as_ref());
    let newer_syntax = "let _ = [const { Vec::<u8>::new() }; 2]";
    bundle(newer_syntax).success().stderr(contains("`rustup toolchain install 1.63`"));

    let old_rustc = std::path::PathBuf::from(std::env::var_os("OLD_RUSTC").expect("OLD_RUSTC"));
    install(&format!("1.63.0-{host}"), old_rustc.ancestors().nth(2).unwrap());
    bundle(newer_syntax).failure().stdout("").stderr(contains("the judge has rustc 1.63"));
    bundle("let _ = 1").success().stderr(contains("rustup").not());
}
