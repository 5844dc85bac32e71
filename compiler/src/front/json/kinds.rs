//! What each `type` of node makes of its parameters and children.

use std::ops::RangeInclusive;

use treeherd_vm::format::{Binary, Kind};

use super::Reader;
use super::parameters::{Parameter, Parameters};
use super::reader::Object;
use crate::diagnostic::Advice;
use crate::front::Builder;
use crate::front::keyword::{self, Keyword, Shape};
use crate::model::{
    Assignment, Call, Expr, Literal, Name, NodeIndex, NodeKind, Operator, TermKind,
};

const COMPARE_SELECTOR: &str = "compare selector";
const RANGE_SELECTOR: &str = "range selector";

const CALL: [&str; 3] = ["type", "static", "dynamic"];
const ASSIGNMENTS: [(&str, Option<Binary>); 3] =
    [("=", None), ("+=", Some(Binary::Add)), ("-=", Some(Binary::Subtract))];

impl Reader<'_, '_> {
    pub fn typed_node(
        &mut self,
        object: Object,
        mut parameters: Parameters,
        mut children: Vec<NodeIndex>,
        builder: &mut Builder,
    ) -> NodeIndex {
        let owner = parameters.owner.clone();
        if owner.text == "do" && !self.names.is_node("do") {
            let help =
                "write `on_abort` or `do_finally`, with two children: the body, and the clean-up";
            let rename = |help: Advice, name| help.by_renaming(owner.span, Some("do"), name);
            let help = ["on_abort", "do_finally"].into_iter().fold(help.into(), rename);
            self.error(owner.span, "in JSON, a `do` is named for its clause").help(help);
            return builder.add(NodeKind::Broken, owner.span, children, self.output);
        }
        let builtin = self.builtin(&owner);
        let keyword = builtin.and_then(Keyword::named);
        let takes_call = matches!(
            keyword,
            Some(Keyword::Send | Keyword::Broadcast | Keyword::Service | Keyword::Finally)
        );
        if let Some(call) = object.get("call").filter(|_| !takes_call) {
            self.error(self.span(call), format!("`{}` takes no `call`", owner.text));
        }
        let is_body = builtin.is_none() || keyword.is_some_and(|it| it.shape() == Shape::Body);
        if is_body && !children.is_empty() {
            children = vec![builder.body(children, owner.span, self.output)];
        }

        let node = match (builtin, keyword) {
            (None, _) => {
                let call = NodeKind::Call(self.call(parameters));
                return builder.add(call, owner.span, children, self.output);
            }
            (_, Some(keyword)) => {
                let range = match keyword.shape() {
                    Shape::Leaf => 0..=0,
                    Shape::Choice => 1..=2,
                    Shape::Handled => 2..=2,
                    Shape::Body | Shape::Children | Shape::Weighted | Shape::Scored => {
                        1..=usize::MAX
                    }
                };
                let count = self.count_children(&owner, &children, range);
                let kind =
                    self.kind(keyword, object, &mut parameters, count).unwrap_or(NodeKind::Broken);
                builder.add_keyword(keyword, kind, owner.span, children, self.output)
            }
            (Some(COMPARE_SELECTOR), _) => {
                self.count_children(&owner, &children, 1..=2);
                let test = NodeKind::Test(Kind::When, self.comparison(&mut parameters));
                builder.add(test, owner.span, children, self.output)
            }
            _ => match self.range_tests(&mut parameters, &children) {
                Some(tests) => {
                    let mut otherwise = children.get(tests.len()).copied();
                    for (test, then) in tests.into_iter().zip(children).rev() {
                        let (span, branches) = (test.span(), [then].into_iter().chain(otherwise));
                        let when = NodeKind::Test(Kind::When, test);
                        otherwise = Some(builder.add(when, span, branches.collect(), self.output));
                    }
                    builder.nodes.len() - 1
                }
                None => builder.add(NodeKind::Broken, owner.span, children, self.output),
            },
        };
        self.finish(parameters);
        node
    }

