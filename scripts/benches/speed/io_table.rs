//! The library's two runners beside a peer's, std's and proconio's.

use crate::io_others::PROCONIO_JOBS;
use crate::measure::{Program, compare, print_heading};
use anyhow::Result;
use fastrand::Rng;
use std::fs::{self, File};
use std::io::{BufWriter, Write};

const COUNT: usize = 2_000_000;

/// A title, a job, and a way to make each item of its input.
type Row = (&'static str, &'static str, fn(&mut Rng) -> String);

const ROWS: [Row; 13] = [
    ("read single digits", "integers", |random| format!("{} ", random.u8(..10))),
    ("read up to 1,000", "integers", |random| format!("{} ", random.u32(1..=1000))),
    ("read up to 200,000", "integers", |random| format!("{} ", random.u32(1..=200_000))),
    ("read within ±10⁹", "integers", |random| {
        format!("{} ", random.i64(-1_000_000_000..=1_000_000_000))
    }),
    ("read up to 10¹⁸", "integers", |random| format!("{} ", random.u64(..=10u64.pow(18)))),
    ("read 1 to 18 digits", "integers", |random| {
        let digits = random.u32(1..=18);
        format!("{} ", random.u64(..10u64.pow(digits)))
    }),
    ("read floats, 6 decimals", "floats", |random| format!("{:.6} ", random.f64() * 2e3 - 1e3)),
    ("read words", "words", |random| word(random, 16) + " "),
    ("read a word and a number", "commands", |random| {
        format!("{} {}\n", word(random, 6), random.u32(..1_000_000_000))
    }),
    ("read lines", "lines", line),
    ("read lines as bytes", "line-bytes", line),
    ("write within ±10⁹", "write-integers", |_| String::new()),
    ("write floats, 12 decimals", "write-floats", |_| String::new()),
];

fn word(random: &mut Rng, longest: usize) -> String {
    (0..random.usize(1..=longest)).map(|_| random.lowercase()).collect()
}

fn line(random: &mut Rng) -> String {
    format!("{} {}\n", word(random, 20), word(random, 20))
}

pub fn print() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, input) = (folder.path(), &folder.path().join("input"));
    fs::write(folder.join("numbers.rs"), include_str!("programs/numbers.rs"))?;
    let compile = |runner: &str| {
        let source = format!("{}use contest_kit::{runner}::run;\n", include_str!("programs/io.rs"));
        Program::compile(&source, &["snippet", runner], &folder.join(format!("{runner}.rs")))
    };
    let (io, fast_io) = (compile("io")?, compile("fast_io")?);
    print_heading("input and output", &["peer", "std", "proconio"]);
    for (title, job, item) in ROWS {
        let mut random = Rng::with_seed(2027);
        // A child's peak memory is never reported as less than this process's, so the text goes
        // straight to the file.
        let mut file = BufWriter::new(File::create(input)?);
        writeln!(file, "{COUNT}")?;
        (0..COUNT).try_for_each(|_| file.write_all(item(&mut random).as_bytes()))?;
        file.flush()?;
        let rivals = [
            Program::peer(job),
            Some(Program::own(&["std", job])?),
            Some(Program::own(&["proconio", job])?).filter(|_| PROCONIO_JOBS.contains(&job)),
        ];
        let ours = [
            (format!("{title:26}io"), Program::new(&io.path, &[job])),
            (format!("{:26}fast_io", ""), Program::new(&fast_io.path, &[job])),
        ];
        compare(&ours, &rivals, input)?;
    }
    Ok(())
}
