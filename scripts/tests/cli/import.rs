//! `cargo judge import`

use crate::sandbox::Sandbox;
use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;
use std::io::{Cursor, Write};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "", "unfinished");
    sandbox
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_folder_adds_each_new_case_once_and_keeps_the_old() {
    let sandbox = sandbox();
    sandbox.case("a", "secret-1", "old\n", "mine\n");
    for (path, content) in [
        ("sample/1.in", "\u{feff}old\r\n"),
        ("sample/1.ans", "theirs\n"),
        ("secret/1.in", "new\r\n"),
        ("secret/1.ans", "2\n"),
        ("secret/2.in", "alone\n"),
    ] {
        sandbox.write(format!("kattis/data/{path}"), content);
    }
    let warnings =
        contains("2.in has no answer").and(contains("another answer")).and(contains("skipped: 2"));
    sandbox
        .judge(&["import", "a", "kattis"])
        .failure()
        .stdout(contains("1 added, 0 already"))
        .stderr(warnings);
    let inside =
        sandbox.command(&["import", "../../kattis"]).current_dir(sandbox.path("crates/a")).assert();
    inside.failure().stdout(contains("0 added, 1 already"));
    assert_eq!(
        sandbox.case_files("a"),
        ["secret-1-2.in", "secret-1-2.out", "secret-1.in", "secret-1.out"]
    );
    assert_eq!(sandbox.read("judge-tests/cases/a/secret-1.out"), "mine\n");
    assert_eq!(sandbox.read("judge-tests/cases/a/secret-1-2.in"), "new\n");
}

#[test]
fn nothing_in_a_zip_lands_outside_the_case_folder() {
    let sandbox = sandbox();
    let names = [
        "1.in",
        "1.out",
        "../x.in",
        "../x.out",
        "/y.in",
        "/y.out",
        "..\\z.IN",
        "..\\z.OUT",
        "nul.in",
        "nul.out",
        "__MACOSX/._1.in",
    ];
    sandbox.write("cases.zip", zip(&names.map(|name| (name, name))));
    sandbox.judge(&["import", "a", "cases.zip"]).success().stderr("");
    assert_eq!(
        sandbox.case_files("a").join(" "),
        "1.in 1.out nul_.in nul_.out x.in x.out y.in y.out z.in z.out"
    );
    assert_eq!(sandbox.workspace.cases().read_dir().unwrap().count(), 1);
}

