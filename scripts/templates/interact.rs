//! Plays the judge's side. To reject the solution, panic: a failed `assert!` or `unwrap` will do.
//!
//! A case is an `.in` file with whatever this needs to know, and has no answer.

use std::str::FromStr;

fn interact(case: &str) {
    // As an example: the solution may ask "? x" 20 times, and must then say "! secret".
    let secret: i64 = case.trim().parse().unwrap();
    for asked in 0.. {
        let (kind, x): (char, i64) = (hear(), hear());
        if kind == '!' {
            return assert_eq!(x, secret, "that is not the secret");
        }
        assert!(kind == '?' && asked < 20, "too many questions");
        println!("{}", if secret < x { "<" } else { ">=" });
    }
}

/// The solution's next word.
#[track_caller]
fn hear<T: FromStr>() -> T {
    let bytes = std::io::Read::bytes(std::io::stdin().lock()).map(|byte| byte.unwrap() as char);
    let word: String =
        bytes.skip_while(|x| x.is_whitespace()).take_while(|x| !x.is_whitespace()).collect();
    assert!(!word.is_empty(), "the solution ended too soon");
    let Ok(value) = word.parse() else { panic!("cannot read {word:?}") };
    value
}

fn main() {
    interact(&std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap());
    let rest = std::io::stdin().lines().map(Result::unwrap).find(|line| !line.trim().is_empty());
    assert_eq!(rest, None, "the output goes on");
}
