//! `cargo judge stress`: looking for a short generated input on which a solution fails.

use crate::brute::{self, Brute};
use crate::case_store::{CaseStore, Outcome};
use crate::terminal::{self, BAD, GOOD};
use crate::{scaffold, solution};
use anstream::println;
use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_tests::run::{self, Scratch};
use judge_tests::{Answer, Case, Judge, Problem, Report, Verdict, Workspace, excerpt, text};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How many seeds after a failure are searched for a shorter one. It is a count, and not a time,
/// so that the result is the same on every run.
const LATER_SEEDS: u64 = 600;
/// If that search takes longer than this, it is given up and the first failure is reported.
const SHORTENING_TIME: Duration = Duration::from_secs(5);
/// The memory cap is for each program, so one that never stops allocating must not run on every
/// core.
const MOST_THREADS: usize = 4;

struct Stress<'a> {
    problem: &'a Problem,
    judge: Judge,
    solution: PathBuf,
    generator: PathBuf,
    brute: Option<Brute<'a>>,
    folder: Scratch,
}

/// The case that one seed generated, and how the solution did on it.
struct Round {
    seed: u64,
    case: Case,
    /// This is an error if the brute force, the checker or the interactor failed.
    report: Result<Report>,
}

pub fn run(workspace: &Workspace, problem: &Problem, rounds: u64, first_seed: u64) -> Result<()> {
    let stress = Stress::prepare(workspace, problem)?;
    let found = first_of(rounds, |round| {
        terminal::progress(&format!("round {} of {rounds}", round + 1));
        stress.failing_round(first_seed.wrapping_add(round)).transpose()
    });
    terminal::progress("");
    let Some(first) = found.transpose()? else {
        println!("{GOOD}no difference{GOOD:#} in {rounds} rounds from seed {first_seed}");
        return Ok(());
    };
    // A solution that is too slow is best shown by a long input, so no shorter one is sought.
    let may_be_shorter = first.report.as_ref().is_ok_and(|x| x.verdict != Verdict::TimeLimit);
    let shorter = may_be_shorter.then(|| stress.shorter_than(&first)).flatten();
    Err(stress.save_failure(workspace, shorter.unwrap_or(first))?)
}

/// Calls `attempt` on several threads with the indices below `count`, and returns the result of the
/// lowest index that gives one. That is the same however the threads take turns.
fn first_of<T: Send>(count: u64, attempt: impl Fn(u64) -> Option<T> + Sync) -> Option<T> {
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(count));
    let work = || loop {
        let index = Some(next.fetch_add(1, Relaxed)).filter(|&x| x < end.load(Relaxed))?;
        if let Some(found) = attempt(index) {
            end.fetch_min(index, Relaxed);
            return Some((index, found));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let found = threads.into_iter().filter_map(|x| x.join().expect("no round panics"));
        found.min_by_key(|(index, _)| *index).map(|(_, found)| found)
    })
}

impl<'a> Stress<'a> {
    fn prepare(workspace: &Workspace, problem: &'a Problem) -> Result<Self> {
        let mut written = Vec::new();
        let brute = problem.needs_answers().then_some("brute");
        for name in ["generate"].into_iter().chain(brute).chain(problem.settings.referee_examples())
        {
            written.extend(scaffold::example(workspace, problem, name)?);
        }
        let written = written.join(" and ");
        ensure!(
            written.is_empty(),
            "nothing was tested yet: fill in {written}, then run this again"
        );

        let solution = solution::build(workspace, problem)?;
        let judge = solution::judge(workspace, problem)?;
        let generator = solution::build_example(workspace, problem, "generate")?;
        // A checker is given the answer of a brute force if there is one, and an interactor never.
        let is_filled_in = workspace.is_filled_in(&problem.example("brute"));
        let has_brute = problem.needs_answers() || is_filled_in && !problem.settings.interactive;
        let brute = has_brute.then(|| Brute::prepare(workspace, problem, &judge)).transpose()?;
        Ok(Stress { problem, judge, solution, generator, brute, folder: Scratch::new()? })
    }

