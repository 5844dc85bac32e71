//! One node at a time.

use treeherd_vm::Type;
use treeherd_vm::format::{EventId, Expr as Bytecode, Id, Invocation, Kind, LeafId, LeafKind};

use super::number::Number;
use super::scope::Symbol;
use super::types::Sort;
use super::{Checker, Operand};
use crate::diagnostic::{self, Advice, Change, Code::Structure};
use crate::fold;
use crate::model::{Call, Expr, Name, Node, NodeKind};
use crate::template::{CheckedKind, count_problem};

impl Checker<'_> {
    /// Checks what `node` does, which is `kind`.
    pub(super) fn node(&mut self, kind: &NodeKind, node: &Node<NodeKind>) -> Option<CheckedKind> {
        // Both parts of a node are checked before a `?` gives up on either.
        let kind = match kind {
            // A `for` has been checked before its body.
            NodeKind::Broken | NodeKind::For(..) => return None,
            NodeKind::Unfinished(kind) => return self.unfinished(|this| this.node(kind, node)),
            NodeKind::Call(call) => return self.use_of(call, !node.children.is_empty()),
            NodeKind::Bare(kind) => kind.clone(),
            NodeKind::Test(make, test) => make(self.expr(test, Type::Bool)?),
            NodeKind::Timed(make, time) => make(self.expr(time, Type::Duration)?),
            NodeKind::Counted(make, count) => {
                let kind = make(Some(self.expr(count, Type::Int)?));
                if let Some(problem) = count_problem(&kind, node.children.len()) {
                    self.report.error(diagnostic::Code::OutOfRange, count.span(), problem);
                }
                kind
            }
            NodeKind::WaitBetween(least, most) => {
                let [least, most] = [least, most].map(|time| self.expr(time, Type::Duration));
                Kind::WaitBetween(least?, most?)
            }
            NodeKind::Set(assignment) => self.set(assignment)?,
            NodeKind::Send(call) => self.event(call, Kind::Send)?,
            NodeKind::SendTo(call, to) => self.send_to(call, to)?,
            NodeKind::Claim(make, thing_and_places) => self.claim(*make, thing_and_places)?,
            NodeKind::Become(tree) => self.new_root(tree, node.span)?,
            NodeKind::Run(tree) => return self.run(tree, node.span),
            NodeKind::Broadcast(call) => self.event(call, Kind::Broadcast)?,
            NodeKind::Random { weights } => {
                let weights = self.operands(weights);
                Kind::Random(self.numbers(weights, Type::Double)?)
            }
            NodeKind::Utility { scores, margin } => {
                let zero = Expr::whole(0, node.span);
                self.utility(scores, margin.as_ref().unwrap_or(&zero))?
            }
            NodeKind::Service(call, every) => {
                let (call, every) = (self.instant(call), self.expr(every, Type::Duration));
                Kind::Service(call?, every?)
            }
            NodeKind::ServiceBetween(call, periods) => {
                let call = self.instant(call);
                let [least, most] = periods.each_ref().map(|time| self.expr(time, Type::Duration));
                let (least, most) = (least?, most?);
                self.require_ascending(
                    Type::Duration,
                    fold::constant(&least).zip(fold::constant(&most)),
                    periods.each_ref().map(Expr::span),
                )?;
                Kind::ServiceBetween(call?, [least, most])
            }
            NodeKind::Finally(call) => Kind::Finally(self.instant(call)?),
        };
        Some(CheckedKind::Plain { kind, tunable: self.read_constant })
    }

    fn operands(&mut self, exprs: &[Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.operand(expr)).collect()
    }

    fn numbers(&mut self, operands: Vec<Operand>, ty: Type) -> Option<Vec<Bytecode>> {
        let codes: Vec<_> = operands.into_iter().map(|operand| self.widen(operand, ty)).collect();
        codes.into_iter().collect()
    }

    fn utility(&mut self, scores: &[Expr], margin: &Expr) -> Option<Kind> {
        let mut operands = self.operands(scores);
        operands.push(self.operand(margin));
        // A `double` holds any `int` exactly, so it serves wherever scores are not plain `float`s.
        let is_float = |it: &Operand| {
            let decimal = it.value.number().filter(|number| !number.is_whole());
            it.value.ty().or(decimal.map(Number::natural_type)).map(|ty| ty == Type::Float)
        };
        let all_float = operands.iter().filter_map(is_float).reduce(|a, b| a && b) == Some(true);
        let mut scores =
            self.numbers(operands, if all_float { Type::Float } else { Type::Double })?;
        let margin = scores.pop()?;
        Some(Kind::Utility { scores, margin })
    }

    /// Reports if `first`, the first child of a `then`, is not an action.
    pub(super) fn require_action(&mut self, first: &Node<CheckedKind>, block: &Node<CheckedKind>) {
        let leaf = match &first.kind {
            CheckedKind::Plain { kind: Kind::Leaf(call), .. } => {
                Some(&self.out.module.leaves[call.leaf])
            }
            CheckedKind::Broken => return,
            CheckedKind::Plain { .. }
            | CheckedKind::Use { .. }
            | CheckedKind::Run { .. }
            | CheckedKind::Block(_) => None,
        };
        let help = match leaf {
            Some(leaf) if leaf.kind.is_action() => return,
            Some(leaf) => Advice::new(format!(
                "`{}` is over at once, so just write the nodes after it",
                leaf.name
            ))
            .by("Write the nodes after it", [Change::MoveOut(block.span, first.span)]),
            None => "put it on the action whose success is to count".into(),
        };
        self.report.error(Structure, first.span, "only an action can have a `then`").help(help);
    }

    pub(super) fn event(
        &mut self,
        call: &Call,
        make: fn(EventId, Vec<Bytecode>) -> Kind,
    ) -> Option<Kind> {
        let (Name { text, span }, args) = (&call.callee.name, self.operands(&call.args));
        // A parameter of the same name hides no event here, where only an event can stand.
        let Some(event @ Symbol::Event(at)) = self.scope.values.get(text) else {
            self.not_found((text, *span), "an event", &[], |_, it| matches!(it, Symbol::Event(_)));
            self.offer_callable(&["event"], &call.callee, &args, None);
            return None;
        };
        self.scope.used.insert(event);
        self.observe(event, text, *span);
        Some(make(EventId::at(at), self.bind(&self.events[at].clone(), &call.callee, args)?))
    }

    fn instant(&mut self, call: &Call) -> Option<Invocation> {
        let (Name { text, span }, args) = (&call.callee.name, self.operands(&call.args));
        let is_instant = |this: &Self, symbol| matches!(symbol, Symbol::Leaf(at) if this.out.module.leaves[LeafId::at(at)].kind == LeafKind::Instant);
        match self.find_node(&call.callee.name) {
            Some(leaf @ Symbol::Leaf(at)) if is_instant(self, leaf) => {
                self.invocation(at, call, args)
            }
            _ => {
                self.not_found((text, *span), "an instant", &[], is_instant);
                self.offer_callable(&["instant"], &call.callee, &args, None);
                None
            }
        }
    }

    fn invocation(&mut self, leaf: usize, call: &Call, args: Vec<Operand>) -> Option<Invocation> {
        let args = self.bind(&self.leaves[leaf].clone(), &call.callee, args)?;
        Some(Invocation { leaf: LeafId::at(leaf), args })
    }

    /// A leaf, a tree or a `node` parameter, as a node.
    fn use_of(&mut self, call: &Call, has_block: bool) -> Option<CheckedKind> {
        let (name, args) = (&call.callee.name, self.operands(&call.args));
        let (kind, takes_block) = match self.find_node(name) {
            Some(Symbol::Leaf(at)) => {
                let kind = self.invocation(at, call, args).map(Kind::Leaf);
                (kind.map(|kind| CheckedKind::Plain { kind, tunable: false }), false)
            }
            Some(Symbol::Tree(template)) => {
                let tree = Some(self.trees[template].clone()).filter(|tree| !tree.damaged)?;
                let args = self.bind(&tree, &call.callee, args);
                let takes_block = tree.params.iter().any(|param| param.sort == Sort::Node);
                (args.map(|args| CheckedKind::Use { template, args }), takes_block)
            }
            Some(Symbol::Local(at)) if self.locals.list[at].sort == Sort::Node => {
                if let Some(arg) = args.first() {
                    let message = "a `node` parameter takes no arguments";
                    self.report.error(diagnostic::Code::Arguments, arg.span, message);
                }
                (Some(CheckedKind::Block(name.text.clone())), false)
            }
            Some(_) => return None,
            None => {
                self.unknown_node(name, call.args.is_empty() && !has_block, has_block);
                let (keywords, block): (&[_], _) = match has_block {
                    true => (&["tree"], Some("body")),
                    false => (&["action", "instant", "condition"], None),
                };
                self.offer_callable(keywords, &call.callee, &args, block);
                return None;
            }
        };
        if has_block && !takes_block {
            self.report
                .error(Structure, name.span, format!("`{}` cannot hold other nodes", name.text))
                .help("only a tree with a `node` parameter can; a declared name hides a keyword");
        } else if takes_block && !has_block {
            self.report
                .error(Structure, name.span, format!("`{}` needs nodes to run", name.text))
                .help("it has a `node` parameter, which takes the block after the call")
                .offer("Add a block", [Change::AddBlock(name.span, None, "success")]);
        }
        kind
    }

    fn unknown_node(&mut self, Name { text, span }: &Name, is_bare: bool, has_block: bool) {
        let begin = |help: Advice, keyword: &'static str| {
            let change = (is_bare || keyword == "send" && !has_block)
                .then_some(Change::Keyword(*span, keyword));
            help.by(format!("Change to `{keyword} {text}`"), change)
        };
        let help = match self.find_value(text) {
            Some(Symbol::Event(_)) => {
                let help = Advice::new(format!("write `send {text}` or `wait until {text}`"));
                begin(begin(help, "send"), "wait until")
            }
            Some(Symbol::Key(at)) if self.roots.is_type(self.key_sorts[at].typing().1) => {
                begin(format!("write `run {text}`").into(), "run")
            }
            Some(_) => begin(format!("to test it, write `check {text}`").into(), "check"),
            None if has_block => {
                format!("declare it, as in `tree {text}(body: node) {{ body }}`").into()
            }
            None => format!("declare it, as in `action {text}`").into(),
        };
        let is_node = |this: &Self, symbol| match symbol {
            Symbol::Local(at) => this.locals.list[at].sort == Sort::Node,
            _ => matches!(symbol, Symbol::Leaf(_) | Symbol::Tree(_)),
        };
        self.not_found((text, *span), "a node", &[], is_node).help(help);
    }
}
