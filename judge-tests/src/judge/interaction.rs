//! The verdict on a solution's conversation with an interactor.

use super::referee::{Files, Referee};
use super::{Fault, Judge, Verdict};
use crate::run::{self, Limits, Run, Stall};
use crate::{Case, excerpt};
use anyhow::{Result, bail};
use std::io;
use std::process::Command;
use std::time::Duration;

impl Judge {
    /// Blames the side that failed first. If neither did, the checker, where there is one, judges
    /// what the interactor wrote to its output file.
    pub(super) fn interact(
        &self,
        program: Command,
        interactor: &Referee,
        case: &Case,
    ) -> Result<(Run, Option<Fault>)> {
        let (settings, files) = (&self.problem.settings, Files::new(case, io::empty())?);
        // The interactor must outlast a solution that hangs.
        let limits = Limits { wall: 2 * self.limits.wall, ..settings.helper_limits() };
        let sides = [(program, self.limits), (interactor.command(&files), limits)];
        let dialogue = run::converse(sides, settings.time_limit + Duration::from_secs(1))?;

        let wrong = |cause: Option<String>| cause.map(|cause| (Verdict::WrongAnswer, cause));
        let own = self.overrun(&dialogue.solution).or(self.crash(&dialogue.solution));
        let mut fault = match dialogue.stall {
            Some(Stall::SlowInteractor) => bail!(
                "{} is too slow: the solution was stopped while it waited for an answer{}",
                interactor.name,
                dialogue.conversation
            ),
            Some(Stall::FullPipe { writer, reader }) => Some((
                Verdict::TimeLimit,
                format!("a pipe is full: the {writer} is writing, but the {reader} is not reading"),
            )),
            Some(Stall::Silence) => Some((
                Verdict::TimeLimit,
                "the interactor is waiting to read, and the solution is neither writing nor \
                 computing: does each end its line and flush its output before it reads?"
                    .into(),
            )),
            None if dialogue.interactor_ended_first || own.is_none() => {
                wrong(interactor.rejection(&dialogue.interactor)?).or(own)
            }
            None => own,
        };
        if let (None, Some(checker)) = (&fault, &self.checker) {
            fault = wrong(checker.check(&files, settings.helper_limits())?);
        }
        if let Some((_, detail)) = &mut fault {
            *detail += &excerpt::of_file("input", &case.input)?;
            *detail += &dialogue.conversation;
        }
        Ok((dialogue.solution, fault))
    }
}
