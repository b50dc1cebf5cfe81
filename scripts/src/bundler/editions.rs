//! Refusing library code that would mean something else in the bundle's edition.
//!
//! Without types this cannot be exact, so it errs towards refusing. What would simply not compile
//! is left to rustc.

use super::program::{Item, Program};
use super::tokens::{Token, Tokens};
use anyhow::{Result, bail};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// Which changes lie between a library's edition and the bundle's.
#[derive(Clone, Copy)]
struct Crossing {
    of_2021: bool,
    of_2024: bool,
    /// Whether the order in which values are dropped could be seen.
    has_destructors: bool,
    has_boxed_slices: bool,
}

pub fn check(program: &Program, edition: u16) -> Result<()> {
    let has_drop = program.items().any(|(_, item)| item.tokens.has("Drop"));
    for (index, krate) in program.crates.iter().enumerate() {
        if krate.edition == edition || krate.is_edition_neutral {
            continue;
        }
        let items = || program.items().filter(|(module, _)| module.krate == index);
        let spells = |texts: &[&str]| {
            items().any(|(_, x)| (0..x.tokens.len()).any(|at| x.tokens.spell(at, texts)))
        };
        let crosses = |year| (krate.edition < year) != (edition < year);
        let crossing = Crossing {
            of_2021: crosses(2021),
            of_2024: crosses(2024),
            has_destructors: has_drop
                || ["RefCell", "Mutex", "RwLock"].iter().any(|name| spells(&[name])),
            has_boxed_slices: spells(&["Box", "<", "["]) || spells(&["into_boxed_slice"]),
        };
        for (module, item) in items() {
            let old_paths = (krate.edition == 2015).then_some((1, "paths"));
            if let Some((line, what)) = old_paths.or_else(|| crossing.find(item)) {
                bail!(
                    "cannot inline `{}`: {}:{line} has {what} that may mean something else in \
                     edition {edition} than in its own, {}. Give both crates the same edition",
                    krate.name,
                    module.file.display(),
                    krate.edition,
                );
            }
        }
    }
    Ok(())
}

impl Crossing {
    fn find(self, item: &Item) -> Option<(usize, &'static str)> {
        let tokens = &item.tokens[..];
        let in_tokens =
            (0..tokens.len()).find_map(|at| Some((tokens[at].line, self.at_token(tokens, at)?)));
        let mut finder = Finder { crossing: self, found: in_tokens };
        item.syntax
            .iter()
            .filter(|_| self.has_destructors)
            .for_each(|syntax| finder.visit_item(syntax));
        finder.found
    }

    /// The cases that are found among tokens, and so inside macros too.
    fn at_token(self, tokens: &[Token], at: usize) -> Option<&'static str> {
        let Crossing { of_2021, of_2024, has_destructors, has_boxed_slices } = self;
        let (previous, next) = (tokens.before(at, 1), tokens.text(at + 1));
        let is_fragment = previous == ":" && tokens.before(at, 3) == "$";
        match tokens.text(at) {
            "panic" | "unreachable" | "assert" | "debug_assert"
                if of_2021 && tokens.is_call(at) =>
            {
                let arguments = &tokens[at + 3..tokens.group_end(at + 2) - 1];
                let last = arguments.iter().rfind(|token| token.text != ",")?;
                last.string()?.contains(['{', '}']).then_some("a panic message with braces")
            }
            "into_iter" if previous == "." && (of_2021 || of_2024 && has_boxed_slices) => {
                Some("an `into_iter()`")
            }
            "pat" if of_2021 && is_fragment => Some("a `pat` fragment"),
            "expr" if of_2024 && is_fragment => {
                let is_rival =
                    |at| tokens.spell(at, &["(", "_"]) || tokens.spell(at, &["(", "const"]);
                (at..tokens.len()).any(is_rival).then_some("an `expr` fragment")
            }
            "move" if of_2021 && has_destructors => Some("a `move` closure"),
            "if" if of_2024 && has_destructors && next == "let" && tokens[at..].has("else") => {
                Some("an `if let`")
            }
            _ => None,
        }
    }
}

/// Finds the places where editions drop values in a different order.
struct Finder {
    crossing: Crossing,
    found: Option<(usize, &'static str)>,
}

impl Visit<'_> for Finder {
    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        if self.crossing.of_2021 && holds(&closure.body, |expr| matches!(expr, syn::Expr::Field(_)))
        {
            self.found
                .get_or_insert((closure.span().start().line, "a closure that captures a field"));
        }
        visit::visit_expr_closure(self, closure);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        use syn::Expr::{Call, Field, Index, MethodCall, Reference, Struct, Unary};
        let borrows_temporary = |expr: &syn::Expr| match expr {
            MethodCall(syn::ExprMethodCall { receiver: place, .. })
            | Field(syn::ExprField { base: place, .. })
            | Index(syn::ExprIndex { expr: place, .. })
            | Reference(syn::ExprReference { expr: place, .. })
            | Unary(syn::ExprUnary { expr: place, .. })
            | syn::Expr::Match(syn::ExprMatch { expr: place, .. }) => {
                matches!(**place, Call(_) | MethodCall(_) | Struct(_))
            }
            _ => false,
        };
        if let Some(syn::Stmt::Expr(last, None)) = block.stmts.last()
            && self.crossing.of_2024
            && holds(last, borrows_temporary)
        {
            self.found
                .get_or_insert((last.span().start().line, "a temporary at the end of a block"));
        }
        visit::visit_block(self, block);
    }
}

fn holds(expr: &syn::Expr, test: impl Fn(&syn::Expr) -> bool) -> bool {
    struct Search<F>(F, bool);
    impl<F: Fn(&syn::Expr) -> bool> Visit<'_> for Search<F> {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            self.1 |= self.0(expr);
            visit::visit_expr(self, expr);
        }
    }
    let mut search = Search(test, false);
    search.visit_expr(expr);
    search.1
}
