//! Reading LLVM IR: the functions that can run, in a form that does not depend on the crate that
//! they were compiled in.

use super::closure;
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

/// One instruction. A function that is not the program's own is one step, with only `functions`.
#[derive(Default)]
pub struct Step {
    /// With a digest in the place of each symbol.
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
    pub fn reach(&self, start: &[usize], is_followed: impl Fn(&Step) -> bool) -> Vec<&Function> {
        let found = closure(start.iter().copied(), |index| {
            let steps = self.functions[index].steps.iter().filter(|x| !x.functions.is_empty());
            steps.filter(|step| is_followed(step)).flat_map(|step| step.functions.iter().copied())
        });
        found.into_iter().map(|index| &self.functions[index]).collect()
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
    /// The line of each node, by its number.
    metadata: Vec<&'a str>,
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
            if line.starts_with("!0 = ") {
                // The nodes come last, and in order.
                module.metadata = [line].into_iter().chain(rest.split('\n')).collect();
                break;
            }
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
                _ => {}
            }
        }
        module
    }

    /// The node that comes after `key` in a line.
    fn node(&self, line: &str, key: &str) -> Option<&'a str> {
        self.metadata.get(number(line, key)?).copied()
    }

    /// The token that a function's or an instruction's debug location stands for.
    fn token(&self, line: &str) -> Option<usize> {
        let location = self.node(line, "!dbg !")?;
        let scope = || self.node(self.node(location, "scope: !")?, "file: !");
        let file = self.node(location, "file: !").or_else(scope)?;
        let is_own = file.split('"').nth(1) == Some(FILE);
        number(location, "line: ").filter(|_| is_own)?.checked_sub(1)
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
                let step = self.read_step(module, value);
                Meaning { digest: digest(&step.text), is_data: true, functions: step.functions }
            }
            None => Meaning { digest: digest(symbol), is_data: true, functions: Vec::new() },
        };
        self.meanings.insert((module, symbol), meaning.clone());
        meaning
    }

    fn read_function(&mut self, function: usize, module: usize, entry: Entry<'a>) {
        if self.functions[function].at.is_none() {
            // Of std's functions, all that matters is what they lead to.
            let symbols = entry.body.unwrap_or_default().split('@').skip(1).map(identifier);
            let functions =
                symbols.flat_map(|symbol| self.resolve(module, symbol).functions).collect();
            self.functions[function].steps.push(Step { functions, ..Step::default() });
            return;
        }
        let (mut lines, mut blocks) = (Vec::new(), HashMap::new());
        let mut rest = entry.body.unwrap_or_default();
        while !rest.is_empty() {
            // An instruction goes on over lines that are indented further, and a `switch`'s `]`.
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
            let mut step = self.read_step(module, line);
            step.at = self.modules[module].token(line);
            let jumps = line.split("label %").zip(line.split("label %").skip(1));
            let targets =
                jumps.filter(|(before, _)| !before.ends_with("unwind ")).map(|x| identifier(x.1));
            step.next = targets.filter_map(|target| blocks.get(target).copied()).collect();
            let ends = matches!(opcode(line), "ret" | "resume" | "unreachable");
            if step.next.is_empty() && !ends && index + 1 < lines.len() {
                step.next.push(index + 1);
            }
            self.functions[function].steps.push(step);
        }
    }

    fn read_step(&mut self, module: usize, mut line: &'a str) -> Step {
        let mut step = Step::default();
        while let Some(start) =
            line.bytes().position(|x| matches!(x, b'@' | b'%' | b'#' | b'"' | b'!'))
        {
            let (before, mark, rest) = (&line[..start], &line[start..=start], &line[start + 1..]);
            if mark == "!" {
                // The rest is metadata.
                line = before;
                break;
            }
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

                _ => whole,
            };
            step.text.extend([before, text]);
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

/// The number that comes after `key` in a line.
fn number(line: &str, key: &str) -> Option<usize> {
    let digits = &line[line.find(key)? + key.len()..];
    digits[..digits.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

/// The name, with its quotes if it has them, that a text starts with.
fn identifier(text: &str) -> &str {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text
            .bytes()
            .position(|x| !x.is_ascii_alphanumeric() && !matches!(x, b'_' | b'.' | b'$' | b'-')),
    };
    &text[..end.unwrap_or(text.len())]
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
