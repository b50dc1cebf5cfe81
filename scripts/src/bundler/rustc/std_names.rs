//! Learning from the compiler in use what std's private functions and types are called.
//!
//! The names change: the function that drops a value is `drop_in_place` in rustc 1.95, and
//! `drop_glue` in 1.97. So a small probe is compiled, in which each function calls one thing of
//! interest, and the names are read from its IR.

use super::{Code, CompileError, Rustc};
use crate::bundler::source::Tokens;
use anyhow::{Context, Result, ensure};
use std::path::Path;

const PROBE: &str = r#"
    pub struct Loud;
    impl Drop for Loud { fn drop(&mut self) {} }
    pub fn named<T>() {}

    pub fn drop_glue(_: Loud) {}
    pub fn print() { print!("text") }
    pub fn stdout() { std::io::stdout(); named::<std::io::Stdout>() }
    pub fn stdin() { std::io::stdin(); named::<std::io::Stdin>() }
    pub fn caller() { std::panic::Location::caller(); }
    pub fn writer() { named::<std::io::BufWriter<std::io::Sink>>() }
    pub fn counted() { named::<std::rc::Rc<()>>(); named::<std::sync::Arc<()>>() }
    pub fn guards() {
        named::<std::cell::Ref<()>>();
        named::<std::cell::RefMut<()>>();
        named::<std::sync::MutexGuard<()>>();
        named::<std::sync::RwLockReadGuard<()>>();
        named::<std::sync::RwLockWriteGuard<()>>();
        named::<std::sync::mpsc::Sender<()>>();
        named::<std::sync::mpsc::SyncSender<()>>();
        named::<std::sync::mpsc::Receiver<()>>();
    }"#;

/// Paths as they appear in the names of functions in the IR, without generic arguments.
pub struct StdNames {
    /// The function that drops a value of any type.
    pub drop_glue: String,
    /// What `print!` and `println!` call.
    pub print: String,
    pub stdout: Stream,
    pub stdin: Stream,
    /// `Location::caller`.
    pub caller: String,
    /// `BufWriter`, which writes when it is dropped.
    pub writer: String,
    /// `Rc` and `Arc`.
    pub counted: Vec<String>,
    /// The types that give up a borrow, a lock or a channel when they are dropped.
    pub guards: Vec<String>,
}

/// The ways to get at a standard stream.
pub struct Stream {
    /// The function, such as `stdout`.
    pub function: String,
    /// The type, such as `Stdout`. Its name also starts that of the lock, `StdoutLock`.
    pub handle: String,
}

impl StdNames {
    pub fn learn(rustc: &Rustc, cache: &Path) -> Result<StdNames> {
        let mut command = rustc.for_ir();
        command.args(["--crate-name=probe", "--crate-type=rlib", "--emit=llvm-ir"]);
        command.args(["--edition=2021", "--cap-lints=allow"]);
        let folder =
            rustc.cached(cache, "std.names", &format!("{command:?}{PROBE}"), |folder| {
                let diagnostics = Rustc::compile(&mut command, PROBE, folder)?;
                let errors = CompileError::all(&diagnostics, |_| 0);
                ensure!(
                    errors.is_empty(),
                    "rustc rejects a plain program: {}",
                    errors[0].rendered()
                );
                Ok(())
            })?;
        let ir = fs_err::read_to_string(folder.join("probe.ll"))?;
        let code = Code::read(&[ir], &Tokens::default(), &[], false);
        let callees = |function: &str| -> Result<Vec<String>> {
            let name = format!("probe::{function}");
            let probes = code.definitions.iter().filter(|x| x.name == name && x.is_own);
            let calls = probes.flat_map(|x| &x.steps).filter(|step| step.callee.is_some());
            let names = calls.map(|step| code.callee(step));
            let names = names.map(|name| name.strip_prefix("probe::named::<").unwrap_or(name));
            let paths: Vec<_> = names.map(|name| without_arguments(name).to_string()).collect();
            ensure!(
                !paths.is_empty() && paths.iter().all(|path| path.contains("::")),
                "cannot find std's `{function}` in the IR of this rustc"
            );
            Ok(paths)
        };
        let last_callee = |function| callees(function)?.pop().context("there is a callee");
        let stream = |name| -> Result<Stream> {
            Ok(Stream { function: callees(name)?.remove(0), handle: last_callee(name)? })
        };
        Ok(StdNames {
            drop_glue: last_callee("drop_glue")?,
            print: last_callee("print")?,
            stdout: stream("stdout")?,
            stdin: stream("stdin")?,
            caller: last_callee("caller")?,
            writer: last_callee("writer")?,
            counted: callees("counted")?,
            guards: callees("guards")?,
        })
    }

    /// If this is the name of the function that drops a type, that type.
    pub fn dropped_type<'a>(&self, function: &'a str) -> Option<&'a str> {
        function.strip_prefix(&self.drop_glue)?.strip_prefix("::<")?.strip_suffix('>')
    }
}

/// A path up to its generic arguments: `a::f` for `a::f::<u8>`, and `a::B` for `a::B<u8>`.
pub fn without_arguments(path: &str) -> &str {
    let end = path.match_indices('<').map(|(at, _)| at).find(|&at| at > 0);
    path[..end.unwrap_or(path.len())].trim_end_matches([':', '>'])
}
