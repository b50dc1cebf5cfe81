//! What `bundle --copy` and `watch --copy` put on the clipboard, and what they say of it.

use crate::sandbox::Sandbox;
use crate::session::Session;
use crate::watch::watch;
use crate::{printing, stdout};
use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A sandbox with an X server of its own, and so with a clipboard that nothing else uses. Each of
/// its problems has one case, in which the input and the answer are 1.
struct Desktop {
    sandbox: Sandbox,
    server: Child,
    display: String,
}

impl Desktop {
    fn with_problems(names: &[&str]) -> Desktop {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).stderr(Stdio::null());
        let mut server = xvfb.stdout(Stdio::piped()).spawn().unwrap();
        let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap();
        let sandbox = Sandbox::new();
        for name in names {
            sandbox.case(name, "1", "1", "1\n");
            sandbox.problem(name, "", &printing("n /* 字 */"));
        }
        Desktop { sandbox, server, display: format!(":{}", number.unwrap()) }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env("DISPLAY", &self.display);
        command
    }

    fn watch(&self, stdin: Stdio) -> Session {
        let mut command = self.command(&["watch", "--copy", "--port=0"]);
        command.stdin(stdin);
        watch(command)
    }

    fn save(&self, problem: &str, body: &str) {
        self.sandbox.write(format!("crates/{problem}/src/main.rs"), printing(body));
    }

    fn paste(&self) -> String {
        let mut xclip = Command::new("xclip");
        xclip.args(["-out", "-selection", "clipboard", "-display", &self.display]);
        stdout(xclip.assert().success())
    }

    fn assert_holds(&self, body: &str) {
        assert!(self.paste().starts_with(&printing(body)), "{body} is not in {}", self.paste());
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this signal lets the server remove its socket.
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        let _ = self.server.wait();
    }
}

/// What `watch` prints up to its next line about the clipboard, which must end with `ending`.
fn until_last_line(session: &Session, ending: &str) -> String {
    let said = session.until("clipboard");
    assert!(said.trim_end().ends_with(ending), "{said}");
    said
}

#[test]
#[ignore = "needs Xvfb and xclip; .ci/run runs it"]
fn bundle_copies_what_it_would_print() {
    let desktop = Desktop::with_problems(&["a"]);
    desktop.command(&["bundle", "--copy"]).assert().success().stdout("");
    assert_eq!(desktop.paste(), stdout(desktop.sandbox.judge(&["bundle"])));
    let without_display = desktop.command(&["bundle", "--copy"]).env_remove("DISPLAY").assert();
    without_display.failure().stderr(contains("out of date"));
    desktop.save("a", "n + 1");
    let anyway = desktop.command(&["bundle", "a", "--copy", "--anyway"]).assert().success();
    anyway.stderr(contains("a is on the clipboard, but it did not pass\n"));
    desktop.assert_holds("n + 1");
}

#[test]
#[ignore = "needs Xvfb and xclip; .ci/run runs it"]
fn watch_shows_one_table_and_its_score_only_once_it_has_copied() {
    let desktop = Desktop::with_problems(&["a"]);
    let session = desktop.watch(Stdio::null());
    desktop.save("a", "n * n");
    let said = until_last_line(&session, "1 passed, 0 failed; a is on the clipboard");
    assert_eq!([" MiB", "0 failed"].map(|part| said.matches(part).count()), [1, 1], "{said}");
    desktop.assert_holds("n * n");
    desktop.save("a", "dbg!(n)");
    until_last_line(&session, "a is on the clipboard, but it writes to stderr");

    desktop.save("a", "n + !cfg!(debug_assertions) as u32");
    let said = until_last_line(&session, "`cargo judge bundle a --copy --anyway` copies a");
    assert!(said.contains("as a judge runs it:\n1  wrong answer"), "{said}");
    drop(session);
    desktop.assert_holds("dbg!(n)");
}

#[test]
#[ignore = "needs Xvfb and xclip; .ci/run runs it"]
fn enter_copies_whatever_compiles_as_on_the_judge() {
    let desktop = Desktop::with_problems(&["a"]);
    let session = desktop.watch(Stdio::piped());
    // The second fails only under the overflow checks, which the bundle does not have.
    for body in ["n + 1", "n - 2 + 2"] {
        desktop.save("a", body);
        until_last_line(&session, "; press Enter to copy a anyway");
        session.press_enter();
        until_last_line(&session, "a is on the clipboard, but it did not pass");
        desktop.assert_holds(body);
    }
    desktop.save("a", "{ #[cfg(not(debug_assertions))] let n: () = n; n }");
    until_last_line(&session, "out of date: it has an earlier bundle, of a");
    session.press_enter();
    until_last_line(&session, "out of date: it has an earlier bundle, of a");
    desktop.assert_holds("n - 2 + 2");
}

#[test]
#[ignore = "needs Xvfb and xclip; .ci/run runs it"]
fn saving_several_problems_leaves_the_clipboard_with_the_one_in_hand() {
    let desktop = Desktop::with_problems(&["a", "b", "c"]);
    let session = desktop.watch(Stdio::null());
    desktop.save("b", "n * 1");
    until_last_line(&session, "b is on the clipboard");
    desktop.save("a", "n / 1");
    desktop.save("c", "n + 0");
    let said = until_last_line(&session, "b is on the clipboard");
    assert_eq!(said.matches("1 passed, 0 failed\n").count(), 2, "{said}");
    desktop.assert_holds("n * 1");
}

#[test]
#[ignore = "needs Xvfb and xclip; .ci/run runs it"]
fn a_file_that_only_the_bundle_reads_is_watched() {
    let desktop = Desktop::with_problems(&["a"]);
    let session = desktop.watch(Stdio::null());
    desktop.sandbox.write("far.rs", "// first\n");
    let module = "#[cfg(not(debug_assertions))] #[path = \"../../../far.rs\"] mod far;";
    desktop.sandbox.write("crates/a/src/main.rs", format!("{module}\n{}", printing("n")));
    until_last_line(&session, "a is on the clipboard");
    desktop.sandbox.write("far.rs", "pub const SECOND: u8 = 2;\n");
    until_last_line(&session, "a is on the clipboard");
    assert!(desktop.paste().contains("SECOND"), "{}", desktop.paste());
}

#[test]
fn without_a_stdin_watch_goes_on_and_names_the_command_in_place_of_enter() {
    let sandbox = Sandbox::new();
    sandbox.case("a", "1", "1", "1\n");
    sandbox.problem("a", "", "");
    let mut command = sandbox.command(&["watch", "--copy", "--port=0"]);
    command.stdin(Stdio::null());
    let session = watch(command);
    sandbox.write("crates/a/src/main.rs", printing("n + 1"));
    until_last_line(
        &session,
        "nothing was copied; `cargo judge bundle a --copy --anyway` copies a",
    );
}
