//! Decides whether an output is right. To reject it, panic: a failed `assert!` or `unwrap` will do.

use std::str::{FromStr, SplitWhitespace};

/// `answer` has no words if the case has none.
fn check(input: &mut Words, output: &mut Words, _answer: &mut Words) {
    // As an example: any two positive numbers that add up to the input.
    let sum: i64 = input.read();
    let (a, b): (i64, i64) = (output.read(), output.read());
    assert!(a > 0 && b > 0 && a + b == sum, "{a} and {b} do not make {sum}");
}

struct Words<'a>(SplitWhitespace<'a>);

impl Words<'_> {
    #[track_caller]
    fn read<T: FromStr>(&mut self) -> T {
        let word = self.0.next().expect("too few words");
        let Ok(value) = word.parse() else { panic!("cannot read {word:?}") };
        value
    }
}

fn main() {
    let read = |argument| std::fs::read_to_string(std::env::args().nth(argument).unwrap()).unwrap();
    let files = [1, 2, 3].map(read);
    let [mut input, mut output, mut answer] = files.each_ref().map(|x| Words(x.split_whitespace()));
    check(&mut input, &mut output, &mut answer);
    assert_eq!(output.0.next(), None, "the output goes on");
}
