//! How each type other than an integer is read.

use super::read_float::{read_f32, read_f64};
use super::read_text::utf8;
use super::{Input, Readable};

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

/// Implements the trait with a function that gives `None` for bad input.
macro_rules! readable {
    ($name:ty, $kind:literal, $try_read:expr) => {
        impl Readable for $name {
            const KIND: &'static str = concat!($kind, " (", stringify!($name), ")");

            #[inline(always)]
            fn read(input: &mut Input) -> Self {
                match Self::try_read(input) {
                    Some(value) => value,
                    None => input.reject(Self::KIND),
                }
            }

            #[inline(always)]
            fn try_read(input: &mut Input) -> Option<Self> {
                $try_read(input)
            }
        }
    };
}

readable!(f64, "a number", read_f64);
readable!(f32, "a number", read_f32);
readable!(char, "UTF-8 text", Input::next_char);
readable!(String, "UTF-8 text", read_string);

#[inline]
fn read_string(input: &mut Input) -> Option<String> {
    input.next_word()?;
    utf8(&input.scanner.text, input.scanner.start, input.scanner.end).map(String::from)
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
        // The reads stay out of closures, whose messages would not name the solution's line.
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
            #[inline(always)]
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
