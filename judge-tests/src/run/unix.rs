//! Limits, process groups and peak memory on Unix.

use super::{MEMORY_LIMIT, STACK_LIMIT};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, Once};

/// The process groups that are running.
static GROUPS: Mutex<Vec<libc::pid_t>> = Mutex::new(Vec::new());

/// Gives the program a large stack, a cap on its memory and no core dump.
///
/// The hook also makes std fork in place of sharing our address space until `exec`. Otherwise the
/// child's `ru_maxrss` would start at our peak.
pub fn confine(command: &mut Command) {
    let limits = [
        (libc::RLIMIT_STACK, STACK_LIMIT),
        (libc::RLIMIT_DATA, MEMORY_LIMIT),
        (libc::RLIMIT_CORE, 0),
    ];
    // SAFETY: the hook makes system calls only, on values that it owns.
    unsafe {
        command.pre_exec(move || {
            for (resource, wanted) in limits {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                libc::getrlimit(resource, &mut limit);
                limit.rlim_cur = limit.rlim_max.min(wanted as _);
                libc::setrlimit(resource, &limit);
            }
            // This covers the signal that we cannot catch.
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

/// A program and all that it starts. Dropping this kills them.
pub struct Tree(libc::pid_t);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Tree)> {
        static WATCH: Once = Once::new();
        WATCH.call_once(kill_groups_on_signal);
        confine(command);
        // Holding the lock keeps a signal from missing a group that is starting.
        let mut groups = GROUPS.lock().unwrap();
        let child = command.process_group(0).spawn()?;
        let group = child.id() as libc::pid_t;
        groups.push(group);
        Ok((child, Tree(group)))
    }

    pub fn kill(&self) {
        kill_group(self.0);
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
        GROUPS.lock().unwrap().retain(|&group| group != self.0);
    }
}

/// The exit status, and the peak memory in bytes.
pub fn wait(child: Child) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, so zeros are valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    while unsafe { libc::wait4(child.id() as _, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64 * unit))
}

fn kill_group(group: libc::pid_t) {
    // SAFETY: this takes no pointer, and fails harmlessly if the group is gone.
    unsafe { libc::killpg(group, libc::SIGKILL) };
}

/// Ctrl-C reaches only the terminal's own group, so pass it on before dying of it.
fn kill_groups_on_signal() {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])
        .expect("these signals can be caught");
    std::thread::spawn(move || {
        for signal in &mut signals {
            let groups = GROUPS.lock().unwrap();
            groups.iter().copied().for_each(kill_group);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
