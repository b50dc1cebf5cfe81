//! How each type is read.

use super::scanner::{Scanner, TEXT_LIMIT};
use super::Input;
use std::str::{from_utf8, FromStr};

/// The most bytes in a number.
const NUMBER_LIMIT: usize = 512;

/// A type that [`Input::read`] can read.
///
/// A float must be finite. A `String`, a `Vec<u8>` and a `Vec<char>` are one word, and a `char` is
/// the next that is not blank. Tuples and arrays read their items in order.
///
/// ```
/// use contest_kit::io::{self, Input, Readable};
///
/// struct Point(i32, i32);
///
/// impl Readable for Point {
///     fn read(input: &mut Input) -> Self {
///         Point(input.read(), input.read())
///     }
/// }
///
/// io::run_on(&b"1 2 3 4"[..], Vec::new(), |input, _| {
///     let [from, to]: [Point; 2] = input.read();
///     assert_eq!((to.0 - from.0, to.1 - from.1), (2, 2));
/// })
/// .unwrap();
/// ```
pub trait Readable: Sized {
    /// Reads the value. To refuse it, call [`Input::reject`].
    #[track_caller]
    fn read(input: &mut Input) -> Self;

    /// What a message calls the type.
    #[doc(hidden)]
    const KIND: &'static str = "a value";

    /// Leaves the message to the caller, which may know more.
    #[doc(hidden)]
    #[track_caller]
    fn try_read(input: &mut Input) -> Option<Self> {
        Some(Self::read(input))
    }
}

/// An index that the input counts from 1, held as counted from 0.
///
/// ```
/// use contest_kit::io::{self, Usize1};
///
/// io::run_on(&b"1 2\n3 1\n"[..], Vec::new(), |input, _| {
///     let mut next = [None; 3];
///     for (Usize1(from), Usize1(to)) in input.vec(2) {
///         next[from] = Some(to);
///     }
///     assert_eq!(next, [Some(1), None, Some(0)]);
/// })
/// .unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Usize1(pub usize);

impl Readable for Usize1 {
    #[inline]
    fn read(input: &mut Input) -> Self {
        Usize1(input.index())
    }
}

/// Implements the trait with a quick way, which callers inline, and a way for when that gives up,
/// which is compiled only once, here.
macro_rules! readable {
    ($($name:ty),*: $kind:literal, $quick:expr, $general:expr) => {$(
        impl Readable for $name {
            const KIND: &'static str = concat!($kind, " (", stringify!($name), ")");

            #[inline]
            fn try_read(input: &mut Input) -> Option<Self> {
                #[inline(never)]
                fn general(input: &mut Input) -> Option<$name> {
                    $general(input)
                }
                $quick(&mut input.scanner).or_else(|| general(input))
            }

            #[inline]
            fn read(input: &mut Input) -> Self {
                #[cold]
                #[inline(never)]
                #[track_caller]
                fn checked(input: &mut Input) -> $name {
                    match <$name>::try_read(input) {
                        Some(value) => value,
                        None => input.reject(<$name>::KIND),
                    }
                }
                match $quick(&mut input.scanner) {
                    Some(value) => value,
                    None => checked(input),
                }
            }
        }
    )*};
}

readable!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize:
    "an integer", Scanner::integer, parse_integer);
readable!(f64: "a number", Scanner::float, parse_float);
readable!(f32: "a number", |_| None, parse_float);
readable!(char: "UTF-8 text", |_| None, read_char);
readable!(String: "UTF-8 text", |_| None, |input| text(input, TEXT_LIMIT).map(String::from));

fn text<'a>(input: &'a mut Input, limit: usize) -> Option<&'a str> {
    let word = input.scanner.word(limit)?;
    from_utf8(&input.scanner.source.text()[word]).ok()
}

#[cold]
fn parse_integer<T: FromStr>(input: &mut Input) -> Option<T> {
    let integer = text(input, NUMBER_LIMIT)?.parse().ok();
    input.scanner.expect_integers();
    integer
}

fn parse_float<T: FromStr + Copy + Into<f64>>(input: &mut Input) -> Option<T> {
    text(input, NUMBER_LIMIT)?.parse().ok().filter(|&float: &T| float.into().is_finite())
}

fn read_char(input: &mut Input) -> Option<char> {
    let word = input.scanner.word(TEXT_LIMIT)?;
    let word = &input.scanner.source.text()[word];
    let first = match word[0].leading_ones() as usize {
        0 => word[0] as char,
        length => from_utf8(word.get(..length)?).ok()?.chars().next()?,
    };
    input.scanner.shorten(first.len_utf8());
    Some(first)
}

impl Readable for Vec<u8> {
    fn read(input: &mut Input) -> Self {
        input.bytes()
    }
}

impl Readable for Vec<char> {
    fn read(input: &mut Input) -> Self {
        input.chars()
    }
}

impl<T: Readable, const N: usize> Readable for [T; N] {
    #[inline]
    fn read(input: &mut Input) -> Self {
        // A read inside a closure would not know the solution's line.
        let mut items = [(); N].map(|()| None);
        for item in &mut items {
            *item = Some(input.read());
        }
        items.map(Option::unwrap)
    }
}

macro_rules! readable_tuple {
    ($($name:ident),*) => {
        impl<$($name: Readable),*> Readable for ($($name),*) {
            #[inline]
            fn read(input: &mut Input) -> Self {
                ($($name::read(input)),*)
            }
        }
    };
}

readable_tuple!(A, B);
readable_tuple!(A, B, C);
readable_tuple!(A, B, C, D);
readable_tuple!(A, B, C, D, E);
readable_tuple!(A, B, C, D, E, F);
