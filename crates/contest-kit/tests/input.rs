//! The scanner and both runners against std's parsing, however the stream is cut up.

use contest_kit::fast_io;
use contest_kit::io::{run_on, Input, Readable, Usize1};
use contest_kit::scanner::Scanner;
use fastrand::Rng;
use std::fmt::Debug;
use std::io::{self, Read};
use std::str::FromStr;

/// A stream that hands out a random number of bytes a read, and is sometimes interrupted.
struct Trickle<'a> {
    unread: &'a [u8],
    most: usize,
    random: Rng,
}

impl Trickle<'_> {
    fn new(text: &str, most: usize) -> Trickle<'_> {
        Trickle { unread: text.as_bytes(), most, random: Rng::with_seed(text.len() as u64) }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.random.u8(..20) == 0 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let size = buffer.len().min(self.random.usize(1..=self.most));
        self.unread.read(&mut buffer[..size])
    }
}

/// What `read` gives, or why it fails, under `io` and then under `fast_io`. The two must agree.
fn on_both_runners<T: PartialEq + Debug, R: Read>(
    reader: impl Fn() -> R,
    read: impl Fn(&mut Input) -> T,
) -> Result<T, String> {
    let [plain, fast] = [|_: &mut Input| {}, fast_io::look_ahead].map(|prepare| {
        let mut value = None;
        let outcome = run_on(reader(), io::sink(), |input, _| {
            prepare(input);
            value = Some(read(input));
        });
        outcome.map(|()| value.unwrap())
    });
    assert_eq!(plain, fast, "io and fast_io differ");
    plain
}

/// As [`on_both_runners`], and the result must not depend on how `text` is cut into reads.
fn read<T: PartialEq + Debug>(text: &str, read: impl Fn(&mut Input) -> T) -> Result<T, String> {
    let whole = on_both_runners(|| text.as_bytes(), &read);
    // A long text is never cut into more than a few thousand pieces, to keep the test quick.
    for most in [1 + text.len() / 1000, 9000] {
        let cut = on_both_runners(|| Trickle::new(text, most), &read);
        assert_eq!(cut, whole, "up to {most} bytes a read");
    }
    whole
}

/// `word` where the quick ways of reading apply: after another word, and far from both ends.
fn in_the_middle(word: &str) -> String {
    format!("{0:20}1 {word}{0:30}", "")
}

fn agrees_with_std<T>(word: &str)
where
    T: Readable + FromStr + TryFrom<i128> + PartialEq + Debug,
{
    let (text, expected) = (in_the_middle(word), word.parse().ok());
    let value = on_both_runners(|| text.as_bytes(), |input| input.read::<(u8, T)>().1);
    assert_eq!(value.ok(), expected, "{word}");
    let mut scanner = Scanner::new(text.as_bytes());
    assert_eq!((scanner.integer(), scanner.integer()), (Some(1), expected), "{word}");
}

