//! Only what is needed stays, and nothing changes its meaning for want of what went.

use super::same;

/// Checks that the bundle is faithful, and has nothing with `idle` in its name.
fn pruned(main: &str, library: &str) {
    let source = same(main, &[("src/lib.rs", library)]);
    assert!(!source.to_lowercase().contains("idle"));
}

#[test]
fn a_method_or_a_drop_under_another_name_stays() {
    let library = r#"
        pub struct Matrix;
        pub trait Det { const SIZE: u8 = 1; fn det(&self) -> u8 { 1 } }
        impl Det for Matrix {}
        mod fast { use crate::Matrix as M; impl M { pub const SIZE: u8 = 2; pub fn det(&self) -> u8 { 2 } } }
        mod loud { use crate::Matrix as M; impl Drop for M { fn drop(&mut self) { println!("!") } } }
        mod idle { pub struct M; }"#;
    pruned(r#"use lib::*; fn main() { println!("{} {}", Matrix.det(), Matrix::SIZE) }"#, library);
}

#[test]
fn unused_members_impls_imports_and_macro_calls_go() {
    let library = r#"
        use std::{collections::HashMap as IdleMap, fmt::Write};
        pub trait Show { fn show(&self) -> String; fn idle(&self) {} }
        pub struct Used(pub u8);
        pub struct Idle(IdleMap<u8, u8>);
        impl Used { pub fn get(&self) -> u8 { self.0 } pub fn idle(&self) {} }
        impl Show for Used {
            fn show(&self) -> String { let mut text = String::new(); write!(text, "{}", self.0).unwrap(); text }
            fn idle(&self) {}
        }
        impl Show for bool { fn show(&self) -> String { "idle".into() } }
        impl std::ops::Neg for Used { type Output = (); fn neg(self) { println!("idle") } }
        macro_rules! show { ($t:ty, $text:expr) => { impl Show for $t { fn show(&self) -> String { $text.into() } } } }
        show!(u8, "byte");
        show!(u16, "idle");
        macro_rules! unit { ($name:ident) => { pub struct $name; impl $name { pub fn new() -> u8 { 7 } } } }
        unit!(First);
        unit!(IdleUnit);
        #[macro_export] macro_rules! pick { ($x:expr) => { $x } }"#;
    let main = r#"
        use lib::{First, Show, Used};
        fn main() { println!("{} {} {}", Used(1).show(), Used(lib::pick!(2)).get().show(), First::new()) }"#;
    pruned(main, library);
}

#[test]
fn what_is_needed_only_to_check_types_stays() {
    let library = r#"
        pub trait Modulus: Copy { const VALUE: u32; }
        #[derive(Clone, Copy)] pub struct Seven;
        impl Modulus for Seven { const VALUE: u32 = 7; }
        #[derive(Clone, Copy)] pub struct Idle;
        impl Modulus for Idle { const VALUE: u32 = 9; }
        pub struct Key(pub u32);
        impl PartialEq for Key { fn eq(&self, _: &Key) -> bool { true } }
        impl Eq for Key {}
        impl PartialOrd for Key { fn partial_cmp(&self, x: &Key) -> Option<std::cmp::Ordering> { Some(self.cmp(x)) } }
        impl Ord for Key { fn cmp(&self, x: &Key) -> std::cmp::Ordering { x.0.cmp(&self.0) } }
        impl std::ops::Deref for Key { type Target = u32; fn deref(&self) -> &u32 { &self.0 } }
        pub trait Hook { fn first(&self) -> u8; fn second(&self) -> u8; }
        pub fn call(hook: Option<&dyn Hook>) -> u8 { hook.map_or(0, |hook| hook.second()) }
        pub fn reduce<M: Modulus>(x: u32) -> u32 { x % M::VALUE }"#;
    let main = r#"
        use lib::*;
        #[allow(dead_code)] fn never(key: Key) -> u32 { key.pow(2) }
        fn main() { println!("{:?} {}", (reduce::<Seven>(9), Key(1).cmp(&Key(2))), call(None)) }"#;
    pruned(main, library);
}

#[test]
fn a_choice_that_hangs_on_an_impl_which_never_runs_is_kept_by_the_proof() {
    // `pick` is the inherent one only while `Thing: Marker`, and without that it still compiles.
    let library = r#"
        pub trait Marker {}
        pub struct Thing;
        impl Marker for Thing {}
        pub struct Probe<T>(pub T);
        impl<T: Marker> Probe<T> { pub fn pick(&self) -> u8 { 2 } }
        pub trait Fallback { fn pick(&self) -> u8 { 1 } }
        impl<T> Fallback for Probe<T> {}
        pub fn idle() {}"#;
    let main =
        r#"use lib::*; fn main() { println!("{} {}", Probe(Thing).pick(), Probe(0).pick()) }"#;
    pruned(main, library);
}

#[test]
fn a_marker_that_std_looks_for_stays() {
    // `Rc` takes a value for equal to itself, without asking, only if its type is `Eq`.
    let library = r#"
        pub struct Odd;
        impl PartialEq for Odd { fn eq(&self, _: &Odd) -> bool { false } }
        impl Eq for Odd {}
        impl Default for Odd { fn default() -> Odd { println!("idle"); Odd } }"#;
    let main =
        r#"fn main() { let a = std::rc::Rc::new(lib::Odd); println!("{}", a == a.clone()) }"#;
    pruned(main, library);
}

#[test]
fn a_type_may_be_known_by_its_id() {
    let library = r#"
        #[derive(Debug)] pub struct Failure(pub u8);
        impl std::fmt::Display for Failure {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("failure") }
        }
        impl std::error::Error for Failure {}
        pub fn fail() -> Box<dyn std::error::Error> { Box::new(Failure(3)) }
        pub fn idle() {}"#;
    let main = r#"fn main() { println!("{}", lib::fail().downcast::<lib::Failure>().unwrap().0) }"#;
    pruned(main, library);
}

