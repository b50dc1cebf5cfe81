//! The kinds of error that the driver tells apart.

use std::fmt;

/// Marks an error as belonging to the library with this package ID and name. Such an error matters
/// only if the bundle turns out to need that library.
#[derive(Debug)]
pub struct InLibrary(pub String, pub String);

impl fmt::Display for InLibrary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot inline `{}`", self.1)
    }
}

/// An error for which the user's code is certainly the cause, whatever the compiler's version.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