#[test]
fn integers_agree_with_std_at_every_boundary() {
    let mut words: Vec<String> =
        ["-", "+", "--1", "+-1", "1-", "+3", "03", "-0", "1-1"].map(String::from).into();
    let powers = (0..128).map(|bits| 1u128 << bits).chain((0..39).map(|digits| 10u128.pow(digits)));
    for power in powers {
        for value in [power - 1, power, power + 1].into_iter().filter(|&value| value > 0) {
            words.extend([format!("{value}"), format!("-{value}"), format!("000{value}")]);
        }
    }
    words.extend(
        ["9219999999999999999", "-9219999999999999999", "9220000000000000000"].map(String::from),
    );
    for length in 1..26 {
        for junk in ['/', ':', '.', '-', '\0', 'é'] {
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
    let mut random = Rng::with_seed(3);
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
        assert_eq!(all(|input| String::from_utf8(input.line_bytes().into()).unwrap()), lines);

        let marked = format!("\u{feff}{text}");
        let scan = |next: for<'a> fn(&'a mut Scanner<Trickle>) -> Option<&'a [u8]>| {
            let mut scanner = Scanner::new(Trickle::new(&marked, 1 + pieces / 10));
            let next = || Some(String::from_utf8(next(&mut scanner)?.into()).unwrap());
            std::iter::from_fn(next).collect::<Vec<_>>()
        };
        assert_eq!(scan(|scanner| scanner.word()), text.split_whitespace().collect::<Vec<_>>());
        assert_eq!(scan(|scanner| scanner.line()), text.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_line_after_a_value_is_its_rest_or_the_next_line() {
    let lines = read("1 \r\n a b\r\n2 c d\n\n3\n\ne", |input| {
        let mut after_value = || (input.read::<u8>(), input.line());
        ([after_value(), after_value(), after_value()].map(|pair| pair.1), input.line())
    });
    assert_eq!(lines.unwrap(), ([" a b", "c d", ""].map(String::from), "e".to_string()));

    let mut scanner = Scanner::new("1 \r\n a b\r\n2 c d".as_bytes());
    for (number, line) in [(1, " a b"), (2, "c d")] {
        assert_eq!((scanner.integer(), scanner.line()), (Some(number), Some(line.as_bytes())));
    }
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
    let message = on_both_runners(|| io::repeat(0), |input| input.read::<u8>()).unwrap_err();
    assert_eq!(
        message,
        format!("input line 1: expected an integer (u8), found \"{}\"...", "\\x00".repeat(24))
    );
    assert!(on_both_runners(|| io::repeat(0), |input| input.line())
        .unwrap_err()
        .contains("64 MiB"));
    let message = read("1", |input| input.vec::<u8>(usize::MAX)).unwrap_err();
    assert!(message.ends_with("found the end of input"));
}

#[test]
fn a_word_or_a_line_has_at_most_64_mib() {
    let mut text = vec![b'x'; (64 << 20) + 1];
    for is_allowed in [false, true] {
        let length = is_allowed.then_some(text.len());
        assert_eq!(on_both_runners(|| &text[..], |input| input.word().len()).ok(), length);
        assert_eq!(on_both_runners(|| &text[..], |input| input.line().len()).ok(), length);
        text.pop();
    }
}

#[test]
fn a_read_never_waits_past_its_value() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("waited for more input");
        }
    }
    let values = on_both_runners(
        || b"4\n".chain(&b"a b\n"[..]).chain(&b".#\n"[..]).chain(Silent),
        |input| (input.read::<u8>(), input.line(), input.grid(1, 2, "")),
    );
    assert_eq!(values, Ok((4, "a b".to_string(), vec![b".#".to_vec()])));
}

#[test]
fn short_floats_agree_with_std_in_every_shape() {
    let mut words =
        Vec::from([".", "-", "-.", "1.2.3", "1..", "1-.5", "x.5", "-0.0", "+.5"].map(String::from));
    for (whole, decimals) in (0..19).flat_map(|whole| (0..19).map(move |x| (whole, x))) {
        let number = format!("{}.{}", "9".repeat(whole), "7".repeat(decimals));
        words.extend([
            format!("-{number}"),
            number.replace('.', ""),
            number.replace('.', ","),
            number,
        ]);
    }
    for word in words {
        let text = in_the_middle(&word);
        let bits =
            on_both_runners(|| text.as_bytes(), |input| input.read::<[f64; 2]>()[1].to_bits());
        assert_eq!(bits.ok(), word.parse().ok().map(f64::to_bits), "{word}");
    }
}

/// A naive reader, which says what each read should give.
struct Model<'a> {
    unread: &'a str,
    is_mid_line: bool,
}

impl<'a> Model<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.unread.split_whitespace().next()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, unread) = self.unread.trim_start().split_at(length);
        *self = Model { unread, is_mid_line: true };
        taken
    }

    fn line(&mut self) -> &'a str {
        let (line, unread) = self.unread.split_once('\n').unwrap_or((self.unread, ""));
        match std::mem::replace(self, Model { unread, is_mid_line: false }).is_mid_line {
            true if line.trim().is_empty() => self.line(),
            true => line.trim(),
            false => line.trim_end_matches('\r'),
        }
    }
}

/// Words whose numbers have up to `digits` digits. With `kinds` from 1 to 4 they are natural
/// numbers, then negative ones too, then floats too, and then junk too.
fn random_text(random: &mut Rng, kinds: u8, digits: u32) -> String {
    let word = |_| {
        let length = random.u32(1..=digits);
        let number = random.u128(..10u128.pow(length));
        let word = match random.u8(..kinds) {
            0 => format!("{number}"),
            1 => format!("-{number}"),
            2 => format!("{:.*}", random.usize(..12), number as f64 / 999.0 - 5.0),
            _ => format!("{}{number}", random.choice(["字", "x", "+", "--", "00", "."]).unwrap()),
        };
        word + random.choice([" ", " ", " ", "\n", "\r\n", " \t\n\n"]).unwrap()
    };
    (0..3000).map(word).collect()
}

