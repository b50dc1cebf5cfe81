//! How long each `cargo judge` verb takes.

use crate::checkout::{Checkout, timed};
use crate::measure::median;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::Write;
use std::net::TcpStream;
use std::time::{Duration, Instant};

const TEMPLATE: &str = include_str!("../../templates/main.rs");

pub fn print(copy: &Checkout) -> Result<()> {
    println!("\nthe first `cargo judge`: {:.1} s", copy.time("--help", true)? / 1e3);
    add_problems(copy)?;
    let few = rows(copy, "few")?;
    let names = (copy.workspace.problem_names()?.len()..200).map(|x| format!(" filler-{x}"));
    copy.time(&format!("new{}", names.collect::<String>()), true)?;
    println!("\n{:44} {:>8} {:>18}", "cargo judge", "ms", "200 problems, ms");
    for ((title, few), (_, many)) in few.into_iter().zip(rows(copy, "many")?) {
        println!("{title:44} {few:8.0} {many:18.0}");
    }
    Ok(())
}

/// Makes the problems that are timed: with three cases, with a thousand, and with a large output.
fn add_problems(copy: &Checkout) -> Result<()> {
    copy.time("new three thousand large", true)?;
    for (name, count) in [("three", 3), ("thousand", 1000)] {
        for case in 0..count {
            copy.write(format!("judge-tests/cases/{name}/{case}.in"), format!("1\n{case}\n"))?;
            copy.write(format!("judge-tests/cases/{name}/{case}.out"), format!("{case}\n"))?;
        }
    }
    // The first `stress` only writes the templates of the generator and the brute force.
    copy.time("stress three", false)?;
    copy.write("pasted", "1\n7\n---\n7\n")?;
    let permutations = fs::read(copy.workspace.crates().join("permutations/src/main.rs"))?;
    copy.write("crates/large/src/main.rs", permutations)?;
    timed(&mut copy.cargo("add --offline --package large itoa"), true)?;
    copy.write("judge-tests/cases/large/1.in", "10\n")
}

/// Each row's title and median milliseconds. `tag` sets apart the problems that one call makes.
fn rows(copy: &Checkout, tag: &str) -> Result<Vec<(String, f64)>> {
    let mut rows = Vec::new();
    let mut row = |title: &str, time: &mut dyn FnMut(usize) -> Result<f64>| -> Result<()> {
        rows.push((title.to_string(), median((0..5).map(time).collect::<Result<_>>()?)));
        Ok(())
    };
    row("new", &mut |round| copy.time(&format!("new {tag}-{round}"), true))?;
    row("import, 3 cases", &mut |round| {
        copy.time(&format!("import {tag}-{round} judge-tests/cases/three"), true)
    })?;
    row("add", &mut |round| {
        let pasted = File::open(copy.workspace.root.join("pasted"))?;
        Ok(timed(copy.cargo(&format!("judge add {tag}-{round}")).stdin(pasted), true)?.0)
    })?;
    row("listen, from a request to its crate", &mut |round| {
        listen(copy, &format!("{tag} {round}"))
    })?;

    // Each edit changes the code, so that no build can skip it.
    let mut edits = (1000..).map(|number| {
        let source =
            TEMPLATE.replace("let numbers", &format!("assert!(n != {number});\nlet numbers"));
        copy.write("crates/three/src/main.rs", source)
    });
    let mut edit = || edits.next().context("the edits never end")?;
    row("(cargo build, after an edit)", &mut |_| {
        edit().and_then(|()| Ok(timed(&mut copy.cargo("build -p three"), true)?.0))
    })?;
    row("test, 3 cases, after an edit", &mut |_| {
        edit().and_then(|()| copy.time("test three", true))
    })?;
    for (title, arguments, last_line) in [
        ("watch, from a save to the verdict", "watch --port=0", "3 passed"),
        ("watch, from a save to the clipboard", "watch --port=0 --copy", "clipboard"),
    ] {
        let mut watch = copy.start(arguments)?;
        watch.until("watching")?;
        row(title, &mut |_| {
            // A person does not save again before `watch` is idle.
            std::thread::sleep(Duration::from_millis(200));
            let began = Instant::now();
            let line = edit().and_then(|()| watch.until(last_line))?;
            // Where there is no clipboard, there is no figure.
            let has_failed = line.contains("out of date");
            Ok(if has_failed { f64::NAN } else { began.elapsed().as_secs_f64() * 1e3 })
        })?;
    }

    for (title, arguments) in [
        ("run, 1 case", "run three 1"),
        ("test, 1,000 cases", "test thousand"),
        ("test, 8 interactive cases", "test kattis-guess"),
        ("stress, 1,000 rounds", "stress three"),
        ("snippet io", "snippet io"),
        ("bundle the template --no-check", "bundle three --no-check"),
        ("bundle the template", "bundle three"),
    ] {
        row(title, &mut |_| copy.time(arguments, true))?;
    }
    let mut answer = Vec::new();
    contest_kit::permutations::for_each(1..=10, |items| {
        items.iter().for_each(|item| write!(answer, "{item} ").unwrap());
        answer.push(b'\n');
    });
    for (title, is_right) in
        [("test, 80 MB, right", true), ("test, 80 MB, wrong at the end", false)]
    {
        *answer.iter_mut().nth_back(2).context("no answer")? ^= u8::from(!is_right);
        fs::write(copy.workspace.cases().join("large/1.out"), &answer)?;
        row(title, &mut |_| copy.time("test large", is_right))?;
    }
    Ok(rows)
}

/// The milliseconds from a request to the line that reports its crate.
fn listen(copy: &Checkout, title: &str) -> Result<f64> {
    let mut listen = copy.start("listen --port=0")?;
    let greeting = listen.until("listening")?;
    let address = greeting.split(' ').nth(2).context("no address")?.trim_end_matches(':');
    let body = format!(r#"{{"name": "page {title}", "tests": [{{"input": "1", "output": "1"}}]}}"#);
    let head = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
    let (began, mut stream) = (Instant::now(), TcpStream::connect(address)?);
    write!(stream, "POST / HTTP/1.1\r\n{head}\r\n\r\n{body}")?;
    listen.until("made")?;
    Ok(began.elapsed().as_secs_f64() * 1e3)
}
