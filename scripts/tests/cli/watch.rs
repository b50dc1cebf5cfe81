//! `cargo judge watch`, and the clipboard.

use crate::printing;
use crate::sandbox::{MISBEHAVE, Sandbox, assert_grandchild_dies, eventually};
use crate::session::{Session, task};

fn watch(command: std::process::Command) -> Session {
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

#[test]
#[ignore = "needs an X server and xclip; .ci/run runs it"]
fn what_passes_is_on_the_clipboard() {
    use predicates::str::contains;
    let paste = || {
        let mut xclip = assert_cmd::Command::new("xclip");
        crate::stdout(xclip.args(["-o", "-selection", "clipboard"]).assert().success())
    };
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "1", "1\n");
    sandbox.problem("a", "", &printing("n /* 字 */"));
    sandbox.judge(&["bundle", "--copy"]).success().stdout("");
    assert_eq!(paste(), crate::stdout(sandbox.judge(&["bundle"])));
    let mut without_display = sandbox.command(&["bundle", "--copy"]);
    without_display.env_remove("DISPLAY");
    assert_cmd::Command::from_std(without_display)
        .assert()
        .failure()
        .stderr(contains("out of date"));

    let session = watch(sandbox.command(&["watch", "--copy", "--port=0"]));
    for (body, last_line) in [("n * n", "a is on the clipboard"), ("n + n", "is out of date")] {
        sandbox.write("crates/a/src/main.rs", printing(body));
        assert!(session.until("clipboard").contains(last_line));
    }
    drop(session);
    assert!(paste().starts_with(&printing("n * n")));
}
