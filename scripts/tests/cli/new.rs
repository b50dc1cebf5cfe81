//! `cargo judge new`

use crate::sandbox::{Sandbox, real_workspace};
use crate::stdout;
use predicates::str::contains;

#[test]
fn a_new_problem_can_be_tested() {
    let sandbox = Sandbox::new();
    sandbox.judge(&["new", "a", "B_2"]).success().stdout(contains("judge-tests/cases/B_2/1.in"));
    sandbox.case("B_2", "1", "", "5\n");
    sandbox.judge(&["test", "B_2"]).success();
}

#[test]
#[ignore = "users edit the templates; .ci/run runs it"]
fn the_templates_lead_to_a_small_bundle() {
    let sandbox = Sandbox::new();
    sandbox.copy(&real_workspace().root, "scripts/templates".as_ref());
    sandbox.judge(&["new", "a"]).success();
    sandbox.case("a", "1", "2\n3 4\n", "7 \n\n");
    sandbox.judge(&["stress", "a"]).failure().stderr(contains("fill in"));
    sandbox.judge(&["stress", "a", "--rounds=20"]).success();
    let size = stdout(sandbox.judge(&["bundle", "a"]).success()).len();
    assert!(size <= 20_000, "the whole I/O takes {size} bytes");
}

#[test]
fn a_bad_name_is_refused_before_anything_is_made() {
    let sandbox = Sandbox::new();
    sandbox.problem("my-own", "", "mine");
    for (name, reason) in [
        ("1a", "start with"),
        ("../x", "start with"),
        ("a b", "letters, digits"),
        ("a题", "letters, digits"),
        ("COM1", "Windows"),
        ("deps", "reserves"),
        ("fn", "reserves"),
        ("itoa", "already exists"),
        ("My_Own", "`my-own` already exists"),
        ("Fine", "twice"),
    ] {
        sandbox.judge(&["new", "fine", name]).failure().stderr(contains(reason));
    }
    assert_eq!(sandbox.workspace.problem_names().unwrap(), ["my-own"]);
    assert_eq!(sandbox.read("crates/my-own/src/main.rs"), "mine");
}

#[test]
fn the_template_is_the_users_and_a_broken_one_leaves_no_crate() {
    let sandbox = Sandbox::new();
    sandbox.write("scripts/templates/main.rs", "\u{feff}// mine\r\n");
    sandbox.judge(&["new", "a"]).success();
    assert_eq!(sandbox.read("crates/a/src/main.rs"), "// mine\n");
    for manifest in ["[package", "package = 1", "[dependencies]\nabsent.workspace = true"] {
        sandbox.write("scripts/templates/manifest.toml", manifest);
        sandbox.judge(&["new", "b"]).failure().stderr(contains("manifest.toml"));
        assert!(!sandbox.path("crates/b").exists());
    }
}
