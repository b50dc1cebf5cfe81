//! What a strong contestant writes in plain Rust: a next-permutation loop or backtracking on bit
//! masks, which puts bytes straight into a buffer.

use anyhow::{Result, bail};
use contest_kit::permutations::{count, for_each};
use std::io::Write;

/// Solves `problem` on stdin and stdout.
pub fn run(problem: &str) -> Result<()> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let mut words = input.split_ascii_whitespace();
    let mut word = || words.next().expect("a word");
    let mut text = Vec::new();
    match problem {
        "library-checker-many-aplusb" => {
            for _ in 0..word().parse()? {
                write!(text, "{}", word().parse::<u64>()? + word().parse::<u64>()?)?;
                end_line(&mut text);
            }
        }
        "permutations" => for_each(1..=word().parse::<u8>()?, |items| {
            for &item in items {
                if item > 9 {
                    text.push(b'1');
                }
                text.extend([b'0' + item % 10, b' ']);
            }
            end_line(&mut text);
        }),
        "cses-1622" => {
            let letters = word().bytes();
            writeln!(text, "{}", count(letters.clone()))?;
            for_each(letters, |letters| {
                text.extend_from_slice(letters);
                end_line(&mut text);
            });
        }
        "luogu-p1157" => choose(1, word().parse()?, word().parse()?, &mut Vec::new(), &mut text),
        "luogu-p1562" => {
            let mask = |row: &str| row.bytes().fold(0, |mask, x| mask << 1 | u32::from(x == b'*'));
            let allowed: Vec<u32> = (0..word().parse()?).map(|_| mask(word())).collect();
            let mut count = 0u64;
            queens(&allowed, [0; 3], 0, &mut |_| count += 1);
            writeln!(text, "{count}")?;
        }
        "n-queens" => {
            let size: usize = word().parse()?;
            let empty = (".".repeat(size) + "\n").repeat(size);
            queens(&vec![(1 << size) - 1; size], [0; 3], 0, &mut |columns| {
                let start = text.len();
                text.extend_from_slice(empty.as_bytes());
                for row in 0..size {
                    let column = (columns >> (4 * (size - 1 - row)) & 15) as usize;
                    text[start + row * (size + 1) + column] = b'Q';
                }
                end_line(&mut text);
            });
        }
        _ => bail!("no baseline for {problem}"),
    }
    Ok(std::io::stdout().write_all(&text)?)
}

/// Ends a line of `text`, and sends the text once it nearly fills a pipe.
fn end_line(text: &mut Vec<u8>) {
    text.push(b'\n');
    if text.len() > 65_000 {
        std::io::stdout().write_all(text).unwrap();
        text.clear();
    }
}

/// Writes `line` followed by each way to choose `left` more numbers from `least..=most`.
fn choose(least: u8, most: u8, left: u8, line: &mut Vec<u8>, text: &mut Vec<u8>) {
    if left == 0 {
        text.extend_from_slice(line);
        return end_line(text);
    }
    for number in least..=most + 1 - left {
        line.extend([b' ', if number > 9 { b'0' + number / 10 } else { b' ' }, b'0' + number % 10]);
        choose(number + 1, most, left - 1, line, text);
        line.truncate(line.len() - 3);
    }
}

/// Visits each solution as a number with four bits for each row's column.
fn queens(allowed: &[u32], attacked: [u32; 3], placed: u64, visit: &mut impl FnMut(u64)) {
    let [row, later @ ..] = allowed else { return visit(placed) };
    let [columns, left, right] = attacked;
    let mut free = row & !(columns | left | right);
    while free != 0 {
        let bit = free & free.wrapping_neg();
        let attacked = [columns | bit, (left | bit) << 1, (right | bit) >> 1];
        queens(later, attacked, placed << 4 | u64::from(bit.trailing_zeros()), visit);
        free ^= bit;
    }
}
