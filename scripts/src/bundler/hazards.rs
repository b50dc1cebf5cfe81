//! Refusing calls that compile in a bundle as in its crates, and yet would give wrong output.

use super::rustc::{
    Code, Definition, StdNames, Step, Stream, Survey, crate_name, crates_in, opcode,
};
use super::source::{Program, STDERR_MACROS, is_for_message, is_in_message, reachable};
use anyhow::Result;
use std::collections::BTreeSet;

/// The crate that buffers stdin and stdout. It uses `Location::caller` only in its errors.
const KIT: &str = "contest_kit";
/// The kit's functions that run a solution on those buffers, in `io` and in `fast_io`.
const RUNNERS: [&str; 2] = ["run", "run_files"];

const PRINTS: &str = "this: it writes to stdout inside `io::run`, which has a buffer of its own, \
    so the output would be out of order. Use `output.line(…)`, or `eprintln!` for debugging";
const READS: &str = "this: it reads stdin inside or after `io::run`, which has already read ahead. \
    Use `input.read()` or `input.line()`";
const POSITION: &str = "`type_name` or `Location::caller` outside a message for stderr, as its \
    value would change. Write the text out, or print it with `eprintln!`";

pub fn check(program: &Program, survey: &Survey) -> Result<()> {
    let calls = Calls { program, code: &survey.code, std: &survey.std_names };
    calls.check_positions()?;
    calls.check_streams()
}

struct Calls<'a> {
    program: &'a Program,
    code: &'a Code,
    std: &'a StdNames,
}

impl Calls<'_> {
    /// Refuses the name of one of the program's types, and a caller's place, outside a message.
    /// Neither is the same in a bundle.
    fn check_positions(&self) -> Result<()> {
        let (code, tokens) = (self.code, &self.program.tokens);
        // `type_name` returns such a string, and `Debug` for `PhantomData` has one too.
        let spells_own_type = |function: &Definition| {
            let mut crates = function.steps.iter().flat_map(|step| crates_in(&step.strings));
            let is_own = |name| self.program.crates.iter().any(|krate| crate_name(krate) == name);
            function.depends_on_program && !function.is_own && crates.any(is_own)
        };
        // `assert_eq!(a, b)` and `dbg!(a)` format their operands for stderr.
        let formats_for_stderr = |at| {
            tokens.call_from(at).is_some_and(|call| STDERR_MACROS.contains(&tokens.text(call)))
        };
        let may_show = |step: &Step| {
            step.at.is_none_or(|at| !is_in_message(tokens, at) && !formats_for_stderr(at))
        };
        let showing = self.leading_to(spells_own_type, |x| !x.is_own);
        let is_position =
            |index| showing.contains(&index) || code.definitions[index].name == self.std.caller;
        let steps =
            code.reach(&code.roots, may_show).into_iter().flat_map(|function| &function.steps);
        let steps = steps.filter(|step| step.references.iter().any(|&index| is_position(index)));
        let shown =
            steps.filter(|x| may_show(x) && x.at.is_some_and(|at| !is_for_message(tokens, at)));
        self.refuse_first(shown, POSITION)
    }

    /// Refuses any use of stdout that can run inside a runner, and of stdin inside or after one.
    fn check_streams(&self) -> Result<()> {
        let code = self.code;
        let is_runner = |function: &Definition| {
            function.at.is_some_and(|at| {
                self.is_kit(at) && RUNNERS.contains(&&*self.program.item_at(at).name)
            })
        };
        let leading = self.leading_to(is_runner, |_| true);
        // These are the functions that a runner is given, and the steps that can follow its call.
        let (mut inside, mut after) = (Vec::new(), Vec::new());
        for caller in leading.iter().map(|&x| &code.definitions[x]).filter(|x| !is_runner(x)) {
            for step in
                caller.steps.iter().filter(|x| x.references.iter().any(|x| leading.contains(x)))
            {
                let later = reachable(step.next.clone(), |index| caller.steps[index].next.clone());
                after.extend(later.into_iter().map(|index| &caller.steps[index]));
                if step.callee.is_some_and(|callee| is_runner(&code.definitions[callee])) {
                    inside.extend(&step.references);
                }
            }
        }
        // A call through a pointer may be of any function whose address is taken.
        if code.reach(&inside, |_| true).into_iter().any(|x| self.calls_a_pointer(x)) {
            let steps = code.definitions.iter().flat_map(|function| &function.steps);
            let taken = steps.flat_map(|x| x.references.iter().filter(|&&to| Some(to) != x.callee));
            inside.extend(taken.filter(|function| !leading.contains(function)));
        }
        let steps_from =
            |start: &[usize]| code.reach(start, |_| true).into_iter().flat_map(|x| &x.steps);
        let called_after: Vec<_> =
            after.iter().flat_map(|step| &step.references).copied().collect();
        let writes =
            |step: &&Step| self.uses(step, &self.std.stdout) || code.callee(step) == self.std.print;
        self.refuse_first(steps_from(&inside).filter(writes), PRINTS)?;
        let later = steps_from(&inside).chain(steps_from(&called_after)).chain(after);
        self.refuse_first(later.filter(|step| self.uses(step, &self.std.stdin)), READS)
    }

    /// Whether a step gets a stream by its function, or passes its type to std, as
    /// `<StdoutLock as Write>::write_all` does. Only dropping it is harmless.
    fn uses(&self, step: &Step, stream: &Stream) -> bool {
        let used = step.references.iter().map(|&index| &self.code.definitions[index]);
        used.filter(|x| !x.is_own && self.std.dropped_type(&x.name).is_none())
            .any(|x| x.name == stream.function || x.name.contains(&stream.handle))
    }

    /// The goals, and the definitions that lead to one through definitions that `may_pass`.
    fn leading_to(
        &self,
        is_goal: impl Fn(&Definition) -> bool,
        may_pass: impl Fn(&Definition) -> bool,
    ) -> BTreeSet<usize> {
        let all = &self.code.definitions;
        let mut users = vec![Vec::new(); all.len()];
        for (index, user) in all.iter().enumerate().filter(|(_, user)| may_pass(user)) {
            user.steps.iter().flat_map(|x| &x.references).for_each(|&x| users[x].push(index));
        }
        let goals = (0..all.len()).filter(|&index| is_goal(&all[index]));
        reachable(goals, |index| users[index].clone()).into_iter().collect()
    }

    /// Whether a function of the user's calls an `fn` pointer, or a method of a `dyn Trait`.
    fn calls_a_pointer(&self, function: &Definition) -> bool {
        let is_indirect = |step: &Step| {
            let callee = self.code.callee(step);
            let is_call = matches!(opcode(&step.text), "call" | "invoke");
            is_call && callee.is_empty() || callee.contains("<dyn ") || callee.contains("<fn(")
        };
        function.at.is_some_and(|at| !self.is_kit(at)) && function.steps.iter().any(is_indirect)
    }

    /// Refuses the first of these steps that is in the user's code, rather than in std or the kit.
    fn refuse_first<'s>(&self, steps: impl Iterator<Item = &'s Step>, what: &str) -> Result<()> {
        let first = steps.filter_map(|step| step.at).filter(|&at| !self.is_kit(at)).min();
        first.map_or(Ok(()), |at| Err(self.program.refusal(at, what)))
    }

    fn is_kit(&self, at: usize) -> bool {
        self.program.crate_at(at).name == KIT
    }
}
