//! The outputs that this thread has open, so that a read, a panic or `process::exit` can send
//! them. All of `io`'s `unsafe` is here.

use std::cell::Cell;
use std::io::{ErrorKind, Result};

/// A function that sends the open outputs.
type Flush<'a> = &'a dyn Fn() -> Result<()>;

thread_local!(static FLUSH: Cell<Option<Flush<'static>>> = {
    register();
    Cell::new(None)
});

/// Runs `work`, and meanwhile has [`flush`] call `own`. Only `run_on` can run inside another
/// solution, and then the outer solution's output is sent as well.
pub fn flushing(own: Flush, work: impl FnOnce()) {
    let outer = FLUSH.with(Cell::get);
    let both = || own().and(outer.map_or(Ok(()), |outer| outer()));
    let _restore = Restore(outer);
    // SAFETY: `_restore` takes the reference back before `both` is gone.
    FLUSH.with(|flush| flush.set(Some(unsafe { std::mem::transmute::<Flush, Flush>(&both) })));
    work();
}

/// Puts back the function that it holds, when a solution returns or unwinds. It first sends what
/// an unwinding solution wrote.
struct Restore(Option<Flush<'static>>);

impl Drop for Restore {
    fn drop(&mut self) {
        let _ = FLUSH.with(|flush| flush.replace(self.0)).map(|flush| flush());
    }
}

/// Whether a solution is running on this thread.
pub fn is_running() -> bool {
    FLUSH.with(Cell::get).is_some()
}

/// Sends what the running solution has written.
pub fn flush() -> Result<()> {
    FLUSH.try_with(Cell::get).ok().flatten().map_or(Ok(()), |flush| flush())
}

/// Aborts if the output cannot be sent, because nothing else can change the code of an exit that
/// is under way.
fn flush_at_exit() {
    if let Some(error) = flush().err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        eprintln!("error: cannot write output: {error}");
        std::process::abort();
    }
}

/// Declares foreign functions. Edition 2024 demands `unsafe extern`, which rustc 1.63 rejects, and
/// it is the only edition in which `_` matches `expr`.
#[allow(unused_macros)]
macro_rules! foreign {
    ($edition:expr, $abi:tt $functions:tt) => { unsafe extern $abi $functions };
    (_, $abi:tt $functions:tt) => { extern $abi $functions };
}

/// Has `process::exit` call [`flush_at_exit`]. On Windows an exit skips C's `atexit`, but it cleans
/// up each fiber-local slot that is not zero.
fn register() {
    #[cfg(unix)]
    {
        foreign!(_, "C" { fn atexit(callback: extern "C" fn()) -> i32; });
        extern "C" fn callback() {
            flush_at_exit();
        }
        // SAFETY: this is C's signature.
        unsafe { atexit(callback) };
    }
    #[cfg(windows)]
    {
        foreign!(_, "system" {
            fn FlsAlloc(callback: extern "system" fn(usize)) -> u32;
            fn FlsSetValue(slot: u32, value: usize) -> i32;
        });
        extern "system" fn callback(_: usize) {
            flush_at_exit();
        }
        // SAFETY: these are kernel32's signatures, and the value is no pointer.
        unsafe { FlsSetValue(FlsAlloc(callback), 1) };
    }
}
