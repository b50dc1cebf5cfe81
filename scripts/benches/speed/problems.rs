//! Each problem at the judge's size and at a large one, beside plain Rust.

use crate::measure::{Program, Sink, compare, print_heading};
use anyhow::{Result, ensure};
use judge_tests::Workspace;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each problem's inputs, with a title for each.
fn inputs() -> Vec<(&'static str, Vec<(String, String)>)> {
    let plain = |texts: &[&str]| texts.iter().map(|&text| (text.into(), text.into())).collect();
    let mut random = fastrand::Rng::with_seed(2027);
    let mut board = |size: usize, [free, blocked]: [char; 2]| -> String {
        let cell = |at| {
            if at % (size + 1) == size {
                '\n'
            } else if random.u8(..10) == 0 {
                blocked
            } else {
                free
            }
        };
        (0..size * (size + 1)).map(cell).collect()
    };
    let blocked =
        [14, 15].map(|n| (format!("{n}, 10% blocked"), format!("{n}\n{}", board(n, ['*', '.']))));
    vec![
        ("permutations", plain(&["7", "11"])),
        ("n-queens", plain(&["9", "14"])),
        ("aoj-itp2-5-d", plain(&["9", "11"])),
        ("luogu-p1706", plain(&["9", "11"])),
        ("cses-1622", plain(&["abcdefgh", "abcdefghijk", "aaaabbbcccddef"])),
        ("luogu-p1219", plain(&["13", "16"])),
        ("luogu-p1562", blocked.into()),
        // The judge's size is the only size that these two have.
        ("cses-1624", vec![("10% blocked".into(), board(8, ['.', '*']))]),
        ("aoj-alds1-13-a", vec![("sample".into(), "2\n2 2\n5 3\n".into())]),
    ]
}

pub fn print(workspace: &Workspace) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, input) = (folder.path(), &folder.path().join("input"));
    print_heading("problem and input", &["null device", "pipe", "file"]);
    for (name, inputs) in inputs() {
        let program = |label, path| Program { label, path, arguments: Vec::new() };
        let build = |label, arguments: &[&str]| -> Result<Program> {
            let mut cargo = workspace.cargo();
            cargo.args(["build", "--release", "--message-format=json", "--package", name]);
            let copy = executable(folder, label);
            fs::copy(workspace.run_build(cargo.args(arguments), name)?, &copy)?;
            Ok(program(label, copy))
        };
        let crate_folder = workspace.crates().join(name);
        let mut programs = vec![
            match crate_folder.join("examples/brute.rs").is_file() {
                true => build("plain", &["--example=brute"])?,
                false => Program::own("plain", &["baseline", name])?,
            },
            build("cargo", &[])?,
            program("bundle", build_bundle(name, folder)?),
        ];
        if fs::read_to_string(crate_folder.join("src/main.rs"))?.contains("queens::") {
            programs.push(build("portable", &["--features=contest-kit/portable"])?);
        }
        for (title, text) in inputs {
            fs::write(input, text)?;
            compare(
                &format!("{name} {title}"),
                &programs,
                input,
                &[Sink::Null, Sink::Pipe, Sink::File],
            )?;
        }
    }
    Ok(())
}

fn executable(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

fn build_bundle(name: &str, folder: &Path) -> Result<PathBuf> {
    let (source, program) = (folder.join("bundle.rs"), executable(folder, "bundle"));
    let mut judge = Command::new(env!("CARGO_BIN_EXE_scripts"));
    judge.args(["bundle", name, "--no-check", "-o"]).arg(&source);
    let mut rustc = Command::new("rustc");
    rustc.args(["-O", "--edition=2021", "-o"]).args([&program, &source]);
    for mut command in [judge, rustc] {
        ensure!(command.output()?.status.success(), "{command:?} failed");
    }
    Ok(program)
}
