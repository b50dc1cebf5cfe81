//! Timing whole processes.

use anyhow::{Result, bail, ensure};
use judge_tests::run::{Limits, run};
use judge_tests::text;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Program {
    pub label: &'static str,
    pub path: PathBuf,
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Sink {
    Null,
    Pipe,
    File,
}

impl Program {
    /// This benchmark, run again with arguments.
    pub fn own(label: &'static str, arguments: &[&str]) -> Result<Program> {
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Ok(Program { label, path: std::env::current_exe()?, arguments })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        command
    }

    fn milliseconds(&self, input: &Path, sink: Sink) -> Result<f64> {
        let mut command = self.command();
        command.stdin(File::open(input)?).stdout(match sink {
            Sink::Null => Stdio::null(),
            Sink::Pipe => Stdio::piped(),
            Sink::File => tempfile::tempfile()?.into(),
        });
        let began = Instant::now();
        let mut child = command.spawn()?;
        child.stdout.take().map(|pipe| text::for_each_block(pipe, |_| Ok(()))).transpose()?;
        ensure!(child.wait()?.success(), "{} failed", self.label);
        Ok(began.elapsed().as_secs_f64() * 1e3)
    }
}

/// Checks that all print what the first prints, then prints a row for each, with ratios to the
/// first.
pub fn compare(title: &str, programs: &[Program], input: &Path, sinks: &[Sink]) -> Result<()> {
    let (mut digests, mut peaks) = (Vec::new(), Vec::new());
    for program in programs {
        let limits = Limits { output: u64::MAX, ..Limits::default() };
        let (run, stdout) = run(program.command(), File::open(input)?, limits)?;
        if let Some(failure) = run.failure() {
            bail!("{title}: {} failed: {failure}", program.label);
        }
        digests.push(text::sha256(stdout)?);
        ensure!(digests.last() == digests.first(), "{title}: {} is wrong", program.label);
        peaks.push(run.usage.peak_memory as f64 / 1048576.0);
    }
    let times: Vec<_> =
        sinks.iter().map(|&x| medians(programs, input, x)).collect::<Result<_>>()?;
    for (index, program) in programs.iter().enumerate() {
        let cell =
            |times: &Vec<f64>| format!("{:9.2} {:6.1}×", times[index], times[0] / times[index]);
        let cells: Vec<_> = times.iter().map(cell).collect();
        let title = if index == 0 { title } else { "" };
        println!("{title:30} {:8} {} {:8.1}", program.label, cells.join(" "), peaks[index]);
    }
    Ok(())
}

pub fn print_heading(title: &str, sinks: &[&str]) {
    let sinks: String = sinks.iter().map(|sink| format!("{:>18}", format!("{sink}, ms"))).collect();
    println!("\n{title:39}{sinks} peak MiB");
}

/// The programs take turns, so that a noisy moment slows them all.
fn medians(programs: &[Program], input: &Path, sink: Sink) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); programs.len()];
    for round in 0..101 {
        for (times, program) in times.iter_mut().zip(programs) {
            if times.iter().sum::<f64>() < if round < 5 { 2000.0 } else { 300.0 } {
                times.push(program.milliseconds(input, sink)?);
            }
        }
    }
    Ok(times.into_iter().map(median).collect())
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
