//! Checks one test against the declarations of a compiled program.

use std::collections::HashMap;
use std::rc::Rc;

use treeherd_vm::format::{
    EnumDef, Home, Id, KeyDef, KeyShape, Kind, Module, Op, Passing, Raw, TextId,
};
use treeherd_vm::{Nanos, Type};

use super::scope::Namespace;
use super::{Checker, Sort, Value};
use crate::diagnostic::{Code, Report};
use crate::front::Names;
use crate::key_test::CompiledLet;
use crate::model::{self, Expr, Header, Model, Name, Node, TermKind, Variable};
use crate::source::Span;
use crate::template::{Checked, CheckedKind, Template};

const ASKS_THE_GAME: &str = "only the game knows it, and a test does not call the game";
const DRAWS: &str = "it draws a number, which would change what the agent does";
const FLEETING: &str = "it has a value only inside a tick";

/// What a test can name in a compiled program.
pub struct Compiled<'a> {
    module: &'a Module,
    /// Only the names. A `let` and the name of a tree are constants, whose `values` are code.
    pub model: Model,
    values: Vec<Value>,
    /// The names that a test cannot use, alone or with arguments, and why.
    refused_names: HashMap<&'a str, &'static str>,
    refused_calls: HashMap<&'a str, &'static str>,
    /// Where all that is declared is said to be.
    nowhere: Span,
}

