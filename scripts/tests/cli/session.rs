//! A `listen` or a `watch` that keeps running while a test talks to it.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub const JSON: &str = "Content-Type: application/json\r\n";

pub struct Session {
    child: Child,
    /// The lines that it prints, on stdout and stderr together.
    lines: Receiver<String>,
    /// The addresses that it said it is listening on.
    pub addresses: Vec<String>,
}

impl Session {
    pub fn start(mut command: Command) -> Session {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let mut said = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || said.try_for_each(|line| sender.send(line)));
        let mut session = Session { child, lines, addresses: Vec::new() };
        if let Some(rest) = session.until("").strip_prefix("listening on ") {
            let addresses = rest.split(": ").next().unwrap().split(" and ");
            session.addresses = addresses.map(String::from).collect();
        }
        session
    }

    /// What the verb prints up to the next line that has `part`. The time limit only ends a hang.
    pub fn until(&self, part: &str) -> String {
        let mut said = String::new();
        loop {
            let line = self.lines.recv_timeout(Duration::from_secs(60));
            let line = line.unwrap_or_else(|_| panic!("no {part:?} after:\n{said}"));
            said += &format!("{line}\n");
            if line.contains(part) {
                return said;
            }
        }
    }

    pub fn press_enter(&self) {
        writeln!(self.child.stdin.as_ref().expect("the command has a piped stdin")).unwrap();
    }

    /// Sends an HTTP request that claims a body of `length` bytes, and returns the reply's status.
    pub fn request(&self, method: &str, headers: &str, length: usize, body: &str) -> u16 {
        // The last address is ::1, on a machine that has it.
        let mut stream = TcpStream::connect(self.addresses.last().unwrap()).unwrap();
        let head =
            format!("{method} / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}");
        write!(stream, "{head}Content-Length: {length}\r\n\r\n{body}").unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(!response.to_lowercase().contains("access-control"));
        response.split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Sends a problem as the extension does. Returns what is printed, up to the line about it.
    pub fn send(&self, task: &Value) -> String {
        let (body, headers) = (task.to_string(), format!("{JSON}Origin: moz-extension://x\r\n"));
        assert_eq!(self.request("POST", &headers, body.len(), &body), 200);
        self.until("/src/main.rs; ")
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// A problem in the form in which Competitive Companion sends it.
pub fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Judge - Cup", "url": url, "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "5\n", "output": "5\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "x", "size": 2},
    })
}

#[cfg(unix)]
/// Sends a signal, such as `INT`, to a process.
pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
