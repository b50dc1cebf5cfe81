//! The outputs that this thread has open, so that a read or `process::exit` can flush them.

use super::sink::Sink;
use std::cell::RefCell;
use std::io::{ErrorKind, Result};

struct Open(RefCell<Vec<*const RefCell<Sink<'static>>>>);

thread_local!(static OPEN: Open = {
    crate::io::system::flush_on_exit();
    Open(RefCell::default())
});

impl Open {
    fn flush(&self) -> Result<()> {
        for &sink in self.0.borrow().iter() {
            // SAFETY: a sink is listed only while `during` borrows it, on this thread, and
            // flushing stores nothing that could outlive it.
            if let Ok(mut sink) = unsafe { &*sink }.try_borrow_mut() {
                sink.flush()?;
            }
        }
        Ok(())
    }

    fn flush_at_exit(&self) {
        if let Some(error) = self.flush().err().filter(|x| x.kind() != ErrorKind::BrokenPipe) {
            eprintln!("error: cannot write output: {error}");
            // The exit is under way, and there is no other way to change its code.
            std::process::abort();
        }
    }
}

/// Some systems destroy the thread's locals before they call what `flush_on_exit` registered.
impl Drop for Open {
    fn drop(&mut self) {
        self.flush_at_exit();
    }
}

pub fn flush_at_exit() {
    let _ = OPEN.try_with(Open::flush_at_exit);
}

/// Keeps `sink` on the list while `work` runs. If that unwinds, the sink is flushed.
pub fn during(sink: &RefCell<Sink>, work: impl FnOnce()) {
    let pointer: *const RefCell<Sink> = sink;
    OPEN.with(|open| open.0.borrow_mut().push(pointer.cast()));
    let _listed = Listed(sink);
    work();
}

struct Listed<'a, 'b>(&'a RefCell<Sink<'b>>);

impl Drop for Listed<'_, '_> {
    fn drop(&mut self) {
        OPEN.with(|open| open.0.borrow_mut().pop());
        let _ = self.0.borrow_mut().flush();
    }
}

pub fn any() -> bool {
    OPEN.with(|open| !open.0.borrow().is_empty())
}

pub fn flush_all() -> Result<()> {
    OPEN.with(Open::flush)
}
