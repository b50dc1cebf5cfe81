//! A runner that reads faster than [`io::run`], for a larger submission.

mod integers;
mod lines;
mod positions;
mod streams;
mod vector;
mod words;

use self::words::{Classes, SPAN};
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
    io::connect(&mut std::io::stdin(), true, &mut streams::stdout(), |input, output| {
        look_ahead(input);
        solve(input, output);
    });
}

/// Makes the reads of `input` look ahead, as they do under [`run`]. Tests call this in
/// `io::run_on`.
#[doc(hidden)]
pub fn look_ahead(input: &mut Input) {
    input.ahead.advance = Some(advance);
    let mut lines = lines::Lines::default();
    input.ahead.take_line = Some(Box::new(move |scanner| lines.take(scanner)));
}

/// Passes the word that the scanner is about to take. Before that, it finds a new batch of words
/// if the last is spent, or lacks the values that an integer needs.
fn advance(input: &mut Input, is_integer: bool) {
    let (scanner, ahead) = (&input.scanner, &mut input.ahead);
    if ahead.next >= if is_integer { ahead.values.len() } else { ahead.ends.len() } {
        let unread = &scanner.text[scanner.end..];
        let text = &unread[..unread.len().min(SPAN)];
        ahead.next = 0;
        vector::run(
            #[inline(always)]
            |cpu| {
                let mut classes = Classes::new();
                classes.classify(text, scanner.end);
                classes.find_ends(cpu, &mut ahead.ends);
                if is_integer {
                    integers::convert(cpu, &classes, &mut ahead.ends, &mut ahead.values);
                } else {
                    ahead.values.clear();
                }
            },
        );
    }
    ahead.next += 1;
}
