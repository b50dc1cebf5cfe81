//! One problem's bundle for each of the library's algorithms, beside a peer and plain Rust.

use crate::measure::{Program, compare, print_heading};
use anyhow::Result;
use fastrand::Rng;
use judge_tests::Workspace;
use std::fs;

/// A problem, a title, and a way to make the input.
type Row = (&'static str, &'static str, fn(&mut Rng) -> String);

const ROWS: [Row; 9] = [
    ("library-checker-many-aplusb", "many A + B, 10⁶", |random| {
        let mut number = || random.u64(..=10u64.pow(18));
        let lines: String =
            (0..1_000_000).map(|_| format!("{} {}\n", number(), number())).collect();
        format!("1000000\n{lines}")
    }),
    ("luogu-p1219", "count 16 queens", |_| "16".into()),
    ("luogu-p1562", "count 15, a tenth blocked", |random| {
        let mut square = |_| if random.u8(..10) == 0 { '.' } else { '*' };
        let rows: Vec<String> = (0..15).map(|_| (0..15).map(&mut square).collect()).collect();
        format!("15\n{}\n", rows.join("\n"))
    }),
    ("n-queens", "draw 9 queens", |_| "9".into()),
    ("n-queens", "draw 14 queens", |_| "14".into()),
    ("permutations", "permute 7", |_| "7".into()),
    ("permutations", "permute 11", |_| "11".into()),
    ("cses-1622", "permute aaaabbbcccddef", |_| "aaaabbbcccddef".into()),
    ("luogu-p1157", "choose 10 of 20", |_| "20 10".into()),
];

pub fn print(workspace: &Workspace) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, input) = (folder.path(), &folder.path().join("input"));
    print_heading("problems", &["peer", "plain", "portable"]);
    for rows in ROWS.chunk_by(|a, b| a.0 == b.0) {
        let name = rows[0].0;
        let ours =
            Program::compile("", &["bundle", name, "--no-check"], &folder.join("bundle.rs"))?;
        let mut rivals = [Program::peer(name), None, None];
        // Plain backtracking knows no symmetry, which makes it no rival on an open board.
        if name != "luogu-p1219" {
            rivals[1] = Some(Program::own(&["baseline", name])?);
        }
        // These three do the same work with and without AVX2.
        if !["permutations", "cses-1622", "luogu-p1157"].contains(&name) {
            let mut cargo = workspace.cargo();
            cargo.args(["build", "--release", "--message-format=json", "--package", name]);
            let path = workspace.run_build(cargo.arg("--features=contest-kit/portable"), name)?;
            rivals[2] = Some(Program::new(&path, &[]));
        }
        for (_, title, text) in rows {
            fs::write(input, text(&mut Rng::with_seed(2027)))?;
            compare(&[(title.to_string(), Program::new(&ours.path, &[]))], &rivals, input)?;
        }
    }
    Ok(())
}
