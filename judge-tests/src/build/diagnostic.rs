//! rustc's diagnostics in their JSON form, whether Cargo passes them on or rustc is run directly.

use serde::Deserialize;
use std::path::PathBuf;

/// An error, a warning or a note of rustc's.
#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    /// The manifest of the package that Cargo was compiling. It is empty in `children`.
    #[serde(skip)]
    pub manifest_path: PathBuf,
    /// Such as `error`, `warning`, `note` or `help`.
    pub level: String,
    code: Option<Code>,
    pub message: String,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
    /// The diagnostic as rustc would print it. `children` have none.
    pub rendered: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Code {
    code: String,
}

/// The part of a source file that a diagnostic points at. Lines and columns count from 1.
#[derive(Debug, Deserialize)]
pub struct Span {
    /// Absolute, or relative to the folder that rustc ran in.
    pub file_name: PathBuf,
    pub byte_start: usize,
    pub byte_end: usize,
    pub line_start: usize,
    pub line_end: usize,
    pub column_start: usize,
    pub column_end: usize,
    pub is_primary: bool,
    pub label: Option<String>,
    pub suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Debug, Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    /// Reads what `rustc --error-format=json` wrote to stderr, passing over any other line.
    pub fn read_all(stderr: &[u8]) -> Vec<Diagnostic> {
        stderr.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice).collect()
    }

    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    /// An error's number, such as `E0432`, or a lint's name. Some diagnostics have neither.
    pub fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    /// The places that the diagnostic is about, without those that only explain it.
    pub fn primary_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary)
    }
}

impl Span {
    /// This span and, if a macro made its code, the calls that led to it, the outermost last.
    pub fn with_calls(&self) -> impl Iterator<Item = &Span> {
        std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span))
    }

    /// Whether `cargo fix` would make the replacement that this span suggests.
    pub fn is_sure_fix(&self) -> bool {
        self.suggestion_applicability.as_deref() == Some("MachineApplicable")
    }
}
