//! Limits, job objects and peak memory on Windows.

use super::MEMORY_LIMIT;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};

/// Nothing can be set before the start: the linker sets the stack, and the job caps the memory.
pub fn confine(_: &mut Command) {}

/// A program and all that it starts. They die when this handle closes, however we end.
pub struct Tree(OwnedHandle);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Tree)> {
        // SAFETY: null asks for the defaults, and the result is null or a handle that we own.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: MEMORY_LIMIT as usize,
            ..Default::default()
        };
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_JOB_MEMORY
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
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
}

/// The exit status, and the peak memory in bytes.
pub fn wait(mut child: Child) -> io::Result<(ExitStatus, u64)> {
    let status = child.wait()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has `size` bytes.
    check(unsafe { GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, size) })?;
    Ok((status, counters.PeakWorkingSetSize as u64))
}

fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
