//! `cargo judge watch`: what is judged after which change.

use crate::printing;
use crate::sandbox::{MISBEHAVE, Sandbox, assert_grandchild_dies, eventually};
use crate::session::{Session, task};

/// Starts `watch`, and waits until it is watching.
pub fn watch(command: std::process::Command) -> Session {
    let session = Session::start(command);
    session.until("watching");
    session
}

#[test]
fn whatever_is_saved_is_judged() {
    let (sandbox, outside) = (Sandbox::new(), Sandbox::new());
    let session = watch(sandbox.command(&["watch", "--port=0"]));
    session.send(&task("A. Echo", "https://codeforces.com/contest/1/problem/A"));
    let source = "crates/codeforces-1-a/src/main.rs";
    sandbox.write(source, printing("n + 1"));
    let said = session.until("0 passed, 1 failed");
    assert!(said.contains("codeforces-1-a\n") && said.contains("output   6"), "{said}");

    sandbox.write("crates/codeforces-1-a/src/.main.rs.swp", printing("n"));
    std::fs::rename(sandbox.path("crates/codeforces-1-a/src/.main.rs.swp"), sandbox.path(source))
        .unwrap();
    session.until("1 passed, 0 failed");
    sandbox.case("codeforces-1-a", "2", "7", "7\n");
    session.until("2 passed, 0 failed");

    let set = |sandbox: &Sandbox, name, value: u32| {
        sandbox.write(format!("crates/{name}/src/lib.rs"), format!("pub const N: u32 = {value};"));
    };
    outside.write("Cargo.toml", "[workspace]\nmembers = ['crates/far']");
    for (sandbox, name) in [(&sandbox, "near"), (&outside, "far")] {
        set(sandbox, name, 0);
        sandbox.package(name, "edition = '2021'", &[]);
    }
    let far = outside.path("crates/far");
    let manifest =
        format!("edition = '2021'\n[dependencies]\nnear.path = '../near'\nfar.path = {far:?}");
    sandbox.case("b", "1", "0", "1\n");
    sandbox.package("b", &manifest, &[("src/main.rs", &printing("n + near::N + far::N"))]);
    session.until("output   0");
    set(&sandbox, "near", 10);
    session.until("output   10");
    set(&outside, "far", 100);
    session.until("output   110");
}

#[test]
fn a_save_cancels_the_run_and_a_busy_port_is_only_a_note() {
    let sandbox = Sandbox::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = format!("--port={}", taken.local_addr().unwrap().port());
    sandbox.case("a", "1", &format!("fork-and-spin {}", sandbox.path("lock").display()), "ok\n");
    sandbox.problem("a", "time-limit = 600", "");
    let session = watch(sandbox.command(&["watch", &port]));
    assert!(session.addresses.is_empty());
    sandbox.write("crates/a/src/main.rs", MISBEHAVE);
    eventually("the grandchild starts", || sandbox.path("lock.held").exists());
    sandbox.write("crates/a/src/main.rs", "fn main() { println!(\"ok\") }");
    assert!(session.until("1 passed").contains("cancelled"));
    assert_grandchild_dies(&sandbox.path("lock"));
}

/// A sandbox whose problem `a` prints the value of `body`, and has one case that expects 0.
fn printing_sandbox(items: &str, body: &str) -> (Sandbox, Session) {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "0", "0\n");
    sandbox.problem("a", "", &format!("{items}\n{}", printing(body)));
    let session = watch(sandbox.command(&["watch", "--port=0"]));
    (sandbox, session)
}

