//! Quicker standard streams.

use std::io::{self, Write};

/// Widens stdin and stdout if they are pipes. With the usual 64 KiB, the two ends of a pipe spend
/// much of their time waiting for each other.
pub fn widen_pipes() {
    #[cfg(target_os = "linux")]
    for descriptor in [0, 1] {
        const F_SETPIPE_SZ: i32 = 1031;
        foreign!(_, "C" { fn fcntl(descriptor: i32, command: i32, ...) -> i32; });
        // SAFETY: this is C's signature, and the call fails harmlessly on anything but a pipe.
        unsafe { fcntl(descriptor, F_SETPIPE_SZ, 1 << 19) };
    }
}

/// Stdout, without std's habit of splitting each write at its last line break, which slows a pipe.
pub fn stdout() -> Box<dyn Write> {
    // An earlier `print!` comes first. If stdout is broken, our own writes will say so.
    let _ = io::stdout().flush();
    #[cfg(unix)]
    if let Ok(copy) = std::os::unix::io::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(copy));
    }
    Box::new(io::stdout())
}
