//! The two things that are asked of the operating system, and that std does not offer.

/// Declares foreign functions. Edition 2024 demands `unsafe extern`, which rustc 1.63 rejects, and
/// it is the only edition in which `_` matches `expr`.
#[cfg(any(unix, windows))]
macro_rules! foreign {
    ($edition:expr, $abi:tt $functions:tt) => { unsafe extern $abi $functions };
    (_, $abi:tt $functions:tt) => { extern $abi $functions };
}

/// Has `process::exit` flush the open outputs, which otherwise it would drop.
#[cfg(unix)]
pub fn flush_on_exit() {
    foreign!(_, "C" {
        fn atexit(callback: extern "C" fn()) -> i32;
    });
    extern "C" fn callback() {
        super::output::open::flush_at_exit();
    }
    // SAFETY: this is C's signature.
    unsafe { atexit(callback) };
}

/// Here `exit` skips C's `atexit`, but cleans up each fiber-local slot that is not zero.
#[cfg(windows)]
pub fn flush_on_exit() {
    foreign!(_, "system" {
        fn FlsAlloc(callback: extern "system" fn(usize)) -> u32;
        fn FlsSetValue(slot: u32, value: usize) -> i32;
    });
    extern "system" fn callback(_: usize) {
        super::output::open::flush_at_exit();
    }
    // SAFETY: these are kernel32's signatures, and the value is never used as a pointer.
    unsafe { FlsSetValue(FlsAlloc(callback), 1) };
}

#[cfg(not(any(unix, windows)))]
pub fn flush_on_exit() {}

/// With the usual 64 KiB, the two ends of a pipe spend much of their time waiting for each other.
#[cfg(target_os = "linux")]
pub fn widen_pipe(descriptor: i32) {
    const F_SETPIPE_SZ: i32 = 1031;
    foreign!(_, "C" {
        fn fcntl(descriptor: i32, command: i32, ...) -> i32;
    });
    // SAFETY: this is C's signature, and the call fails harmlessly on anything but a pipe.
    unsafe { fcntl(descriptor, F_SETPIPE_SZ, 1 << 19) };
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe(_: i32) {}
