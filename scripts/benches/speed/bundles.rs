//! How large bundles and snippets are, and how long they take to make.

use crate::checkout::{Checkout, timed};
use anyhow::Result;

/// A title, a crate from the registry, and an expression that uses it on the number `n`.
const LIBRARIES: &[(&str, &str, &str)] = &[
    ("Dsu", "ac-library-rs@0.2", "let mut d = ac_library::Dsu::new(n); d.merge(0, 1); d.size(0)"),
    (
        "Segtree",
        "ac-library-rs@0.2",
        "let mut t = ac_library::Segtree::<ac_library::Max<i64>>::new(n); t.set(0, 5); t.prod(..)",
    ),
    ("ModInt", "ac-library-rs@0.2", "ac_library::ModInt998244353::new(n).pow(9) / 7"),
    (
        "MfGraph",
        "ac-library-rs@0.2",
        "let mut g = ac_library::MfGraph::new(n); g.add_edge(0, 1, 5); g.flow(0, 1)",
    ),
    ("join", "itertools@0.14", "itertools::Itertools::join(&mut (0..n), \" \")"),
    ("permutations", "itertools@0.14", "itertools::Itertools::permutations(0..n, n).count()"),
    ("input!", "proconio@0.5", "proconio::input! { a: [u64; n] } a[0]"),
    ("gcd", "num-integer@0.1", "num_integer::gcd(n, 12)"),
    ("integer::gcd", "num@0.4", "num::integer::gcd(n, 12)"),
    ("FxHashSet", "rustc-hash@2", "(0..n).collect::<rustc_hash::FxHashSet<_>>().len()"),
    ("count_ones", "fixedbitset@0.5", "fixedbitset::FixedBitSet::with_capacity(n).count_ones(..)"),
];

pub fn print(copy: &Checkout) -> Result<()> {
    println!("\n{:44} {:>8} {:>18}", "", "bytes", "--no-check, ms");
    let row = |title: &str, verb: &str| -> Result<()> {
        let run = || timed(&mut copy.cargo(&format!("judge {verb}")), true);
        // The first run builds what the crate depends on.
        let (time, output) = run().and_then(|_| run())?;
        println!("{title:44} {:8} {time:18.0}", output.stdout.len());
        Ok(())
    };
    for module in ["scanner", "io", "fast_io", "permutations", "queens"] {
        row(&format!("snippet {module}"), &format!("snippet {module}"))?;
    }
    copy.time("new template", true)?;
    for name in ["template", "permutations", "n-queens", "luogu-p1219", "kattis-guess"] {
        row(&format!("bundle {name}"), &format!("bundle {name} --no-check"))?;
    }
    for (number, (title, package, body)) in LIBRARIES.iter().enumerate() {
        let name = format!("library-{number}");
        copy.time(&format!("new {name}"), true)?;
        timed(&mut copy.cargo(&format!("add --package {name} {package}")), true)?;
        let source = format!(
            "fn main() {{\n    let n = std::env::args().count() + 1;\n    \
             println!(\"{{}}\", {{ {body} }});\n}}\n"
        );
        copy.write(format!("crates/{name}/src/main.rs"), source)?;
        row(&format!("{package}, {title}"), &format!("bundle {name} --no-check"))?;
    }
    Ok(())
}
