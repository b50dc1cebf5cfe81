//! The streaming comparison against naive ones that hold both texts.

use judge_tests::{Answer, Expected, IgnoreCase, Tolerance};

fn difference_from(
    kind: fn(std::path::PathBuf) -> Answer,
    answer: &[u8],
    output: &str,
    (tolerance, ignore_case): (Tolerance, IgnoreCase),
) -> Option<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, answer).unwrap();
    let expected = Expected { answer: kind(file.path().into()), tolerance, ignore_case };
    expected.difference(output.as_bytes()).unwrap().map(|difference| difference.description)
}

const EXACT: (Tolerance, IgnoreCase) = (Tolerance::Exact, IgnoreCase::Never);

/// The text with the letters whose case does not matter in lower case.
fn fold(text: &str, rule: IgnoreCase) -> String {
    let fold = |word: &str| match (rule, word.to_lowercase()) {
        (IgnoreCase::Always, lower) => lower,
        (IgnoreCase::YesNo, lower) if ["yes", "no"].contains(&lower.trim()) => lower,
        _ => word.into(),
    };
    text.split_inclusive(char::is_whitespace).map(fold).collect()
}

fn difference(answer: &str, output: &str, tolerance: Tolerance) -> Option<String> {
    difference_from(Answer::Text, answer.as_bytes(), output, (tolerance, IgnoreCase::Never))
}

fn naive(answer: &str, output: &str, tolerance: Tolerance) -> bool {
    let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    match tolerance {
        Tolerance::Exact => answer == output,
        Tolerance::Lines => answer
            .trim_end()
            .lines()
            .map(str::trim_end)
            .eq(output.trim_end().lines().map(str::trim_end)),
        Tolerance::Tokens => words(answer) == words(output),
        Tolerance::Float(error) => {
            let close = |(a, b): (&String, &String)| match (a.parse::<f64>(), b.parse::<f64>()) {
                _ if a == b => true,
                _ if a.parse::<i64>().is_ok() && b.parse::<i64>().is_ok() => false,
                (Ok(a), Ok(b)) => (a - b).abs() <= error * a.abs().max(1.0),
                _ => false,
            };
            let (answer, output) = (words(answer), words(output));
            answer.len() == output.len() && answer.iter().zip(&output).all(close)
        }
    }
}

#[test]
fn random_edits_are_judged_as_the_naive_comparisons_judge_them() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces =
        [" ", " ", "\n", "\t", "1", "1", "0", ".", "1.001", "-", "nan", "x", " no ", "yes"];
    let mut passes = [0; 4];
    for round in 0..4000 {
        let mut texts =
            [(0..random.usize(..7)).map(|_| random.choice(pieces).unwrap()).collect(), vec![]];
        texts[1] = texts[0].clone();
        for _ in 0..random.usize(..4) {
            let text = &mut texts[random.usize(..2)];
            text.insert(random.usize(..=text.len()), random.choice(pieces).unwrap());
        }
        // Some edits fall where the buffer slides.
        let lead = "abcdefg\n".repeat(if round % 40 == 0 { 8000 + random.usize(..200) } else { 0 });
        let mut shout =
            |x: &&str| if random.u8(..4) == 0 { x.to_uppercase() } else { x.to_string() };
        let [answer, output] =
            texts.map(|x| lead.clone() + &x.iter().map(&mut shout).collect::<String>());
        let rule = [IgnoreCase::Never, IgnoreCase::YesNo, IgnoreCase::Always][round % 3];
        let all = [Tolerance::Exact, Tolerance::Lines, Tolerance::Tokens, Tolerance::Float(0.013)];
        for (passes, tolerance) in passes.iter_mut().zip(all) {
            let passed =
                difference_from(Answer::Text, answer.as_bytes(), &output, (tolerance, rule))
                    .is_none();
            let shown = (&answer[lead.len()..], &output[lead.len()..], tolerance, rule);
            assert_eq!(
                passed,
                naive(&fold(&answer, rule), &fold(&output, rule), tolerance),
                "{shown:?}"
            );
            *passes += usize::from(passed);
        }
    }
    assert!(passes[0] < passes[1] && passes[1] < passes[2], "{passes:?}");
}

#[test]
fn floats_pass_within_the_tolerance_and_integers_must_be_equal() {
    for (answer, output, passes) in [
        ("0.5", "0.500001", true),
        ("0.5", "0.500002", false),
        ("1000000", "1000000.9", true),
        ("0", "-0.0", true),
        ("1", "1 1", false),
        ("1", "NaN", false),
        ("Nan", "Nan", true),
        ("1000000007", "1000000008", false),
        ("0101", "101", false),
        ("2", "2.0000001", true),
        ("banana", "banana", true),
        ("1", "inf", false),
        ("inf", "1e308", false),
    ] {
        let passed = difference(answer, output, Tolerance::Float(1e-6)).is_none();
        assert_eq!(passed, passes, "{output} for {answer}");
    }
}

#[test]
fn answers_saved_on_windows_mean_the_same() {
    let clean = "字 1\n\n".repeat(30_000);
    // This is what `sha256sum` prints for "abc", in capitals.
    let digest = "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD  -\n";
    for (kind, text, output) in
        [(Answer::Text as fn(_) -> _, &*clean, &*clean), (Answer::Digest, digest, "abc")]
    {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        for saved in [
            marked[3..].into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            marked.clone().into_bytes(),
        ] {
            assert_eq!(difference_from(kind, &saved, output, EXACT), None);
            assert!(difference_from(kind, &saved, &format!("{output}\n"), EXACT).is_some());
        }
    }
}

#[test]
fn a_report_is_short_and_hides_nothing() {
    let report = |answer: &str, output: &str| difference(answer, output, Tolerance::Exact).unwrap();
    assert!(report("1\n", "1").contains("got      1<end of output>"));
    let lines = "1 2 3\n".repeat(100_000);
    assert_eq!(
        report(&format!("{lines}a b\n{lines}"), &format!("{lines}a\u{a0}\x1b\r\n{lines}")),
        "line 100001, column 2\nafter    1 2 3\\n\nexpected a b\\n\ngot      a\\u{a0}\\u{1b}\\r\\n\n          ^"
    );
    let long = "7".repeat(1_000_000);
    let shown = report(&format!("{long}1{long}"), &format!("{long}2{long}"));
    assert!(shown.starts_with("line 1, column 1000001\n") && shown.len() < 300, "{shown}");
}