#[test]
fn any_mix_of_reads_agrees_with_a_plain_reader() {
    let mut random = Rng::with_seed(6);
    for (kinds, digits) in (1..=4).flat_map(|kinds| [1, 7, 9, 16, 19, 26].map(|x| (kinds, x))) {
        let text = random_text(&mut random, kinds, digits);
        let seed = random.u64(..);
        let last_line = format!("input line {}: ", text.lines().count() + 1);
        let message = read(&text, |input| {
            let (mut model, mut random) =
                (Model { unread: &text, is_mid_line: false }, Rng::with_seed(seed));
            while let Some(word) = model.peek() {
                let first = word.chars().next().unwrap();
                match (random.u8(..30), word.parse::<i128>(), word.parse::<f64>()) {
                    (0, ..) => assert_eq!(input.line(), model.line()),
                    (1, ..) => assert!(!input.at_end()),
                    (5, ..) => assert_eq!(input.line_bytes(), model.line().as_bytes()),
                    (2..=4, ..) => {
                        assert_eq!(input.read::<char>().to_string(), model.take(first.len_utf8()))
                    }
                    (12.., Ok(value), _) => {
                        assert_eq!((input.read(), word), (value, model.take(word.len())))
                    }
                    (7.., _, Ok(value)) => {
                        assert_eq!((input.read(), word), (value, model.take(word.len())))
                    }
                    _ => assert_eq!(input.word(), model.take(word.len()).as_bytes()),
                }
            }
            assert!(input.at_end());
            input.word();
        });
        assert!(message.unwrap_err().starts_with(&last_line));
    }
}

#[test]
fn a_refusal_names_the_value_and_its_line() {
    let text = "7 7\r\n".repeat(40_000) + "\n7 300 7";
    let found = "input line 40002: expected an integer (u8), found \"300\"";
    assert_eq!(read(&text, |input| input.vec::<u8>(usize::MAX)).unwrap_err(), found);
    let small = |input: &mut Input| -> u8 {
        while input.read::<i32>() < 9 {}
        input.reject("less")
    };
    assert_eq!(read(&text, small).unwrap_err(), "input line 40002: expected less, found \"300\"");
    let message = read("1 0", |input| input.read::<(Usize1, Usize1)>()).unwrap_err();
    assert_eq!(message, "input line 1: expected an index from 1, found \"0\"");
    let message = read(".X", |input| input.grid(1, 2, ".#.")).unwrap_err();
    assert!(message.contains("only characters from"), "{message}");
}

#[test]
fn text_is_read_in_each_of_its_forms() {
    let values = read("0101 字a bc\n.#\n#..\n", |input| {
        (input.vec::<char>(4), input.chars(), input.bytes(), input.vec::<Vec<u8>>(2))
    });
    let rows = vec![b".#".to_vec(), b"#..".to_vec()];
    assert_eq!(values, Ok((vec!['0', '1', '0', '1'], vec!['字', 'a'], b"bc".to_vec(), rows)));
}

#[test]
fn a_bad_word_among_known_ones_gets_the_same_message_from_both_runners() {
    let padding = "7\n".repeat(100);
    let bytes = |bad: &[u8]| [padding.as_bytes(), bad, b"\n", padding.as_bytes()].concat();
    let message = |bad: &[u8], read: fn(&mut Input)| {
        let text = bytes(bad);
        on_both_runners(|| &text[..], |input| (input.vec::<u8>(100), read(input))).unwrap_err()
    };
    let expected = |what: &str| format!("input line 101: expected {what}");
    let line = message(b"a \xff", |input| drop(input.line()));
    assert_eq!(line, expected(r#"a line of UTF-8, up to 64 MiB, found "a \xff""#));
    let character = message(b"\xe5\xadx", |input| _ = input.read::<char>());
    assert_eq!(character, expected(r#"UTF-8 text (char), found "\xe5\xadx""#));
    let rest = message(b"1-1", |input| _ = input.read::<(char, u8)>());
    assert_eq!(rest, expected(r#"an integer (u8), found "-1""#));
}

#[test]
#[should_panic(expected = "cannot read input")]
fn a_scanner_does_not_take_a_failed_read_for_the_end() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::Other.into())
        }
    }
    Scanner::new(b"12".chain(Broken)).word();
}
