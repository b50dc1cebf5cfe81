//! Reading a crate's modules and included files into one list of tokens.

use super::cfg::Conditions;
use crate::bundler::source::{Built, Crate, Kind, Token, Tokens, lex};
use anyhow::{Result, anyhow, ensure};
use judge_tests::text;
use proc_macro2::Literal;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A larger crate from a registry, such as libc, would take minutes to survey.
const MOST_TOKENS: usize = 100_000;

/// The attributes that a library loses. `deprecated` would clash with the survey's marks, and
/// `crate_name` with the name that the survey gives. `non_exhaustive` changes the IR of other
/// crates, and means nothing within one.
const UNWANTED_ATTRIBUTES: [&str; 5] =
    ["doc", "deprecated", "crate_name", "crate_type", "non_exhaustive"];

const UNREAD_INCLUDE: &str = "an included file whose path is computed, or is in a macro's \
    definition: give a literal path, outside any macro";

/// Where the files of a module's submodules are looked for.
struct Folders {
    /// The folder for a plain `mod name;`.
    by_name: PathBuf,
    /// The folder that a `#[path = "…"]` is relative to.
    by_path: PathBuf,
}

struct Reader<'a> {
    krate: &'a Crate,
    conditions: &'a Conditions<'a>,
    /// The files that are being read, to notice one that includes itself.
    open: Vec<PathBuf>,
    /// The tokens that have been read so far.
    read: Vec<Token>,
    /// The layout and comments from before tokens that were left out, to go before the next one.
    comments: String,
}

/// Reads a crate from its root file. The result starts and ends with an empty token.
pub fn read(krate: &Crate, conditions: &Conditions) -> Result<Tokens> {
    let read = vec![Token::new("", &krate.file.as_path().into())];
    // A library's first line comes below the `mod name {` that it is wrapped in.
    let comments = if krate.is_solution { "" } else { "\n" }.into();
    let mut reader = Reader { krate, conditions, open: Vec::new(), read, comments };
    let folder = krate.file.with_file_name("");
    reader.file(&krate.file, &Folders { by_name: folder.clone(), by_path: folder })?;
    Ok(Tokens::new(reader.read))
}

