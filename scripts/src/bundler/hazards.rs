//! Refusing calls that compile in a bundle as in its crates, and yet would give wrong output.

use super::closure;
use super::ir::{Code, Function, Step, opcode};
use super::messages::{is_for_message, is_in_message};
use super::program::Program;
use super::tokens::is_primitive;
use anyhow::Result;
use std::collections::BTreeSet;

/// The crate whose `io` buffers stdin and stdout, and puts its callers' places only in errors.
const KIT: &str = "contest_kit";
const RUNS: [&str; 2] = ["run", "run_files"];

const PRINTS: &str = "this: it writes to stdout inside `io::run`, which has a buffer of its own, \
    so the output would be out of order. Use `output.line(…)`, or `eprintln!` for debugging";
const READS: &str = "this: it reads stdin inside or after `io::run`, which has already read ahead. \
    Use `input.read()` or `input.line()`";
const POSITION: &str = "`type_name` or `Location::caller` outside a message for stderr, as its \
    value would change";

pub fn check(program: &Program, code: &Code) -> Result<()> {
    let calls = Calls { program, code };
    calls.check_positions()?;
    calls.check_streams()
}

struct Calls<'a> {
    program: &'a Program,
    code: &'a Code,
}

impl Calls<'_> {
    /// A type's path and a caller's place are not the same in a bundle.
    fn check_positions(&self) -> Result<()> {
        let may_show =
            |step: &Step| step.at.is_none_or(|at| !is_in_message(&self.program.tokens, at));
        let is_position = |name: &str| {
            let (function, types) = name.split_once("::<").unwrap_or((name, ""));
            let mut paths = types.split(|x: char| !x.is_alphanumeric() && !"_:".contains(x));
            let is_fixed = |path: &str| {
                ["core::", "alloc::", "std::"].iter().any(|start| path.starts_with(start))
                    || !path.starts_with(char::is_alphabetic)
                    || is_primitive(path)
                    || matches!(path, "const" | "dyn" | "fn" | "mut")
            };
            function == "<core::panic::location::Location>::caller"
                || function.starts_with("core::any::type_name") && !paths.all(is_fixed)
        };
        let functions = self.code.reach(&self.code.roots, may_show);
        let steps = functions.iter().flat_map(|function| &function.steps);
        let steps = steps.filter(|x| {
            !x.functions.is_empty()
                && x.at.is_some_and(|at| !is_for_message(&self.program.tokens, at))
        });
        self.refuse(steps, is_position, POSITION)
    }

    fn check_streams(&self) -> Result<()> {
        let code = self.code;
        let is_run = |function: &Function| {
            function.at.is_some_and(|at| {
                self.is_kit(at) && RUNS.contains(&&*self.program.item_at(at).name)
            })
        };
        let leading = self.leading_to(is_run);
        let (mut inside, mut after) = (Vec::new(), Vec::new());
        for caller in leading.iter().map(|&x| &code.functions[x]).filter(|x| !is_run(x)) {
            for step in
                caller.steps.iter().filter(|x| x.functions.iter().any(|x| leading.contains(x)))
            {
                let later = closure(step.next.clone(), |index| caller.steps[index].next.clone());
                after.extend(later.into_iter().map(|index| &caller.steps[index]));
                if step.callee.is_some_and(|callee| is_run(&code.functions[callee])) {
                    inside.extend(&step.functions);
                }
            }
        }
        // A call through a pointer may be of any function whose address is taken.
        if code.reach(&inside, |_| true).into_iter().any(|x| self.calls_a_pointer(x)) {
            let steps = code.functions.iter().flat_map(|function| &function.steps);
            let taken = steps.flat_map(|x| x.functions.iter().filter(|&&to| Some(to) != x.callee));
            inside.extend(taken.filter(|function| !leading.contains(function)));
        }
        let steps_from =
            |start: &[usize]| code.reach(start, |_| true).into_iter().flat_map(|x| &x.steps);
        let called_after: Vec<_> = after.iter().flat_map(|step| &step.functions).copied().collect();
        let uses = |name: &str, stream: [&str; 2]| {
            name.ends_with(&format!("std::io::stdio::{}", stream[0]))
                || name.contains(&format!("std::io::stdio::{}", stream[1]))
                    && !name.contains("drop_in_place")
        };
        let writes =
            |name: &str| uses(name, ["stdout", "Stdout"]) || name == "std::io::stdio::_print";
        self.refuse(steps_from(&inside), writes, PRINTS)?;
        let later = steps_from(&inside).chain(steps_from(&called_after)).chain(after);
        self.refuse(later, |name| uses(name, ["stdin", "Stdin"]), READS)
    }

    /// The functions from which one that `is_goal` can be reached.
    fn leading_to(&self, is_goal: impl Fn(&Function) -> bool) -> BTreeSet<usize> {
        let functions = &self.code.functions;
        let mut users = vec![Vec::new(); functions.len()];
        for (index, function) in functions.iter().enumerate() {
            function.steps.iter().flat_map(|x| &x.functions).for_each(|&x| users[x].push(index));
        }
        let goals = (0..functions.len()).filter(|&index| is_goal(&functions[index]));
        closure(goals, |index| users[index].clone()).into_iter().collect()
    }

    fn calls_a_pointer(&self, function: &Function) -> bool {
        let is_indirect = |step: &Step| {
            let callee = self.code.callee(step);
            let is_call = matches!(opcode(&step.text), "call" | "invoke");
            is_call && callee.is_empty() || callee.contains("<dyn ") || callee.contains("<fn(")
        };
        function.at.is_some_and(|at| !self.is_kit(at)) && function.steps.iter().any(is_indirect)
    }

    /// Refuses the first of the steps, outside the kit, that uses a function which `is_wrong`.
    fn refuse<'s>(
        &self,
        steps: impl Iterator<Item = &'s Step>,
        is_wrong: impl Fn(&str) -> bool,
        what: &str,
    ) -> Result<()> {
        let is_foreign = |function: &Function| function.at.is_none() && is_wrong(&function.name);
        let wrong = steps
            .filter(|step| step.functions.iter().any(|&x| is_foreign(&self.code.functions[x])));
        let first = wrong.filter_map(|step| step.at).filter(|&at| !self.is_kit(at)).min();
        first.map_or(Ok(()), |at| Err(self.program.refusal(at, what)))
    }

    fn is_kit(&self, at: usize) -> bool {
        self.program.crate_at(at).name == KIT
    }
}
