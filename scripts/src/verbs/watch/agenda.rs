//! Which problems wait to be judged, and which one the contestant is working on.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// Saves that follow each other within this time are taken for the work of one command, such as
/// `:wa`, `cargo fmt` or `git stash`. Nobody turns to another problem and saves it so quickly.
const SAVED_TOGETHER: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct Agenda {
    /// The problem that the contestant is working on. No other goes on the clipboard.
    pub in_hand: Option<String>,
    /// The problems that have changed since their last run began.
    pub due: BTreeSet<String>,
    /// The latest saves, while more may join them.
    burst: Option<Burst>,
}

/// Saves that came together.
struct Burst {
    last_save: Instant,
    first_problem: String,
    in_hand_before: Option<String>,
}

impl Agenda {
    /// A problem that is saved alone is taken in hand. That happens at once, so that no verdict
    /// waits for saves that may never come, and it is undone if another problem's save does follow.
    pub fn note_save(&mut self, problem: &str, now: Instant) {
        self.due.insert(problem.into());
        match self.burst.as_mut().filter(|burst| now - burst.last_save < SAVED_TOGETHER) {
            Some(burst) => {
                burst.last_save = now;
                if burst.first_problem != problem {
                    self.in_hand.clone_from(&burst.in_hand_before);
                }
            }
            None => {
                let in_hand_before = self.in_hand.replace(problem.into());
                let first_problem = problem.into();
                self.burst = Some(Burst { last_save: now, first_problem, in_hand_before });
            }
        }
    }

    /// Makes the next save the first of its burst, however soon it comes.
    pub fn end_burst(&mut self) {
        self.burst = None;
    }

    pub fn is_in_hand(&self, problem: &str) -> bool {
        self.in_hand.as_deref() == Some(problem)
    }

    /// Removes the problem to judge next from those that are due. The one in hand comes first.
    pub fn take_next(&mut self) -> Option<String> {
        self.in_hand.as_ref().and_then(|name| self.due.take(name)).or_else(|| self.due.pop_first())
    }
}

#[test]
fn only_a_problem_that_is_saved_alone_is_taken_in_hand() {
    // Each save has its time in milliseconds. Before them, `m` is in hand.
    for (saves, in_hand, order) in [
        (&[("b", 0), ("b", 10)][..], "b", "b"),
        (&[("b", 0), ("m", 10)], "m", "mb"),
        (&[("m", 0), ("b", 10)], "m", "mb"),
        (&[("c", 0), ("b", 500), ("c", 1000), ("d", 1500)], "m", "bcd"),
        (&[("b", 0), ("c", 10), ("d", 2000)], "d", "dbc"),
    ] {
        let (mut agenda, start) = (Agenda::default(), Instant::now());
        agenda.in_hand = Some("m".into());
        for (problem, time) in saves {
            agenda.note_save(problem, start + Duration::from_millis(*time));
        }
        assert!(agenda.is_in_hand(in_hand), "{saves:?}");
        assert_eq!(std::iter::from_fn(|| agenda.take_next()).collect::<String>(), order);
    }
}
