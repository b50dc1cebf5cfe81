//! Finding the first difference between two streams, in constant memory.
//!
//! Every tolerance passes over equal bytes at full speed, and looks closer only where they differ.

use super::window::{Window, is_blank};
use super::{IgnoreCase, Tolerance};
use std::io::{self, Read};

/// The offsets, in the answer and in the output, of the first difference that is not tolerated.
pub fn first_difference(
    answer: &mut dyn Read,
    output: &mut dyn Read,
    tolerance: Tolerance,
    ignore_case: IgnoreCase,
) -> io::Result<Option<[u64; 2]>> {
    let (mut answer, mut output) = (Window::new(answer)?, Window::new(output)?);
    loop {
        let equal = common_prefix(answer.ahead(), output.ahead());
        answer.advance(equal)?;
        output.advance(equal)?;
        match (answer.next(), output.next()) {
            (None, None) => return Ok(None),
            (a, b) if a == b => continue,
            _ => {}
        }
        let offsets = [answer.offset(), output.offset()];
        let (answer, output) = (&mut answer, &mut output);
        if pass_letter(answer, output, ignore_case)? {
            continue;
        }
        let is_tolerated = match tolerance {
            Tolerance::Exact => false,
            Tolerance::Lines => pass_line_ends(answer, output)?,
            Tolerance::Tokens => pass_gaps(answer, output)?,
            Tolerance::Float(error) => {
                pass_gaps(answer, output)? || pass_numbers(answer, output, error)?
            }
        };
        if !is_tolerated {
            return Ok(Some(offsets));
        }
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut length = 0;
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        match u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b) {
            0 => length += 8,
            differing => return length + differing.trailing_zeros() as usize / 8,
        }
    }
    length + a[length..].iter().zip(&b[length..]).take_while(|(a, b)| a == b).count()
}

/// Passes one letter if it differs only in a case that does not matter. Like each `pass_` function,
/// this is called at a difference, and tells whether that is tolerated.
fn pass_letter(answer: &mut Window, output: &mut Window, rule: IgnoreCase) -> io::Result<bool> {
    let lower = |window: &Window| window.next().map(|byte| byte.to_ascii_lowercase());
    let is_yes_or_no = |(word, _): (&[u8], _)| {
        word.eq_ignore_ascii_case(b"yes") || word.eq_ignore_ascii_case(b"no")
    };
    let passes = lower(answer) == lower(output)
        && match rule {
            IgnoreCase::Never => false,
            IgnoreCase::YesNo => answer.word().is_some_and(is_yes_or_no),
            IgnoreCase::Always => true,
        };
    if passes {
        answer.advance(1)?;
        output.advance(1)?;
    }
    Ok(passes)
}

/// Passes spaces at the end of a line, and empty lines at the end of a text.
fn pass_line_ends(answer: &mut Window, output: &mut Window) -> io::Result<bool> {
    let is_space = |byte| is_blank(byte) && byte != b'\n';
    answer.skip(is_space)?;
    output.skip(is_space)?;
    if answer.next().is_none() || output.next().is_none() {
        answer.skip(is_blank)?;
        output.skip(is_blank)?;
    }
    Ok(answer.next() == output.next() && matches!(answer.next(), None | Some(b'\n')))
}

/// Passes the whitespace between two words.
fn pass_gaps(answer: &mut Window, output: &mut Window) -> io::Result<bool> {
    let is_gap = answer.is_between_words() && output.is_between_words();
    Ok(is_gap && answer.skip(is_blank)? | output.skip(is_blank)?)
}

/// Passes the rest of two numbers if they differ by no more than `error`.
fn pass_numbers(answer: &mut Window, output: &mut Window, error: f64) -> io::Result<bool> {
    let (Some((right, answer_rest)), Some((found, output_rest))) = (answer.word(), output.word())
    else {
        return Ok(false);
    };
    // At the end of a stream, the word in view may be one that has been matched already.
    let is_passed = answer_rest == 0 || output_rest == 0;
    if answer.is_between_words() && output.is_between_words() && is_passed {
        return Ok(false);
    }
    // A tolerance is for real numbers. On integers it would let a large count be off by one.
    let is_integer = |word: &[u8]| word.iter().all(|x| matches!(x, b'0'..=b'9' | b'-' | b'+'));
    if is_integer(right) && is_integer(found) {
        return Ok(false);
    }
    let parse = fast_float2::parse::<f64, _>;
    let (Ok(right), Ok(found)) = (parse(right), parse(found)) else { return Ok(false) };
    answer.advance(answer_rest)?;
    output.advance(output_rest)?;
    // The added epsilons let a difference of exactly `error` pass, though floats round it.
    let allowed = (error + 4.0 * f64::EPSILON) * right.abs().max(1.0);
    Ok(right.is_finite() && (right - found).abs() <= allowed)
}
