//! The top level of a file.

use treeherd_vm::format::limits::{DIAGNOSTICS, NESTING};
use treeherd_vm::format::{Home, LeafKind};

use super::lexer::{Flaw, Lexer, Token, TokenKind};
use super::marks::SyntaxKind;
use super::parser::{Parsed, Parser};
use super::variables::Typed;
use crate::diagnostic::{Code, Item, Stop, nearest};
use crate::front::Outline;
use crate::model::{Body, Enum, Expr, Let, Model, Name, Notes, Signature, Tree, Variable};

pub const KEYWORDS: [&str; 13] = [
    "import",
    "blackboard",
    "shared",
    "group",
    "property",
    "enum",
    "const",
    "let",
    "event",
    "action",
    "instant",
    "condition",
    "tree",
];

fn kind_of(keyword: &str) -> SyntaxKind {
    match keyword {
        "import" => SyntaxKind::Import,
        "blackboard" | "shared" | "group" => SyntaxKind::Keys,
        "property" => SyntaxKind::Property,
        "enum" => SyntaxKind::Enum,
        "const" => SyntaxKind::Const,
        "let" => SyntaxKind::Let,
        "event" => SyntaxKind::Event,
        "tree" => SyntaxKind::Tree,
        _ => SyntaxKind::Leaf,
    }
}

/// What the first pass fills in.
struct File<'a> {
    model: &'a mut Model,
    outline: Outline,
    /// Whether a `}` is known to be missing, so that matching braces is no use.
    is_unbalanced: bool,
}

/// Whether a declaration begins at `token`, going by it and the token after.
fn begins_declaration(text: &str, token: &Token, mut ahead: Lexer) -> bool {
    let word = &text[token.range.clone()];
    token.kind == TokenKind::Word && KEYWORDS.contains(&word) && {
        let next = ahead.token();
        let wanted = match word {
            "import" => TokenKind::Text,
            "blackboard" | "shared" | "group" => TokenKind::Sign("{"),
            _ => TokenKind::Word,
        };
        // Without this, `let go` could be two variants of an enum.
        let is_whole =
            word != "let" || matches!(ahead.token().kind, TokenKind::Sign("=" | "(" | ":"));
        is_whole && next.kind == wanted && (next.line_start.is_none() || wanted != TokenKind::Word)
    }
}

impl Parser<'_, '_> {
    pub fn declarations(mut self, model: &mut Model) -> Outline {
        let mut file = File { model, outline: Outline::default(), is_unbalanced: false };
        while !self.at_end() {
            let start = self.start();
            let mut kind = SyntaxKind::Error;
            let parsed = self.declaration(&mut file, &mut kind);
            self.mark(kind, start);
            self.note_item(Item::Declaration, start);
            if parsed.is_err() {
                let skipped = self.start();
                if self.start() == start {
                    self.bump();
                }
                while !self.at_end() && !self.at_declaration() {
                    self.bump();
                }
                self.mark(SyntaxKind::Error, skipped);
            }
            _ = self.eat(";") || self.eat(",");
        }
        // An open comment, or brackets past the limit, hide the rest of the file.
        file.model.incomplete |= self.has_given_up;
        file.outline
    }

    pub fn at_declaration(&self) -> bool {
        begins_declaration(self.text, &self.token, self.ahead())
    }

    /// Whether a line begins with a declaration, and not with `tree variant` or the like in a list.
    pub fn at_declaration_on_new_line(&self) -> bool {
        self.starts_line() && self.indent == 0 && self.at_declaration()
    }

    /// Takes a declaration, and sets its `kind` as soon as that is known.
    fn declaration(&mut self, file: &mut File, kind: &mut SyntaxKind) -> Parsed<()> {
        let last_body = file.outline.bodies.last();
        let follows_tree =
            last_body.is_some_and(|(_, body)| body.end as usize == self.previous_end);
        let notes = self.notes();
        let keyword = self.declaration_keyword(follows_tree)?;
        *kind = kind_of(keyword);
        let model = &mut *file.model;
        match keyword {
            "import" => {
                let path = self.import().inspect_err(|_| model.incomplete = true)?;
                file.outline.imports.push(path);
            }
            "blackboard" | "shared" | "group" => {
                let home = match keyword {
                    "shared" => Home::Shared,
                    "group" => Home::Group,
                    _ => Home::Agent,
                };
                let keys = self.keys(notes.allowed).inspect_err(|_| model.incomplete = true)?;
                model.keys.extend(keys.into_iter().map(|key| (home, key)));
            }
            "property" => {
                let (property, parsed) = self.variable(notes, "a name", Typed::Always)?;
                model.keys.push((Home::Host, property));
                parsed?;
            }
            "const" => {
                let (constant, parsed) = self.variable(notes, "a name", Typed::Optionally)?;
                model.constants.push(constant);
                parsed?;
            }
            "let" => self.definition(notes, model)?,
            "enum" => self.enumeration(notes, model)?,
            "event" => model.events.push(self.signature(notes, "the name of a field")?),
            "tree" => self.tree(notes, file)?,
            _ => {
                let signature = self.signature(notes, "the name of a parameter")?;
                model.leaves.push((self.leaf_kind(keyword), signature));
            }
        }
        Ok(())
    }

