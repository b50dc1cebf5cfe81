//! A library of another edition, where that makes no difference to what is kept.

use super::{app, assert_faithful};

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
            if size() > 9 { panic!("too large") }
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