#[test]
fn whatever_the_build_read_is_watched() {
    let (sandbox, session) = printing_sandbox("", "n");
    let outside = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(outside.path().join(name), text).unwrap();
    write("far.rs", "pub const N: u32 = ;");
    write("number", "0");
    sandbox.write("crates/a/table.txt", "");
    let body = "n + far::N + include_str!(\"../table.txt\").len() as u32";
    let (far, number) = (outside.path().join("far.rs"), outside.path().join("number"));
    let source = printing(&format!("{body} + include!({number:?})"));
    sandbox.write("crates/a/src/main.rs", format!("#[path = {far:?}] mod far; {source}"));
    session.until("does not build");
    write("far.rs", "pub const N: u32 = 100;");
    session.until("output   100");
    write("number", "20");
    session.until("output   120");
    sandbox.write("crates/a/table.txt", "...");
    session.until("output   123");
    std::fs::remove_file(&number).unwrap();
    session.until("does not build");
    write("number", "30");
    session.until("output   133");

    drop(session);
    let session = watch(sandbox.command(&["watch", "--port=0"]));
    // A new `watch` knows what the last one's builds read.
    write("far.rs", "pub const N: u32 = 200;");
    session.until("output   233");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_wherever_it_comes_to_lead() {
    let (sandbox, session) = printing_sandbox("", "n");
    let link = |target: &str, path: &str| {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path("link")).unwrap();
        std::fs::rename(sandbox.path("link"), sandbox.path(path)).unwrap();
    };
    sandbox.write("drafts/first/a.rs", printing("n + 1"));
    sandbox.write("drafts/second/a.rs", printing("n + 3"));
    link("drafts/first", "drafts/chosen");
    link("drafts/chosen/a.rs", "crates/a/src/main.rs");
    session.until("output   1");
    sandbox.write("drafts/first/a.rs", printing("n + 2"));
    session.until("output   2");
    link("drafts/second", "drafts/chosen");
    session.until("output   3");
}

#[test]
fn a_folder_of_cases_can_be_replaced_and_a_solution_reset() {
    let (sandbox, session) = printing_sandbox("", "n");
    sandbox.case("a", "2", "2", "2\n");
    session.until("2 passed");
    for (answer, folder, inside) in
        [("7", "judge-tests/cases/a", ""), ("8", "judge-tests/cases", "a/")]
    {
        sandbox.write(format!("new/{inside}1.in"), "0");
        sandbox.write(format!("new/{inside}1.out"), answer);
        std::fs::rename(sandbox.path(folder), sandbox.path(answer)).unwrap();
        std::fs::rename(sandbox.path("new"), sandbox.path(folder)).unwrap();
        session.until(&format!("answer   {answer}"));
    }

    sandbox.judge(&["new", "b"]).success();
    let template = sandbox.read("crates/b/src/main.rs");
    sandbox.write("crates/b/src/main.rs", printing("n"));
    session.until("`b` has no cases");
    sandbox.case("b", "1", "1", "1\n");
    session.until("1 passed, 0 failed");
    sandbox.write("crates/b/src/main.rs", template);
    session.until("b is not judged while it is the template");
}

#[test]
fn each_of_the_problems_that_are_saved_together_is_judged() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.case(name, "1", "0", "0\n");
        sandbox.problem(name, "", &printing("n"));
    }
    let session = watch(sandbox.command(&["watch", "--port=0"]));
    for (name, number) in [("a", 1), ("b", 2), ("c", 3)] {
        sandbox.write(format!("crates/{name}/src/main.rs"), printing(&format!("n + {number}")));
    }
    let mut said = String::new();
    while !(1..=3).all(|number| said.contains(&format!("output   {number}"))) {
        said += &session.until("output   ");
    }
}

#[test]
fn a_crate_that_is_added_costs_no_second_table() {
    let (sandbox, session) = printing_sandbox("", "n");
    sandbox.package("algo", "edition = '2021'", &[("src/lib.rs", "pub const N: u32 = 0;")]);
    session.until("1 passed");
    sandbox.write("crates/a/src/main.rs", printing("n + algo::N"));
    session.until("added algo");
    session.until("1 passed");
    sandbox.write("crates/a/src/main.rs", printing("n + 1"));
    assert!(!session.until("0 passed").contains("1 passed"));
}
