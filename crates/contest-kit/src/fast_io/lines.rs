//! Finds the line breaks in all the text that has arrived, and checks in passing that it is ASCII.

use super::positions::Positions;
use super::vector;
use crate::io::input::Source;
use crate::scanner::Scanner;

/// The line breaks ahead of the scanner.
#[derive(Default)]
pub struct Lines {
    /// The position of each line break, and of each byte that is not ASCII.
    stops: Vec<u32>,
    /// The index of the first stop that has not been passed.
    next: usize,
    /// How many reads the scanner had made when the stops were found.
    reads: u64,
}

impl Lines {
    /// Takes the line after the scanner's line break, and gives it without a closing `\r`. This
    /// gives up in the middle of a line, and on a line that is not ASCII or has not arrived whole.
    #[inline]
    pub fn take<'a>(&mut self, scanner: &'a mut Scanner<Source>) -> Option<&'a str> {
        if self.reads != scanner.reader.reads {
            self.find_stops(scanner);
        }
        while *self.stops.get(self.next)? as usize <= scanner.end {
            self.next += 1;
        }
        let (start, stop) = (scanner.end + 1, self.stops[self.next] as usize);
        let line = scanner.text[scanner.end..=stop].strip_prefix(b"\n")?.strip_suffix(b"\n")?;
        (scanner.start, scanner.end, self.next) = (start, stop, self.next + 1);
        // SAFETY: the text has not changed since the stops were found, and none is in the line,
        // so the line is ASCII.
        Some(unsafe { std::str::from_utf8_unchecked(line) }.trim_end_matches('\r'))
    }

    #[cold]
    fn find_stops(&mut self, scanner: &Scanner<Source>) {
        (self.next, self.reads) = (0, scanner.reader.reads);
        vector::run(
            #[inline(always)]
            |cpu| {
                let mut positions = Positions::new(&mut self.stops, scanner.end as u32);
                for block in scanner.text[scanner.end..].chunks_exact(64) {
                    let mut marks = [0; 64];
                    for (mark, &byte) in marks.iter_mut().zip(block) {
                        *mark = if byte == b'\n' { 0x80 } else { byte };
                    }
                    positions.push(cpu.top_bits(&marks));
                }
                positions.finish();
            },
        );
    }
}
