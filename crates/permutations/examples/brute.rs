//! The plain backtracking: choose an unused number, recurse, undo.

use std::io::{self, BufWriter, Write};

fn extend(path: &mut Vec<usize>, used: &mut [bool], out: &mut impl Write) -> io::Result<()> {
    if path.len() == used.len() {
        for number in path {
            write!(out, "{number} ")?;
        }
        return writeln!(out);
    }
    for index in 0..used.len() {
        if !used[index] {
            used[index] = true;
            path.push(index + 1);
            extend(path, used, out)?;
            path.pop();
            used[index] = false;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let n: usize = line.trim().parse()?;
    let mut out = BufWriter::new(io::stdout().lock());
    extend(&mut Vec::new(), &mut vec![false; n], &mut out)?;
    Ok(out.flush()?)
}
