//! Accepts any Gray code. The arguments are the input and output files, and a panic rejects.

use std::collections::HashSet;

fn main() {
    let read = |argument| std::fs::read_to_string(std::env::args().nth(argument).unwrap()).unwrap();
    let (n, output): (usize, _) = (read(1).trim().parse().unwrap(), read(2));
    let codes: Vec<&str> = output.split_whitespace().collect();
    assert_eq!(codes.len(), 1 << n, "the number of strings is wrong");
    let mut seen = HashSet::new();
    for code in &codes {
        let is_binary = code.bytes().all(|bit| bit == b'0' || bit == b'1');
        assert!(code.len() == n && is_binary, "{code} is not {n} bits");
        assert!(seen.insert(code), "{code} comes twice");
    }
    for pair in codes.windows(2) {
        let flips = pair[0].bytes().zip(pair[1].bytes()).filter(|(a, b)| a != b).count();
        assert!(flips == 1, "{} and {} differ in {flips} bits", pair[0], pair[1]);
    }
}
