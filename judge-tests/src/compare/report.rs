//! Showing a difference in a few short lines.

use super::Difference;
use crate::text;
use std::io::{self, Read};

/// How many bytes are shown on each side of a difference.
const CONTEXT: usize = 32;

/// A position in a text, with the bytes on both sides of it.
struct Place {
    line: usize,
    /// Counted in characters, from 1.
    column: usize,
    before: Vec<u8>,
    after: Vec<u8>,
}

/// Describes the difference at these offsets in the answer and the output.
pub fn describe([answer, output]: [&mut dyn Read; 2], offsets: [u64; 2]) -> io::Result<Difference> {
    let (expected, got) = (Place::find(answer, offsets[0])?, Place::find(output, offsets[1])?);
    let mut report = format!("line {}, column {}", got.line, got.column);
    if let Some(previous) = got.before.rsplit(|&byte| byte == b'\n').nth(1) {
        report += &format!("\nafter    {}\\n", clip(previous));
    }
    let (lead, rest) = got.excerpt();
    let (expected_lead, expected_rest) = expected.excerpt();
    let indent = " ".repeat(lead.chars().count());
    report += &format!("\nexpected {expected_lead}{expected_rest}\ngot      {lead}{rest}");
    report += &format!("\n         {indent}^");
    Ok(Difference { description: report, lines: [expected.line, got.line] })
}

impl Place {
    fn find(stream: &mut dyn Read, offset: u64) -> io::Result<Place> {
        let mut place = Place { line: 1, column: 1, before: Vec::new(), after: Vec::new() };
        text::for_each_block(stream.take(offset), |block| {
            let mut line = block;
            if let Some(last) = memchr::memrchr(b'\n', block) {
                place.line += memchr::memchr_iter(b'\n', block).count();
                (place.column, line) = (1, &block[last + 1..]);
            }
            place.column += line.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
            place.before.extend(&block[block.len().saturating_sub(4 * CONTEXT)..]);
            place.before.drain(..place.before.len().saturating_sub(4 * CONTEXT));
            Ok(())
        })?;
        stream.take(CONTEXT as u64).read_to_end(&mut place.after)?;
        Ok(place)
    }

    /// The part of the line that is before the place, and the part from the place on.
    fn excerpt(&self) -> (String, String) {
        let lead = self.before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let rest = match self.after.iter().position(|&byte| byte == b'\n') {
            Some(end) => text::escape(&self.after[..=end]),
            None if self.after.len() < CONTEXT => text::escape(&self.after) + "<end of output>",
            None => text::escape(&self.after) + "...",
        };
        (clip(lead), rest)
    }
}

/// The last few bytes of a line, safe to show.
fn clip(line: &[u8]) -> String {
    match line.len().saturating_sub(CONTEXT) {
        0 => text::escape(line),
        cut => format!("...{}", text::escape(&line[cut..])),
    }
}
