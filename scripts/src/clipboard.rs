//! Putting text on the clipboard, to stay there after this program ends.

use anyhow::{Context, Result};

/// The hidden verb with which the process that is left behind on X11 runs `hold`.
pub const VERB: &str = "hold-clipboard";

pub fn copy(text: &str) -> Result<()> {
    system::copy(text).context("cannot copy to the clipboard")
}

pub use system::hold;

/// On X11 the text lives in the process that copied it, so a process is left behind to hold it.
#[cfg(target_os = "linux")]
mod system {
    use anyhow::{Result, ensure};
    use arboard::Clipboard;
    use std::io::{self, BufRead, BufReader, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    pub fn copy(text: &str) -> Result<()> {
        let ((stdin, mut to_holder), (from_holder, stdout)) = (io::pipe()?, io::pipe()?);
        // This path leads to the running program even if Cargo has replaced its file.
        let mut holder = Command::new("/proc/self/exe")
            .arg(super::VERB)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        std::thread::spawn(move || holder.wait());
        to_holder.write_all(text.as_bytes())?;
        drop(to_holder);
        let reply = BufReader::new(from_holder).lines().next().transpose()?.unwrap_or_default();
        ensure!(reply == "ok", reply);
        Ok(())
    }

    /// Copies stdin, prints `ok` or an error, and holds the text until something else is copied.
    pub fn hold() -> Result<()> {
        let text = io::read_to_string(io::stdin())?;
        let copied = Clipboard::new().and_then(|mut x| x.set_text(&text).map(|()| x));
        println!("{}", copied.as_ref().map_or_else(ToString::to_string, |_| "ok".into()));
        // Arboard's own way to wait would never end if the X server did.
        let mut clipboard = copied?;
        while clipboard.get_text()? == text {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use anyhow::Result;

    pub fn copy(text: &str) -> Result<()> {
        Ok(arboard::Clipboard::new()?.set_text(text)?)
    }

    pub fn hold() -> Result<()> {
        copy(&std::io::read_to_string(std::io::stdin())?)
    }
}