    /// The node of the language that `ty` names, or was meant to; `None` for a call.
    fn builtin(&mut self, ty: &Name) -> Option<&'static str> {
        let builtins = Keyword::names().chain([COMPARE_SELECTOR, RANGE_SELECTOR]);
        if self.names.is_node(&ty.text) {
            return None;
        }
        builtins.clone().find(|&name| name == ty.text).or_else(|| {
            let meant = self.names.keyword_for(&ty.text, builtins, self.output.report)?;
            keyword::report_typo(&ty.text, meant, ty.span, self.output.report);
            Some(meant)
        })
    }

    /// The number of children, if it is in `range`.
    fn count_children(
        &mut self,
        owner: &Name,
        children: &[NodeIndex],
        range: RangeInclusive<usize>,
    ) -> Option<usize> {
        let count = children.len();
        if !range.contains(&count) {
            let wanted = match range.clone().into_inner() {
                (_, 0) => "no children".to_owned(),
                (_, usize::MAX) => "at least one child".to_owned(),
                (least, most) if least == most => format!("{most} children"),
                (least, most) => format!("{least} or {most} children"),
            };
            self.error(owner.span, format!("this `{}` takes {wanted}, not {count}", owner.text));
        }
        range.contains(&count).then_some(count)
    }

    fn kind(
        &mut self,
        keyword: &Keyword,
        object: Object,
        parameters: &mut Parameters,
        children: Option<usize>,
    ) -> Option<NodeKind> {
        Some(match *keyword {
            Keyword::Bare(ref kind) => NodeKind::Bare(kind.clone()),
            Keyword::Test(make) => NodeKind::Test(make, self.take(parameters, "test")),
            Keyword::On => NodeKind::Test(Kind::If, self.take(parameters, "test")),
            Keyword::Timed(make) => NodeKind::Timed(make, self.take(parameters, "duration")),
            Keyword::Counted(make) => match parameters.optional("count") {
                Some(count) => NodeKind::Counted(make, self.value(&count)),
                None => NodeKind::Bare(make(None)),
            },
            Keyword::Wait => {
                match (self.take(parameters, "duration"), parameters.optional("up_to")) {
                    (least, Some(most)) => NodeKind::WaitBetween(least, self.value(&most)),
                    (time, None) => NodeKind::Timed(Kind::Wait, time),
                }
            }
            Keyword::Set => {
                let (key, operator) = (parameters.required("key"), parameters.optional("operator"));
                let index = parameters.optional("index").map(|index| self.value(&index));
                let value = self.take(parameters, "value");
                let operator = operator.map_or(Some(None), |it| self.symbol(&it, &ASSIGNMENTS));
                let (key, operator) = (self.string(key?.value)?, operator?);
                NodeKind::Set(Box::new(Assignment { key, index, operator, value }))
            }
            Keyword::Send => match parameters.optional("to").map(|to| self.value(&to)) {
                Some(to) => NodeKind::SendTo(self.inner_call(object)?, to),
                None => NodeKind::Send(self.inner_call(object)?),
            },
            Keyword::Claim(make) => {
                let thing = self.take(parameters, "thing");
                let places = parameters.optional("count").map(|count| self.value(&count));
                let places = places.unwrap_or_else(|| Expr::whole(1, thing.span()));
                NodeKind::Claim(make, Box::new([thing, places]))
            }
            Keyword::Become => {
                NodeKind::Become(Box::new(self.string(parameters.required("tree")?.value)?))
            }
            Keyword::Run => NodeKind::Run(self.take(parameters, "tree")),
            Keyword::Broadcast => NodeKind::Broadcast(self.inner_call(object)?),
            Keyword::Random => {
                let weights = match parameters.optional("weights") {
                    Some(weights) => self.one_each(&weights, children)?,
                    None => vec![Expr::whole(1, parameters.owner.span); children?],
                };
                NodeKind::Random { weights }
            }
            Keyword::Utility => {
                let margin = parameters.optional("margin").map(|margin| self.value(&margin));
                let scores = self.one_each(&parameters.required("scores")?, children)?;
                NodeKind::Utility { scores, margin }
            }
            Keyword::Service => {
                let every = self.take(parameters, "every");
                let most = parameters.optional("up_to").map(|most| self.value(&most));
                let call = self.inner_call(object)?;
                match most {
                    Some(most) => NodeKind::ServiceBetween(call, Box::new([every, most])),
                    None => NodeKind::Service(call, every),
                }
            }
            Keyword::Finally => NodeKind::Finally(self.inner_call(object)?),
            Keyword::For => {
                let (item, list) = (parameters.required("item"), self.take(parameters, "list"));
                NodeKind::For(Box::new(self.declared_name(item?.value)?), list)
            }
        })
    }

    /// The event or instant in a node's `call`.
    fn inner_call(&mut self, node: Object) -> Option<Box<Call>> {
        let call = self.required(node, "call")?;
        let parameters = self.object(call, &CALL).and_then(|call| self.parameters(call))?;
        Some(self.call(parameters))
    }

    /// A list with a value for each child.
    fn one_each(&mut self, list: &Parameter, children: Option<usize>) -> Option<Vec<Expr>> {
        let (values, children) = (self.values(list)?, children?);
        if values.len() != children {
            let message =
                format!("expected a value for each of {children} children, not {}", values.len());
            self.error(self.span(list.value), message);
        }
        Some(values)
    }

    /// The test `value < bound` for each of a range selector's bounds, of which there is at least one.
    fn range_tests(
        &mut self,
        parameters: &mut Parameters,
        children: &[NodeIndex],
    ) -> Option<Vec<Expr>> {
        let (value, list) = (self.take(parameters, "value"), parameters.required("bounds")?);
        let bounds = self.values(&list)?;
        if bounds.is_empty() {
            self.error(self.span(list.value), "a range selector needs at least one bound");
            return None;
        }
        for pair in bounds.windows(2).filter(|pair| is_in_order(&pair[0], &pair[1]) == Some(false))
        {
            self.error(pair[1].span(), "each bound must be above the one before it");
        }
        self.count_children(&parameters.owner, children, bounds.len()..=bounds.len() + 1)?;
        self.output.spend_terms(bounds.len() * value.0.len(), value.span()).ok()?;
        let test = |bound: Expr| {
            // Each test is told apart by its bound.
            let span = bound.span();
            let mut test = value.clone().join(Operator::Binary(Binary::Less), bound);
            test.0.last_mut().into_iter().for_each(|last| last.span = span);
            test
        };
        Some(bounds.into_iter().map(test).collect())
    }
}

/// Whether `lower` is below `upper`, if both are written out.
fn is_in_order(lower: &Expr, upper: &Expr) -> Option<bool> {
    // The whole part tells apart the `long`s that are the same as a `double`.
    let size = |bound: &Expr| {
        let TermKind::Literal(literal) = &bound.0.last()?.kind else { return None };
        let parsed =
            if let Literal::Word(word) = literal { Literal::number(word).ok() } else { None };
        match *parsed.as_ref().unwrap_or(literal) {
            Literal::Whole(whole) | Literal::Duration(whole) => Some((whole as f64, whole)),
            Literal::Real(_, real) => Some((real, real as i64)),
            _ => None,
        }
    };
    Some(size(lower)? < size(upper)?)
}
