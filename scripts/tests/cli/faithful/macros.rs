//! Macros that look like something else, or that carry features, modules and crates' names.

use super::{assert_faithful, same};
use crate::sandbox::Sandbox;

#[test]
fn only_a_module_is_taken_for_one() {
    let library = r#"
        pub struct Mint<const M: u32>;
        pub const fn f(x: u32) -> u32 { x }
        macro_rules! define { ($name:ident, $mod:expr) => { pub type $name = Mint<$mod>; pub fn get() -> u32 { f($mod); $mod } } }
        macro_rules! m { (mod $value:literal;) => { define!(Small, $value); } }
        m!(mod 998244353;);
        macro_rules! all { ($($item:item)*) => { $($item)* } }
        all! { pub mod inside; }
        include!("more.rs");
        pub const TABLE: [u8; 2] = include!("table.rs");"#;
    let main = r#"fn main() { let _: lib::Small = lib::Mint; println!("{:?}", (lib::get(), lib::inside::X, lib::MORE, lib::TABLE)) }"#;
    let files = [
        ("src/lib.rs", library),
        ("src/inside.rs", "pub const X: u8 = 1;"),
        ("src/more.rs", "pub const MORE: u8 = 2; // end"),
        ("src/table.rs", "[3, 4] // end"),
    ];
    same(main, &files);
}

