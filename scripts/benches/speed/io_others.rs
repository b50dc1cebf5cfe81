//! The I/O table's jobs through std and through proconio.

use proconio::{read_value, source::once::OnceSource};
use std::io::{BufWriter, Write, read_to_string, stdin, stdout};

include!("programs/numbers.rs");

pub fn with_std(job: &str) {
    let text = read_to_string(stdin()).unwrap();
    let mut words = text.split_ascii_whitespace();
    let mut word = || words.next().unwrap();
    let rounds = 0..word().parse::<u64>().unwrap();
    let mut output = BufWriter::with_capacity(1 << 16, stdout().lock());
    let checksum = match job {
        "integers" => rounds.fold(0, |sum, _| mix(sum, word().parse().unwrap())),
        "floats" => rounds.map(|_| word().parse::<f64>().unwrap()).sum::<f64>() as i64,
        "words" => rounds.map(|_| word().len() as i64).sum(),
        "lines" | "line-bytes" => text.lines().skip(1).map(|line| line.len() as i64).sum(),
        "commands" => rounds.map(|_| word().len() as i64 + word().parse::<i64>().unwrap()).sum(),
        "write-integers" => {
            return rounds.for_each(|at| writeln!(output, "{}", integer(at)).unwrap());
        }
        "write-floats" => {
            return rounds.for_each(|at| writeln!(output, "{:.12}", float(at)).unwrap());
        }
        _ => panic!("no job named {job}"),
    };
    writeln!(output, "{checksum}").unwrap();
}

pub const PROCONIO_JOBS: [&str; 4] = ["integers", "floats", "words", "commands"];

pub fn with_proconio(job: &str) {
    let mut source = OnceSource::new(stdin().lock());
    macro_rules! read {
        ($kind:ty) => {
            read_value!(from &mut source, $kind)
        };
    }
    let rounds = 0..read!(u64);
    let checksum = match job {
        "integers" => rounds.fold(0, |sum, _| mix(sum, read!(i64))),
        "floats" => rounds.map(|_| read!(f64)).sum::<f64>() as i64,
        "words" => rounds.map(|_| read!(String).len() as i64).sum(),
        "commands" => rounds.map(|_| read!(String).len() as i64 + read!(i64)).sum(),
        _ => panic!("no job named {job}"),
    };
    println!("{checksum}");
}