impl Reader<'_> {
    fn file(&mut self, path: &Path, folders: &Folders) -> Result<()> {
        let mut source = text::read(path)?;
        if source.starts_with("#!/") {
            source.replace_range(..source.find('\n').unwrap_or(source.len()), "");
        }
        let tokens = lex(&source, &path.into()).map_err(|error| {
            let line = error.span().start().line;
            anyhow!(
                "{}:{line}: does not compile: a bracket or a quote is unmatched",
                path.display()
            )
        })?;
        let canonical = path.canonicalize()?;
        ensure!(
            !self.open.contains(&canonical),
            "{} does not compile: it includes itself",
            path.display()
        );
        let is_small = self.krate.notice.is_none() || self.read.len() + tokens.len() <= MOST_TOKENS;
        ensure!(is_small, "it is too large, with more than {MOST_TOKENS} tokens");
        self.open.push(canonical);
        self.copy(&tokens, 0..tokens.len(), folders)?;
        self.open.pop();
        Ok(())
    }

    fn copy(&mut self, tokens: &Tokens, range: Range<usize>, folders: &Folders) -> Result<()> {
        let mut at = range.start;
        while at < range.end {
            let after = match tokens.text(at) {
                "mod" if tokens.previous(at) != "$" => self.module(tokens, at, folders)?,
                "include" | "include_str" | "include_bytes" => self.include(tokens, at, folders)?,
                _ => self.skip_documentation(tokens, at),
            };
            at = after.unwrap_or_else(|| {
                self.push(tokens[at].clone());
                at + 1
            });
        }
        Ok(())
    }

    fn push(&mut self, mut token: Token) {
        token.gap.insert_str(0, &std::mem::take(&mut self.comments));
        self.read.push(token);
    }

    /// If a library's doc comment or unwanted attribute starts at `at`, returns the index after it.
    fn skip_documentation(&mut self, tokens: &Tokens, at: usize) -> Option<usize> {
        let (end, is_doc) = match tokens.attribute(at) {
            Some(attribute) if !tokens.has(attribute.clone(), "$") => {
                let name = tokens.text(attribute.start);
                let is_unwanted = UNWANTED_ATTRIBUTES.contains(&name)
                    || name == "cfg_attr" && tokens.has(attribute.clone(), "deprecated");
                is_unwanted.then_some((attribute.end + 1, name == "doc"))?
            }
            _ => (tokens[at].kind == Kind::Doc).then_some((at + 1, true))?,
        };
        // A macro may require the docs in its arguments, with a rule such as `#[doc = $text:expr]`.
        let is_argument = tokens.calls_around(at).any(|call| tokens.text(call) != "thread_local");
        if self.krate.is_solution || tokens.is_in_matcher(at) || is_argument && is_doc {
            return None;
        }
        if let Some(last) =
            self.read.last_mut().filter(|_| matches!(tokens.text(at).get(..3), Some("//!" | "/*!")))
        {
            last.module_doc.get_or_insert(tokens.text(at).into());
        }
        // The line that is left out takes its line break with it, but not an empty line above it.
        let gap = &*tokens[at].gap;
        let above = gap.trim_end_matches([' ', '\t']).strip_suffix('\n');
        self.comments += above.filter(|_| tokens[end].gap.starts_with('\n')).unwrap_or(gap);
        Some(end)
    }

    /// Copies the module whose `mod` is at `at`, and returns the index after it.
    fn module(&mut self, tokens: &Tokens, at: usize, folders: &Folders) -> Result<Option<usize>> {
        let (name, body) = (at + 1, at + 2);
        if !tokens[name].is_name() || !matches!(tokens.text(body), ";" | "{") {
            return Ok(None);
        }
        let attributes = tokens.attributes(item_start(tokens, at));
        let (path, refusal) = self.path_attribute(tokens, &attributes);
        let path = path.map(|path| folders.by_path.join(path));
        let by_name = folders.by_name.join(tokens.text(name).trim_start_matches("r#"));
        if tokens.text(body) == "{" {
            let folder = path.unwrap_or(by_name);
            tokens[at..=body].iter().for_each(|token| self.push(token.clone()));
            let folders = Folders { by_name: folder.clone(), by_path: folder };
            self.copy(tokens, body + 1..tokens[body].end, &folders)?;
            return Ok(Some(tokens[body].end));
        }

        let candidates = [by_name.with_extension("rs"), by_name.join("mod.rs")];
        let file = path.clone().into_iter().chain(candidates).find(|file| file.is_file());
        let is_left_out =
            |x: &Range<_>| self.conditions.of_attribute(tokens, x.clone()) == Built::Never;
        let Some(file) = file.filter(|_| !attributes.iter().any(is_left_out)) else {
            return Ok(None);
        };
        self.push(Token { refusal, ..tokens[at].clone() });
        self.push(tokens[name].clone());
        self.push(Token { text: "{".into(), gap: " ".into(), ..tokens[body].clone() });
        self.comments = "\n".into();
        let by_path = file.with_file_name("");
        let by_name = if path.is_some() { by_path.clone() } else { by_name };
        self.file(&file, &Folders { by_name, by_path })?;
        self.end_file("}");
        Ok(Some(body + 1))
    }

    /// Turns the empty token at the end of a file into a closing bracket on a line of its own.
    fn end_file(&mut self, text: &str) {
        let last = self.read.last_mut().expect("a file has a last token");
        (last.text, last.gap) = (text.into(), format!("{}\n", last.gap.trim_end()));
    }

    /// The path that a module's attributes give on this machine, and a refusal if that depends on
    /// the machine.
    fn path_attribute(
        &self,
        tokens: &Tokens,
        attributes: &[Range<usize>],
    ) -> (Option<String>, Option<&'static str>) {
        let (mut path, mut refusal) = (None, None);
        for attribute in attributes {
            let Some(key) = attribute.clone().find(|&at| tokens.starts(at, &["path", "="])) else {
                continue;
            };
            let built = match tokens.text(attribute.start) {
                "cfg_attr" => self.conditions.of_call(tokens, attribute.start + 1),
                _ => Built::Always,
            };
            if matches!(built, Built::Here | Built::Elsewhere) {
                refusal =
                    Some("a module whose path is conditional: give each file a `mod` of its own");
            }
            path = path.or(tokens[key + 2].string().filter(|_| built >= Built::Here));
        }
        (path, refusal)
    }

    /// Copies what an `include` macro stands for, and returns the index after the call.
    fn include(&mut self, tokens: &Tokens, at: usize, folders: &Folders) -> Result<Option<usize>> {
        let Some(arguments) = tokens.call(at).filter(|_| tokens[at].is_head || tokens[at].is_std)
        else {
            return Ok(None);
        };
        let (start, mut end) = (tokens.path_start(at), arguments.end + 1);
        let path = tokens[arguments.start].string().filter(|_| !tokens.is_in_definition(at));
        let Some(file) =
            path.map(|path| tokens[at].file.with_file_name(path)).filter(|x| x.is_file())
        else {
            let refusal = Some(UNREAD_INCLUDE);
            self.push(Token { refusal, ..tokens[at].clone() });
            return Ok(Some(at + 1));
        };
        self.read.truncate(self.read.len() - (at - start));
        let token = |kind, text: String| Token { kind, text, ..tokens[start].clone() };
        let literal = |literal: Literal| token(Kind::Literal, literal.to_string());
        match tokens.text(at) {
            "include_bytes" => self.push(literal(Literal::byte_string(&std::fs::read(&file)?))),
            "include_str" => self.push(literal(Literal::string(&std::fs::read_to_string(&file)?))),
            // `include!("items.rs");` stands for items, and any other `include!` for an expression.
            _ if tokens.text(end) == ";"
                && matches!(tokens.previous(start), "" | ";" | "{" | "}") =>
            {
                self.comments += &format!("{}\n", tokens[start].gap);
                self.file(&file, folders)?;
                self.comments = self.read.pop().expect("a file has a last token").gap + "\n";
                end += 1;
            }
            _ => {
                self.push(token(Kind::Other, "(".into()));
                self.file(&file, folders)?;
                self.end_file(")");
            }
        }
        Ok(Some(end))
    }
}

/// Goes back from an item's keyword over its visibility and attributes.
fn item_start(tokens: &Tokens, mut at: usize) -> usize {
    while let Some(last) = at.checked_sub(1) {
        let open = tokens[last].parent.unwrap_or(0);
        at = match (tokens.text(last), tokens.previous(open)) {
            ("]", "#") | (")", "pub") => open - 1,
            (text, _) if text == "pub" || tokens[last].kind == Kind::Doc => last,
            _ => break,
        };
    }
    at
}
