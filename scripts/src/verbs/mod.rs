//! One module for each verb.

pub mod add;
pub mod bundle;
pub mod import;
pub mod listen;
pub mod new;
pub mod run;
pub mod snippet;
pub mod stress;
pub mod test;
pub mod watch;
