//! What runs is what the sources say, whatever their dates.

#[path = "support/sandbox.rs"]
mod sandbox;

use sandbox::Sandbox;
use std::time::{Duration, UNIX_EPOCH};

fn output(sandbox: &Sandbox, name: &str) -> anyhow::Result<String> {
    let program = sandbox.workspace.build(&sandbox.workspace.problem(name)?)?;
    Ok(String::from_utf8(std::process::Command::new(program).output()?.stdout)?)
}

/// Always with the same date, long ago.
fn restore(sandbox: &Sandbox, path: &str, content: &str) {
    sandbox.write(path, content);
    let file = std::fs::File::options().write(true).open(sandbox.path(path)).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
}

#[test]
fn a_solution_is_built_from_the_file_that_is_there() {
    let sandbox = Sandbox::new();
    sandbox.problem("unfinished", "", "fn main( {");
    sandbox.problem("a", "", "");
    for word in ["one", "two", "one"] {
        restore(&sandbox, "crates/a/src/main.rs", &format!("fn main() {{ print!(\"{word}\") }}"));
        assert_eq!(output(&sandbox, "a").unwrap(), word);
    }
    restore(&sandbox, "crates/a/src/main.rs", "fn main() { typo }");
    for _ in 0..2 {
        assert!(output(&sandbox, "a").unwrap_err().to_string().contains("find value `typo`"));
    }
}

#[test]
fn a_restored_library_reaches_problems_that_were_never_built() {
    let sandbox = Sandbox::new();
    sandbox.package("own", "edition = '2021'", &[("src/lib.rs", "pub mod words;")]);
    for (name, library, used, expected) in [
        ("a", "pub const A: u8 = 1;", "A", "1"),
        ("b", "pub const A: u8 = 2;", "A", "2"),
        ("c", "pub const A: u8 = 3; pub const B: u8 = 4;", "B", "4"),
        ("a", "pub const A: u8 = 3; pub const B: u8 = 4;", "A", "3"),
    ] {
        restore(&sandbox, "crates/own/src/words.rs", library);
        sandbox.package(name, "edition = '2021'\n[dependencies]\nown.path = '../own'", &[]);
        let source = format!("fn main() {{ print!(\"{{}}\", own::words::{used}) }}");
        restore(&sandbox, &format!("crates/{name}/src/main.rs"), &source);
        assert_eq!(output(&sandbox, name).unwrap(), expected);
    }
}

#[test]
fn nothing_is_built_twice() {
    let sandbox = Sandbox::new();
    sandbox.package("own", "edition = '2021'", &[("src/lib.rs", ""), ("build.rs", "fn main() {}")]);
    let manifest = "edition = '2021'\n[dependencies]\nown.path = '../own'";
    sandbox.package("a", manifest, &[("src/main.rs", "fn main() {}")]);
    let problem = sandbox.workspace.problem("a").unwrap();
    let built =
        || sandbox.workspace.build(&problem).unwrap().metadata().unwrap().modified().unwrap();
    assert_eq!(built(), built());
}
