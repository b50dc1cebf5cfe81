//! How each type is written.

use super::Output;
use std::fmt::Display;

/// A type that [`Output::put`] can write.
///
/// A tuple or a list has spaces between its items, and a list of those has one on each line. A
/// list of `u8` or of `char` is text: to write `u8`s as numbers, use [`Output::join`].
///
/// ```
/// use contest_kit::io::{self, Output, Printable};
///
/// struct Point(i32, i32);
///
/// impl Printable for Point {
///     fn print(&self, output: &mut Output) {
///         output.put((self.0, self.1));
///     }
/// }
///
/// let mut written = Vec::new();
/// io::run_on(&b""[..], &mut written, |_, output| {
///     output.line(Point(1, 2)).line([[3, 4], [5, 6]]).line(vec![b'o', b'k']);
/// })
/// .unwrap();
/// assert_eq!(written, b"1 2\n3 4\n5 6\nok\n");
/// ```
pub trait Printable {
    /// Writes the value.
    fn print(&self, output: &mut Output);

    /// What stands between such values in a list.
    fn separator(&self) -> &'static str {
        " "
    }

    /// Writes a list of such values.
    #[doc(hidden)]
    fn print_list(list: &[Self], output: &mut Output)
    where
        Self: Sized,
    {
        output.join(list, list.first().map_or("", Self::separator));
    }
}

/// Writes any `Display` value, such as a modular integer: `output.line(Show(answer))`.
pub struct Show<T>(pub T);

impl<T: Display> Printable for Show<T> {
    fn print(&self, output: &mut Output) {
        write!(output, "{}", self.0);
    }
}

macro_rules! printable_integer {
    ($($name:ty),*) => {$(
        impl Printable for $name {
            #[inline]
            fn print(&self, output: &mut Output) {
                output.bytes(itoa::Buffer::new().format(*self).as_bytes());
            }
        }
    )*};
}

printable_integer!(i8, i16, i32, i64, i128, isize, u16, u32, u64, u128, usize);

impl Printable for u8 {
    fn print(&self, output: &mut Output) {
        output.put(u32::from(*self));
    }

    #[inline]
    fn print_list(text: &[u8], output: &mut Output) {
        output.bytes(text);
    }
}

impl Printable for f64 {
    /// The fewest digits that read back as this value. Adding zero turns `-0` into `0`.
    fn print(&self, output: &mut Output) {
        output.put(Show(self + 0.0));
    }
}

impl Printable for f32 {
    fn print(&self, output: &mut Output) {
        output.put(Show(self + 0.0));
    }
}

impl Printable for char {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.fill(4, |room| self.encode_utf8(room).len());
    }

    fn separator(&self) -> &'static str {
        ""
    }
}

impl Printable for str {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.bytes(self.as_bytes());
    }
}

impl Printable for String {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.bytes(self.as_bytes());
    }
}

impl<T: Printable + ?Sized> Printable for &T {
    #[inline]
    fn print(&self, output: &mut Output) {
        T::print(self, output);
    }

    fn separator(&self) -> &'static str {
        T::separator(self)
    }
}

macro_rules! printable_list {
    ($list:ty $(, $length:ident)?) => {
        impl<T: Printable $(, const $length: usize)?> Printable for $list {
            #[inline]
            fn print(&self, output: &mut Output) {
                T::print_list(self, output);
            }

            fn separator(&self) -> &'static str {
                "\n"
            }
        }
    };
}

printable_list!([T]);
printable_list!(Vec<T>);
printable_list!([T; N], N);

macro_rules! printable_tuple {
    ($($name:ident $index:tt),*) => {
        impl<A: Printable, $($name: Printable),*> Printable for (A, $($name),*) {
            fn print(&self, output: &mut Output) {
                output.put(&self.0)$(.put(' ').put(&self.$index))*;
            }

            fn separator(&self) -> &'static str {
                "\n"
            }
        }
    };
}

printable_tuple!(B 1);
printable_tuple!(B 1, C 2);
printable_tuple!(B 1, C 2, D 3);
printable_tuple!(B 1, C 2, D 3, E 4);
printable_tuple!(B 1, C 2, D 3, E 4, F 5);
