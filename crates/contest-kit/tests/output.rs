//! Writing against std's formatting, and what becomes of a write that fails.

use contest_kit::io::{run_on, Output, Show};
use contest_kit::{permutations, queens::Board};
use std::io::{self, Write};

fn written(write: impl FnOnce(&mut Output)) -> String {
    let mut bytes = Vec::new();
    run_on(io::empty(), &mut bytes, |_, output| write(output)).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn output_agrees_with_std_and_comes_in_large_blocks() {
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
            let text = "abcdefg".repeat(if round == 9000 { 60_000 } else { 6 });
            let text = &text[random.usize(..=42)..];
            output.put(number).put('字').join([text, text], ", ").float(-0.25, 3).newline();
            expected += &format!("{number}字{text}, {text}-0.250\n");
        }
    })
    .unwrap();
    assert!(writes.0.concat() == expected.as_bytes());
    // The one long text is written twice, and ends a block early each time.
    let is_odd = |write: &&Vec<u8>| !(65_000..=1 << 16).contains(&write.len());
    assert!(writes.0.iter().filter(is_odd).count() <= 5);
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

#[test]
fn floats_round_as_std_rounds_them() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut values = vec![0.0, 0.5, 2.5, 5e-324, 1e300, 4503599627370495.5, f64::INFINITY];
    for _ in 0..2000 {
        let any = random.f64() * 2f64.powi(random.i32(-140..60));
        // Each of these lies on a tie, or next to one, at some number of digits.
        let tie = random.u32(..100_000) as f64 / 2f64.powi(random.i32(..).rem_euclid(22));
        let near = (random.u32(..1000) as f64 + 0.5) / 10f64.powi(random.i32(0..20));
        values.extend([any, tie, near, 1.0 - near]);
    }
    for value in values.into_iter().map(f64::abs) {
        for digits in 0..=20 {
            let size = format!("{value:.digits$}");
            let sign = if size.parse() == Ok(0.0) { "" } else { "-" };
            let text =
                written(|output| _ = output.float(value, digits).put(' ').float(-value, digits));
            assert_eq!(text, format!("{size} {sign}{size}"), "{value:e}");
        }
    }
}

#[test]
fn lists_have_spaces_unless_they_are_text_or_rows() {
    let text = written(|output| {
        output.line((1, "a", 'b', 1.5, -0.0, Show(true))).line(vec![7u16; 2]).line([0; 0]);
        output.line(["a", "b"]).line(['a', 'b']).line(b"ab").join(b"ab", " ").newline();
        output.line(vec![b".#".to_vec(); 2]).line([(1, 2), (3, 4)]).line((2, &[5, 6][..]));
    });
    assert_eq!(text, "1 a b 1.5 0 true\n7 7\n\na b\nab\nab\n97 98\n.#\n.#\n1 2\n3 4\n2 5 6\n");
}

#[test]
fn an_output_is_a_writer_that_keeps_its_text_in_order() {
    let long = "x".repeat(100_000);
    let text = written(|output| {
        writeln!(output, "{}", 1);
        output.write_all(long.as_bytes()).unwrap();
        permutations::write_all(output.put(2), [1, 2], "", u8::to_string);
        Board::new(1).draw_all(output);
    });
    assert!(text == format!("1\n{long}212\n21\nQ\n\n"));
}

#[test]
fn a_failed_write_is_never_lost() {
    let writers: [fn(&mut dyn Write); 3] = [
        |writer| permutations::write_all(writer, [1, 2], " ", u8::to_string),
        |writer| Board::new(4).draw_all(writer),
        |writer| Board::new(4).solutions().for_each(|solution| solution.draw(writer)),
    ];
    for write in writers {
        assert!(std::panic::catch_unwind(|| write(&mut &mut [0; 3][..])).is_err());
        let failure = run_on(io::empty(), &mut [0; 3][..], |_, output| write(output));
        assert!(failure.unwrap_err().starts_with("cannot write output: "));
    }
}

#[test]
fn a_solution_inside_another_keeps_both_outputs() {
    let outer = written(|outer| {
        let inner = written(|inner| {
            outer.put(1).flush();
            inner.put(2);
        });
        outer.put(inner);
    });
    assert_eq!(outer, "12");
}
