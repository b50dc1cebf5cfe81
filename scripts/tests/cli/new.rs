//! `cargo judge new`

use crate::sandbox::{Sandbox, real_workspace};
use crate::{compile, rustc};
use predicates::str::contains;

#[test]
fn a_new_problem_can_be_tested() {
    let sandbox = Sandbox::new();
    sandbox.judge(&["new", "a", "B_2"]).success().stdout(contains("judge-tests/cases/B_2/1.in"));
    sandbox.case("B_2", "1", "", "5\n");
    sandbox.judge(&["test", "B_2"]).success();
}

#[test]
fn a_new_problem_has_the_golden_test_once_whatever_its_template() {
    let sandbox = Sandbox::new();
    let own = "[package]\nedition = '2021'\n[dev-dependencies]\ncontest-kit.workspace = true\n";
    let mut template = own.to_string();
    // The second template is a copy of the first problem's manifest.
    for name in ["a", "b"] {
        sandbox.write("scripts/templates/manifest.toml", template);
        sandbox.judge(&["new", name]).success();
        template = sandbox.read(&format!("crates/{name}/Cargo.toml"));
        assert!(template.contains("contest-kit") && template.matches("[[test]]").count() == 1);
        sandbox.workspace.ask_cargo(&["check", "--package", name, "--test=golden"]).unwrap();
    }
}

#[test]
#[ignore = "users edit the templates; .ci/run runs it"]
fn the_templates_work_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.copy(&real_workspace().root, "scripts/templates".as_ref());
    sandbox.judge(&["new", "a"]).success();
    sandbox.case("a", "1", "2\n3 4\n", "7 \n\n");
    sandbox.judge(&["stress", "a"]).failure().stderr(contains("fill in"));
    sandbox.judge(&["stress", "a", "--rounds=20"]).success().stderr("");
    sandbox.judge(&["bundle", "a"]).success();

    let searches = "fn main() { let mut x = 0; for bit in (0..20).rev() { \
        println!(\"? {}\", x | 1 << bit); \
        if std::io::stdin().lines().next().unwrap().unwrap() == \">=\" { x |= 1 << bit } } \
        println!(\"! {x}\") }";
    for (name, settings, solution, right, wrong) in [
        ("check", "compare = 'check'", "fn main() { println!(\"1 2\") }", "3", "4"),
        ("interact", "interactive = true", searches, "777", "9999999"),
    ] {
        let template = sandbox.read(&format!("scripts/templates/{name}.rs")) + "const _: () = ();";
        sandbox.problem(name, settings, solution);
        sandbox.write(format!("crates/{name}/examples/{name}.rs"), template);
        let judge = sandbox.judge_of(name);
        assert_eq!([right, wrong].map(|x| judge(x, None).unwrap().passed()), [true, false]);
        sandbox.problem(
            name,
            settings,
            &solution.replace("fn main()", "fn main() { right(); println!(\"more\") } fn right()"),
        );
        assert!(sandbox.judge_of(name)(right, None).unwrap().detail.contains("the output goes on"));
    }
}

#[test]
#[ignore = "users edit the templates; .ci/run runs it"]
fn the_generators_helpers_make_what_they_say() {
    let template =
        std::fs::read_to_string(real_workspace().root.join("scripts/templates/generate.rs"))
            .unwrap();
    let checks = "fn main() { for seed in 0..500 {
        let (random, n) = (&mut Random(seed), seed as i64 % 9 + 1);
        let mut sorted = random.permutation(n);
        sorted.sort();
        assert!(sorted.into_iter().eq(1..=n));
        assert!(random.list(n, -1..=1).iter().all(|x| x.abs() <= 1));
        assert_eq!(random.string(n, \"ab\").matches(['a', 'b']).count() as i64, n);
        let mut part: Vec<i64> = (0..=n).collect();
        for (a, b) in random.tree(n) {
            let (a, b) = (part[a as usize], part[b as usize]);
            assert!(a != b && a * b > 0);
            part.iter_mut().filter(|x| **x == a).for_each(|x| *x = b);
        }
        assert!(part[1..].iter().all(|&x| x == part[1]));
    } }";
    let (source, folder) =
        (template.replace("fn main", "fn unused") + checks, tempfile::tempdir().unwrap());
    assert_cmd::Command::new(compile(&mut rustc("2021"), folder.path(), &source))
        .assert()
        .success();
}

#[test]
fn a_new_problem_gets_its_judges_edition() {
    let sandbox = Sandbox::new();
    sandbox.judge(&["new", "a", "--site=atcoder"]).success();
    assert!(sandbox.read("crates/a/Cargo.toml").contains("edition = \"2024\""));
    sandbox.write(
        "scripts/templates/main.rs",
        "use contest_kit::io; fn main() { io::run(|_, _| {}) }",
    );
    let manifest = "[package]\nedition = '2021'\n[dependencies]\ncontest-kit.workspace = true";
    sandbox.write("scripts/templates/manifest.toml", manifest);
    sandbox.judge(&["new", "on-2015", "--site=hydro"]).success();
    sandbox.judge_with_stdin(&["run", "on-2015"], "").success();
    sandbox.judge(&["new", "b", "--site=nowhere"]).failure().stderr(contains("codeforces"));
}

#[test]
fn a_bad_name_is_refused_before_anything_is_made() {
    let sandbox = Sandbox::new();
    sandbox.problem("my-own", "", "mine");
    sandbox.case("deleted", "1", "", "");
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
        ("deleted", "has the cases of another"),
        ("Fine", "twice"),
    ] {
        sandbox.judge(&["new", "fine", name]).failure().stderr(contains(reason));
    }
    assert_eq!(sandbox.workspace.problem_names().unwrap(), ["deleted", "my-own"]);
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
