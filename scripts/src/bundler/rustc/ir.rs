//! Reading LLVM IR into the functions and statics that a program can reach, in a form that does
//! not depend on the crate that they were compiled in.

use super::ir_text::{Entry, Module, identifier};
use super::{FILE, ROOT};
use crate::bundler::source::{Tokens, reachable};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

/// What `Step::text` has for the file, line and column that a panic would report.
pub const PLACE: &str = "^place";

/// The crates that make up std.
const STD_CRATES: [&str; 4] = ["std", "core", "alloc", "hashbrown"];

pub struct Code {
    pub definitions: Vec<Definition>,
    /// The definitions that the system or the linker uses, such as `main`.
    pub roots: Vec<usize>,
    /// The lines that `global_asm!` has added, sorted.
    pub assembly: Vec<String>,
}

/// A function or a static.
pub struct Definition {
    /// The demangled name, as `<i32 as lib::Writable>::write`.
    pub name: String,
    /// Whether the program's own source defines it, rather than std or a crate of the judge's.
    pub is_own: bool,
    /// The token at which one of the program's own functions starts.
    pub at: Option<usize>,
    /// Whether this is the program's own, or is generic over one of the program's types.
    pub depends_on_program: bool,
    /// The instructions. A function of std's has one step instead, with only what it refers to.
    pub steps: Vec<Step>,
}

/// One instruction of a function, or the value of a static.
#[derive(Default)]
pub struct Step {
    /// The IR, with `@digest` for the name of each definition, and `^digest` for the value of each
    /// nameless constant, such as a string or a vtable.
    pub text: String,
    pub at: Option<usize>,
    pub callee: Option<usize>,
    /// The definitions that the step calls or takes the address of, through a vtable too.
    pub references: Vec<usize>,
    /// The strings among the constants that the step uses, run together.
    pub strings: String,
    /// The steps that may come next, unless this one panics.
    pub next: Vec<usize>,
}

impl Code {
    /// Reads what `main` and start-up code can reach or, unless `is_program`, every function.
    /// `own_crates` are the names under which the program's crates were compiled. Places are found
    /// in `tokens`, which must be empty unless the source was spread from them.
    pub fn read(ir: &[String], tokens: &Tokens, own_crates: &[&str], is_program: bool) -> Code {
        let modules: Vec<_> = ir.iter().map(|text| Module::index(text)).collect();
        let (meanings, definitions, unread) = Default::default();
        let mut reader =
            Reader { modules: &modules, tokens, own_crates, meanings, definitions, unread };
        let mut roots = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            let mut symbols: Vec<_> = module.symbols.iter().filter(|x| x.1.is_defined).collect();
            symbols.sort_by_key(|(symbol, _)| **symbol);
            for (symbol, entry) in symbols {
                // Rust's own symbols start with `_R`. Any other can be used from outside, except
                // the `__imp__R…` pointer that a library has on Windows for each of its statics.
                let is_rusts = symbol.starts_with("_R") || symbol.contains("__imp_");
                let is_exported = !is_rusts && !entry.is_nameless();
                if is_exported || !is_program && entry.body.is_some() {
                    roots.extend(reader.resolve(index, symbol).references);
                }
            }
        }
        while let Some((definition, module, entry, is_read)) = reader.unread.pop() {
            reader.definitions[definition].steps = match is_read {
                true => reader.read_steps(module, entry),
                false => vec![reader.summarise(module, entry)],
            };
        }
        let mut assembly: Vec<_> = modules.iter().flat_map(|x| x.assembly.clone()).collect();
        assembly.sort();
        Code { definitions: reader.definitions, roots, assembly }
    }

    /// Reads the IR that rustc has left in `folder` for a bundle or a snippet. It has no places.
    pub fn of_file(folder: &Path, is_program: bool) -> io::Result<Code> {
        let ir = fs_err::read_to_string(folder.join(format!("{ROOT}.ll")))?;
        Ok(Code::read(&[ir], &Tokens::default(), &[ROOT], is_program))
    }

    /// The definitions that can be reached from `start`, through the steps that pass the test.
    pub fn reach(&self, start: &[usize], is_followed: impl Fn(&Step) -> bool) -> Vec<&Definition> {
        let found = reachable(start.iter().copied(), |index| {
            let steps = self.definitions[index].steps.iter().filter(|x| !x.references.is_empty());
            steps.filter(|step| is_followed(step)).flat_map(|step| step.references.iter().copied())
        });
        found.into_iter().map(|index| &self.definitions[index]).collect()
    }

    /// The name of the function that a step calls. It is empty for any other step, and for a call
    /// through a pointer.
    pub fn callee(&self, step: &Step) -> &str {
        step.callee.map_or("", |callee| &self.definitions[callee].name)
    }
}