impl<'a> Compiled<'a> {
    pub fn new(module: &'a Module, lets: &[CompiledLet<'a>], nowhere: Span) -> Self {
        let refused_calls = [("chance", DRAWS), ("random", DRAWS), ("changed", FLEETING)].into();
        let (model, values, refused_names) = Default::default();
        let mut this = Self { module, model, values, refused_names, refused_calls, nowhere };
        for key in module.keys.iter() {
            this.model.keys.push((key.home, this.variable(&key.name)));
            this.refused_names
                .extend((key.home == Home::Host).then_some((&*key.name, ASKS_THE_GAME)));
        }
        for def in module.enums.iter() {
            let header = this.variable(&def.name).header;
            this.model.enums.push(model::Enum { header, variants: Vec::new(), damaged: false });
        }
        lets.iter().for_each(|&it| this.add_let(it));
        this.refused_names.extend(module.events.iter().map(|event| (&*event.name, FLEETING)));

        // The names of leaves and trees yield to those of values.
        let names = Names::of(&this.model);
        for leaf in module.leaves.iter().filter(|leaf| leaf.kind.is_condition()) {
            this.refused_calls.insert(&leaf.name, ASKS_THE_GAME);
            this.refused_names
                .extend((!names.is_value(&leaf.name)).then_some((&*leaf.name, ASKS_THE_GAME)));
        }
        if let Some((id, def)) = module.enums.rows().find(|(_, def)| def.name == EnumDef::TREES) {
            for (name, number) in def.variants.iter().zip(0..).skip(1) {
                if !names.is_value(name) {
                    this.add_value(name, Value::constant(Type::Enum(id), Raw::from_word(number)));
                }
            }
        }
        this
    }

    /// A program whose one tree checks `test`.
    pub fn check(self, test: &Expr, report: &mut Report) -> Option<Checked> {
        self.refuse(test, report)?;
        let (module, header) = (self.module, self.variable("Test").header);
        let mut checker = Checker::new(&self.model, report, None);
        // The test's one tree has to be able to read the private keys of all.
        let public = |key: &KeyDef| {
            let home = if key.home.is_per_agent() { Home::Agent } else { key.home };
            KeyDef { home, ..key.clone() }
        };
        checker.out.module = Module {
            texts: module.texts.clone(),
            enums: module.enums.clone(),
            keys: module.keys.iter().map(public).collect(),
            lists: module.lists.clone(),
            ..Module::default()
        };
        checker.out.keys = self.model.keys.iter().map(|(_, key)| key.header.clone()).collect();
        checker.texts = module.texts.iter().cloned().zip((0..).map(TextId::at)).collect();
        checker.key_sorts = module.keys.iter().map(sort_of).collect();
        for (id, def) in module.enums.rows() {
            let mut positions = Namespace::default();
            for (name, at) in def.variants.iter().zip(0..) {
                positions.replace(name, Some((at, self.nowhere)));
            }
            let is_of_trees = def.name == EnumDef::TREES;
            checker.variants.push((!is_of_trees).then_some(positions));
            if is_of_trees {
                checker.roots.ty = Some(Type::Enum(id));
            }
        }
        checker.constant_divisions = vec![None; self.values.len()];
        (checker.constants, checker.constant_only) = (self.values, false);

        let kind = Kind::Check(checker.expr(test, Type::Bool)?);
        let kind = CheckedKind::Plain { kind, tunable: false };
        let node =
            Node { kind, span: test.span(), head_end: None, children: Vec::new(), notes: None };
        checker.out.templates.push(Template {
            header,
            params: Rc::new([]),
            every: Nanos(0),
            root_args: Some(Vec::new()),
            keys: Vec::new(),
            items: Vec::new(),
            nodes: vec![node],
        });
        Some(checker.out)
    }

    /// Reports the first part of `test` that cannot be evaluated outside a tick.
    fn refuse(&self, test: &Expr, report: &mut Report) -> Option<()> {
        for term in &test.0 {
            let (name, why) = match &term.kind {
                TermKind::Name(name) => (&**name, self.refused_names.get(&**name)),
                TermKind::Call(call) => {
                    (&*call.name.text, self.refused_calls.get(&*call.name.text))
                }
                _ => continue,
            };
            if let Some(why) = why {
                let message = format!("a test cannot use `{name}`: {why}");
                report.error(Code::Unsupported, term.span, message);
                return None;
            }
        }
        Some(())
    }

    fn add_let(&mut self, (def, code): CompiledLet<'a>) {
        let obstacle = code.into_iter().flatten().find_map(|&op| match op {
            Op::Ask(_) => Some(ASKS_THE_GAME),
            Op::Key(key) if self.module.keys[key].home == Home::Host => Some(ASKS_THE_GAME),
            Op::Chance | Op::Random => Some(DRAWS),
            Op::Changed(_) | Op::Delivered(_) | Op::Count(_) | Op::Field(..) => Some(FLEETING),
            _ => None,
        });
        let why = match code.and_then(|code| value_of(self.module, code)) {
            _ if def.params > 0 => {
                let why = "a compiled program keeps only the uses of a `let` with parameters";
                self.refused_calls.insert(&def.name, why);
                why
            }
            None => "the compiled program has no use of this `let`, and so no code for it",
            Some(value) => match obstacle {
                Some(why) => why,
                None => return self.add_value(&def.name, value),
            },
        };
        self.refused_names.insert(&def.name, why);
    }

    fn add_value(&mut self, name: &str, value: Value) {
        self.model.constants.push(self.variable(name));
        self.values.push(value);
    }

    fn variable(&self, name: &str) -> Variable {
        let name = Name { text: name.to_owned(), span: self.nowhere };
        Variable {
            header: Header::generated(name, String::new()),
            is_out: false,
            ty: None,
            value: None,
        }
    }
}

fn sort_of(key: &KeyDef) -> Sort {
    match key.shape {
        KeyShape::Timer => Sort::OutTimer,
        KeyShape::List { .. } => Sort::OutList(key.ty),
        _ => Sort::Out(key.ty),
    }
}

/// What `code`, which is a whole part of an expression of `module`, gives.
fn value_of(module: &Module, code: &[Op]) -> Option<Value> {
    let mut stack = Vec::new();
    for op in code {
        let operands = stack.split_off(stack.len().checked_sub(op.operands(module))?);
        stack.push(op.result(module, &operands)?);
    }
    match stack[..] {
        [(Passing::Value, ty)] => Some(Value::Typed(ty, code.to_vec())),
        [(Passing::List, ty)] => Some(Value::TypedList(ty, code.to_vec())),
        _ => None,
    }
}
