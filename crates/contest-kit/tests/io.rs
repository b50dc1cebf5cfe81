//! Input and output against std's parsing and formatting, however the stream is cut up.

use contest_kit::io::{run_on, Input, Readable};
use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::str::FromStr;

/// Hands out at most this many bytes a read.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(self.1);
        self.0.read(&mut buffer[..size])
    }
}

fn try_read<T>(reader: impl Read, read: impl Fn(&mut Input) -> T) -> Result<T, String> {
    let mut value = None;
    run_on(reader, io::sink(), |input, _| value = Some(read(input))).map(|()| value.unwrap())
}

fn read<T: PartialEq + Debug>(text: &str, read: impl Fn(&mut Input) -> T) -> Result<T, String> {
    let whole = try_read(text.as_bytes(), &read);
    for size in [1, 7, 100] {
        let cut = try_read(Trickle(text.as_bytes(), size), &read);
        assert_eq!(cut.as_ref().ok(), whole.as_ref().ok(), "{size} bytes a read");
    }
    whole
}

fn agrees_with_std<T: Readable + FromStr + PartialEq + Debug>(word: &str) {
    assert_eq!(read(word, |input| input.read::<T>()).ok(), word.parse().ok(), "{word}");
}

#[test]
fn integers_agree_with_std_at_every_boundary() {
    let mut words: Vec<String> =
        ["-", "+", "--1", "+-1", "1-", "+3", "03"].map(String::from).into();
    let powers = (0..128).map(|bits| 1u128 << bits).chain((0..39).map(|digits| 10u128.pow(digits)));
    for power in powers {
        for value in [power - 1, power, power + 1].into_iter().filter(|&value| value > 0) {
            words.extend([format!("{value}"), format!("-{value}"), format!("000{value}")]);
        }
    }
    for length in 1..22 {
        for junk in ['/', ':', '.', '\0', 'é'] {
            words.extend((0..length).map(|at| format!("{0:7>at$}{junk}{0:1>1$}", "", length - at)));
        }
    }
    for word in &words {
        agrees_with_std::<i8>(word);
        agrees_with_std::<u32>(word);
        agrees_with_std::<i64>(word);
        agrees_with_std::<u64>(word);
        agrees_with_std::<i128>(word);
        agrees_with_std::<u128>(word);
    }
}

#[test]
fn random_text_splits_as_std_splits_it() {
    let mut random = fastrand::Rng::with_seed(3);
    for pieces in [0, 1, 2, 10, 300, 40_000] {
        let long = "x".repeat(300);
        let choices =
            [" ", "\n", "\r\n", "\t", "\n\n", "-12", "3456789", "字", &long[..pieces % 301]];
        let text: String = (0..pieces).map(|_| random.choice(choices).unwrap()).collect();
        let all = |next: fn(&mut Input) -> String| {
            read(&format!("\u{feff}{text}"), |input| {
                std::iter::from_fn(|| (!input.at_end()).then(|| next(input))).collect::<Vec<_>>()
            })
            .unwrap()
        };
        assert_eq!(all(|input| input.read()), text.split_whitespace().collect::<Vec<_>>());
        let lines: Vec<_> = text.lines().take(text.trim_end().lines().count()).collect();
        assert_eq!(all(|input| input.line()), lines);
    }
}

#[test]
fn a_line_after_a_value_is_its_rest_or_the_next_line() {
    let lines = read("1 \r\n a b\r\n2 c d\n\n3\n\ne", |input| {
        let mut after_value = || (input.read::<u8>(), input.line());
        ([after_value(), after_value(), after_value()].map(|pair| pair.1), input.line())
    });
    assert_eq!(lines.unwrap(), ([" a b", "c d", ""].map(String::from), "e".to_string()));
}

#[test]
fn floats_are_finite() {
    assert_eq!(read("1e3 -.5 7", |input| input.vec(3)), Ok(vec![1000.0, -0.5, 7.0]));
    for word in ["nan", "inf", "1e999", "1,5"] {
        let message = format!("input line 1: expected a number (f64), found \"{word}\"");
        assert_eq!(read(word, |input| input.read::<f64>()), Err(message));
    }
}

#[test]
fn limits_are_exact_and_endless_input_is_refused() {
    assert_eq!(read(&format!("{:0512}", 7), |input| input.read()), Ok(7));
    assert!(read(&format!("{:0513}", 7), |input| input.read::<i32>()).is_err());
    let message = try_read(io::repeat(0), |input| input.read::<u8>()).unwrap_err();
    assert_eq!(
        message,
        format!("input line 1: expected an integer (u8), found \"{}\"...", "\\x00".repeat(24))
    );
    assert!(try_read(io::repeat(0), |input| input.line()).unwrap_err().contains("64 MiB"));
    let message = read("1", |input| input.vec::<u8>(usize::MAX)).unwrap_err();
    assert!(message.ends_with("found the end of input"));
}

#[test]
fn a_read_never_waits_past_its_value() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("waited for more input");
        }
    }
    let values = try_read(b"4\n".chain(&b"a b\n"[..]).chain(&b".#\n"[..]).chain(Silent), |input| {
        (input.read::<u8>(), input.line(), input.grid(1, 2, ""))
    });
    assert_eq!(values, Ok((4, "a b".to_string(), vec![b".#".to_vec()])));
}

#[test]
fn output_agrees_with_std_and_comes_in_whole_blocks() {
    struct Writes(Vec<Vec<u8>>);
    impl Write for Writes {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.push(bytes.to_vec());
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut writes, mut expected) = (Writes(Vec::new()), String::new());
    let mut random = fastrand::Rng::with_seed(4);
    run_on(io::empty(), &mut writes, |_, output| {
        for round in 0..20_000 {
            let number = random.i128(..) >> random.u32(..128);
            let text = "ab".repeat(if round == 9000 { 200_000 } else { random.usize(..15) });
            output.put(number).put('字').join([&text, &text], ", ").float(-0.25, 3).newline();
            expected += &format!("{number}字{text}, {text}-0.250\n");
        }
    })
    .unwrap();
    assert!(writes.0.concat() == expected.as_bytes());
    assert!(writes.0.iter().rev().skip(1).all(|write| write.len() == 1 << 16));
}

#[test]
fn output_survives_a_panic() {
    let mut written = Vec::new();
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        run_on(io::empty(), &mut written, |_, output| {
            output.line(1);
            panic!("a bug");
        })
    }));
    assert!(result.is_err());
    assert_eq!(written, b"1\n");
}
