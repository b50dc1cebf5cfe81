//! Waiting for the Enter key.

use super::Event;
use std::io::{self, IsTerminal};
use std::sync::mpsc::Sender;
use std::time::Duration;

/// The pause before a terminal that could not be read is tried again.
const RETRY: Duration = Duration::from_millis(200);

/// Sends `Event::Enter` for each line on stdin, and `Event::StdinEnded` if that ends.
pub fn listen(events: Sender<Event>) {
    std::thread::spawn(move || {
        #[cfg(unix)]
        fail_reads_in_the_background();
        let on_block = |block: &[u8]| {
            if block.contains(&b'\n') {
                events.send(Event::Enter).map_err(io::Error::other)?;
            }
            Ok(())
        };
        loop {
            let _ = judge_tests::text::for_each_block(io::stdin(), on_block);
            // A terminal can be read again after Ctrl-D, and after a time in the background.
            if !io::stdin().is_terminal() {
                break;
            }
            std::thread::sleep(RETRY);
        }
        let _ = events.send(Event::StdinEnded);
    });
}

/// The system stops a program that reads the terminal from the background, as `watch --copy &`
/// does. If the reading thread blocks SIGTTIN, its read fails instead.
#[cfg(unix)]
fn fail_reads_in_the_background() {
    // SAFETY: zeros are a valid `sigset_t`, and each pointer is to that live local or is null.
    unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGTTIN);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}
