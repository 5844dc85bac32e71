//! Everything but `let`s and the bodies of trees.

use treeherd_vm::format::{EnumDef, EventDef, Field, LeafDef, Param};

use super::scope::{Namespace, Symbol};
use super::types::{Owner, Parameter};
use super::{Checker, Value};
use crate::diagnostic::Code;
use crate::graph::{self, Edge};
use crate::model::{self, Model, TermKind, Variable};

impl Checker<'_> {
    pub(super) fn declarations(&mut self, model: &Model) {
        model.enums.iter().for_each(|def| self.enumeration(def));
        self.constants(&model.constants);
        for (home, key) in &model.keys {
            let (def, sort) = self.key(key, *home);
            self.out.module.keys.add(def);
            self.out.keys.push(key.header.clone());
            self.key_sorts.push(sort);
        }
        for event in &model.events {
            let callable = self.callable(event, Owner::Event);
            let field =
                |it: &Parameter| Field { name: it.name.text.clone(), ty: it.sort.typing().1 };
            let fields = callable.params.iter().map(field).collect();
            self.out.module.events.add(EventDef { name: callable.name.text.clone(), fields });
            self.out.events.push(event.header.clone());
            self.events.push(callable);
        }
        for &(kind, ref leaf) in &model.leaves {
            let callable = self.callable(leaf, Owner::Leaf);
            let param = |it: &Parameter| {
                let (passing, ty) = it.sort.typing();
                Param { name: it.name.text.clone(), ty, passing }
            };
            let params = callable.params.iter().map(param).collect();
            self.out.module.leaves.add(LeafDef { name: callable.name.text.clone(), kind, params });
            self.out.leaves.push(leaf.header.clone());
            self.out.leaf_params.push(callable.params.clone());
            self.leaves.push(callable);
        }
        for tree in &model.trees {
            let callable = self.callable(&tree.signature, Owner::Tree);
            self.trees.push(callable);
        }
    }

    fn enumeration(&mut self, def: &model::Enum) {
        let name = &def.header.name;
        if def.variants.is_empty() && !def.damaged {
            let message = format!("the enum `{}` has no variants", name.text);
            self.report.error(Code::Structure, name.span, message).help("give it at least one");
        }
        let mut positions = Namespace::default();
        def.variants.iter().zip(0..).for_each(|(it, at)| positions.declare(it, at, self.report));
        self.variants.push((!def.damaged && !def.variants.is_empty()).then_some(positions));
        let variants = def.variants.iter().map(|variant| variant.text.clone()).collect();
        self.out.module.enums.add(EnumDef { name: name.text.clone(), variants });
        self.out.enums.push(def.header.clone());
    }

    fn constants(&mut self, constants: &[Variable]) {
        let mentions = |constant: &Variable| {
            let terms = constant.value.iter().flat_map(|value| &value.0);
            let edges = terms.filter_map(|term| match &term.kind {
                TermKind::Name(name) => match self.scope.values.get(name)? {
                    Symbol::Constant(to) => Some(Edge { to, span: term.span }),
                    _ => None,
                },
                _ => None,
            });
            edges.collect()
        };
        let edges: Vec<Vec<Edge>> = constants.iter().map(mentions).collect();
        let order = graph::dependencies_first(&edges, |cycle| {
            let route = cycle.route(|at| &constants[at].header.name.text);
            let message = format!("a constant cannot be made from itself: {route}");
            self.report.error(Code::Cycle, cycle.span, message);
        });
        self.constants = vec![Value::Unknown; constants.len()];
        self.constant_divisions = vec![None; constants.len()];
        for at in order {
            self.constants[at] = self.constant(at, &constants[at]).unwrap_or(Value::Unknown);
        }
    }

    fn constant(&mut self, at: usize, constant: &Variable) -> Option<Value> {
        self.allowed = constant.header.allowed;
        let sort = constant.ty.is_some().then(|| self.sort(constant, Owner::Constant));
        let operand = self.operand(constant.value.as_ref()?);
        self.constant_divisions[at] = operand.rounding.division;
        let value = self.declared_value(operand, sort)?;
        self.observe_value(&constant.header.name, &value);
        Some(value)
    }
}
