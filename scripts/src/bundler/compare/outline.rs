//! A function with what editions change taken out, so that two editions' forms can be compared.
//!
//! What goes is the drops, the flags and branches that exist only to guard them and, where the
//! leeway allows, the insides of panics and the moving of values. The rest keeps its order, its
//! types and its constants, and is numbered afresh.

use super::Line;
use super::drops::Drops;
use super::leeway::Leeway;
use crate::bundler::rustc::{Definition, PLACE, Step, identifier, opcode};
use crate::bundler::source::reachable;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The instructions that do more than compute a value.
const EFFECTS: [&str; 7] = ["call", "invoke", "store", "ret", "atomicrmw", "cmpxchg", "fence"];
/// The instructions that only move a value, or take it apart.
const MOVES: [&str; 6] = ["load", "store", "ret", "getelementptr", "extractvalue", "insertvalue"];

pub struct Outline<'a> {
    pub lines: Vec<Line<'a>>,
    /// For each step that is in `lines`, its index there.
    pub numbers: BTreeMap<usize, usize>,
    /// The number of each local value, in the order in which the lines first mention them.
    pub locals: HashMap<&'a str, usize>,
    /// The step that defines each local value. The function's arguments have none.
    definitions: HashMap<&'a str, usize>,
    steps: &'a [Step],
}

