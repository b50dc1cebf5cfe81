//! Reading LLVM IR: the functions that can run, in a form that does not depend on the crate that
//! they were compiled in.

use super::rustc::{FILE, ROOT};
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Default)]
pub struct Code {
    pub functions: Vec<Function>,
    /// Those that the system calls.
    pub roots: Vec<usize>,
}

#[derive(Default)]
pub struct Function {
    /// As `<i32 as lib::Writable>::write`.
    pub name: String,
    /// Its token, unless it is from std or from a crate that is linked.
    pub at: Option<usize>,
    pub steps: Vec<Step>,
}

/// One instruction.
#[derive(Default)]
pub struct Step {
    /// With a digest in the place of each symbol. Only the program's own functions have it.
    pub text: String,
    pub at: Option<usize>,
    pub callee: Option<usize>,
    /// The functions that it calls or takes the address of, through a table too.
    pub functions: Vec<usize>,
    pub has_data: bool,
    /// The steps that may follow it, unless it panics.
    pub next: Vec<usize>,
}

impl Code {
    /// Reads what `main` and start-up code can reach or else, as for a library, every function.
    pub fn read(modules: &[String], is_program: bool) -> Code {
        let modules: Vec<_> = modules.iter().map(|text| Module::index(text)).collect();
        let mut reader = Reader { modules: &modules, ..Reader::default() };
        let mut roots = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            let mut symbols: Vec<_> = module.symbols.iter().filter(|x| x.1.is_defined).collect();
            symbols.sort_by_key(|(symbol, _)| **symbol);
            for (symbol, entry) in symbols {
                let is_root = match entry.body {
                    Some(_) => !is_program || !symbol.starts_with("_R"),
                    None => symbol.starts_with("llvm."),
                };
                if is_root {
                    roots.extend(reader.resolve(index, symbol).functions);
                }
            }
        }
        while let Some((function, module, entry)) = reader.unread.pop() {
            reader.read_function(function, module, entry);
        }
        Code { functions: reader.functions, roots }
    }

    /// Which functions can be reached from `start`, through the steps that `is_followed`.
    pub fn reach(
        &self,
        start: &[usize],
        is_followed: impl Fn(&Function, &Step) -> bool,
    ) -> Vec<&Function> {
        let (mut pending, mut seen) = (start.to_vec(), HashSet::new());
        let mut found = Vec::new();
        while let Some(index) = pending.pop() {
            let function = &self.functions[index];
            if seen.insert(index) {
                let steps = function.steps.iter().filter(|step| !step.functions.is_empty());
                pending
                    .extend(steps.filter(|x| is_followed(function, x)).flat_map(|x| &x.functions));
                found.push(function);
            }
        }
        found
    }

    pub fn callee(&self, step: &Step) -> &str {
        step.callee.map_or("", |callee| &self.functions[callee].name)
    }
}

/// The IR of one crate.
#[derive(Default)]
struct Module<'a> {
    symbols: HashMap<&'a str, Entry<'a>>,
    types: HashSet<&'a str>,
    metadata: HashMap<&'a str, &'a str>,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    line: &'a str,
    /// Data has none.
    body: Option<&'a str>,
    is_defined: bool,
}

impl<'a> Module<'a> {
    fn index(mut text: &'a str) -> Module<'a> {
        let mut module = Module::default();
        while let Some((line, rest)) = text.split_once('\n') {
            text = rest;
            let symbol = || identifier(line.split_once('@').unwrap_or_default().1);
            match line.split_once(' ').unwrap_or_default() {
                (keyword @ ("define" | "declare"), _) => {
                    let (is_defined, mut body) = (keyword == "define", "");
                    if is_defined {
                        (body, text) = text.split_once("\n}\n").unwrap_or_default();
                    }
                    let entry = Entry { line, body: Some(body), is_defined };
                    module.symbols.insert(symbol(), entry);
                }
                (name, value) if name.starts_with('@') => {
                    let is_defined = !value.starts_with("= extern");
                    module.symbols.insert(symbol(), Entry { line, body: None, is_defined });
                }
                (name, _) if name.starts_with('%') => {
                    _ = module.types.insert(identifier(&line[1..]))
                }
                (name, value) if name.starts_with('!') => _ = module.metadata.insert(name, value),
                _ => {}
            }
        }
        module
    }

    /// The token that a line's `!dbg` stands for.
    fn token(&self, line: &'a str) -> Option<usize> {
        let field = |text: &'a str, name| text.rsplit_once(name)?.1.split([',', ')', ' ']).next();
        let node = |text: &'a str, name| self.metadata.get(field(text, name)?).copied();
        let location = node(line, "!dbg ")?;
        let file =
            node(location, " file: ").or_else(|| node(node(location, " scope: ")?, " file: "))?;
        let is_own = field(file, "(filename: ")?.trim_matches('"') == FILE;
        let line = field(location, "(line: ").or_else(|| field(location, " line: "));
        line.filter(|_| is_own)?.parse::<usize>().ok()?.checked_sub(1)
    }
}

