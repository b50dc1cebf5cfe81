//! Limits, process groups, signals and usage on Unix.

use super::{Limits, Usage, scratch};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, Once, RwLock};
use std::time::{Duration, SystemTime};

/// The process groups that are running.
static GROUPS: Mutex<Vec<libc::pid_t>> = Mutex::new(Vec::new());
/// Shared by the threads that are starting a group, so that an interrupt misses none.
static STARTING: RwLock<()> = RwLock::new(());

/// Gives the program its stack, a cap on its memory and no core dump.
///
/// Having a `pre_exec` hook also makes std fork, in place of sharing this process's memory until
/// `exec`. Otherwise the child's measured peak would start at this process's peak.
pub fn confine(command: &mut Command, limits: Limits) {
    // Cargo sets this variable and no judge does. Searching its folders takes much of a short run.
    command.env_remove("LD_LIBRARY_PATH");
    let limits = [
        (libc::RLIMIT_STACK, limits.stack),
        (libc::RLIMIT_DATA, limits.memory),
        (libc::RLIMIT_CORE, 0),
        // This stops a program on systems where `Clock` cannot be read. It counts in whole seconds.
        (libc::RLIMIT_CPU, limits.time.as_secs() + 2),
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
            // The program then dies even if this process gets SIGKILL, which cannot be caught.
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

/// The hard limit on a stack's size in bytes, which `confine` cannot raise. It is 64 MiB on macOS.
pub fn largest_stack() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live local.
    let error = unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    (error == 0).then_some(limit.rlim_max as _)
}

/// A program and all that it starts. Dropping this kills them.
pub struct Tree(libc::pid_t);

impl Tree {
    /// Starts the program in a process group of its own. On Unix, `confine` caps the memory.
    pub fn spawn(command: &mut Command, _memory: Option<u64>) -> io::Result<(Child, Tree)> {
        clean_up_on_interrupt();
        let _starting = STARTING.read().unwrap();
        let child = command.process_group(0).spawn()?;
        let group = child.id() as libc::pid_t;
        GROUPS.lock().unwrap().push(group);
        Ok((child, Tree(group)))
    }

    pub fn kill(&self) {
        signal_group(self.0, libc::SIGKILL);
    }

    /// As `kill`, but a harness in the tree first stops its own trees and removes its folders.
    pub fn interrupt(&self) {
        signal_group(self.0, SIGTERM);
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
        GROUPS.lock().unwrap().retain(|&group| group != self.0);
    }
}

/// The CPU time of a running program.
pub struct Clock(Option<libc::clockid_t>);

impl Clock {
    #[cfg(target_os = "linux")]
    pub fn of(child: &Child) -> io::Result<Clock> {
        let mut id = 0;
        // SAFETY: the pointer is to a live local.
        let error = unsafe { libc::clock_getcpuclockid(child.id() as _, &mut id) };
        Ok(Clock((error == 0).then_some(id)))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: &Child) -> io::Result<Clock> {
        Ok(Clock(None))
    }

    pub fn read(&self) -> Option<Duration> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a live local.
        let error = unsafe { libc::clock_gettime(self.0?, &mut time) };
        (error == 0).then(|| Duration::new(time.tv_sec as _, time.tv_nsec as _))
    }
}

/// Waits for a program to end, and tells what it used.
pub fn wait(child: Child) -> io::Result<(ExitStatus, Usage)> {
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
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as _, time.tv_usec as u32 * 1000);
    let time = duration(usage.ru_utime) + duration(usage.ru_stime);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok((ExitStatus::from_raw(status), Usage { time, peak_memory: usage.ru_maxrss as u64 * unit }))
}

/// Gives a program a second path, with the same modification date. `confine` sets its stack.
pub fn copy_program(from: &Path, to: &Path, _stack: u64) -> io::Result<()> {
    fs_err::hard_link(from, to).or_else(|_| fs_err::copy(from, to).map(drop))
}

/// When a file, folder or link was last written or moved. No program can set this date back.
pub fn last_change(path: &Path) -> io::Result<(Metadata, SystemTime)> {
    let metadata = path.symlink_metadata()?;
    let since_1970 = Duration::new(metadata.ctime().max(0) as _, metadata.ctime_nsec() as _);
    Ok((metadata, SystemTime::UNIX_EPOCH + since_1970))
}

fn signal_group(group: libc::pid_t, signal: libc::c_int) {
    // SAFETY: this takes no pointer, and fails harmlessly if the group is gone.
    unsafe { libc::killpg(group, signal) };
}

/// Has an interrupt stop the running programs and remove the scratch folders before it ends this
/// process. Ctrl-C reaches only the terminal's own process group, which those programs are not in.
pub(super) fn clean_up_on_interrupt() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let fatal = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&x| !is_ignored(x));
        let mut signals = signal_hook::iterator::Signals::new(fatal).expect("these can be caught");
        std::thread::spawn(move || {
            for signal in &mut signals {
                let _no_more_steps = scratch::defer_interrupts();
                let (_starting, groups) = (STARTING.write().unwrap(), GROUPS.lock().unwrap());
                groups.iter().for_each(|&group| signal_group(group, SIGTERM));
                let _folders = scratch::remove_all();
                if !groups.is_empty() {
                    // A harness among those programs needs a moment to clean up in the same way.
                    std::thread::sleep(Duration::from_millis(10));
                }
                groups.iter().for_each(|&group| signal_group(group, libc::SIGKILL));
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
}

/// Whether this process was started with a signal ignored, as `nohup` does with a hang-up.
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with a null new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
