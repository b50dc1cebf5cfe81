//! Each `cargo judge` verb, through the alias, in a fresh copy of the workspace.

use crate::measure::median;
use anyhow::{Context, Result, ensure};
use judge_tests::Workspace;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

struct Checkout(Workspace);

pub fn print(real: &Workspace) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for top in ["Cargo.toml", "Cargo.lock", ".cargo", "crates", "judge-tests", "scripts"] {
        for entry in walkdir::WalkDir::new(real.root.join(top)) {
            let from = entry?.into_path();
            let to = folder.path().join(from.strip_prefix(&real.root)?);
            if from.is_dir() { fs::create_dir(to)? } else { fs::copy(from, to).map(drop)? }
        }
    }
    let copy = Checkout(Workspace::find(folder.path())?);
    println!("\nthe first `cargo judge`: {:.1} s", copy.time("--help", true)? / 1e3);
    copy.add_problems()?;
    let few = copy.rows("few")?;
    let names = (copy.0.problem_names()?.len()..200).map(|number| format!(" filler-{number}"));
    copy.time(&format!("new{}", names.collect::<String>()), true)?;
    println!("{:48} {:>12} {:>16}", "cargo judge", "ms", "200 problems, ms");
    for ((title, few), (_, many)) in few.into_iter().zip(copy.rows("many")?) {
        println!("{title:48} {few:12.0} {many:16.0}");
    }
    Ok(())
}

impl Checkout {
    fn command(&self, arguments: &str) -> Command {
        let mut cargo = self.0.cargo();
        cargo.arg("judge").args(arguments.split(' ')).env_remove("CARGO_TARGET_DIR");
        cargo
    }

    /// In milliseconds.
    fn time(&self, arguments: &str, succeeds: bool) -> Result<f64> {
        let began = Instant::now();
        let output = self.command(arguments).output()?;
        ensure!(output.status.success() == succeeds, "{}", String::from_utf8_lossy(&output.stderr));
        Ok(began.elapsed().as_secs_f64() * 1e3)
    }

    fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.0.root.join(path), content)?)
    }

    fn add_problems(&self) -> Result<()> {
        self.time("new three thousand large", true)?;
        for (name, count) in [("three", 3), ("thousand", 1000)] {
            for case in 0..count {
                self.write(format!("judge-tests/cases/{name}/{case}.in"), format!("1\n{case}\n"))?;
                self.write(format!("judge-tests/cases/{name}/{case}.out"), format!("{case}\n"))?;
            }
        }
        // The first use writes the templates.
        self.time("stress three", false)?;
        self.write(
            "crates/large/src/main.rs",
            include_str!("../../../crates/permutations/src/main.rs"),
        )?;
        self.write("judge-tests/cases/large/1.in", "10\n")
    }

    fn rows(&self, tag: &str) -> Result<Vec<(String, f64)>> {
        let mut rows = Vec::new();
        let mut row = |title: &str, time: &dyn Fn(usize) -> Result<f64>| -> Result<()> {
            rows.push((title.to_string(), median((0..5).map(time).collect::<Result<_>>()?)));
            Ok(())
        };
        row("new", &|round| self.time(&format!("new {tag}-{round}"), true))?;
        row("import, 3 cases", &|round| {
            self.time(&format!("import {tag}-{round} judge-tests/cases/three"), true)
        })?;
        row("listen, from a request to its crate", &|round| {
            self.listen(&format!("{tag} page {round}"))
        })?;
        row("test, 3 cases, after an edit", &|round| {
            let source = include_str!("../../templates/main.rs");
            self.write("crates/three/src/main.rs", format!("{source}// {tag} {round}\n"))?;
            self.time("test three", true)
        })?;
        for (title, arguments) in [
            ("test, 1,000 cases", "test thousand"),
            ("stress, 1,000 rounds", "stress three"),
            ("snippet queens", "snippet queens"),
            ("bundle n-queens --no-check", "bundle n-queens --no-check"),
            ("bundle cses-1624", "bundle cses-1624"),
        ] {
            row(title, &|_| self.time(arguments, true))?;
        }
        let mut answer = Vec::new();
        contest_kit::permutations::for_each(1..=10, |items| {
            items.iter().for_each(|item| write!(answer, "{item} ").unwrap());
            answer.push(b'\n');
        });
        let manifest =
            fs::read_to_string(self.0.crates().join("three/Cargo.toml"))?.replace("three", "large");
        for is_right in [true, false] {
            *answer.iter_mut().nth_back(2).context("no answer")? ^= u8::from(!is_right);
            self.write("judge-tests/cases/large/1.out", &answer)?;
            for comparison in ["\"exact\"", "\"lines\"", "\"tokens\"", "{ float = 1e-6 }"] {
                self.write("crates/large/Cargo.toml", manifest.replace("\"lines\"", comparison))?;
                let title = format!(
                    "test, 80 MB, {}, {comparison}",
                    if is_right { "right" } else { "wrong" }
                );
                row(&title, &|_| self.time("test large", is_right))?;
            }
        }
        Ok(rows)
    }

    fn listen(&self, title: &str) -> Result<f64> {
        let mut child =
            self.command("listen --port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no stdout")?).lines();
        let greeting = lines.next().context("no greeting")??;
        let address = greeting.split(' ').nth(2).context("no address")?.trim_end_matches(':');
        let body = format!(r#"{{"name": "{title}", "tests": [{{"input": "1", "output": "1"}}]}}"#);
        let head = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let (began, mut stream) = (Instant::now(), TcpStream::connect(address)?);
        write!(stream, "POST / HTTP/1.1\r\n{head}\r\n\r\n{body}")?;
        ensure!(lines.next().context("no report")??.contains("made"));
        let time = began.elapsed().as_secs_f64() * 1e3;
        child.kill()?;
        child.wait()?;
        Ok(time)
    }
}
