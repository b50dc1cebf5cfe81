//! What `watch --copy` has put on the clipboard, and the last line, which says so.

use super::job::{Goal, Outcome};
use crate::scoreboard::Score;
use crate::terminal::{self, BAD, GOOD};
use crate::{clipboard, rehearsal};
use std::collections::HashMap;

#[derive(Default)]
pub struct Status {
    /// Whether stdin has ended, so that Enter cannot be heard.
    pub has_stdin_ended: bool,
    /// The problem whose bundle was copied last.
    copied: Option<String>,
    /// The line that announced that bundle, until its problem is run again.
    announcement: Option<String>,
    /// How the last run of each problem went, unless it went well.
    faults: HashMap<String, Fault>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    DoesNotCompile,
    FailsACase,
}

impl Status {
    /// Forgets what the problem's last run showed. Enter changes no code, so a failure still holds.
    pub fn begin_run(&mut self, problem: &str, goal: Goal) {
        if self.copied.as_deref() == Some(problem) {
            self.announcement = None;
        }
        if goal != Goal::BundleAnyway {
            self.faults.remove(problem);
        }
    }

    /// Copies the run's bundle, if it made one. Tells whether the clipboard now has it.
    pub fn end_run(&mut self, problem: &str, outcome: Outcome) -> bool {
        if !outcome.compiles {
            self.faults.insert(problem.into(), Fault::DoesNotCompile);
        } else if outcome.score.is_some_and(|score| score.failed > 0) {
            self.faults.insert(problem.into(), Fault::FailsACase);
        }
        let Some(bundle) = outcome.bundle else { return false };
        if clipboard::copy(&bundle).inspect_err(terminal::error).is_err() {
            return false;
        }
        // A bundle may pass where the solution did not, since the judge checks no overflow.
        let has_failed = self.faults.get(problem) == Some(&Fault::FailsACase);
        let score = outcome.score.map(|score| Score { failed: has_failed.into(), ..score });
        let passed = score.filter(|_| !has_failed).map(|score| format!("{score}; "));
        let (passed, caveats) = (passed.unwrap_or_default(), rehearsal::caveats(score));
        self.announcement =
            Some(format!("{passed}{GOOD}{problem} is on the clipboard{GOOD:#}{caveats}"));
        self.copied = Some(problem.into());
        true
    }

    /// Says whether the clipboard has the problem in hand and, if not, how to put it there.
    pub fn last_line(&self, in_hand: Option<&str>) -> String {
        let copied = self.copied.as_deref();
        if let Some(announcement) = self.announcement.clone().filter(|_| copied == in_hand) {
            return announcement;
        }
        let content = copied.map(|name| format!("it has an earlier bundle, of {name}"));
        let content = content.unwrap_or("nothing was copied".into());
        let offer = match in_hand.map(|name| (name, self.faults.get(name))) {
            None | Some((_, Some(Fault::DoesNotCompile))) => String::new(),
            Some((name, _)) if self.has_stdin_ended => {
                format!("; `cargo judge bundle {name} --copy --anyway` copies {name}")
            }
            Some((name, Some(Fault::FailsACase))) => format!("; press Enter to copy {name} anyway"),
            Some((name, None)) => format!("; press Enter to copy {name}"),
        };
        format!("{BAD}the clipboard is out of date{BAD:#}: {content}{offer}")
    }
}
