//! Finds the names in a `>` line. Playing only compares such a line with the trace.

use treeherd_vm::Type;
use treeherd_vm::format::limits::LIST_ITEMS;
use treeherd_vm::format::{LeafKind, Passing};

use crate::scenario::grammar::Grammar;
use crate::scenario::literal;
use crate::scenario::mistake::Checked;
use crate::scenario::names::Names;
use crate::scenario::role::{Arguments, Role};
use crate::scenario::roster::{Member, Roster};
use crate::scenario::step::{Printed, Step};
use crate::scenario::subject::Prefix;
use crate::scenario::tokens::Tokens;

type Rule = fn(&mut Grammar<'_, '_>) -> Checked<()>;

const LINES: [(&str, Rule); 8] = [
    ("start", |it| call(it, "an action", LeafKind::is_action)),
    ("call", |it| call(it, "an instant or condition", |kind| !kind.is_action())),
    ("update", action),
    ("abort", action),
    ("suspend", action),
    ("resume", action),
    ("done", |it| {
        it.tokens.keyword("a result", &["success", "failure", "skipped"].map(|it| (it, ())))
    }),
    ("print", print),
];

/// Reads what follows the `>`.
pub fn read(tokens: &mut Tokens<'_>, names: &Names, roster: &mut Roster) -> Checked<()> {
    let mut prefix = None;
    if tokens.want(Role::Prefix).sees(1, ':') {
        let token = tokens.take("an agent")?;
        let member = roster.find(&token, "an agent or a group", &[Member::Agent, Member::Group])?;
        prefix = Some(Prefix { token, is_group: member == Member::Group });
        tokens.expect(':')?;
    }
    let word = tokens.rest().first().cloned().ok_or_else(|| tokens.expected("a call"))?;
    let rule = tokens.keyword("a line of a trace", &LINES)?;
    rule(&mut Grammar { names, roster, prefix: &mut prefix, word: &word, tokens })
}

fn action(grammar: &mut Grammar<'_, '_>) -> Checked<()> {
    grammar.leaf("an action", LeafKind::is_action).map(drop)
}

fn call(grammar: &mut Grammar<'_, '_>, what: &str, wanted: fn(LeafKind) -> bool) -> Checked<()> {
    let leaf = grammar.leaf(what, wanted)?;
    let params = &grammar.module().leaves[leaf].params;
    let value = |grammar: &mut Grammar<'_, '_>, at: usize| {
        let is_list = matches!(params[at].passing, Passing::List | Passing::OutList);
        value(grammar, params[at].ty, is_list.then_some(LIST_ITEMS))
    };
    grammar.arguments(Arguments::Parameters(leaf), value).map(drop)
}

fn print(grammar: &mut Grammar<'_, '_>) -> Checked<()> {
    let Step::Print(printed, _) = grammar.print()? else { return Ok(()) };
    grammar.tokens.expect('=')?;
    match printed {
        Printed::Key(_, key) => {
            let key = &grammar.module().keys[key];
            value(grammar, key.ty, key.capacity().map(|_| LIST_ITEMS))
        }
        Printed::Tree(_) => grammar.tree().map(drop),
        Printed::Group(_) => {
            grammar.tokens.want(Role::Member(Member::Group)).take("a group").map(drop)
        }
        Printed::Members(_) | Printed::Holders(..) | Printed::Waiters(..) => {
            value(grammar, Type::Agent, Some(usize::MAX))
        }
    }
}

fn value(grammar: &mut Grammar<'_, '_>, ty: Type, capacity: Option<usize>) -> Checked<()> {
    literal::given(grammar.tokens, grammar.names, grammar.roster, ty, capacity).map(drop)
}