    fn generate(&self, seed: u64) -> Result<std::fs::File> {
        let mut generator = Command::new(&self.generator);
        generator.arg(seed.to_string());
        let (run, input) = run::run(generator, io::empty(), self.problem.settings.helper_limits())?;
        run.check().with_context(|| format!("examples/generate.rs failed on seed {seed}"))?;
        Ok(input)
    }

    /// Judges the solution on one seed, and returns the round only if it did not pass.
    fn failing_round(&self, seed: u64) -> Result<Option<Round>> {
        let file = |extension| self.folder.join(format!("{seed}.{extension}"));
        let mut case = Case { input: text::save(self.generate(seed)?, file("in"))?, answer: None };
        let mut judge = || {
            if let Some(brute) = &self.brute {
                let answer = text::save(brute.answer(&case.input)?, file("out"))?;
                case.answer = Some(Answer::Text(answer));
            }
            self.judge.judge(Command::new(&self.solution), &case)
        };
        let round = Round { seed, report: judge(), case };
        Ok((!round.report.as_ref().is_ok_and(Report::passed)).then_some(round))
    }

    /// Among the seeds that follow `first`, the one with the shortest input on which the solution
    /// fails too, if that is shorter than the input of `first`.
    fn shorter_than(&self, first: &Round) -> Option<Round> {
        terminal::progress("looking for a shorter input");
        let (began, size) = (Instant::now(), first.case.input.metadata().ok()?.len());
        let is_late = || began.elapsed() > SHORTENING_TIME;
        let candidates = Mutex::new(Vec::new());
        first_of(LATER_SEEDS, |step| {
            let seed = first.seed.wrapping_add(step + 1);
            let length = self.generate(seed).ok().and_then(|x| Some(x.metadata().ok()?.len()));
            candidates.lock().unwrap().extend(length.filter(|&x| x < size).map(|x| (x, seed)));
            is_late().then_some(())
        });
        let mut candidates = candidates.into_inner().unwrap();
        candidates.sort();
        let found = first_of(candidates.len() as u64, |index| match is_late() {
            true => Some(None),
            false => self
                .failing_round(candidates[index as usize].1)
                .ok()?
                .filter(|x| x.report.is_ok())
                .map(Some),
        });
        terminal::progress("");
        found.flatten()
    }

    /// Shows a failure and saves its input. Returns the error with which the verb ends.
    fn save_failure(&self, workspace: &Workspace, round: Round) -> Result<anyhow::Error> {
        let (seed, Case { input, answer }) = (round.seed, &round.case);
        let name = format!("stress-{seed}");
        let report = match &round.report {
            Ok(report) => report,
            Err(error) => {
                // The input has no answer that can be trusted, so it is kept apart from the cases.
                let kept = self.problem.folder.join(&name).with_extension("in");
                fs_err::copy(input, &kept).inspect_err(|_| drop(std::fs::remove_file(&kept)))?;
                let shown = excerpt::of_file("input", input)?;
                bail!(
                    "seed {seed}: {error:#}{shown}\nthe input is kept as {}",
                    workspace.shown(&kept)
                );
            }
        };
        println!("seed {seed}: {BAD}{}{BAD:#}\n{}", report.verdict, report.explanation());
        let answer = answer.as_ref().map(|answer| text::open(answer.path())).transpose()?;
        let mut store = CaseStore::open(&self.problem.case_folder)?;
        let file = |name| workspace.shown(&self.problem.case_folder.join(format!("{name}.in")));
        Ok(match store.add_texts(&name, text::open(input)?, answer)? {
            Outcome::Added(name) => {
                self.brute.as_ref().map(|_| brute::record(self.problem, &name)).transpose()?;
                anyhow!("seed {seed} is saved as {}", file(name))
            }
            Outcome::Known(name) => anyhow!("seed {seed} is already saved as {}", file(name)),
            Outcome::Contradicted(name) => {
                anyhow!("{} is that input, with another answer", file(name))
            }
        })
    }
}

/// The files of a round go with it, so that a long search does not fill the disk.
impl Drop for Round {
    fn drop(&mut self) {
        let files = [Some(&*self.case.input), self.case.answer.as_ref().map(Answer::path)];
        files.into_iter().flatten().for_each(|file: &Path| drop(std::fs::remove_file(file)));
    }
}