/// What a symbol stands for.
#[derive(Clone, Default)]
struct Meaning {
    digest: u64,
    is_data: bool,
    functions: Vec<usize>,
}

#[derive(Default)]
struct Reader<'a> {
    modules: &'a [Module<'a>],
    meanings: HashMap<(usize, &'a str), Meaning>,
    functions: Vec<Function>,
    unread: Vec<(usize, usize, Entry<'a>)>,
}

impl<'a> Reader<'a> {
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
        // Data may point to itself.
        self.meanings.insert((module, symbol), Meaning::default());
        let meaning = match entry.body {
            Some(_) => {
                let name = format!("{:#}", rustc_demangle::demangle(symbol.trim_matches('"')));
                let name = name.replace(&format!("{ROOT}::"), "");
                let (index, digest) = (self.functions.len(), digest(&name));
                let at = self.modules[module].token(entry.line);
                self.functions.push(Function { name, at, steps: Vec::new() });
                self.unread.push((index, module, entry));
                Meaning { digest, is_data: false, functions: vec![index] }
            }
            None if entry.is_defined => {
                let keywords = [" constant ", " global "].map(|keyword| entry.line.find(keyword));
                let value = &entry.line[keywords.into_iter().flatten().min().unwrap_or(0)..];
                let step = self.read_step(module, value, true);
                Meaning { digest: digest(&step.text), is_data: true, functions: step.functions }
            }
            None => Meaning { digest: digest(symbol), is_data: true, functions: Vec::new() },
        };
        self.meanings.insert((module, symbol), meaning.clone());
        meaning
    }

    fn read_function(&mut self, function: usize, module: usize, entry: Entry<'a>) {
        let is_own = self.functions[function].at.is_some();
        let (mut lines, mut blocks) = (Vec::new(), HashMap::new());
        let mut rest = entry.body.unwrap_or_default();
        while !rest.is_empty() {
            // An instruction goes on over the lines that are indented further, and a `switch`'s `]`.
            let is_end =
                |&end: &usize| !["\n   ", "\n  ]"].iter().any(|x| rest[end..].starts_with(x));
            let end = rest.match_indices('\n').map(|x| x.0).find(is_end).unwrap_or(rest.len());
            match rest[..end].strip_prefix("  ") {
                Some(line) => lines.push(line),
                None => _ = blocks.insert(identifier(rest), lines.len()),
            }
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        for (index, line) in lines.iter().enumerate() {
            if !is_own && !line.contains('@') {
                continue;
            }
            let mut step = self.read_step(module, line, is_own);
            if is_own {
                step.at = self.modules[module].token(line);
                let jumps = line.split(" unwind ").next().unwrap_or(line).split("label %").skip(1);
                step.next = jumps.filter_map(|to| blocks.get(identifier(to)).copied()).collect();
                let ends = matches!(opcode(line), "ret" | "resume" | "unreachable");
                if step.next.is_empty() && !ends && index + 1 < lines.len() {
                    step.next.push(index + 1);
                }
            }
            self.functions[function].steps.push(step);
        }
    }

    fn read_step(&mut self, module: usize, mut line: &'a str, needs_text: bool) -> Step {
        let mut step = Step::default();
        while let Some(start) = line.find(['@', '%', '#', '"', '!']) {
            let (before, mark, rest) = (&line[..start], &line[start..=start], &line[start + 1..]);
            let name = identifier(if mark == "\"" { &line[start..] } else { rest });
            let whole = &line[start..start + name.len() + usize::from(mark != "\"")];
            line = &line[start + whole.len()..];
            let text = match mark {
                "@" => {
                    let meaning = self.resolve(module, name);
                    if line.starts_with('(') && !meaning.is_data {
                        step.callee = meaning.functions.first().copied();
                    }
                    step.has_data |= meaning.is_data;
                    step.functions.extend(meaning.functions);
                    &format!("@{}", meaning.digest)
                }
                "%" if self.modules[module].types.contains(name) => "%type",
                "#" => "",
                // The rest is metadata.
                "!" => std::mem::take(&mut line).get(..0).unwrap_or_default(),
                _ => whole,
            };
            if needs_text {
                step.text.extend([before, text]);
            }
        }
        step.text += if needs_text { line } else { "" };
        step
    }
}

/// What an instruction does, as `call` or `add`.
pub fn opcode(text: &str) -> &str {
    let operation = text.split_once(" = ").filter(|_| text.starts_with('%')).map_or(text, |x| x.1);
    identifier(operation)
}

/// The name, with its quotes if it has them, that a text starts with.
fn identifier(text: &str) -> &str {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.find(|x: char| !x.is_ascii_alphanumeric() && !"_.$-".contains(x)),
    };
    &text[..end.unwrap_or(text.len())]
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
