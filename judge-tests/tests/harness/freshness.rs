//! What runs is what the sources say, whatever their dates.

use crate::sandbox::Sandbox;
use std::time::{Duration, UNIX_EPOCH};

fn output(sandbox: &Sandbox, name: &str) -> anyhow::Result<String> {
    let program = sandbox.workspace.build(&sandbox.workspace.problem(name)?)?;
    Ok(String::from_utf8(std::process::Command::new(program).output()?.stdout)?)
}

/// Writes a file with the same date every time, long ago, as moving a backup into place would.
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
    for config in ["", "build.target = 'host-tuple'", "build.dep-info-basedir = 'crates'"] {
        sandbox.write(".cargo/config.toml", config);
        for word in ["one", "two", "one"] {
            restore(
                &sandbox,
                "crates/a/src/main.rs",
                &format!("fn main() {{ print!(\"{word}\") }}"),
            );
            assert_eq!(output(&sandbox, "a").unwrap(), word);
        }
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

/// A macro does the moving, so that it is sure to happen after rustc has read the file.
#[test]
fn an_older_file_that_is_moved_in_during_a_build_is_built() {
    let sandbox = Sandbox::new();
    let swaps = r#"#[proc_macro]
        pub fn swap(paths: proc_macro::TokenStream) -> proc_macro::TokenStream {
            let paths = paths.to_string();
            let paths: Vec<_> = paths.split('"').skip(1).step_by(2).collect();
            if std::path::Path::new(paths[0]).exists() {
                std::fs::rename(paths[1], format!("{}.gone", paths[1])).unwrap();
                std::fs::rename(paths[0], paths[1]).unwrap();
            }
            Default::default()
        }"#;
    sandbox.package("swap", "edition = '2021'\n[lib]\nproc-macro = true", &[("src/lib.rs", swaps)]);
    for (name, from, to) in [("file", "old/main.rs", "src/main.rs"), ("folder", "old", "src")] {
        let swap = format!(r#"swap::swap!("crates/{name}/{from}" "crates/{name}/{to}");"#);
        let manifest = "edition = '2021'\n[dependencies]\nswap.path = '../swap'";
        let source = swap + r#"fn main() { print!("right") }"#;
        sandbox.package(name, manifest, &[("src/main.rs", &source)]);
        restore(&sandbox, &format!("crates/{name}/old/main.rs"), r#"fn main() { print!("old") }"#);
        for _ in 0..2 {
            assert_eq!(output(&sandbox, name).unwrap(), "old");
        }
    }
}

#[test]
fn a_build_whose_sources_are_not_listed_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.package("own", "edition = '2021'", &[("src/lib.rs", "")]);
    let manifest = "edition = '2021'\n[dependencies]\nown.path = '../own'";
    sandbox.package("a", manifest, &[("src/main.rs", "fn main() {}")]);
    let build =
        || sandbox.workspace.fresh_libraries(sandbox.workspace.cargo_build("build").arg("-pa"));
    let library = build().unwrap().artifacts.remove(0).filenames.remove(0);
    let name = library.file_name().unwrap().to_str().unwrap().trim_start_matches("lib");
    std::fs::remove_file(library.with_file_name(name).with_extension("d")).unwrap();
    assert!(build().err().unwrap().to_string().contains("cannot find the sources of `own`"));
}

#[test]
fn the_files_that_a_build_read_are_known_even_if_it_failed() {
    let sandbox = Sandbox::new();
    sandbox.package("own", "edition = '2021'", &[("src/lib.rs", "")]);
    let source = r#"#[path = "../../../far away.rs"] mod far; fn main() { include!("part.txt") }"#;
    let files = [("src/main.rs", source), ("src/part.txt", "()")];
    sandbox.package("a", "edition = '2021'\n[dependencies]\nown.path = '../own'", &files);
    let sources = || {
        let sources = sandbox.workspace.sources_of("a").unwrap();
        let mut names: Vec<_> = sources.iter().map(|x| x.file_name().unwrap().to_owned()).collect();
        names.sort();
        names.dedup();
        names
    };
    assert!(sources().is_empty());
    sandbox.write("far away.rs", "fn wrong() { typo }");
    assert!(output(&sandbox, "a").is_err());
    assert_eq!(sources(), ["far away.rs", "lib.rs", "main.rs"]);
    for (far, builds) in [("", true), ("fn", false)] {
        sandbox.write("far away.rs", far);
        assert_eq!(output(&sandbox, "a").is_ok(), builds);
        assert_eq!(sources(), ["far away.rs", "lib.rs", "main.rs", "part.txt"]);
    }
}

#[test]
fn a_checker_is_built_from_the_files_that_are_there() {
    let sandbox = Sandbox::new();
    let checker = r#"fn main() { assert!(include!("accepts.txt") ^ cfg!(feature = "flip")) }"#;
    for (accepts, features, passes) in
        [("true", "", true), ("false", "", false), ("false", "'flip'", true)]
    {
        let settings = format!("compare = 'check'\n[features]\nflip = []\ndefault = [{features}]");
        sandbox.problem("a", &settings, "fn main() {}");
        restore(&sandbox, "crates/a/examples/check.rs", checker);
        restore(&sandbox, "crates/a/examples/accepts.txt", accepts);
        for _ in 0..2 {
            assert_eq!(sandbox.judge_of("a")("", None).unwrap().passed(), passes);
        }
    }
}

#[test]
fn problems_that_are_built_together_are_as_if_each_were_built_alone() {
    let sandbox = Sandbox::new();
    let library = r#"pub const ON: bool = cfg!(feature = "on");"#;
    sandbox.package("own", "edition = '2021'\n[features]\non = []", &[("src/lib.rs", library)]);
    let add = |name: &str, features: &str, word: &str| {
        let own = format!("own = {{ path = '../own', features = [{features}] }}");
        sandbox.package(name, &format!("edition = '2021'\n[dependencies]\n{own}"), &[]);
        let overflows = "std::panic::catch_unwind(|| std::hint::black_box(255u8) + 1).is_err()";
        let facts = format!("{word}, own::ON, cfg!(debug_assertions), {overflows}");
        let source = format!(r#"fn main() {{ print!("{{:?}}", ({facts})) }}"#);
        restore(&sandbox, &format!("crates/{name}/src/main.rs"), &source);
        sandbox.workspace.problem(name).unwrap()
    };
    for (word, other) in [("1", "0"), ("2", "typo"), ("3", "0")] {
        let problems = [add("a", "", word), add("b", "'on'", word), add("c", "", other)];
        let programs = sandbox.workspace.build_all(&problems).unwrap();
        assert_eq!(programs.contains_key("c"), other != "typo");
        for (name, is_on) in [("a", false), ("b", true)] {
            let printed = std::process::Command::new(&programs[name]).output().unwrap().stdout;
            assert_eq!(printed, format!("({word}, {is_on}, true, true)").as_bytes());
        }
    }
}

#[test]
fn only_the_latest_incremental_caches_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.package("own", "edition = '2021'", &[("src/lib.rs", "")]);
    let add = |number| {
        let (name, manifest) = (format!("p{number}"), "[dependencies]\nown.path = '../own'");
        sandbox.package(&name, manifest, &[("src/main.rs", "fn main() {}")]);
        sandbox.workspace.problem(&name).unwrap()
    };
    sandbox.workspace.build_all(&(0..14).map(add).collect::<Vec<_>>()).unwrap();
    let program = sandbox.workspace.build(&add(14)).unwrap();
    let caches = program.with_file_name("incremental").read_dir().unwrap();
    let names: Vec<_> = caches.map(|x| x.unwrap().file_name().into_string().unwrap()).collect();
    let has = |prefix| names.iter().any(|name| name.starts_with(prefix));
    assert!(names.len() == 13 && has("own-") && has("p14-"), "{names:?}");
}
