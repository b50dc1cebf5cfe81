//! `cargo judge listen`, with requests shaped like those of Competitive Companion.

use crate::sandbox::Sandbox;
use judge_tests::Comparison;
use predicates::str::contains;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

const JSON: &str = "Content-Type: application/json\r\n";

struct Listener {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    address: String,
}

impl Listener {
    fn start(sandbox: &Sandbox) -> Listener {
        let mut command = sandbox.command(&["listen", "--port=0"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let address = lines
            .next()
            .unwrap()
            .unwrap()
            .split(' ')
            .nth(2)
            .unwrap()
            .trim_end_matches(':')
            .to_string();
        assert!(address.starts_with("127.0.0.1:"));
        Listener { child, lines, address }
    }

    /// Returns the status.
    fn request(&self, method: &str, headers: &str, length: usize, body: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head =
            format!("{method} / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}");
        write!(stream, "{head}Content-Length: {length}\r\n\r\n{body}").unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(!response.to_lowercase().contains("access-control"));
        response.split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Returns the line that reports the problem.
    fn send(&mut self, origin: &str, task: &Value) -> String {
        let body = task.to_string();
        assert_eq!(self.request("POST", &format!("{JSON}{origin}"), body.len(), &body), 200);
        self.lines.next().unwrap().unwrap()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Contest", "url": url, "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "1\n5\n", "output": "5\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "x", "size": 2},
    })
}

#[test]
fn any_title_gives_a_working_crate_and_stays_text() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    let link = "https://judge.example/\"a\"\n[b]";
    for (title, name) in [
        ("A. Два числа", "a-dva-chisla"),
        ("八皇后", "ba-huang-hou"),
        ("\"../x\"\r\nfn main() {} \u{202e}*/", "x-fn-main"),
        ("3 + 4", "problem-3-4"),
        ("", "problem"),
        ("Con", "con-2"),
    ] {
        assert!(
            listener.send("Origin: moz-extension://x\r\n", &task(title, link)).contains("made")
        );
        let settings = sandbox.workspace.problem(name).unwrap().settings;
        assert_eq!((settings.link.as_deref(), settings.time_limit.as_millis()), (Some(link), 1500));
    }
    assert!(sandbox.read("crates/ba-huang-hou/src/main.rs").starts_with("//! 八皇后\n"));
    sandbox.judge(&["test", "x-fn-main"]).success();
}

#[test]
fn sending_again_keeps_the_code_and_a_namesake_gets_its_own_crate() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    listener.send("Origin: chrome-extension://x\r\n", &task("Sum", "one"));
    sandbox.write("crates/sum/src/main.rs", "mine");
    assert!(listener.send("", &task("Sum", "one")).contains("0 added, 1 already there"));
    assert_eq!(sandbox.read("crates/sum/src/main.rs"), "mine");
    let mut other = task("Sum", "two");
    other["input"] = json!({"type": "file", "fileName": "sum.in"});
    assert!(listener.send("", &other).contains("crates/sum-2/"));
    assert_eq!(
        sandbox.workspace.problem("sum-2").unwrap().settings.comparison,
        Comparison::Unjudged
    );
}

#[test]
fn bad_requests_are_refused_and_listening_goes_on() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    let mut stalled = TcpStream::connect(&listener.address).unwrap();
    write!(stalled, "POST / HTTP/1.1\r\n{JSON}Content-Length: 5000\r\n\r\n{{").unwrap();
    let body = task("Refused", "").to_string();
    for (method, headers, status) in [
        ("POST", format!("{JSON}Origin: https://page.example\r\n"), 403),
        ("POST", format!("{JSON}Origin: null\r\n"), 403),
        ("OPTIONS", JSON.into(), 405),
        ("POST", "Content-Type: text/plain; application/json\r\n".into(), 415),
        ("POST", String::new(), 415),
    ] {
        assert_eq!(listener.request(method, &headers, body.len(), &body), status, "{headers}");
    }
    assert_eq!(listener.request("POST", JSON, 2, "{}"), 400);
    assert_eq!(listener.request("POST", JSON, 1 << 30, ""), 413);
    listener.send("", &task("Taken", ""));
    assert_eq!(sandbox.workspace.problem_names().unwrap(), ["taken"]);
    let port = listener.address.rsplit(':').next().unwrap();
    sandbox.judge(&["listen", "--port", port]).failure().stderr(contains("busy"));
}
