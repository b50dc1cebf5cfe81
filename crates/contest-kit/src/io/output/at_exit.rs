//! Has `process::exit` flush the open outputs, which otherwise it would drop.

/// Declares foreign functions. Edition 2024 demands `unsafe extern`, which rustc 1.63 rejects, and
/// it is the only edition in which `_` matches `expr`.
#[cfg(any(unix, windows))]
macro_rules! foreign {
    ($edition:expr, $functions:tt) => { unsafe extern "system" $functions };
    (_, $functions:tt) => { extern "system" $functions };
}

#[cfg(unix)]
pub fn register() {
    foreign!(_, {
        fn atexit(callback: extern "system" fn()) -> i32;
    });
    extern "system" fn callback() {
        super::open::flush_at_exit();
    }
    // SAFETY: this is C's signature, as "system" means "C" here.
    unsafe { atexit(callback) };
}

/// Here `exit` skips C's `atexit`, but cleans up each fiber-local slot that is not zero.
#[cfg(windows)]
pub fn register() {
    foreign!(_, {
        fn FlsAlloc(callback: extern "system" fn(usize)) -> u32;
        fn FlsSetValue(slot: u32, value: usize) -> i32;
    });
    extern "system" fn callback(_: usize) {
        super::open::flush_at_exit();
    }
    // SAFETY: these are kernel32's signatures, and the value is never used as a pointer.
    unsafe { FlsSetValue(FlsAlloc(callback), 1) };
}

#[cfg(not(any(unix, windows)))]
pub fn register() {}
