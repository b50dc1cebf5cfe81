//! Timing whole processes.

use anyhow::{Result, bail, ensure};
use judge_tests::run::{Limits, run};
use judge_tests::text;
use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// How many characters the first column of a table has.
const TITLE_WIDTH: usize = 33;

/// An executable to time, with its arguments.
pub struct Program {
    pub path: PathBuf,
    arguments: Vec<String>,
}

/// What a program's stdin and stdout are while it is timed.
#[derive(Clone, Copy)]
enum Streams {
    Pipes,
    /// From a file to the null device, which leaves the kernel least to do.
    Direct,
}

impl Program {
    pub fn new(path: &Path, arguments: &[&str]) -> Program {
        Program {
            path: path.into(),
            arguments: arguments.iter().map(ToString::to_string).collect(),
        }
    }

    /// This benchmark's own executable, run again with `arguments`.
    pub fn own(arguments: &[&str]) -> Result<Program> {
        Ok(Program::new(&std::env::current_exe()?, arguments))
    }

    /// The program of this name in the folder that `PEERS` names, if there is one.
    pub fn peer(name: &str) -> Option<Program> {
        let path = Path::new(&std::env::var_os("PEERS")?).join(name).with_extension(EXE_EXTENSION);
        path.is_file().then(|| Program::new(&path, &[]))
    }

    /// Writes `source` to `file`, followed by what `cargo judge` prints for `verb`, and compiles
    /// it as a judge does.
    pub fn compile(source: &str, verb: &[&str], file: &Path) -> Result<Program> {
        let printed = Command::new(env!("CARGO_BIN_EXE_scripts")).args(verb).output()?;
        ensure!(printed.status.success(), "{}", String::from_utf8_lossy(&printed.stderr));
        fs::write(file, [source.as_bytes(), &printed.stdout].concat())?;
        let (mut rustc, path) = (Command::new("rustc"), file.with_extension(EXE_EXTENSION));
        ensure!(rustc.args(["-O", "--edition=2021", "-o"]).args([&path, file]).status()?.success());
        Ok(Program::new(&path, &[]))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        command
    }

    /// The hash of the program's output, and its peak memory in MiB.
    fn examine(&self, input: &Path) -> Result<(String, f64)> {
        let limits = Limits { output: u64::MAX, ..Limits::default() };
        let (run, stdout) = run(self.command(), File::open(input)?, limits)?;
        if let Some(failure) = run.failure() {
            bail!("{:?} failed: {failure}", self.command());
        }
        Ok((text::sha256(stdout)?, run.usage.peak_memory as f64 / 1048576.0))
    }

    fn milliseconds(&self, input: &Path, streams: Streams) -> Result<f64> {
        let (mut command, file) = (self.command(), File::open(input)?);
        match streams {
            Streams::Pipes => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
            Streams::Direct => command.stdin(file.try_clone()?).stdout(Stdio::null()),
        };
        let began = Instant::now();
        let mut child = command.spawn()?;
        if let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) {
            std::thread::scope(|scope| {
                scope.spawn(move || text::for_each_block(file, |x| stdin.write_all(x)));
                text::for_each_block(stdout, |_| Ok(()))
            })?;
        }
        ensure!(child.wait()?.success(), "{command:?} failed");
        Ok(began.elapsed().as_secs_f64() * 1e3)
    }
}

/// Prints the heading of a table whose rows [`compare`] prints.
pub fn print_heading(title: &str, rivals: &[&str]) {
    let group: String = ["ms"].iter().chain(rivals).map(|name| format!("{name:>9}")).collect();
    let width = group.len();
    println!(
        "\n{:TITLE_WIDTH$}{:>width$} |{:>width$} |",
        "", "through pipes", "file to null device"
    );
    println!("{title:TITLE_WIDTH$}{group} |{group} |  MiB");
}

/// Checks that all the programs print the same text, and times them together. Then it prints a row
/// for each of `ours`: its title, its time, the rivals' times as multiples of that, and its peak
/// memory. A rival that is missing leaves its column empty.
pub fn compare(ours: &[(String, Program)], rivals: &[Option<Program>], input: &Path) -> Result<()> {
    let programs: Vec<_> = ours.iter().map(|row| &row.1).chain(rivals.iter().flatten()).collect();
    let results: Vec<_> = programs.iter().map(|x| x.examine(input)).collect::<Result<_>>()?;
    for (program, (digest, _)) in programs.iter().zip(&results) {
        ensure!(*digest == results[0].0, "{}: {:?} differs", ours[0].0, program.command());
    }
    let piped = medians(&programs, input, Streams::Pipes)?;
    let direct = medians(&programs, input, Streams::Direct)?;
    for (row, (title, _)) in ours.iter().enumerate() {
        print!("{title:TITLE_WIDTH$}");
        for times in [&piped, &direct] {
            let mut ratios = times[ours.len()..].iter().map(|x| format!("{:.2}×", x / times[row]));
            print!("{:9.1}", times[row]);
            for rival in rivals {
                print!("{:>9}", rival.as_ref().and_then(|_| ratios.next()).unwrap_or_default());
            }
            print!(" |");
        }
        println!("{:5.0}", results[row].1);
    }
    Ok(())
}

/// Each program's median time in milliseconds. The programs take turns, so that a noisy moment
/// slows them all, and a slow program gets fewer turns.
fn medians(programs: &[&Program], input: &Path, streams: Streams) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); programs.len()];
    for round in 0..101 {
        for (times, program) in times.iter_mut().zip(programs) {
            if times.iter().sum::<f64>() < if round < 5 { 1000.0 } else { 300.0 } {
                times.push(program.milliseconds(input, streams)?);
            }
        }
    }
    Ok(times.into_iter().map(median).collect())
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
