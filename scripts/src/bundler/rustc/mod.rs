//! Asking rustc about code: what uses what, what can run, and whether it compiles.

mod command;
mod diagnostics;
mod editions;
mod ir;
mod ir_text;
mod std_names;
mod survey;

pub use command::{FILE, ROOT, Rustc, judges_command};
pub use diagnostics::{CompileError, call_site, show_errors};
pub use editions::Fix;
pub use ir::{Code, Definition, PLACE, Step, crates_in, opcode};
pub use ir_text::identifier;
pub use std_names::{StdNames, Stream, without_arguments};
pub use survey::{Survey, Use, crate_name};