    fn declaration_keyword(&mut self, follows_tree: bool) -> Parsed<&'static str> {
        let word = self.word().unwrap_or_default();
        let Some(keyword) = KEYWORDS.into_iter().find(|&it| it == word).or_else(|| {
            let follows = self.ahead().token();
            // A `set` here is a node that has strayed from its tree, and no typo for `let`.
            nearest(word, KEYWORDS).filter(|_| follows.line_start.is_none() && word != "set")
        }) else {
            let help = match self.written() {
                "}" => "this `}` closes nothing: there is one too many, here or above",
                "updates" => "only an `action` can be marked `updates`",
                "cached" => "only a `condition` can be marked `cached`",
                _ if self.indent > 0 && follows_tree => {
                    "a `}` too many may have ended the tree above"
                }
                _ => "nodes belong in a `tree Name { ... }`, and keys in a `blackboard { ... }`",
            };
            let (span, written) = (self.span(), self.written());
            let key = (self.indent == 0 && self.next_is(":")).then(|| self.rest_of_line());
            let braces =
                key.into_iter().flat_map(|it| [(it.before(), "blackboard { "), (it.after(), " }")]);
            let error =
                self.expected("a declaration").help(help).fix("Put it in a `blackboard`", braces);
            let is_spare = matches!(written, "}" | "updates" | "cached");
            return Err(if is_spare { error.remove(span, written) } else { error }.stop());
        };
        let span = self.bump();
        if word != keyword {
            let message = format!("`{word}` is not a kind of declaration");
            self.output.report.error(Code::UnknownName, span, message).suggest(word, [keyword]);
        }
        Ok(keyword)
    }

    fn import(&mut self) -> Parsed<Name> {
        if self.token.kind != TokenKind::Text {
            let path = (!self.starts_line() && !self.at_end()).then(|| self.rest_of_line());
            let quotes = path.into_iter().flat_map(|it| [(it.before(), "\""), (it.after(), "\"")]);
            let error = self.missing("a path in quotes").help("write `import \"file.bt\"`");
            return Err(error.fix("Put it in quotes", quotes).stop());
        }
        let span = self.span();
        let path = Name { text: self.string()?, span };
        self.output.spend_declaration(&path).map(|()| path)
    }

    fn leaf_kind(&mut self, keyword: &str) -> LeafKind {
        match keyword {
            "action" if self.eat_keyword("updates") => LeafKind::UpdatingAction,
            "action" => LeafKind::Action,
            "condition" if self.eat_keyword("cached") => LeafKind::CachedCondition,
            "condition" => LeafKind::Condition,
            _ => LeafKind::Instant,
        }
    }

    fn enumeration(&mut self, notes: Notes, model: &mut Model) -> Parsed<()> {
        let header = self.header(notes, "a name")?;
        let mut variants = Vec::new();
        let opened = if self.at("{") { Ok(()) } else { Err(self.missing("`{`").stop()) };
        let damaged = opened.is_err()
            || self.items("}", SyntaxKind::Variant, |parser| {
                variants.push(parser.header(Notes::default(), "the name of a variant")?.name);
                Ok(())
            });
        model.enums.push(Enum { header, variants, damaged });
        opened
    }

    fn signature(&mut self, notes: Notes, what: &str) -> Parsed<Signature> {
        let header = self.header(notes, "a name")?;
        let (params, damaged) =
            if self.at("(") { self.variables(")", what) } else { Default::default() };
        Ok(Signature { header, params, damaged })
    }

    /// Takes a `let`. Once it has a name it is declared, even if the rest fails.
    fn definition(&mut self, notes: Notes, model: &mut Model) -> Parsed<()> {
        let signature = self.signature(notes, "the name of a parameter")?;
        let header = signature.header.clone();
        let mut result = Variable { header, is_out: false, ty: None, value: None };
        let parsed = self.type_and_value(&mut result, Typed::Optionally);
        let value = result.value.unwrap_or_else(|| Expr::broken(result.header.name.span));
        model.lets.push(Let { signature, ty: result.ty, value });
        parsed
    }

    fn tree(&mut self, notes: Notes, file: &mut File) -> Parsed<()> {
        let signature = self.signature(notes, "the name of a parameter");
        let signature = signature.inspect_err(|_| file.model.incomplete = true)?;
        let every = self.eat_keyword("every").then(|| self.expr_as_typed().0);
        let index = file.model.trees.len();
        file.model.trees.push(Tree { signature, every, keys: Vec::new(), body: Body::new() });
        if !self.at("{") {
            self.missing("`{`");
            self.skip_line(&["{"]);
            if !self.at("{") {
                return Err(Stop);
            }
        }
        let end = self.end_of_body(file.is_unbalanced).or_else(|| {
            file.is_unbalanced = true;
            self.end_of_body(true)
        });
        let range = self.token.range.start..end.unwrap_or(self.text.len());
        file.outline.bodies.push((index, self.span_of(range.clone())));
        self.token.range.end = range.end;
        self.jump(range.end);
        Ok(())
    }

    /// Where the body that opens at the current token ends: after its `}`, or, if braces are not
    /// to be trusted, before a declaration in the first column.
    fn end_of_body(&mut self, is_unbalanced: bool) -> Option<usize> {
        let (mut ahead, mut depth, mut end) = (self.ahead(), 1usize, self.token.range.end);
        let mut flaws = 0;
        loop {
            let token = ahead.token();
            flaws += usize::from(token.flaw.is_some());
            match token.kind {
                // The second pass will give up before it gets here.
                _ if flaws > DIAGNOSTICS || depth > NESTING + 1 => {
                    self.has_given_up = true;
                    return Some(self.text.len());
                }
                TokenKind::Sign("{") => depth += 1,
                TokenKind::Sign("}") if depth == 1 => return Some(token.range.end),
                TokenKind::Sign("}") => depth -= 1,
                TokenKind::End => return None,
                _ if token.flaw == Some(Flaw::OpenComment) => self.has_given_up = true,
                _ if is_unbalanced
                    && token.line_start == Some(token.range.start)
                    && begins_declaration(self.text, &token, ahead) =>
                {
                    return Some(end);
                }
                _ => {}
            }
            end = token.range.end;
        }
    }
}
