//! The brute force: running it, trying it on the user's cases, and correcting answers that it gave.

use crate::case_store::digest;
use crate::{solution, terminal};
use anyhow::{Context, Result, bail};
use judge_tests::run::{self, Limits, Scratch};
use judge_tests::templates::fingerprint;
use judge_tests::{Answer, Case, Judge, Problem, WorkingFolder, Workspace, cases, excerpt, text};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The file in a case folder that lists the cases whose answers the brute force gave.
const LEDGER: &str = ".stress.json";
/// The brute force is tried on the user's cases whose inputs have at most this many bytes.
const SMALL_INPUT: u64 = 2000;
/// The CPU time that the brute force gets for all of those cases together.
const TRIAL_TIME: Duration = Duration::from_millis(500);

/// What the ledger holds for one case.
#[derive(serde::Deserialize, serde::Serialize)]
struct Entry {
    /// The digests of the input and the answer as they were saved.
    files: [String; 2],
    /// The fingerprint of the brute force that gave the answer.
    brute: String,
}

pub struct Brute<'a> {
    problem: &'a Problem,
    program: PathBuf,
}

impl<'a> Brute<'a> {
    /// Builds the brute force and tries it on the user's small cases. If it passes them, it answers
    /// again the cases that it answered before, in case it was wrong then.
    pub fn prepare(workspace: &Workspace, problem: &'a Problem, judge: &Judge) -> Result<Self> {
        let brute =
            Brute { problem, program: solution::build_example(workspace, problem, "brute")? };
        let (saved, own): (Vec<_>, _) =
            whole_cases(problem)?.partition(|(name, case)| has_answered(problem, name, case));
        brute.try_on(own, judge)?;
        saved.iter().try_for_each(|(name, case)| brute.correct_answer(name, case))?;
        Ok(brute)
    }

    /// The output of the brute force for one input.
    pub fn answer(&self, input: &Path) -> Result<File> {
        let (run, output) = self.run(input, self.problem.settings.helper_limits())?;
        run.check().context("examples/brute.rs failed").map(|()| output)
    }

    /// The brute force may use the problem's named files, or stdin and stdout.
    fn run(&self, input: &Path, limits: Limits) -> Result<(run::Run, File)> {
        let mut command = Command::new(&self.program);
        let (folder, _) =
            WorkingFolder::prepare(&self.problem.settings, &mut command, text::open(input)?)?;
        let (run, stdout) = run::run(command, text::open(input)?, limits)?;
        Ok((run, folder.output.as_ref().and_then(|path| File::open(path).ok()).unwrap_or(stdout)))
    }

    /// Fails if the brute force gives a wrong answer to a small case. The smallest come first.
    fn try_on(&self, mut cases: Vec<(String, Case)>, judge: &Judge) -> Result<()> {
        let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
        cases.retain(|(_, x)| {
            size(&x.input) <= SMALL_INPUT && matches!(x.answer, Some(Answer::Text(_)))
        });
        cases
            .sort_by_key(|(_, x)| size(&x.input) + x.answer.as_ref().map_or(0, |x| size(x.path())));
        let mut limits = Limits { time: TRIAL_TIME, ..self.problem.settings.helper_limits() };
        for (name, case) in cases {
            let (run, output) = self.run(&case.input, limits)?;
            // A few bytes can ask for more than a brute force can do, so only a wrong answer
            // counts.
            if let Some(failure) = run.failure() {
                terminal::note(format!(
                    "examples/brute.rs gave no answer to case {name}: {failure}"
                ));
            } else if let Some(difference) = judge.compare(&case, &output)? {
                let input = excerpt::of_file("input", &case.input)?;
                bail!(
                    "examples/brute.rs is wrong on case {name}; if that is beyond it, have it \
                     panic there\n{difference}{input}"
                );
            }
            let Some(left) = limits.time.checked_sub(run.usage.time) else { break };
            limits.time = left;
        }
        Ok(())
    }

    fn correct_answer(&self, name: &str, case: &Case) -> Result<()> {
        let Some(Answer::Text(old)) = &case.answer else { return Ok(()) };
        let answer = self.answer(&case.input).with_context(|| format!("case {name}"))?;
        let staging = Scratch::inside(&self.problem.case_folder)?;
        let new = text::save(text::clean(answer), staging.join("answer"))?;
        // An answer that changed without its entry in the ledger would be taken for the user's.
        let _whole = run::defer_interrupts();
        if digest(&new)? != digest(old)? {
            fs_err::rename(new, old)?;
            terminal::note(format!(
                "corrected the answer of case {name}, which an earlier examples/brute.rs gave"
            ));
        }
        record(self.problem, name)
    }
}

/// Notes that the answer of this case is the present brute force's.
pub fn record(problem: &Problem, name: &str) -> Result<()> {
    let file = |extension| digest(&problem.case_folder.join(format!("{name}.{extension}")));
    let entry = Entry { files: [file("in")?, file("out")?], brute: version(problem)? };
    let mut ledger = ledger(problem);
    ledger.insert(name.into(), entry);
    // The ledger is renamed into place, so that a full disk cannot cut it short.
    let staging = Scratch::inside(&problem.case_folder)?;
    fs_err::write(staging.join(LEDGER), serde_json::to_string_pretty(&ledger)?)?;
    Ok(fs_err::rename(staging.join(LEDGER), problem.case_folder.join(LEDGER))?)
}

/// Whether a case is still as `stress` saved it.
pub fn has_answered(problem: &Problem, name: &str, case: &Case) -> bool {
    let Some((entry, answer)) = ledger(problem).remove(name).zip(case.answer.as_ref()) else {
        return false;
    };
    [&case.input, answer.path()].map(|file| digest(file).unwrap_or_default()) == entry.files
}

/// Has the brute force answer its cases again, if it has been edited since it answered them.
pub fn correct_outdated_answers(workspace: &Workspace, problem: &Problem) -> Result<()> {
    let (ledger, Ok(version)) = (ledger(problem), version(problem)) else { return Ok(()) };
    let is_outdated = |(name, case): (String, Case)| {
        ledger.get(&name).is_some_and(|x| x.brute != version) && has_answered(problem, &name, &case)
    };
    if whole_cases(problem)?.any(is_outdated) {
        Brute::prepare(workspace, problem, &solution::judge(workspace, problem)?)?;
    }
    Ok(())
}

/// The cases that have both an input and an answer.
fn whole_cases(problem: &Problem) -> Result<impl Iterator<Item = (String, Case)>> {
    let cases = cases::in_folder(&problem.case_folder, true)?;
    Ok(cases.into_iter().filter_map(|(name, case)| Some((name, case.ok()?))))
}

/// Tells one edit of examples/brute.rs from another.
fn version(problem: &Problem) -> Result<String> {
    Ok(fingerprint(&text::read(&problem.example("brute"))?))
}

/// A ledger that cannot be read counts as empty, so that no answer of the user's is ever replaced.
fn ledger(problem: &Problem) -> BTreeMap<String, Entry> {
    let json = text::read(&problem.case_folder.join(LEDGER)).unwrap_or_default();
    serde_json::from_str(&json).unwrap_or_default()
}