#[test]
fn a_no_std_library_has_allocs_macros() {
    let library = r#"
        #![no_std]
        #[macro_use] extern crate alloc;
        extern crate core as base;
        pub mod inner { pub fn f() -> alloc::string::String { format!("{:?}", (vec![1], alloc::vec![2], ::core::u8::MAX, base::cmp::max(1, 2))) } }"#;
    same(r#"fn main() { println!("{}", lib::inner::f()) }"#, &[("src/lib.rs", library)]);
}

#[test]
fn a_feature_keeps_its_value_through_any_macro() {
    let library = r#"
        cfg_select! { feature = "on" => { pub const A: u8 = 1; } _ => { pub const A: u8 = 2; } }
        pub fn b() -> u8 { cfg_select! { feature = "off" => 1, all(feature = "on", not(test)) => 2, _ => 3 } }
        macro_rules! by_meta { ($x:meta) => { cfg!($x) } }
        macro_rules! by_tokens { ($($x:tt)*) => { by_meta!(not($($x)*)) } }
        macro_rules! by_name { ($($x:literal),*) => { [$(cfg!(feature = $x)),*] } }
        macro_rules! by_pair { (feature = $x:literal) => { cfg!(feature = $x) } }
        pub fn c() -> String {
            let all = (by_meta!(feature = "on"), by_tokens!(feature = "on"), by_name!("on", "off"), by_pair!(feature = "on"));
            format!("{all:?} {feature}", feature = "on")
        }"#;
    let main = r#"fn main() { println!("{} {} {}", lib::A, lib::b(), lib::c()) }"#;
    let sandbox = super::app(["2021"; 2], main, &[("src/lib.rs", library)]);
    sandbox.package(
        "lib",
        "edition = '2021'\n[features]\ndefault = ['on']\non = []\noff = []",
        &[],
    );
    assert_faithful(&sandbox, "2021");
}

#[test]
fn a_facade_may_name_its_crates_through_a_macro() {
    let sandbox = Sandbox::new();
    sandbox.package(
        "first",
        "edition = '2021'",
        &[("src/lib.rs", "pub fn one() -> u8 { 1 } pub fn idle() {}")],
    );
    sandbox.package("second", "edition = '2021'", &[("src/lib.rs", "pub fn two() -> u8 { 2 }")]);
    let uses =
        "edition = '2021'\n[dependencies]\nfirst.path = '../first'\nsecond.path = '../second'";
    for (rule, call) in [
        ("$(pub use $c::*;)*", "lib::one()"),
        ("$(pub use $c;)*", "lib::second::two()"),
        ("$(pub mod $c { pub use ::$c::*; })*", "lib::first::one()"),
        (
            "pub fn f() -> u8 { macro_rules! head { ($a:ident $b:ident) => { $a::one() + $b::two() } } head!($($c)*) }",
            "lib::f()",
        ),
    ] {
        let library =
            format!("macro_rules! all {{ ($($c:ident),*) => {{ {rule} }} }}\nall!(first, second);");
        sandbox.package("lib", uses, &[("src/lib.rs", &library)]);
        let main = format!("fn main() {{ println!(\"{{}}\", {call}) }}");
        let manifest = "edition = '2021'\n[dependencies]\nlib.path = '../lib'";
        sandbox.package("app", manifest, &[("src/main.rs", &main)]);
        assert!(!assert_faithful(&sandbox, "2021").contains("idle"));
    }
}

#[test]
fn code_that_is_turned_into_text_keeps_its_spaces() {
    let library = r#"
        macro_rules! show { ($($x:tt)*) => { stringify!($($x)*) } }
        pub fn f() -> [&'static str; 2] { [show!(a + b, [c, d,]), stringify!(a+b < -1)] }"#;
    same(r#"fn main() { println!("{:?}", lib::f()) }"#, &[("src/lib.rs", library)]);
}

#[test]
fn a_macro_may_give_a_crate_another_name() {
    let library = "pub fn one() -> u8 { 1 } pub fn idle() {}
        #[macro_export] macro_rules! import { () => { extern crate lib as y; } }";
    for start in [
        "macro_rules! m { () => { extern crate lib as y; } } m!();",
        "macro_rules! m { ($a:ident, $b:ident) => { extern crate $a as $b; } } m!(lib, y);",
        "macro_rules! m { ($b:ident) => { extern crate lib as $b; } } m!(y);",
        "macro_rules! m { ($($a:ident => $b:ident),*) => { $(pub extern crate $a as $b;)* } } m!(lib => y);",
        "lib::import!();",
    ] {
        let main = format!(
            "#![allow(unused_imports)] {start}\nmod inner {{ pub fn f() -> u8 {{ y::one() }} }}\n\
             fn main() {{ println!(\"{{}}\", y::one() + inner::f()) }}"
        );
        assert!(!same(&main, &[("src/lib.rs", library)]).contains("idle"));
    }
}

#[test]
fn a_macro_that_a_macro_made_finds_the_imports_where_it_is_called() {
    let library = r#"
        macro_rules! define { ($name:ident, $t:ident) => { macro_rules! $name { () => { $t::new(4) } } } }
        define!(make, Cell);
        pub mod user { use std::cell::Cell; pub fn f() -> u8 { make!().get() } pub fn idle(_: Cell<u8>) {} }"#;
    let main = r#"fn main() { println!("{}", lib::user::f()) }"#;
    assert!(!same(main, &[("src/lib.rs", library)]).contains("idle"));
}

#[test]
fn a_macro_that_two_crates_call_works_where_its_paths_agree() {
    let library = "pub static M: u64 = 7; pub fn f() -> u64 { m!(9) }
        #[macro_export] macro_rules! m { ($x:expr) => { $x % crate::M } }";
    let main = r#"use lib::M; fn main() { println!("{} {}", lib::f(), lib::m!(10)) }"#;
    same(main, &[("src/lib.rs", library)]);
}

#[test]
fn a_macro_may_export_macros_and_recurse_deeply() {
    let library = format!(
        r#"#![recursion_limit = "300"]
        macro_rules! constant {{ ($name:ident, $x:expr) => {{ #[macro_export] macro_rules! $name {{ () => {{ $x }} }} }} }}
        constant!(three, 3);
        constant!(idle, 4);
        macro_rules! wrap {{ ($($item:item)*) => {{ $($item)* }} }}
        pub mod inner {{ wrap! {{ #[macro_export] macro_rules! count {{ () => {{ 0 }}; ($a:tt $($b:tt)*) => {{ 1 + $crate::count!($($b)*) }} }} }} }}
        pub fn f() -> u32 {{ macro_rules! deep {{ () => {{ 0 }}; ($a:tt $($b:tt)*) => {{ 1 + deep!($($b)*) }} }} deep!({}) }}"#,
        "a ".repeat(200)
    );
    let main = r#"use lib::three; fn main() { println!("{} {} {}", three!(), lib::count!(a b), lib::f()) }"#;
    assert!(!same(main, &[("src/lib.rs", &library)]).contains("idle"));
}
