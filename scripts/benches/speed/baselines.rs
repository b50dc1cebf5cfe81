//! Plain Rust solutions to the problems that have no `examples/brute.rs`: a next-permutation loop
//! with a buffer, and backtracking on bit masks.

use anyhow::{Result, bail};
use contest_kit::permutations::{count, for_each};
use std::io::Write;

pub fn run(problem: &str) -> Result<()> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().expect("a number");
    let mask =
        |row: &&str, free| row.bytes().rev().fold(0, |mask, x| mask << 1 | u32::from(x == free));
    match problem {
        "aoj-itp2-5-d" => lines(1..=number(0) as u8, 1, |line, item| {
            if item > 9 {
                line.push(b'1');
            }
            line.extend([b'0' + item % 10, b' ']);
        }),
        "luogu-p1706" => lines(1..=number(0) as u8, 0, |line, item| {
            line.extend([b' ', b' ', b' ', if item > 9 { b'1' } else { b' ' }, b'0' + item % 10]);
        }),
        "cses-1622" => {
            println!("{}", count(words[0].bytes()));
            lines(words[0].bytes(), 0, Vec::push);
        }
        "luogu-p1219" => {
            let (first, count) = queens(&vec![(1 << number(0)) - 1; number(0)]);
            for columns in first {
                println!(
                    "{}",
                    columns.iter().map(|x| (x + 1).to_string()).collect::<Vec<_>>().join(" ")
                );
            }
            println!("{count}");
        }
        "luogu-p1562" => {
            println!("{}", queens(&Vec::from_iter(words[1..].iter().map(|x| mask(x, b'*')))).1)
        }
        "cses-1624" => {
            println!("{}", queens(&Vec::from_iter(words.iter().map(|x| mask(x, b'.')))).1)
        }
        "aoj-alds1-13-a" => {
            let mut allowed = [0xFF; 8];
            (0..number(0)).for_each(|at| allowed[number(2 * at + 1)] = 1 << number(2 * at + 2));
            for &column in &queens(&allowed).0[0] {
                println!("{:.<8}", ".".repeat(column as usize) + "Q");
            }
        }
        _ => bail!("no baseline for {problem}"),
    }
    Ok(())
}

/// Writes each permutation, less its last `trimmed` bytes.
fn lines(items: impl Iterator<Item = u8>, trimmed: usize, push: impl Fn(&mut Vec<u8>, u8)) {
    let (mut stdout, mut buffer) = (std::io::stdout().lock(), Vec::new());
    for_each(items, |items| {
        items.iter().for_each(|&item| push(&mut buffer, item));
        buffer.truncate(buffer.len() - trimmed);
        buffer.push(b'\n');
        if buffer.len() > 65_000 {
            stdout.write_all(&buffer).unwrap();
            buffer.clear();
        }
    });
    stdout.write_all(&buffer).unwrap();
}

/// The first three solutions, and the count.
fn queens(allowed: &[u32]) -> (Vec<Vec<u32>>, u64) {
    fn place(
        allowed: &[u32],
        row: usize,
        attacked: [u32; 3],
        path: &mut [u32; 16],
        found: &mut (Vec<Vec<u32>>, u64),
    ) {
        if row == allowed.len() {
            found.0.extend((found.1 < 3).then(|| path[..row].to_vec()));
            found.1 += 1;
            return;
        }
        let [columns, left, right] = attacked;
        let mut free = allowed[row] & !(columns | left | right);
        while free != 0 {
            let bit = free & free.wrapping_neg();
            path[row] = bit.trailing_zeros();
            place(
                allowed,
                row + 1,
                [columns | bit, (left | bit) << 1, (right | bit) >> 1],
                path,
                found,
            );
            free ^= bit;
        }
    }
    let mut found = (Vec::new(), 0);
    place(allowed, 0, [0; 3], &mut [0; 16], &mut found);
    found
}
