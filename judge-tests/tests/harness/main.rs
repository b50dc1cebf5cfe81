//! The tests of the harness itself, most of them in throwaway workspaces.

#[path = "../support/sandbox.rs"]
mod sandbox;

mod cargo_test;
mod comparison;
mod discovery;
mod freshness;
mod kinds;
mod settings;
mod streams;
mod verdicts;
