//! The programs that the I/O table times: each job through the library, std and proconio.

use contest_kit::io;
use std::io::{BufWriter, Read, Write};

pub const DATA: [&str; 6] = ["small", "medium", "large", "negative", "words", "grid"];
const NUMBERS: usize = 10_000_000;
const WORDS: usize = 1_000_000;
const SIDE: usize = 5000;

/// Cheap enough to leave the time to the writing.
fn random() -> impl Iterator<Item = u64> {
    (1..).map(|index: u64| {
        let mixed = index.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 1
    })
}

/// Writes the data set, an item a line, with `$line`.
macro_rules! write_data {
    ($data:expr, |$item:ident| $line:expr) => {{
        let numbers = random().take(NUMBERS).map(|bits| bits as i64);
        let text = |symbols: &[u8]| -> String {
            let symbol = |bits| symbols[(bits >> 40) as usize % symbols.len()] as char;
            random().take(2 * SIDE).map(symbol).collect()
        };
        let (letters, cells) = (text(b"abcdefghijklmnopqrstuvwxyz"), text(b".#"));
        let start = |bits| (bits >> 40) as usize % 4096;
        let word = |bits| &letters[start(bits)..][..1 + (bits >> 59) as usize];
        let row = |bits| &cells[start(bits)..][..SIDE];
        match $data {
            "small" => numbers.map(|bits| bits >> 53).for_each(|$item| _ = $line),
            "medium" => numbers.map(|bits| bits >> 45).for_each(|$item| _ = $line),
            "large" => numbers.map(|bits| bits >> 3).for_each(|$item| _ = $line),
            "negative" => numbers.map(|bits| bits << 1 >> 33).for_each(|$item| _ = $line),
            "words" => random().take(WORDS).map(word).for_each(|$item| _ = $line),
            _ => random().take(SIDE).map(row).for_each(|$item| _ = $line),
        }
    }};
}

/// Reads the data set with these three expressions, and prints a checksum.
macro_rules! read_data {
    ($data:expr, $number:expr, $word:expr, $grid:expr) => {{
        let mix = |sum: i64, value: i64| sum.rotate_left(1) ^ value;
        let ends = |text: &[u8]| text.len() as i64 + i64::from(text[0] ^ text[text.len() - 1]);
        let checksum = match $data {
            "words" => (0..WORDS).fold(0, |sum, _| mix(sum, ends($word.as_ref()))),
            "grid" => $grid.iter().fold(0, |sum, row: &Vec<u8>| mix(sum, ends(row))),
            _ => (0..NUMBERS).fold(0, |sum, _| mix(sum, $number)),
        };
        println!("{checksum}");
    }};
}

pub fn run(program: &str, data: &str) {
    match program {
        "write-kit" => io::run(|_, output| write_data!(data, |item| output.line(item))),
        "write-std" => {
            let mut output = BufWriter::new(std::io::stdout().lock());
            write_data!(data, |item| writeln!(output, "{item}").unwrap());
        }
        "read-kit" => io::run(|input, _| {
            read_data!(data, input.read(), input.word(), input.grid(SIDE, SIDE, ""));
        }),
        "read-std" => {
            let mut text = String::new();
            std::io::stdin().read_to_string(&mut text).unwrap();
            let mut words = text.split_ascii_whitespace();
            read_data!(
                data,
                words.next().unwrap().parse().unwrap(),
                words.next().unwrap(),
                words.map(|row| row.as_bytes().to_vec()).collect::<Vec<_>>()
            );
        }
        "read-proconio" => {
            use proconio::{marker::Bytes, read_value, source::once::OnceSource};
            let mut source = OnceSource::new(std::io::stdin().lock());
            read_data!(
                data,
                read_value!(from &mut source, i64),
                read_value!(from &mut source, String),
                read_value!(from &mut source, [Bytes; SIDE])
            );
        }
        _ => panic!("no program named {program}"),
    }
}
