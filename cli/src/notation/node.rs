//! Nodes, without their children.

use treeherd_vm::format::{Expr, Invocation, Kind, Module, Op, Raw};

use super::call;

/// What stands before a node's block in source: `when health < 500`, `Shoot(power: 4)`.
pub fn node(module: &Module, kind: &Kind) -> String {
    let expr = |code: &Expr| super::expr(module, code);
    let invocation = |Invocation { leaf, args }: &Invocation| {
        let leaf = &module.leaves[*leaf];
        call(&leaf.name, leaf.params.iter().map(|param| &param.name).zip(args.iter().map(expr)))
    };
    let rest = match kind {
        Kind::Leaf(leaf) => return invocation(leaf),
        Kind::Finally(instant) => Some(invocation(instant)),
        Kind::Service(instant, every) => {
            Some(format!("{} every {}", invocation(instant), expr(every)))
        }
        Kind::WaitBetween(least, most) => Some(format!("{}..{}", expr(least), expr(most))),
        Kind::Set(key, value) => Some(format!("{} = {}", module.keys[*key].name, expr(value))),
        Kind::Send(event, values) | Kind::Broadcast(event, values) => {
            let event = &module.events[*event];
            let names = event.fields.iter().map(|field| &field.name);
            Some(call(&event.name, names.zip(values.iter().map(expr))))
        }
        // Weights and scores are written on the children.
        Kind::Random(_) => None,
        Kind::Utility { margin, .. } if matches!(margin[..], [Op::Const(_, Raw::ZERO)]) => None,
        Kind::Utility { margin, .. } => Some(format!("margin {}", expr(margin))),
        Kind::Tree(name) => Some(name.clone()),
        _ => kind.exprs().next().map(expr),
    };
    match rest {
        Some(rest) => format!("{} {rest}", kind.keyword()),
        None => kind.keyword().to_owned(),
    }
}
