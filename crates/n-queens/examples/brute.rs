//! The plain backtracking: choose a safe square in the next row, recurse, undo.

use std::io::{self, BufWriter, Write};

/// `taken` has a flag for each of the n columns, then 2n for each direction of diagonal.
fn place(queens: &mut Vec<usize>, taken: &mut [bool], out: &mut impl Write) -> io::Result<()> {
    let (row, n) = (queens.len(), taken.len() / 5);
    if row == n {
        for &column in queens.iter() {
            writeln!(out, "{}Q{}", ".".repeat(column), ".".repeat(n - 1 - column))?;
        }
        return writeln!(out);
    }
    for column in 0..n {
        let lines = [column, n + row + column, 4 * n + row - column];
        if lines.iter().all(|&line| !taken[line]) {
            lines.iter().for_each(|&line| taken[line] = true);
            queens.push(column);
            place(queens, taken, out)?;
            queens.pop();
            lines.iter().for_each(|&line| taken[line] = false);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let n: usize = line.trim().parse()?;
    let mut out = BufWriter::new(io::stdout().lock());
    place(&mut Vec::new(), &mut vec![false; 5 * n], &mut out)?;
    Ok(out.flush()?)
}
