//! Limits, job objects and usage on Windows.

use super::{Limits, Usage, scratch};
use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;
use std::sync::Once;
use std::time::{Duration, SystemTime};
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::GetProcessTimes;

/// Nothing can be set before the start: the stack is set in the executable, and the job caps the
/// memory.
pub fn confine(_: &mut Command, _: Limits) {}

/// Windows gives a program whatever stack its executable asks for.
pub fn largest_stack() -> Option<u64> {
    None
}

/// A program and all that it starts. They die when this job's handle closes, as it does however
/// this process ends.
pub struct Tree(OwnedHandle);

impl Tree {
    pub fn spawn(command: &mut Command, memory: Option<u64>) -> io::Result<(Child, Tree)> {
        // SAFETY: null asks for the defaults, and the result is null or a handle that we own.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: memory.unwrap_or(0) as usize,
            ..Default::default()
        };
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | memory.map_or(0, |_| JOB_OBJECT_LIMIT_JOB_MEMORY);
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is the structure that `kind` names, and has `size` bytes.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size)
        })?;
        let mut child = command.spawn()?;
        // SAFETY: both handles are open.
        let joined =
            unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
        // A program that has already ended cannot join, and need not.
        if let (Err(error), None) = (check(joined), child.try_wait()?) {
            child.kill()?;
            return Err(error);
        }
        Ok((child, Tree(job)))
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// The same as `kill`: the programs of a harness in the tree die when its own handles close.
    pub fn interrupt(&self) {
        self.kill();
    }
}

/// The CPU time of a running program.
pub struct Clock(OwnedHandle);

impl Clock {
    pub fn of(child: &Child) -> io::Result<Clock> {
        child.as_handle().try_clone_to_owned().map(Clock)
    }

    pub fn read(&self) -> Option<Duration> {
        let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
        let process = self.0.as_raw_handle();
        // SAFETY: the handle is open, and the pointers are to live locals.
        check(unsafe { GetProcessTimes(process, &mut start, &mut end, &mut kernel, &mut user) })
            .ok()?;
        let ticks = |x: FILETIME| u64::from(x.dwHighDateTime) << 32 | u64::from(x.dwLowDateTime);
        Some(Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
    }
}

pub fn wait(mut child: Child) -> io::Result<(ExitStatus, Usage)> {
    let status = child.wait()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has `size` bytes.
    check(unsafe { GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, size) })?;
    let time = Clock::of(&child)?.read().ok_or_else(io::Error::last_os_error)?;
    Ok((status, Usage { time, peak_memory: counters.PeakWorkingSetSize as u64 }))
}

/// Copies a program, with its modification date, and sets the size of its stack as `editbin /STACK`
/// does. Cargo cannot pass a linker flag to each of several packages in one command.
pub fn copy_program(from: &Path, to: &Path, stack: u64) -> io::Result<()> {
    let mut image = fs_err::read(from)?;
    // The DOS header says where the PE signature is. The optional header is 24 bytes after that.
    let optional = u32::from_le_bytes(image[0x3c..0x40].try_into().unwrap()) as usize + 24;
    let is_64_bit = image[optional..].starts_with(&[0x0b, 0x02]);
    let size_of_stack_reserve = &stack.to_le_bytes()[..if is_64_bit { 8 } else { 4 }];
    image[optional + 72..][..size_of_stack_reserve.len()].copy_from_slice(size_of_stack_reserve);
    fs_err::write(to, image)?;
    File::options().write(true).open(to)?.set_modified(from.metadata()?.modified()?)
}

/// When a file, folder or link was last written or moved. Copying and moving never set it back.
pub fn last_change(path: &Path) -> io::Result<(Metadata, SystemTime)> {
    /// Windows counts in tenths of a microsecond from 1601.
    const TICKS_TO_1970: i64 = 116_444_736_000_000_000;
    let folders_and_links = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    let mut options = File::options();
    let file =
        options.access_mode(FILE_READ_ATTRIBUTES).custom_flags(folders_and_links).open(path)?;
    let mut dates = FILE_BASIC_INFO::default();
    let (handle, size) = (file.as_raw_handle(), size_of_val(&dates) as u32);
    // SAFETY: the handle is open, and `dates` is the structure asked for, with `size` bytes.
    check(unsafe {
        GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut dates).cast(), size)
    })?;
    let since_1970 = Duration::from_nanos(100 * (dates.ChangeTime - TICKS_TO_1970).max(0) as u64);
    Ok((file.metadata()?, SystemTime::UNIX_EPOCH + since_1970))
}

/// Has Ctrl-C remove the scratch folders before it ends this process.
pub(super) fn clean_up_on_interrupt() {
    extern "system" fn clean_up(_event: u32) -> i32 {
        std::mem::forget((scratch::defer_interrupts(), scratch::remove_all()));
        // Zero says that the event was not handled, so Windows ends the process.
        0
    }
    static ONCE: Once = Once::new();
    // SAFETY: the handler is a function, which lives as long as the process.
    ONCE.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(clean_up), 1) });
}

fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
