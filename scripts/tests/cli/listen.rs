//! `cargo judge listen`

use crate::sandbox::{Sandbox, real_workspace};
use crate::session::{JSON, Session, task};
use predicates::str::contains;
use serde_json::json;
use std::io::Write;
use std::net::{TcpListener, TcpStream};

const CODEFORCES: &str = "https://codeforces.com/contest/2001/problem/A";

fn listen(sandbox: &Sandbox) -> Session {
    Session::start(sandbox.command(&["listen", "--port=0"]))
}

fn assert_goes_to(session: &Session, title: &str, link: &str, action: &str, name: &str) {
    let said = session.send(&task(title, link));
    assert!(said.contains(&format!("{action} crates/{name}/")), "{title} at {link}: {said}");
}

#[test]
fn any_title_gives_a_working_crate_and_stays_text() {
    let sandbox = Sandbox::new();
    let session = listen(&sandbox);
    let link = "https://oj.judge.edu.example/\"a\"\n[b]";
    for (title, name) in [
        ("A. Два числа", "judge-cup-a-dva-chisla"),
        ("八皇后", "judge-cup-ba-huang-hou"),
        ("\"../x\"\r\nfn main() {} \u{202e}*/", "judge-cup-x-fn-main"),
        (&"Everlasting ".repeat(9), "judge-cup-everlasting-everlasting-everlasting"),
        ("", "judge-cup"),
    ] {
        assert_goes_to(&session, title, link, "made", name);
        let settings = sandbox.workspace.problem(name).unwrap().settings;
        assert_eq!((settings.link.as_deref(), settings.time_limit.as_millis()), (Some(link), 1500));
        assert_eq!(settings.memory_limit, Some(256 << 20));
    }
    assert!(sandbox.read("crates/judge-cup-ba-huang-hou/src/main.rs").starts_with("//! 八皇后\n"));
    sandbox.judge(&["test", "x-fn-main"]).success();
}

#[test]
fn one_problem_is_one_crate_and_two_never_share_one() {
    let sandbox = Sandbox::new();
    let (contest, other) = ("https://codeforces.com/contest/2001/problems", "http://x.example/1");
    sandbox.problem("c-stored", &format!("link = '{contest}'"), "mine");
    sandbox.problem("stored-2", &format!("link = '{other}'"), "mine");
    sandbox.case("codeforces-2001-d", "1", "of a deleted problem", "");
    let session = listen(&sandbox);
    for (title, link, action, name) in [
        ("A. Sum", CODEFORCES, "made", "codeforces-2001-a"),
        (
            "A. Сумма",
            "https://m1.codeforces.com/problemset/problem/2001/A",
            "kept",
            "codeforces-2001-a",
        ),
        ("A. Sum", contest, "kept", "codeforces-2001-a"),
        ("B. Sum", contest, "made", "codeforces-2001-b"),
        ("B. Sum", "https://codeforces.com/contest/2001/problem/B", "kept", "codeforces-2001-b"),
        ("C. Stored", "https://codeforces.com/contest/2001/problem/C", "kept", "c-stored"),
        ("D. Sum", contest, "made", "codeforces-2001-d-2"),
        (
            "C - Sum",
            "https://atcoder.jp/contests/abc150/tasks/abc150_c",
            "made",
            "atcoder-abc150-c",
        ),
        ("Stored", other, "kept", "stored-2"),
        ("A+B", other, "made", "x-cup-a-b"),
        ("A-B", other, "made", "x-cup-a-b-2"),
        ("A+B", "http://x.example/2", "made", "x-cup-a-b-3"),
        ("A-B", "https://www.x.example/1?locale=ru", "kept", "x-cup-a-b-2"),
    ] {
        assert_goes_to(&session, title, link, action, name);
    }
    assert_eq!(sandbox.read("crates/c-stored/src/main.rs"), "mine");
    assert_eq!(sandbox.case_files("codeforces-2001-a"), ["sample-1.in", "sample-1.out"]);
    assert_eq!(sandbox.case_files("codeforces-2001-d"), ["1.in", "1.out"]);
}

