//! How each type is written, other than the integers of up to 64 bits.

use super::{Output, Printable};
use std::convert::TryFrom;
use std::fmt::Display;

/// Writes any `Display` value, such as a modular integer: `output.line(Show(answer))`.
pub struct Show<T>(pub T);

impl<T: Display> Printable for Show<T> {
    fn print(&self, output: &mut Output) {
        write!(output, "{}", self.0);
    }
}

impl Printable for u8 {
    fn print(&self, output: &mut Output) {
        output.put(u32::from(*self));
    }

    #[inline]
    fn print_list(text: &[u8], output: &mut Output) {
        output.append(text);
    }
}

impl Printable for i128 {
    /// Leaves a large value to std, since itoa's code for it would add 4 KB to a submission.
    fn print(&self, output: &mut Output) {
        match i64::try_from(*self) {
            Ok(small) => output.put(small),
            Err(_) => output.put(Show(self)),
        };
    }
}

impl Printable for u128 {
    fn print(&self, output: &mut Output) {
        match u64::try_from(*self) {
            Ok(small) => output.put(small),
            Err(_) => output.put(Show(self)),
        };
    }
}

impl Printable for f64 {
    /// Writes the fewest digits that read back as this value. Adding zero turns `-0` into `0`.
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
        if self.is_ascii() {
            output.append(&[*self as u8]);
        } else {
            output.append(self.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    fn separator(&self) -> &'static str {
        ""
    }
}

impl Printable for str {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.append(self.as_bytes());
    }
}

impl Printable for String {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.append(self.as_bytes());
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