#[test]
fn a_trait_of_stds_is_imported_only_if_its_methods_are_called() {
    let library = r#"
        pub mod prelude { pub use std::{io::Write, sync::LazyLock as IdleLock}; }
        use std::hash::{Hasher, DefaultHasher as IdleHasher};
        pub fn finish(x: &std::hash::DefaultHasher) -> u64 { x.finish() }
        pub fn idle(_: impl Hasher, _: IdleHasher) {}"#;
    let main = r#"use lib::prelude::*;
        fn main() { writeln!(std::io::stdout(), "{}", lib::finish(&Default::default())).unwrap() }"#;
    pruned(main, library);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn assembly_stays() {
    let library = r#"
        mod code { std::arch::global_asm!(".globl seven", "seven:", "mov eax, 7", "ret"); }
        extern "C" { fn seven() -> u32; }
        pub fn f() -> u32 { unsafe { seven() } }
        pub fn idle() {}"#;
    pruned(r#"fn main() { println!("{}", lib::f()) }"#, library);
}

#[test]
fn what_only_the_linker_uses_stays() {
    let library = r#"
        use std::{alloc::*, sync::atomic::{AtomicBool, Ordering::Relaxed}};
        static IS_USED: AtomicBool = AtomicBool::new(false);
        struct Counting;
        unsafe impl GlobalAlloc for Counting {
            unsafe fn alloc(&self, x: Layout) -> *mut u8 { IS_USED.store(true, Relaxed); System.alloc(x) }
            unsafe fn dealloc(&self, at: *mut u8, x: Layout) { System.dealloc(at, x) }
        }
        #[global_allocator] static ALLOCATOR: Counting = Counting;
        pub fn is_used() -> bool { IS_USED.load(Relaxed) }
        pub fn idle() {}"#;
    pruned(r#"fn main() { drop(Box::new(1)); println!("{}", lib::is_used()) }"#, library);
}

#[test]
fn what_cannot_be_bundled_blocks_nothing_unless_it_is_kept() {
    let library = r#"
        pub fn f() -> u8 { 1 }
        pub fn idle_variable() -> &'static str { env!("CARGO_PKG_AUTHORS") }
        pub fn idle_type() -> &'static str { std::any::type_name::<Idle>() }
        pub struct Idle;
        #[macro_export] macro_rules! idle { () => { (line!(), include_str!("absent")) } }"#;
    pruned(r#"fn main() { println!("{}", lib::f()) }"#, library);
}
