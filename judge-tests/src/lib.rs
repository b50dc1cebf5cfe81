//! The harness that `cargo test` and `cargo judge` share.
//!
//! A [`Workspace`] finds problems and builds them, a [`Problem`] has [`Settings`] and cases, and a
//! [`Judge`] runs any executable on a [`Case`] and gives a [`Verdict`].

pub mod build;
pub mod cases;
mod compare;
pub mod excerpt;
mod judge;
pub mod run;
mod settings;
pub mod templates;
pub mod text;
mod workspace;

pub use cases::{Answer, Case};
pub use compare::{Difference, Expected, IgnoreCase, Tolerance};
pub use judge::{Judge, Report, Verdict, WorkingFolder};
pub use settings::{Comparison, Provided, Settings, Sites};
pub use workspace::{Problem, Workspace, is_litter};
