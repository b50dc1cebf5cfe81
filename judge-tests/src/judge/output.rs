//! The verdict on a solution that is given its whole input at once.

use super::referee::Files;
use super::{Fault, Judge, Verdict, WorkingFolder};
use crate::compare::{Difference, Output};
use crate::excerpt::{self, labelled};
use crate::run::{self, Ending, Limits, Run};
use crate::{Answer, Case, Comparison, Expected, Problem, Tolerance, text};
use anyhow::{Context, Result};
use assert_cmd::assert::Assert;
use predicates::Predicate;
use std::fs::File;
use std::io::Read;
use std::process::{self, Command, ExitStatus};

/// The most bytes of an output that are held in memory. A program's measured peak starts at the
/// size of the process that starts it, so the harness has to stay small.
const LARGEST_HELD_OUTPUT: u64 = 256 << 10;

impl Judge {
    /// Why an output is wrong, if it is.
    pub fn compare(&self, case: &Case, output: &File) -> Result<Option<String>> {
        Ok(self.mistake(case, output)?.map(|mistake| mistake.description))
    }

    pub(super) fn run_on_input(
        &self,
        mut program: Command,
        case: &Case,
    ) -> Result<(Run, Option<Fault>)> {
        let (settings, input) = (&self.problem.settings, text::open(&case.input)?);
        let (folder, stdin) = WorkingFolder::prepare(settings, &mut program, input)?;
        let limits = Limits { output: self.output_limit(case), ..self.limits };
        let (run, mut output) = run::run_watching(program, stdin, limits, || folder.output_size())?;
        let mut fault = self.overrun(&run);
        if let (Some(path), Some(name)) = (&folder.output, &settings.output_file) {
            let missing = (Verdict::WrongAnswer, format!("the solution did not write {name}"));
            match File::open(path) {
                Ok(file) => output = file,
                Err(_) => fault = fault.or(self.crash(&run)).or(Some(missing)),
            }
        }
        let mut lines = Difference::NO_PLACE;
        if let (None, Ending::Exited(status)) = (&fault, run.ending) {
            match self.assert(status, &output, case)? {
                Some(Verdict::Passed) => {}
                Some(Verdict::RuntimeError) => fault = self.crash(&run),
                _ => {
                    let mistake = self.mistake(case, &output)?;
                    lines = mistake.as_ref().map_or(lines, |mistake| mistake.lines);
                    fault = mistake.map(|mistake| (Verdict::WrongAnswer, mistake.description));
                }
            }
        }
        if let Some((_, detail)) = &mut fault {
            *detail += &excerpt::of_file("input", &case.input)?;
            if let Some(Answer::Text(answer)) = &case.answer {
                *detail += &labelled("answer", &excerpt::around(text::open(answer)?, lines[0])?);
            }
            *detail += &labelled("output", &excerpt::around(output.read_from_start()?, lines[1])?);
        }
        Ok((run, fault))
    }

    /// The verdict of assert_cmd on a run that kept to its limits, with the comparison as its
    /// predicate. There is none yet if the output is for a checker to judge.
    ///
    /// assert_cmd does not start the program, as it can neither cap an output nor kill a
    /// grandchild.
    fn assert(&self, status: ExitStatus, output: &File, case: &Case) -> Result<Option<Verdict>> {
        let (mut stdout, is_held) = (Vec::new(), output.metadata()?.len() <= LARGEST_HELD_OUTPUT);
        if is_held {
            output.read_from_start()?.read_to_end(&mut stdout)?;
        }
        let assert = Assert::new(process::Output { status, stdout, stderr: Vec::new() });
        let Ok(assert) = assert.try_success() else { return Ok(Some(Verdict::RuntimeError)) };
        Ok(self.expected(case).map(|expected| {
            let is_right =
                if is_held { assert.try_stdout(expected).is_ok() } else { expected.eval(output) };
            if is_right { Verdict::Passed } else { Verdict::WrongAnswer }
        }))
    }

    /// What an output is compared with, unless a checker judges it. A digest needs no checker.
    fn expected(&self, case: &Case) -> Option<Expected> {
        let is_compared = |x: &Answer| self.checker.is_none() || matches!(x, Answer::Digest(_));
        Some(Expected::new(case.answer.clone().filter(is_compared)?, &self.problem.settings))
    }

    /// The checker's objection to an output, or its difference from the answer, if there is one.
    fn mistake(&self, case: &Case, output: &File) -> Result<Option<Difference>> {
        let Problem { name, settings, .. } = &self.problem;
        let Some(expected) = self.expected(case) else {
            let checker = self.checker.as_ref().context("there is no answer")?;
            let files = Files::new(case, output.read_from_start()?)?;
            return Ok(checker.check(&files, settings.helper_limits())?.map(Difference::anywhere));
        };
        let Some(mut difference) = expected.difference(output)? else { return Ok(None) };
        for [way, setting] in expected.near_miss(output)? {
            let hint = format!(
                "it differs only {way}; if the judge allows that, set\n\
                 {setting} in crates/{name}/Cargo.toml"
            );
            difference.description += &labelled("hint", &hint);
        }
        Ok(Some(difference))
    }

    /// A size in bytes that is generous for a right output, and soon reached by an endless one.
    fn output_limit(&self, case: &Case) -> u64 {
        let Some(Answer::Text(path)) = &case.answer else { return self.limits.output };
        let size = path.metadata().map_or(0, |file| file.len());
        match self.problem.settings.comparison {
            Comparison::Checker => 32 * size + (64 << 20),
            Comparison::BuiltIn(Tolerance::Float(_)) => 32 * size + (256 << 10),
            _ => 4 * size + (256 << 10),
        }
    }
}