#[test]
#[ignore = "users edit the templates; .ci/run runs it"]
fn every_kind_of_problem_arrives_ready() {
    let sandbox = Sandbox::new();
    sandbox.copy(&real_workspace().root, "scripts/templates".as_ref());
    let session = listen(&sandbox);
    let [mut files, mut half, mut talk, mut bare] =
        ["files", "half", "talk", "bare"].map(|x| task(x, ""));
    for task in [&mut files, &mut half] {
        task["input"] = json!({"type": "file", "fileName": "a \"b\".in"});
        task["tests"] = json!([{"input": "2\n3 4\n", "output": "7\n"}]);
    }
    files["output"] = json!({"type": "file", "fileName": "a.out"});
    for (name, task) in [("files", files), ("half", half)] {
        session.send(&task);
        sandbox.judge(&["test", name]).success();
    }
    talk["interactive"] = true.into();
    assert!(session.send(&talk).contains("interactive"));
    assert!(sandbox.path("crates/cup-talk/examples/interact.rs").exists());
    bare["tests"] = json!([]);
    assert!(session.send(&bare).contains("no samples"));
    sandbox.write("scripts/templates/main.rs", "fn main() {}");
    sandbox.judge(&["test"]).success().stdout(contains("ignored").count(4));
}

#[test]
fn a_memory_limit_that_nothing_could_keep_to_is_left_out() {
    let sandbox = Sandbox::new();
    let session = listen(&sandbox);
    for (title, sent, kept) in [("a", 0.25, None), ("b", 2.0, None), ("c", 16.0, Some(16 << 20))] {
        let mut task = task(title, "");
        task["memoryLimit"] = sent.into();
        assert_eq!(session.send(&task).contains("implausible"), kept.is_none());
        let problem = sandbox.workspace.problem(&format!("cup-{title}")).unwrap();
        assert_eq!(problem.settings.memory_limit, kept);
    }
}

#[test]
fn a_broken_manifest_is_named_and_loses_no_problem() {
    let sandbox = Sandbox::new();
    let session = listen(&sandbox);
    sandbox.package("broken", "[", &[("src/main.rs", "")]);
    let said = session.send(&task("A. Sum", CODEFORCES));
    assert!(said.contains("broken") && !said.contains("templates"), "{said}");
    assert_eq!(sandbox.case_files("codeforces-2001-a").len(), 2);
    sandbox.write("crates/codeforces-2001-a/Cargo.toml", "[");
    assert_goes_to(&session, "A. Sum", CODEFORCES, "kept", "codeforces-2001-a");
}

#[test]
fn bad_requests_are_refused_and_listening_goes_on() {
    let sandbox = Sandbox::new();
    let session = listen(&sandbox);
    assert!(session.addresses[0].starts_with("127.0.0.1:"));
    assert_eq!(session.addresses.len(), 1 + usize::from(TcpListener::bind("[::1]:0").is_ok()));
    let mut stalled = TcpStream::connect(&session.addresses[0]).unwrap();
    write!(stalled, "POST / HTTP/1.1\r\n{JSON}Content-Length: 5000\r\n\r\n{{").unwrap();
    let body = task("Refused", "").to_string();
    for (method, headers, status) in [
        ("POST", format!("{JSON}Origin: https://page.example\r\n"), 403),
        ("POST", format!("{JSON}Origin: null\r\n"), 403),
        ("OPTIONS", JSON.into(), 405),
        ("POST", "Content-Type: text/plain; application/json\r\n".into(), 415),
        ("POST", String::new(), 415),
    ] {
        assert_eq!(session.request(method, &headers, body.len(), &body), status, "{headers}");
    }
    assert_eq!(session.request("POST", JSON, 2, "{}"), 400);
    assert_eq!(session.request("POST", JSON, 1 << 30, ""), 413);
    session.send(&task("Taken", ""));
    assert_eq!(sandbox.workspace.problem_names().unwrap(), ["cup-taken"]);
    let port = session.addresses[0].rsplit(':').next().unwrap();
    sandbox.judge(&["listen", "--port", port]).failure().stderr(contains("busy"));
}
