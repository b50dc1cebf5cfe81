//! `cargo bench`: four tables, or with `-- problems`, `-- io`, `-- bundles` or `-- verbs`, some.

mod baselines;
mod bundles;
mod checkout;
mod io_others;
mod io_table;
mod measure;
mod problems;
mod verbs;

use anyhow::Result;
use checkout::Checkout;
use judge_tests::Workspace;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    // The benchmark is also each of the programs that it compares with.
    match arguments[..] {
        ["baseline", problem] => return baselines::run(problem),
        ["std", job] => {
            io_others::with_std(job);
            return Ok(());
        }
        ["proconio", job] => {
            io_others::with_proconio(job);
            return Ok(());
        }
        _ => {}
    }
    let workspace = Workspace::from_root()?;
    let is_wanted = |table| arguments == ["--bench"] || arguments.contains(&table);
    if is_wanted("problems") {
        problems::print(&workspace)?;
    }
    if is_wanted("io") {
        io_table::print()?;
    }
    if is_wanted("bundles") {
        bundles::print(&Checkout::of(&workspace)?)?;
    }
    if is_wanted("verbs") {
        verbs::print(&Checkout::of(&workspace)?)?;
    }
    Ok(())
}
