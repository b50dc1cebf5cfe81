//! Reading files as people save them, and showing text with nothing hidden.

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use sha2::{Digest, Sha256};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

/// Reads a text as UTF-8 with no BOM and no CRLF, whichever way it was saved.
pub fn clean<'a>(reader: impl Read + 'a) -> Box<dyn Read + 'a> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    Box::new(WithoutCrlf(BufReader::new(decoded)))
}

/// Opens a file, to be read as by `clean`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    Ok(clean(fs_err::File::open(path)?))
}

pub fn read(path: &Path) -> Result<String> {
    io::read_to_string(open(path)?).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file that must not exist yet, and returns its path.
pub fn save(content: impl Read, path: PathBuf) -> Result<PathBuf> {
    let mut file = fs_err::File::create_new(&path)?;
    for_each_block(content, |block| file.write_all(block))?;
    Ok(path)
}

/// Passes a whole stream to `visit`, a block at a time.
pub fn for_each_block(
    mut reader: impl Read,
    mut visit: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut block = vec![0; 1 << 16];
    loop {
        match reader.read(&mut block)? {
            0 => return Ok(()),
            size => visit(&block[..size])?,
        }
    }
}

/// The SHA-256 of a stream, in lower-case hex.
pub fn sha256(reader: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    for_each_block(reader, |block| {
        hasher.update(block);
        Ok(())
    })?;
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The first `digits` of the SHA-256 of some bytes.
pub fn short_digest(bytes: &[u8], digits: usize) -> String {
    sha256(bytes).expect("a slice can be read")[..digits].into()
}

/// The text with invisible characters and invalid bytes escaped, so that it is safe on a terminal.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\'' | '"' | '\\' => text.push(letter),
                _ => text.extend(letter.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// A reader that leaves out each `\r` that stands before a `\n`.
struct WithoutCrlf<R>(R);

impl<R: BufRead> Read for WithoutCrlf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.0.read(buffer)?;
        let Some(first) = memchr::memchr(b'\r', &buffer[..size]) else { return Ok(size) };
        let mut kept = first;
        for at in first..size - 1 {
            let is_dropped = (buffer[at] == b'\r') & (buffer[at + 1] == b'\n');
            buffer[kept] = buffer[at];
            kept += usize::from(!is_dropped);
        }
        // The byte after the last one has not been read yet, so it is looked at in the reader.
        buffer[kept] = buffer[size - 1];
        if buffer[kept] == b'\r' && self.0.fill_buf()?.starts_with(b"\n") {
            buffer[kept] = b'\n';
            self.0.consume(1);
        }
        Ok(kept + 1)
    }
}
