//! Running rustc for its diagnostics, and tracing them back to the user's files.

use super::FILE;
use crate::bundler::source::Tokens;
use anyhow::{Context, Result, ensure};
use judge_tests::build::{Diagnostic, Span};
use std::path::Path;
use std::process::{Command, Stdio};

/// Runs rustc or Clippy. Its diagnostics include an error whenever it has failed.
pub fn run(compiler: &mut Command) -> Result<Vec<Diagnostic>> {
    let output = compiler.arg("--error-format=json").stdin(Stdio::null()).output();
    let program = compiler.get_program().display();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let diagnostics = Diagnostic::read_all(&output.stderr);
    ensure!(
        output.status.success() || diagnostics.iter().any(Diagnostic::is_error),
        "{program} failed\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(diagnostics)
}

/// Where a diagnostic points in our file. For code that a macro made, that is the outermost call.
pub fn call_site(diagnostic: &Diagnostic) -> Option<&Span> {
    let in_our_file = |span: &&Span| span.file_name == Path::new(FILE);
    diagnostic.primary_spans().find_map(|span| span.with_calls().filter(in_our_file).last())
}

/// An error of rustc's, with the token that it points at.
pub struct CompileError<'a> {
    diagnostic: &'a Diagnostic,
    pub at: Option<usize>,
}

impl<'a> CompileError<'a> {
    /// The errors among the diagnostics. `locate` finds the token at which a span starts.
    pub fn all(
        diagnostics: &'a [Diagnostic],
        locate: impl Fn(&Span) -> usize,
    ) -> Vec<CompileError<'a>> {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let mut errors: Vec<_> = errors
            .map(|diagnostic| CompileError { diagnostic, at: call_site(diagnostic).map(&locate) })
            .collect();
        // rustc ends with an error that only counts the others.
        if errors.len() > 1 {
            errors.pop_if(|last| last.diagnostic.spans.is_empty() && last.code().is_empty());
        }
        errors
    }

    pub fn code(&self) -> &'a str {
        self.diagnostic.code()
    }

    /// The error as rustc would print it.
    pub fn rendered(&self) -> &'a str {
        self.diagnostic.rendered.as_ref().unwrap_or(&self.diagnostic.message)
    }

    /// The code that the message, its labels and its notes quote in backticks.
    pub fn quoted(&self) -> impl Iterator<Item = &'a str> {
        let Diagnostic { spans, message, .. } = self.diagnostic;
        let labels = spans.iter().filter_map(|span| span.label.as_deref());
        labels.chain(self.remarks("note")).chain([&**message]).flat_map(backticked)
    }

    /// The code that the error's `help` lines quote, such as a trait that could be imported.
    pub fn suggested(&self) -> impl Iterator<Item = &'a str> {
        self.remarks("help").flat_map(backticked)
    }

    fn remarks(&self, level: &'static str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.diagnostic.children.iter().filter(move |x| x.level == level).map(|x| &*x.message)
    }
}

fn backticked(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The first few errors, each with the file and line where the user wrote that code.
pub fn show_errors(errors: &[CompileError], tokens: &Tokens) -> String {
    let show = |error: &CompileError| {
        let code = Some(error.code()).filter(|code| !code.is_empty());
        let code = code.map(|code| format!("[{code}]")).unwrap_or_default();
        let mut text = format!("error{code}: {}", error.diagnostic.message);
        if let Some(token) = error.at.and_then(|at| tokens.get(at)) {
            let label = error.diagnostic.primary_spans().next();
            let label = label.and_then(|span| Some(format!(": {}", span.label.as_ref()?)));
            text +=
                &format!("\n --> {}:{}{}", token.place(), token.column, label.unwrap_or_default());
        }
        text
    };
    errors.iter().take(5).map(show).collect::<Vec<_>>().join("\n")
}
