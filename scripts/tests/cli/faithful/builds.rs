//! Code for another build stays, and so does the meaning of what depends on where code is.

use super::{app, assert_faithful, same};
use crate::{compile, rustc};
use assert_cmd::assert::OutputAssertExt;
use std::process::Command;

#[test]
fn code_for_another_build_stays_with_what_it_needs() {
    let library = r#"
        pub struct Graph(pub u8);
        impl Graph { pub fn size(&self) -> u8 { self.0 } pub fn edges(&self) -> u8 { helper() } pub fn idle(&self) {} }
        impl std::fmt::Debug for Graph {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("graph") }
        }
        pub fn twice(x: u8) -> u8 { 2 * x }
        fn helper() -> u8 { 5 }
        macro_rules! name { () => { crate::NAME } }
        pub trait Width { const BITS: u8; }
        #[cfg(other)] impl Width for Graph { const BITS: u8 = 32; }
        #[cfg(not(other))] impl Width for Graph { const BITS: u8 = 64; }
        #[cfg(other)] mod system { use std::fmt::Write; pub fn name() -> String { let mut x = String::new(); x.write_str(name!()).unwrap(); x } }
        #[cfg(not(other))] mod system { pub fn name() -> String { "usual".into() } }
        pub use system::name;
        const NAME: &str = "other";
        #[cfg(other)] pub fn idle() {}
        #[cfg(other)] #[macro_export] macro_rules! trace { ($($x:expr),*) => { $(print!("{:?} ", $x);)* } }
        #[cfg(not(other))] #[macro_export] macro_rules! trace { ($($x:expr),*) => {} }"#;
    let main = r#"
        use lib::{trace, name, Graph, Width, twice as double};
        fn main() { let graph = Graph(double(1) / 2); trace!(graph, graph.edges()); println!("{} {} {}", graph.size(), Graph::BITS, name()) }"#;
    let sandbox = app(["2021"; 2], main, &[("src/lib.rs", library)]);
    let source = assert_faithful(&sandbox, "2021");
    assert!(!source.contains("idle"));
    let program = compile(rustc("2021").arg("--cfg=other"), &sandbox.path(""), &source);
    Command::new(program).assert().stdout("graph 5 1 32 other\n");
}

#[test]
fn a_position_in_a_message_or_in_debugging_code_is_left_alone() {
    let library = r#"
        use std::{any::type_name, io::Write};
        pub struct Thing;
        fn type_of<T>(_: &T) -> &'static str { type_name::<T>() }
        macro_rules! here { () => { format!("{}:{}", file!(), line!()) } }
        #[macro_export] macro_rules! debug { ($x:expr) => { eprintln!("{} {} = {:?}", line!(), stringify!($x), $x) } }
        pub const LIMIT: u8 = 3;
        pub fn parse<T: std::str::FromStr>(text: &str) -> T {
            writeln!(std::io::stderr(), "{} {}", line!(), type_of(&Thing)).unwrap();
            let mut log = std::io::stderr().lock();
            writeln!(log, "{}", module_path!()).expect(&format!("{} {}", here!(), type_name::<Thing>()));
            #[cfg(debug_assertions)] let _place = (here!(), type_name::<Thing>());
            if cfg!(debug_assertions) { let _place = here!(); }
            assert!(dbg!(crate::LIMIT) == crate::LIMIT);
            debug!(crate::LIMIT);
            assert_eq!(dbg!(std::marker::PhantomData::<Thing>), Default::default());
            let mut place = format!("{} {}", here!(), type_name::<Thing>());
            place += "seen";
            eprintln!("{place}");
            text.parse().unwrap_or_else(|_| panic!("not a {}", type_name::<(T, Thing)>()))
        }"#;
    let main = r#"fn main() { lib::debug!(1); println!("{} {}", lib::parse::<u8>("4"), std::any::type_name::<Vec<u8>>()) }"#;
    same(main, &[("src/lib.rs", library)]);
}

#[test]
fn a_position_on_stdout_is_the_crates_own() {
    let inner = "\n\npub fn place() -> String {\n    format!(\"{} {} {} {}\", std::line!(), column!(), file!(), module_path!())\n}";
    let main = "mod own { macro_rules! line { () => { 7 } } pub fn f() -> u8 { line!() } }\n\
        fn main() { println!(\"{} {}\", lib::inner::place(), own::f()) }";
    same(main, &[("src/lib.rs", "pub mod inner;"), ("src/inner.rs", inner)]);
    same(
        "#[cfg(test)]\nmod tests {\n}\nfn main() { println!(\"{} {}\", line!(), module_path!()) }",
        &[("src/lib.rs", "")],
    );
}

#[test]
fn the_judges_cfgs_and_variables_decide_what_is_used() {
    let library = r#"
        pub struct Answer;
        pub trait Get { fn get(&self) -> &'static str { "default" } }
        impl Get for Answer {}
        #[cfg(ONLINE_JUDGE)] impl Answer { pub fn get(&self) -> &'static str { env!("SITE") } }"#;
    let sandbox = app(
        ["2021"; 2],
        r#"use lib::*; fn main() { println!("{}", Answer.get()) }"#,
        &[("src/lib.rs", library)],
    );
    let manifest = "edition = '2021'\n[dependencies]\nlib.path = '../lib'\n\
        [package.metadata.judge]\ncfgs = ['ONLINE_JUDGE']\nenvironment.SITE = 'mine'";
    sandbox.package("app", manifest, &[]);
    sandbox.case("app", "1", "", "mine\n");
    sandbox.judge(&["bundle", "app"]).success();
}

#[test]
fn code_for_another_build_keeps_what_it_uses_without_naming() {
    let library = r#"
        pub mod more { pub const LIMIT: u8 = 3; pub trait Twice { fn twice(self) -> u8; } impl Twice for u8 { fn twice(self) -> u8 { 2 * self } } }
        pub mod prelude { pub use crate::more::Twice; }
        pub mod user {
            use crate::{more::LIMIT, prelude::*};
            pub fn start() { #[cfg(other)] print!("{LIMIT} {} ", 4.twice()); }
        }
        pub struct Inner;
        impl Inner { pub fn show(&self) -> u8 { 5 } }
        pub struct Number(pub u8);
        pub fn number() -> Number { Number(3) }
        impl std::ops::Deref for Number { type Target = Inner; fn deref(&self) -> &Inner { &Inner } }
        impl std::ops::Neg for Number { type Output = i8; fn neg(self) -> i8 { -(self.0 as i8) } }"#;
    let main = r#"fn main() { lib::user::start(); let n = lib::number(); print!("{} ", n.0); #[cfg(other)] print!("{} {}", n.show(), -n); }"#;
    let sandbox = app(["2021"; 2], main, &[("src/lib.rs", library)]);
    let source = assert_faithful(&sandbox, "2021");
    let program = compile(rustc("2021").arg("--cfg=other"), &sandbox.path(""), &source);
    Command::new(program).assert().stdout("3 8 3 5 -3");
}
