//! A library of another edition than the solution's.

use super::{app, assert_faithful};
use predicates::str::contains;

#[test]
fn a_library_of_edition_2015_works() {
    let library = r#"
        extern crate core;
        pub mod a { pub const X: u8 = 1; }
        pub mod b {
            use a::X;
            use {a, std::cmp};
            pub fn f() -> u8 { cmp::max(X, a::X) + ::a::X + ::core::u8::MIN }
            pub fn idle(x: Result<u8, ()>, _: &Fn()) -> Result<u8, ()> { let async = try!(x); Ok(async) }
        }
        pub use b::f;"#;
    let main = r#"fn main() { println!("{}", lib::f()) }"#;
    assert_faithful(&app(["2024", "2015"], main, &[("src/lib.rs", library)]), "2024");
}

#[test]
fn guards_closures_and_panics_that_mean_the_same_are_taken() {
    let library = r#"
        use std::cell::RefCell;
        thread_local!(pub static SEEN: RefCell<Vec<u8>> = RefCell::new(vec![4]));
        #[macro_export] macro_rules! count { () => { $crate::SEEN.with(|seen| seen.borrow().len()) } }
        pub struct Pair { pub a: Vec<u8>, pub b: String }
        pub fn f(cell: &RefCell<Option<u8>>) -> usize {
            let pair = Pair { a: vec![1, 2].into_iter().collect(), b: "b".into() };
            let size = || pair.a.len() + pair.b.len();
            let boxed: &dyn Fn() -> usize = &size;
            if boxed() > 9 { panic!("too large") }
            assert!(size() > 0, "empty");
            if let Some(x) = *cell.borrow() { return x as usize; }
            if let Some(x) = pair.a.to_vec().pop() { x as usize } else { pair.b.to_uppercase().len() }
        }
        pub fn idle() { let gen = [1]; gen.into_iter(); }"#;
    let main = r#"fn main() { println!("{} {}", lib::count!(), lib::f(&None.into())) }"#;
    for edition in ["2018", "2021"] {
        assert_faithful(&app(["2024", edition], main, &[("src/lib.rs", library)]), "2024");
    }
}

#[test]
fn what_a_later_edition_changed_is_respelled() {
    let library = r#"
        use std::cell::RefCell;
        struct Loud;
        impl Drop for Loud { fn drop(&mut self) { println!("drop") } }
        extern "C" { fn abs(x: i32) -> i32; }
        fn gen(show: &std::fmt::Debug, f: &Fn(u8) -> u8) -> String { format!("{:?} {}", show, f(1)) }
        fn count(list: &Vec<u8>) -> impl Iterator<Item = usize> { 0..list.len() }
        pub fn f() {
            let (pair, cell, mut list) = ((Loud, Loud), RefCell::new(0), vec![1]);
            { let first = || drop(pair.0); first(); }
            for _ in count(&list) { list.push(2) }
            let [(ref a, b)] = &[(1, 2)];
            let boxed: Box<[u8]> = Box::new([1]);
            let sizes = (std::mem::size_of_val(&[1u8].into_iter().next()), std::mem::size_of_val(&boxed.into_iter().next()));
            let 0...255 = 0u8;
            if let 1 = *cell.borrow() {} else { println!("{}", cell.try_borrow_mut().is_ok()) }
            println!("{} {:?}", gen(&(a, b, sizes), &|x| x), (unsafe { abs(-1) }, list));
        }"#;
    assert_faithful(
        &app(["2024", "2018"], "fn main() { lib::f() }", &[("src/lib.rs", library)]),
        "2024",
    );
}

#[test]
fn a_librarys_own_edition_is_taken_if_it_needs_that_and_the_judge_offers_it() {
    let library = "pub fn f(x: Option<u8>) -> u8 { if let Some(x) = x && x > 1 { x } else { 0 } }";
    let main = r#"fn main() { println!("{}", lib::f(Some(2))) }"#;
    let sandbox = app(["2021", "2024"], main, &[("src/lib.rs", library)]);
    let manifest = sandbox.read("crates/app/Cargo.toml") + "\n[package.metadata.judge]\n";
    let bundle = |site: &str| {
        sandbox.write("crates/app/Cargo.toml", format!("{manifest}site = '{site}'"));
        sandbox.judge(&["bundle", "app", "--no-check"])
    };
    bundle("cses").failure().stderr(contains("`lib` is written in edition 2024"));
    bundle("codeforces").success().stderr(contains("a library needs edition 2024"));
    assert_faithful(&sandbox, "2024");
    sandbox.write("crates/lib/src/lib.rs", "pub fn f(x: Option<u8>) -> u8 { x.unwrap() }");
    bundle("codeforces").success().stderr(contains("edition 2021"));
}

#[test]
fn a_non_exhaustive_type_works() {
    let library =
        "#[non_exhaustive] pub enum One { Only(u8) } pub fn one() -> One { One::Only(1) }";
    let main = r#"#[allow(warnings)] fn main() { match lib::one() { lib::One::Only(x) => print!("{x}"), _ => print!("?") } }"#;
    assert_faithful(&app(["2021"; 2], main, &[("src/lib.rs", library)]), "2021");
}