/// What a symbol stands for.
#[derive(Clone, Default)]
struct Meaning {
    /// What `Step::text` has in the symbol's place.
    text: String,
    references: Vec<usize>,
    strings: String,
}

struct Reader<'a> {
    modules: &'a [Module<'a>],
    tokens: &'a Tokens,
    own_crates: &'a [&'a str],
    /// The symbols that have been resolved, by module and name.
    meanings: HashMap<(usize, &'a str), Meaning>,
    definitions: Vec<Definition>,
    /// The definitions whose steps are still to be read, each with its module, and with whether
    /// its instructions are wanted.
    unread: Vec<(usize, usize, Entry<'a>, bool)>,
}

impl<'a> Reader<'a> {
    /// The meaning of a symbol that the module `from` mentions, and that any module may define.
    fn resolve(&mut self, from: usize, symbol: &'a str) -> Meaning {
        let defines =
            |&index: &usize| self.modules[index].symbols.get(symbol).is_some_and(|x| x.is_defined);
        let module = [from].into_iter().chain(0..self.modules.len()).find(defines).unwrap_or(from);
        if let Some(known) = self.meanings.get(&(module, symbol)) {
            return known.clone();
        }
        let Some(&entry) = self.modules[module].symbols.get(symbol) else {
            return Meaning::default();
        };
        let meaning = match entry.is_nameless() {
            true => self.read_constant(module, entry),
            false => self.define(module, symbol, entry),
        };
        self.meanings.insert((module, symbol), meaning.clone());
        meaning
    }

    /// A function or a static is known by its name, so two counters that both start at 0 differ.
    fn define(&mut self, module: usize, symbol: &str, entry: Entry<'a>) -> Meaning {
        let name = format!("{:#}", rustc_demangle::demangle(symbol.trim_matches('"')));
        let is_own = match entry.body {
            Some(_) => self.modules[module].place(entry.line).is_some(),
            None => entry.is_defined && !symbol.starts_with("llvm."),
        };
        let crates: Vec<_> = crates_in(&name).collect();
        let is_own_crate = |krate: &&str| self.own_crates.contains(krate);
        let depends_on_program = is_own || entry.is_defined && crates.iter().any(is_own_crate);
        // A crate of the judge's may read the program's constants, as in `M::MODULUS`. No trait of
        // std's has constants, so only the choice of callees can differ there.
        let is_std = crates.iter().all(|krate| STD_CRATES.contains(krate) || is_own_crate(krate));
        let is_read = is_own || depends_on_program && !is_std;
        let name = name.replace(&format!("{ROOT}::"), "");
        let (index, text) = (self.definitions.len(), format!("@{}", digest(&name)));
        let at = self.token(module, entry.line);
        self.definitions.push(Definition {
            name,
            is_own,
            at,
            depends_on_program,
            steps: Vec::new(),
        });
        self.unread.push((index, module, entry, is_read));
        Meaning { text, references: vec![index], strings: String::new() }
    }

    /// A nameless constant is known by its value. The exception is the place that a panic reports,
    /// which is a line and a column beside a pointer to the file's name.
    fn read_constant(&mut self, module: usize, entry: Entry<'a>) -> Meaning {
        let Step { text, references, strings, .. } = self.read_step(module, entry.value());
        let string = text.split_once(" c\"").map_or("", |x| x.1);
        let is_place = string.starts_with(&format!("{FILE}\\00\""))
            || text.contains(PLACE) && text.matches("ptr ").count() == 1;
        match is_place {
            true => Meaning { text: PLACE.into(), ..Meaning::default() },
            false => Meaning {
                text: format!("^{}", digest(&text)),
                references,
                strings: strings + string,
            },
        }
    }

    /// The token that the debug location of a function or an instruction points at.
    fn token(&self, module: usize, line: &str) -> Option<usize> {
        let (line, column) = self.modules[module].place(line)?;
        Some(self.tokens.at_position(line, column)).filter(|&at| at < self.tokens.len())
    }

    /// One step that stands for a whole definition. Its text names the definitions that it uses,
    /// and its line in std, which tells apart two specialisations that have one name.
    fn summarise(&mut self, module: usize, entry: Entry<'a>) -> Step {
        let text = format!("{:?}", self.modules[module].first_line(entry));
        let mut step = Step { text, ..Step::default() };
        for symbol in entry.body.unwrap_or(entry.value()).split('@').skip(1).map(identifier) {
            let meaning = self.resolve(module, symbol);
            step.text.extend(meaning.text.starts_with('@').then_some(meaning.text));
            step.strings += &meaning.strings;
            step.references.extend(meaning.references);
        }
        step
    }

    fn read_steps(&mut self, module: usize, entry: Entry<'a>) -> Vec<Step> {
        let Some(mut rest) = entry.body else { return vec![self.read_step(module, entry.value())] };
        let (mut lines, mut blocks) = (Vec::new(), HashMap::new());
        while !rest.is_empty() {
            // An instruction goes on over any lines that are indented further, and over the `]`
            // that ends a `switch`. A line with no indent is the label of a block.
            let is_end =
                |&end: &usize| !["\n   ", "\n  ]"].iter().any(|x| rest[end..].starts_with(x));
            let end = rest.match_indices('\n').map(|x| x.0).find(is_end).unwrap_or(rest.len());
            match rest[..end].strip_prefix("  ") {
                Some(line) => lines.push(line),
                None => _ = blocks.insert(identifier(rest), lines.len()),
            }
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        let mut steps = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let mut step = self.read_step(module, line);
            step.at = self.token(module, line);
            let jumps = line.split("label %").zip(line.split("label %").skip(1));
            let targets =
                jumps.filter(|(before, _)| !before.ends_with("unwind ")).map(|x| identifier(x.1));
            step.next = targets.filter_map(|target| blocks.get(target).copied()).collect();
            let ends = matches!(opcode(line), "ret" | "resume" | "unreachable");
            if step.next.is_empty() && !ends && index + 1 < lines.len() {
                step.next.push(index + 1);
            }
            steps.push(step);
        }
        steps
    }

    fn read_step(&mut self, module: usize, mut line: &'a str) -> Step {
        let mut step = Step::default();
        while let Some(start) =
            line.bytes().position(|x| matches!(x, b'@' | b'%' | b'#' | b'"' | b'!'))
        {
            let (before, mark, rest) = (&line[..start], &line[start..=start], &line[start + 1..]);
            if mark == "!" {
                // The rest of the line is metadata.
                line = before;
                break;
            }
            let name = identifier(if mark == "\"" { &line[start..] } else { rest });
            let whole = &line[start..start + name.len() + usize::from(mark != "\"")];
            line = &line[start + whole.len()..];
            let text = match (mark, self.modules[module].types.get(name)) {
                ("@", _) => {
                    let meaning = self.resolve(module, name);
                    if line.starts_with('(') {
                        step.callee = meaning.references.first().copied();
                    }
                    step.strings += &meaning.strings;
                    step.references.extend(meaning.references);
                    meaning.text
                }
                // A type's name has its crate's name in it, so its layout stands for it.
                ("%", Some(layout)) => self.read_step(module, layout).text,
                // A group of attributes has another number in each module.
                ("#", _) => String::new(),
                _ => whole.into(),
            };
            step.text.extend([before, &text]);
        }
        step.text += line;
        step
    }
}

/// What an instruction does, as `call` or `add`.
pub fn opcode(text: &str) -> &str {
    let operation = text.split_once(" = ").filter(|_| text.starts_with('%')).map_or(text, |x| x.1);
    identifier(operation)
}

/// The crates that the paths in a text start with: `alloc` and `lib` in `alloc::vec::Vec<lib::A>`.
pub fn crates_in(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split(|x: char| !x.is_alphanumeric() && x != '_' && x != ':');
    paths.filter_map(|path| Some(path.split_once("::")?.0)).filter(|krate| !krate.is_empty())
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
