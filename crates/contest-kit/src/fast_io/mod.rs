//! A runner that reads faster than [`io::run`](crate::io::run), for a larger submission.

mod integers;
mod streams;
mod vector;
mod words;

use self::words::{Classes, SPAN};
use crate::io::input::Source;
use crate::io::{self, Input, Output};

/// Runs a solution as [`io::run`] does, with the same results and messages. It finds words and
/// converts integers in batches, with vector instructions, and on Linux it widens stdin and stdout
/// to 512 KiB if they are pipes.
///
/// ```no_run
/// contest_kit::fast_io::run(|input, output| {
///     let count = input.read();
///     output.line(input.vec::<i64>(count).iter().max().unwrap());
/// });
/// ```
pub fn run(solve: impl FnOnce(&mut Input, &mut Output)) {
    io::refuse_nesting();
    streams::widen_pipes();
    let source = Source { reader: &mut std::io::stdin(), claims_stdin: true };
    io::connect(source, &mut streams::stdout(), |input, output| {
        look_ahead(input);
        solve(input, output);
    });
}

/// Makes the reads of `input` look ahead, as they do under [`run`]. Tests call this in `io::run_on`.
#[doc(hidden)]
pub fn look_ahead(input: &mut Input) {
    input.ahead.advance = Some(advance);
    input.ahead.first_line = Some(vector::first_ascii_line);
}

/// Passes the word that the scanner is about to take. Before that, it finds a new batch of words
/// if the last is spent, or lacks the values that an integer needs.
fn advance(input: &mut Input, is_integer: bool) {
    let (scanner, ahead) = (&input.scanner, &mut input.ahead);
    if ahead.next >= if is_integer { ahead.values.len() } else { ahead.ends.len() } {
        let unread = &scanner.text[scanner.end..];
        let text = &unread[..unread.len().min(SPAN)];
        ahead.next = 0;
        ahead.values.clear();
        vector::run(
            #[inline(always)]
            |cpu| {
                let classes = Classes::of(text, scanner.end);
                classes.find_ends(cpu, &mut ahead.ends);
                if is_integer {
                    integers::convert(cpu, &classes, &mut ahead.ends, &mut ahead.values);
                }
            },
        );
    }
    ahead.next += 1;
}
