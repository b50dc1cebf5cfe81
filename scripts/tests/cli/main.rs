//! `cargo judge`, run as a user runs it, in throwaway workspaces.

#[path = "../../../judge-tests/tests/support/sandbox.rs"]
mod sandbox;

mod add;
mod bundle;
mod caveats;
mod choice;
mod clipboard;
mod dependencies;
mod faithful;
mod import;
mod listen;
mod new;
mod refusals;
mod rehearsal;
mod run;
mod session;
mod shipped;
mod snippet;
mod stress;
mod test;
mod watch;

use assert_cmd::assert::{Assert, OutputAssertExt};
use sandbox::Sandbox;
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_scripts");

impl Sandbox {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env("CARGO_TARGET_DIR", self.path("built"))
            .env_remove("RUST_BACKTRACE");
        command
    }

    /// Runs `cargo judge` with these arguments in the sandbox.
    fn judge(&self, arguments: &[&str]) -> Assert {
        self.command(arguments).assert()
    }

    fn judge_with_stdin(&self, arguments: &[&str], stdin: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(arguments)).write_stdin(stdin).assert()
    }

    fn case_files(&self, problem: &str) -> Vec<String> {
        let files = self.workspace.cases().join(problem).read_dir().unwrap();
        let mut names: Vec<_> =
            files.map(|x| x.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The input and the answer of each case, sorted. An input with no answer fails the test.
    fn case_texts(&self, problem: &str) -> Vec<[String; 2]> {
        let read = |name, end| self.read(&format!("judge-tests/cases/{problem}/{name}.{end}"));
        let files = self.case_files(problem);
        let names = files.iter().filter_map(|file| file.strip_suffix(".in"));
        let mut texts: Vec<_> = names.map(|name| [read(name, "in"), read(name, "out")]).collect();
        texts.sort();
        texts
    }
}

/// The source of a program that reads a number `n` and prints the value of the expression `body`.
fn printing(body: &str) -> String {
    let read = "std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap()";
    format!("fn main() {{ let n: u32 = {read}; println!(\"{{}}\", {body}) }}")
}

fn stdout(assert: Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

/// Compiles `source` in `folder` with bare rustc, which must not warn. Returns the executable.
fn compile(rustc: &mut Command, folder: &Path, source: &str) -> PathBuf {
    let (file, program) = (folder.join("main.rs"), folder.join("main.exe"));
    std::fs::write(&file, source).unwrap();
    rustc.arg(file).arg("-o").arg(&program).assert().success().stderr("");
    program
}

fn rustc(edition: &str) -> Command {
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition", edition]);
    rustc
}
