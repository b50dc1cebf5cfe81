//! The `golden` test of every problem's crate, whose manifest names this file.

fn main() -> std::process::ExitCode {
    golden_hook::judge(env!("CARGO_PKG_NAME"))
}
