//! Finding things in the text of one crate's LLVM IR: its symbols, types and debug locations.

use super::FILE;
use std::collections::HashMap;

#[derive(Default)]
pub struct Module<'a> {
    pub symbols: HashMap<&'a str, Entry<'a>>,
    /// The layout of each named type.
    pub types: HashMap<&'a str, &'a str>,
    /// The lines that `global_asm!` has added.
    pub assembly: Vec<String>,
    /// The metadata nodes. Node `!7` is the line at index 7.
    metadata: Vec<&'a str>,
}

/// A function or a piece of data, which the module either defines or only declares.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// A function's first line, or the one line of a piece of data.
    pub line: &'a str,
    /// A function's instructions. Data has none.
    pub body: Option<&'a str>,
    pub is_defined: bool,
}

impl<'a> Entry<'a> {
    /// Whether this is a constant that the source gives no name, such as a string or a vtable.
    pub fn is_nameless(&self) -> bool {
        self.body.is_none() && self.line.contains(" = private ")
    }

    /// The type and contents of a piece of data, without the linkage, which depends on its crate.
    pub fn value(&self) -> &'a str {
        let keywords = [" constant ", " global "].map(|keyword| self.line.find(keyword));
        &self.line[keywords.into_iter().flatten().min().unwrap_or(self.line.len())..]
    }
}

impl<'a> Module<'a> {
    pub fn index(mut text: &'a str) -> Module<'a> {
        let mut module = Module::default();
        while let Some((line, rest)) = text.split_once('\n') {
            text = rest;
            if line.starts_with("!0 = ") {
                // The metadata nodes come last, and in order.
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
                    module.symbols.insert(symbol(), Entry { line, body: Some(body), is_defined });
                }
                ("module", assembly) => module.assembly.push(assembly.into()),
                (name, value) if name.starts_with('@') => {
                    let is_defined = !value.starts_with("= extern");
                    module.symbols.insert(symbol(), Entry { line, body: None, is_defined });
                }
                (name, _) if name.starts_with('%') => {
                    let layout = line.rsplit_once(" = type ").unwrap_or_default().1;
                    module.types.insert(identifier(&line[1..]), layout);
                }
                _ => {}
            }
        }
        module
    }

    /// The line and column of a function or an instruction, if its source is our own file. The
    /// column is 0 where rustc gives none.
    pub fn place(&self, line: &str) -> Option<(usize, usize)> {
        let location = self.node(line, "!dbg !")?;
        let scope = || self.node(self.node(location, "scope: !")?, "file: !");
        let file = self.node(location, "file: !").or_else(scope)?;
        let line = number(location, "line: ").filter(|&line| line > 0)?;
        let column = number(location, "column: ").unwrap_or(0);
        (file.split('"').nth(1) == Some(FILE)).then_some((line, column))
    }

    /// The line at which a function starts, in whatever file it is written.
    pub fn first_line(&self, function: Entry) -> Option<usize> {
        number(self.node(function.line, "!dbg !")?, "line: ")
    }

    /// The metadata node whose number comes after `key` in a line.
    fn node(&self, line: &str, key: &str) -> Option<&'a str> {
        self.metadata.get(number(line, key)?).copied()
    }
}

/// The number that comes after `key` in a line.
fn number(line: &str, key: &str) -> Option<usize> {
    let digits = &line[line.find(key)? + key.len()..];
    digits[..digits.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

/// The name that a text starts with, including its quotes if it has them.
pub fn identifier(text: &str) -> &str {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text
            .bytes()
            .position(|x| !x.is_ascii_alphanumeric() && !matches!(x, b'_' | b'.' | b'$' | b'-')),
    };
    &text[..end.unwrap_or(text.len())]
}
