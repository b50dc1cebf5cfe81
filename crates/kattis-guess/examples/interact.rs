//! Plays the judge's side. A case holds the secret, and a panic rejects the solution.

use std::cmp::Ordering;

fn main() {
    let case = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let secret: u32 = case.trim().parse().unwrap();
    for line in std::io::stdin().lines().take(10) {
        let guess: u32 = line.unwrap().trim().parse().expect("a guess is a number");
        assert!((1..=1000).contains(&guess), "{guess} is not from 1 to 1000");
        match secret.cmp(&guess) {
            Ordering::Less => println!("lower"),
            Ordering::Greater => println!("higher"),
            Ordering::Equal => return println!("correct"),
        }
    }
    panic!("{secret} was not among the first ten guesses");
}
