//! The drops that a program can notice, and when each of them happens.

use super::outline::{Outline, locals};
use crate::bundler::rustc::{Code, Definition, StdNames, Step, opcode, without_arguments};
use crate::bundler::source::reachable;
use std::collections::BTreeSet;

/// The methods of `Rc` and `Arc` whose results depend on how many copies are alive.
const COUNTING: [&str; 6] =
    ["strong_count", "weak_count", "try_unwrap", "into_inner", "get_mut", "downgrade"];

/// How a program can notice a drop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    /// It only frees memory.
    None,
    /// It gives up a borrow or a lock, which matters to later code but not to other such drops.
    Releases,
    /// It runs the program's own `Drop`, or writes output.
    Acts,
}

pub struct Drops<'a> {
    pub code: &'a Code,
    pub std: &'a StdNames,
}

impl Drops<'_> {
    /// Whether a step drops a value. An emptied `Box` is freed by a direct call of its `Drop`.
    pub fn is_drop(&self, step: &Step) -> bool {
        step.callee.map(|callee| &self.code.definitions[callee]).is_some_and(|callee| {
            self.std.dropped_type(&callee.name).is_some()
                || !callee.is_own && is_drop_method(callee)
        })
    }

    /// Each drop that can be noticed, paired with each thing that can have happened last before it.
    pub fn timing(&self, function: &Definition, outline: &Outline) -> BTreeSet<(String, String)> {
        let steps = &function.steps;
        let effect = |step| if self.is_drop(step) { self.effect(step) } else { Effect::None };
        let effects: Vec<_> = steps.iter().map(effect).collect();
        // Such a step could see what a drop has done, or do something that a drop could see.
        let is_event = |index: usize| {
            let (text, is_kept) = (&steps[index].text, outline.numbers.contains_key(&index));
            let reaches_outside =
                || locals(text).last().is_none_or(|name| !outline.is_variable(name));
            match opcode(text) {
                _ if effects[index] == Effect::Acts => true,
                "call" | "invoke" => {
                    is_kept && !self.code.callee(&steps[index]).starts_with("llvm.")
                }
                "load" | "store" => is_kept && (text.contains('@') || reaches_outside()),
                _ => false,
            }
        };
        let describe = |index: usize| match outline.numbers.get(&index) {
            Some(number) => number.to_string(),
            None => {
                let value = locals(&steps[index].text).next().and_then(|x| outline.locals.get(x));
                format!("{} {value:?}", self.code.callee(&steps[index]))
            }
        };
        let states = reachable([(0, None)], |(index, last): (usize, Option<usize>)| {
            let last = if is_event(index) { Some(index) } else { last };
            steps[index].next.iter().map(move |&next| (next, last))
        });
        let noticed = states.into_iter().filter(|&(index, _)| effects[index] != Effect::None);
        noticed
            .map(|(index, last)| (describe(index), last.map(describe).unwrap_or_default()))
            .collect()
    }

    /// Whether the drops that a step makes run the program's own `Drop`, or write output.
    pub fn acts(&self, step: &Step) -> bool {
        self.effect(step) == Effect::Acts
    }

    fn effect(&self, drop: &Step) -> Effect {
        let (std, all) = (self.std, &self.code.definitions);
        let of_part = |part: &&Definition| {
            let dropped = std.dropped_type(&part.name).unwrap_or_default();
            let is = |path: &String| without_arguments(dropped) == path;
            // A `Box<dyn Trait>` may hold a value of any type that has a `Drop`.
            let may_be_own =
                || dropped.contains("dyn ") && all.iter().any(|x| x.is_own && is_drop_method(x));
            if part.is_own || is(&std.writer) || may_be_own() {
                Effect::Acts
            } else if std.guards.iter().any(is)
                || std.counted.iter().any(|x| is(x) && self.counts(x))
            {
                Effect::Releases
            } else {
                Effect::None
            }
        };
        self.code
            .reach(&drop.references, |_| true)
            .iter()
            .map(of_part)
            .max()
            .unwrap_or(Effect::None)
    }

    /// Whether the program's own code ever asks how many copies of this kind of pointer there are.
    fn counts(&self, pointer: &str) -> bool {
        let steps = self.code.definitions.iter().filter(|x| x.is_own).flat_map(|x| &x.steps);
        steps.map(|step| self.code.callee(step)).any(|callee| {
            callee.trim_start_matches('<').starts_with(pointer)
                && COUNTING.iter().any(|method| callee.ends_with(method))
        })
    }
}

fn is_drop_method(function: &Definition) -> bool {
    function.name.ends_with("::Drop>::drop")
}