impl<'a> Outline<'a> {
    pub fn of(function: &'a Definition, drops: &Drops, leeway: Leeway) -> Outline<'a> {
        let steps = &function.steps[..];
        let defined = |(index, step): (usize, &'a Step)| Some((result(step)?, index));
        let definitions = steps.iter().enumerate().filter_map(defined).collect();
        let (lines, numbers, locals) = Default::default();
        let mut outline = Outline { lines, numbers, locals, definitions, steps };
        let kept = outline.steps_that_matter(drops, leeway);

        // The order is depth first, since that does not depend on how many steps were taken out.
        let (mut order, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![0]);
        while let Some(index) = pending.pop() {
            if seen.insert(index) {
                order.extend(kept.contains(&index).then_some(index));
                pending.extend(steps[index].next.iter().rev());
            }
        }
        outline.numbers = order.iter().copied().zip(0..).collect();
        for index in order {
            let text = match leeway.in_panics && is_panic(steps, index) {
                true => "panic".into(),
                false => outline.text(&steps[index], drops, leeway),
            };
            let numbered = |&next: &usize| -> BTreeSet<_> {
                first_of(steps, next, &kept).iter().map(|step| outline.numbers[step]).collect()
            };
            let next: Vec<_> = steps[index].next.iter().map(numbered).collect();
            outline.lines.push((format!("{text} then {next:?}"), &steps[index]));
        }
        outline
    }

    /// Whether a local value is the address of a variable on the function's own stack.
    pub fn is_variable(&self, name: &str) -> bool {
        self.definitions.get(name).is_some_and(|&x| opcode(&self.steps[x].text) == "alloca")
    }

    /// The effects, the branches that choose between effects, and the values that those use.
    fn steps_that_matter(&self, drops: &Drops, leeway: Leeway) -> BTreeSet<usize> {
        let (steps, flags) = (self.steps, self.drop_flags());
        let calls_own = |step: &Step| step.callee.is_some_and(|x| drops.code.definitions[x].is_own);
        let is_effect = |&index: &usize| {
            let step = &steps[index];
            let prepares_panic =
                leeway.in_panics && !calls_own(step) && leads_to_panic(steps, index);
            let sets_flag = locals(&step.text).any(|name| flags.contains(name));
            EFFECTS.contains(&opcode(&step.text))
                && !drops.is_drop(step)
                && !sets_flag
                && !prepares_panic
        };
        let mut kept: BTreeSet<_> = (0..steps.len()).filter(is_effect).collect();
        // A branch matters once its arms lead to different steps that matter.
        loop {
            let chooses = |index: &usize| {
                let arms = steps[*index].next.iter().map(|&arm| first_of(steps, arm, &kept));
                arms.filter(|arm| !arm.is_empty()).collect::<BTreeSet<_>>().len() > 1
            };
            let branches =
                (0..steps.len()).filter(|x| steps[*x].next.len() > 1 && !kept.contains(x));
            // One at a time, from the last: a branch to a drop seems to choose until the one after
            // it is known to matter.
            let Some(branch) = branches.rev().find(chooses) else { break };
            kept.insert(branch);
        }
        let operands = |index: usize| {
            let is_wanted = !(leeway.in_panics && is_panic(steps, index));
            let used = locals(&steps[index].text).filter(move |_| is_wanted);
            used.filter_map(|name| self.definitions.get(name).copied())
        };
        let is_left_out = |index: usize| {
            let step = &steps[index];
            opcode(&step.text) == "alloca"
                || leeway.in_moves && is_move(step, drops.code.callee(step))
        };
        reachable(kept, operands).into_iter().filter(|&index| !is_left_out(index)).collect()
    }

    /// The variables in which rustc notes whether a value is still to be dropped. Such a flag has
    /// no name in the source, is set before the first branch, and only ever holds 0 or 1.
    fn drop_flags(&self) -> BTreeSet<&'a str> {
        let sets =
            |step: &Step| ["store i8 0, ", "store i8 1, "].iter().any(|x| step.text.starts_with(x));
        let start = self.steps.iter().take_while(|step| !step.text.contains("label %"));
        let is_flag = |name: &&str| {
            let mut mentions =
                self.steps.iter().filter(|x| locals(&x.text).any(|other| other == *name));
            name.strip_prefix('_').is_some_and(|number| number.parse::<u32>().is_ok_and(|x| x > 0))
                && mentions
                    .all(|step| sets(step) || matches!(opcode(&step.text), "alloca" | "load"))
        };
        let set_at_start = start.filter(|step| sets(step)).flat_map(|step| locals(&step.text));
        set_at_start.filter(|name| self.is_variable(name)).filter(is_flag).collect()
    }

    /// A step as it is compared, without its labels and with its local values renumbered.
    fn text(&mut self, step: &'a Step, drops: &Drops, leeway: Leeway) -> String {
        let (callee, operation) = (drops.code.callee(step), opcode(&step.text));
        let is_call = matches!(operation, "call" | "invoke");
        if leeway.in_moves {
            // The fix for `array.into_iter()` is `array.iter()`, which is what it used to mean.
            if callee.starts_with("<&") && callee.ends_with("IntoIterator>::into_iter")
                || callee.ends_with("]>::iter")
            {
                return "iterate".into();
            }
            // The vtable of a `dyn Fn` has the closure's size, so its functions stand for it.
            let in_tables = step.references.iter().filter(|&&x| Some(x) != step.callee);
            let names = in_tables.map(|&x| &*drops.code.definitions[x].name);
            let methods: String = names.filter(|x| drops.std.dropped_type(x).is_none()).collect();
            let has_vtable = methods.contains("{closure");
            if is_call || has_vtable {
                let constants = constants(&step.text).into_iter();
                let constants: Vec<_> =
                    constants.filter(|x| !(has_vtable && x.starts_with('^'))).collect();
                return format!("{constants:?} {methods}");
            }
        }
        // Whether a call is an `invoke`, with a second line, depends on whether a panic would have
        // anything to drop.
        let text = step.text.lines().take(if operation == "invoke" { 1 } else { usize::MAX });
        let mut result = String::new();
        for line in text {
            let mut pieces = line.split('%');
            let mut before = pieces.next().unwrap_or_default();
            for piece in pieces {
                let name = identifier(piece);
                result += before;
                if !leeway.in_moves && !before.ends_with("label ") {
                    let next = self.locals.len();
                    result += &match self.definitions.contains_key(name) {
                        true => format!("%{}", self.locals.entry(name).or_insert(next)),
                        false => format!("%argument.{name}"),
                    };
                }
                before = &piece[name.len()..];
            }
            result += before;
        }
        if is_call { result.replacen("invoke ", "call ", 1) } else { result }
    }
}

/// The name of the local value that a step defines.
fn result(step: &Step) -> Option<&str> {
    step.text.strip_prefix('%').map(identifier)
}

/// The names of the local values and the labels in an instruction.
pub fn locals(text: &str) -> impl Iterator<Item = &str> {
    text.split('%').skip(1).map(identifier)
}

/// The steps of `kept` that can be the first to run from `start` on.
fn first_of(steps: &[Step], start: usize, kept: &BTreeSet<usize>) -> BTreeSet<usize> {
    let onwards =
        |index: usize| steps[index].next.iter().copied().filter(move |_| !kept.contains(&index));
    reachable([start], onwards).into_iter().filter(|index| kept.contains(index)).collect()
}

/// Whether a step is a call that is told its caller's place and does not return.
fn is_panic(steps: &[Step], index: usize) -> bool {
    steps[index].text.contains(PLACE)
        && matches!(steps[index].next[..], [next] if opcode(&steps[next].text) == "unreachable")
}

/// Whether a panic follows this step, with no branch between them.
fn leads_to_panic(steps: &[Step], index: usize) -> bool {
    let only_next = |index: usize| Some(&steps[index].next).filter(|x| x.len() == 1).map(|x| x[0]);
    reachable(only_next(index), only_next).into_iter().any(|later| is_panic(steps, later))
}

/// Whether a step only moves a value that is neither a constant nor the address of a static.
fn is_move(step: &Step, callee: &str) -> bool {
    let (text, operation) = (&step.text, opcode(&step.text));
    // A `bool` is an `i1` in a register, and an `i8` in memory.
    let converts_bool =
        matches!(operation, "trunc" | "zext") && text.split([' ', ',']).any(|x| x == "i1");
    let has_constant = match operation {
        "getelementptr" | "extractvalue" => text.contains(['@', '^']),
        // The last number of an `insertvalue` is only the index of a field.
        "insertvalue" => constants(text).len() > 1,
        "call" => text.matches(['@', '^']).count() > 1,
        _ => !constants(text).is_empty(),
    };
    (MOVES.contains(&operation) || converts_bool || callee.starts_with("llvm.memcpy"))
        && !has_constant
}

/// The numbers and symbols among an instruction's operands, and its callee.
fn constants(text: &str) -> Vec<&str> {
    let words: Vec<_> = text.split([' ', ',', '\n', ')']).collect();
    let is_constant = |word: &str| {
        word.starts_with(|x: char| x.is_ascii_digit() || "-@^".contains(x))
            || matches!(word, "true" | "false")
    };
    let operands = words.windows(2).filter(|pair| pair[0] != "align" && is_constant(pair[1]));
    operands.filter_map(|pair| pair[1].split('(').next()).collect()
}