#[test]
fn a_bad_or_huge_archive_adds_nothing() {
    let sandbox = sandbox();
    let claiming = |size: u32| {
        let mut archive = zip(&[("1.in", "1"), ("1.out", "1"), ("2.in", "2"), ("2.out", "2222")]);
        let last_entry = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[last_entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        archive
    };
    for (archive, cause) in [
        (claiming(2 << 30), "over 1 GiB"),
        (claiming(1), "2.out"),
        (zip(&[("input1.txt", "")]), "no input with an answer"),
        (b"junk".to_vec(), "cannot import cases.zip"),
    ] {
        sandbox.write("cases.zip", archive);
        sandbox.judge(&["import", "a", "cases.zip"]).failure().stderr(contains(cause));
        assert_eq!(sandbox.case_files("a"), [""; 0]);
    }
}

#[test]
fn a_companion_file_adds_its_samples() {
    let sandbox = sandbox();
    sandbox.write(
        "a.json",
        "\u{feff}{\"name\": \"A\", \"tests\": [{\"input\": \"1\\n\", \"output\": \"2\\n\"}]}",
    );
    sandbox.judge(&["import", "a", "a.json"]).success();
    assert_eq!(sandbox.read("judge-tests/cases/a/sample-1.out"), "2\n");
    sandbox.write("a.json", r#"{"name": "A", "interactive": true, "tests": []}"#);
    sandbox.judge(&["import", "a", "a.json"]).failure().stderr(contains("interactive"));
}

#[test]
fn every_layout_is_paired() {
    let sandbox = sandbox();
    let layouts = [
        ("in/x.txt", "out/x.txt", "x"),
        ("set/in/y_1.in", "set/out/y_1.out", "y_1"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("tests/01", "tests/01.a", "01"),
        ("I.2", "O.2", "2"),
        ("name/name.dummy.in.1a", "name/name.dummy.out.1a", "name-dummy-1a"),
        ("input/z.in", "input/z.ans", "z"),
    ];
    for (input, answer, name) in layouts {
        sandbox.write("cases.zip", zip(&[(input, input), (answer, answer), ("notes.pdf", "")]));
        sandbox.judge(&["import", "a", "cases.zip"]).success().stderr(contains("notes.pdf"));
        let read = |extension| sandbox.read(&format!("judge-tests/cases/a/{name}.{extension}"));
        assert_eq!([read("in"), read("out")], [input, answer]);
    }
    assert_eq!(sandbox.case_files("a").len(), 2 * layouts.len());
}

#[test]
fn an_input_apart_from_the_cases_is_passed_over_and_one_among_them_is_not() {
    for (settings, [input, answer], lone, is_stray) in [
        ("", ["in/1.in", "out/1.out"], "gen/a.in", true),
        ("", ["p/input/1.txt", "p/output/1.txt"], "p/a.in", true),
        ("", ["tests/1", "tests/1.a"], "files/validator-tests/1", true),
        ("compare = 'check'", ["in/1.in", "out/1.out"], "gen/a.in", true),
        ("", ["in/1.in", "out/1.out"], "in/2.in", false),
        ("", ["in/1.in", "out/1.out"], "large/in/2.in", false),
        ("", ["in/1.in", "out/1.out"], "gen/a.out", false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.problem("a", settings, "unfinished");
        sandbox.write("cases.zip", zip(&[(input, "1"), (answer, "2"), (lone, "3")]));
        let code = if is_stray { 0 } else { 1 };
        sandbox.judge(&["import", "a", "cases.zip"]).code(code).stderr(contains(lone));
        assert_eq!(sandbox.case_files("a"), ["1.in", "1.out"]);
    }
}

#[test]
fn a_checkers_inputs_need_no_answers() {
    let sandbox = Sandbox::new();
    sandbox.problem("a", "compare = 'check'", "unfinished");
    sandbox.write("cases.zip", zip(&[("x/1.in", "1"), ("x/1.ans", "2"), ("y/1.in", "3")]));
    sandbox.judge(&["import", "a", "cases.zip"]).success();
    assert_eq!(sandbox.case_files("a"), ["x-1.in", "x-1.out", "y-1.in"]);
}

/// Starts an import that has read the case folder, and then waits for the pipe `a.json`.
#[cfg(unix)]
fn held_import(sandbox: &Sandbox) -> std::process::Child {
    sandbox.write("judge-tests/cases/a/notes.md", "");
    std::process::Command::new("mkfifo").arg(sandbox.path("a.json")).assert().success();
    let import = sandbox.command(&["import", "a", "a.json"]).spawn().unwrap();
    crate::sandbox::eventually("it starts staging", || sandbox.case_files("a").len() == 2);
    import
}

#[cfg(unix)]
#[test]
fn cases_that_arrive_during_an_import_are_kept() {
    let sandbox = sandbox();
    let mut import = held_import(&sandbox);
    sandbox.case("a", "sample-1", "mine\n", "my answer\n");
    sandbox.case("a", "sample-2", "both\n", "my answer\n");
    let sample = |input| serde_json::json!({"input": input, "output": "theirs\n"});
    let task = serde_json::json!({"name": "A", "tests": [sample("new\n"), sample("both\n")]});
    sandbox.write("a.json", task.to_string());
    assert!(!import.wait().unwrap().success(), "the second sample has another answer");
    let cases = [["both\n", "my answer\n"], ["mine\n", "my answer\n"], ["new\n", "theirs\n"]];
    assert_eq!(sandbox.case_texts("a"), cases);
}

#[cfg(unix)]
#[test]
fn an_interrupt_among_the_cases_leaves_only_whole_ones() {
    let sandbox = sandbox();
    let names: Vec<_> = (0..2000).flat_map(|n| [format!("{n}.in"), format!("{n}.out")]).collect();
    sandbox.write("cases.zip", zip(&names.iter().map(|x| (&**x, &**x)).collect::<Vec<_>>()));
    for _ in 0..8 {
        let mut import = sandbox.command(&["import", "a", "cases.zip"]).spawn().unwrap();
        let first = sandbox.path("judge-tests/cases/a/0.in");
        crate::sandbox::eventually("it places a case", || first.exists());
        crate::session::signal(&import, "INT");
        import.wait().unwrap();
        assert_eq!(sandbox.case_files("a").len(), 2 * sandbox.case_texts("a").len());
        std::fs::remove_dir_all(sandbox.path("judge-tests/cases/a")).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_nothing_half_done() {
    let sandbox = sandbox();
    let mut import = held_import(&sandbox);
    crate::session::signal(&import, "INT");
    assert!(!import.wait().unwrap().success());
    assert_eq!(sandbox.case_files("a"), ["notes.md"]);
}
