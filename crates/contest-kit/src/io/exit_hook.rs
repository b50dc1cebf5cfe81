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

/// Runs `work`, and meanwhile has [`flush`] call `own`, which sends that solution's output. Only
/// `run_on` can run inside another solution, and then the outer one's output is sent as well.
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

/// Sends the output when the process exits. It aborts if the output cannot be sent, because nothing
/// else can change the code of an exit that is under way.
extern "system" fn flush_at_exit(_: usize) {
    if let Some(error) = flush().err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        eprintln!("error: cannot write output: {error}");
        std::process::abort();
    }
}

/// Declares foreign functions. Edition 2024 demands `unsafe extern`, which rustc 1.63 rejects, and
/// it is the only edition in which `_` matches `expr`.
macro_rules! foreign {
    ($edition:expr, $abi:tt $functions:tt) => { unsafe extern $abi $functions };
    (_, $abi:tt $functions:tt) => { extern $abi $functions };
}

/// Has `process::exit` call [`flush_at_exit`]. Unix gets the form of `atexit` whose hook takes an
/// argument, so that one hook serves Windows too. There an exit skips `atexit`, but it cleans up
/// each fiber-local slot that is not zero.
#[allow(dead_code)]
fn register() {
    type Hook = extern "system" fn(usize);
    foreign!(_, "system" {
        fn __cxa_atexit(hook: Hook, argument: usize, library: usize) -> i32;
        fn FlsAlloc(hook: Hook) -> u32;
        fn FlsSetValue(slot: u32, content: usize) -> i32;
    });
    // SAFETY: these are the systems' signatures, and no number is used as a pointer.
    unsafe {
        #[cfg(unix)]
        __cxa_atexit(flush_at_exit, 0, 0);
        #[cfg(windows)]
        FlsSetValue(FlsAlloc(flush_at_exit), 1);
    }
}
