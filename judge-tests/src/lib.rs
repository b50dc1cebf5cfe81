//! The harness that `cargo test` and `cargo judge` share.
//!
//! A [`Workspace`] finds problems and builds them, a [`Problem`] has settings and cases, and a
//! [`Judge`] runs any executable on a [`Case`] and gives a [`Verdict`].

mod backdated;
mod build;
mod cases;
mod compare;
mod judge;
pub mod run;
mod settings;
pub mod text;
mod workspace;

pub use build::stack_flags;
pub use cases::{Answer, Case, Role};
pub use compare::{Expected, Tolerance};
pub use judge::{Judge, Report, Verdict};
pub use settings::{Comparison, Settings};
pub use workspace::{Problem, Workspace};
