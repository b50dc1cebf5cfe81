//! Plays the judge's side. A case holds the secret, and a panic rejects the solution.

use std::cmp::Ordering;

fn main() {
    let case = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let secret: u32 = case.trim().parse().unwrap();
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    for _ in 0..10 {
        let line = lines.next().expect("the solution ended too soon");
        let guess: u32 = line.trim().parse().expect("a guess is a number");
        assert!((1..=1000).contains(&guess), "{guess} is not from 1 to 1000");
        match secret.cmp(&guess) {
            Ordering::Less => println!("lower"),
            Ordering::Greater => println!("higher"),
            Ordering::Equal => {
                println!("correct");
                return assert!(lines.all(|line| line.trim().is_empty()), "the output goes on");
            }
        }
    }
    panic!("{secret} was not among the first ten guesses");
}
