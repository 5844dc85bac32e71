//! Matches a call's arguments to the parameters of a leaf, a tree, a `let` or an event.

use treeherd_vm::Type;
use treeherd_vm::format::{Expr, Op};

use super::division::division_help;
use super::functions::decimal_comma_help;
use super::types::{Callable, Owner, Parameter, Sort};
use super::{Checker, Operand};
use crate::diagnostic::wording::count;
use crate::diagnostic::{Change, Code};
use crate::model::Callee;
use crate::template::key_of;

impl Callable {
    /// The parameters that take arguments, with their positions. A `node` takes the block.
    fn value_params(&self) -> impl Iterator<Item = (usize, &Parameter)> + Clone {
        self.params.iter().enumerate().filter(|(_, param)| param.sort != Sort::Node)
    }

    fn noun(&self) -> &'static str {
        if self.owner == Owner::Event { "field" } else { "parameter" }
    }
}

impl Checker<'_> {
    /// The code for each parameter of `callable`, in declared order.
    pub(super) fn bind(
        &mut self,
        callable: &Callable,
        callee: &Callee,
        args: Vec<Operand>,
    ) -> Option<Vec<Expr>> {
        if callable.damaged {
            return None;
        }
        let left_out = callable.params.len().saturating_sub(args.len());
        self.defaults.spend(left_out, callee.name.span, self.report).ok()?;
        let (given, all_placed) = self.place(callable, callee, args);

        let mut missing = Vec::new();
        let codes = callable.params.iter().zip(given).map(|(param, arg)| match arg {
            Some(arg) => self.argument(callable, param, arg),
            None if param.sort == Sort::Node => Some(Expr::new()),
            None => param.default.clone().or_else(|| {
                missing.push(param);
                None
            }),
        });
        let codes: Vec<_> = codes.collect();
        // An argument that found no place was probably meant for what is missing.
        if all_placed && !missing.is_empty() {
            let names =
                Vec::from_iter(missing.iter().map(|it| format!("`{}`", it.name.text))).join(", ");
            let message = format!("`{}` needs a value for {names}", callee.name.text);
            let values = Vec::from_iter(
                missing.iter().map(|it| Some((&*it.name.text, self.placeholder(it)?))),
            );
            self.report
                .error(Code::Arguments, callee.name.span, message)
                .related(callable.name.span, "declared here")
                .offer_arguments(callee.name.span, values.into_iter());
        }
        codes.into_iter().collect::<Option<_>>().filter(|_| all_placed)
    }

    /// The argument of each parameter, and whether every argument has a parameter.
    fn place(
        &mut self,
        callable: &Callable,
        callee: &Callee,
        args: Vec<Operand>,
    ) -> (Vec<Option<Operand>>, bool) {
        let (name, noun) = (&callee.name.text, callable.noun());
        let mut given: Vec<Option<Operand>> = vec![None; callable.params.len()];
        let params = callable.value_params();
        let by_position = callee.labels.iter().take_while(|label| label.is_none()).count();
        if let Some(extra) = args[..by_position].get(params.clone().count()) {
            let most = count(params.count(), noun);
            self.report
                .error(
                    Code::Arguments,
                    extra.span,
                    format!("too many arguments: `{name}` has {most}"),
                )
                .related(callable.name.span, "declared here")
                .help_with(|| decimal_comma_help(&args));
            return (given, false);
        }

        let mut args = args.into_iter();
        for ((at, _), arg) in params.clone().take(by_position).zip(&mut args) {
            given[at] = Some(arg);
        }
        let mut all_placed = true;
        for (label, arg) in callee.labels[by_position..].iter().zip(args) {
            let Some(label) = label else {
                let message = "an argument without a name cannot follow one with a name";
                let is_named =
                    |name: &str| callee.labels.iter().flatten().any(|it| it.text == name);
                let free = params.clone().skip(by_position).map(|(_, param)| &param.name.text);
                let entry = self.report.error(Code::Arguments, arg.span, message);
                free.filter(|name| !is_named(name)).take(4).fold(
                    entry.help("name this one too"),
                    |entry, name| {
                        entry.offer(
                            format!("Name it `{name}`"),
                            [Change::Label(arg.span, name.clone())],
                        )
                    },
                );
                all_placed = false;
                continue;
            };
            match params.clone().find(|(_, param)| param.name.text == label.text) {
                Some((at, param)) => {
                    self.observe_member(&label.text, label.span, param.name.span);
                    if let Some(first) = given[at].replace(arg) {
                        let message = format!("`{}` is given twice", label.text);
                        self.report
                            .error(Code::Arguments, label.span, message)
                            .related(first.span, "first given here");
                    }
                }
                None => {
                    let message = format!("`{name}` has no {noun} called `{}`", label.text);
                    let names = params.clone().map(|(_, param)| param.name.text.as_str());
                    self.report
                        .error(Code::UnknownName, label.span, message)
                        .one_of(&label.text, names);
                    all_placed = false;
                }
            }
        }
        (given, all_placed)
    }

    fn argument(&mut self, callable: &Callable, param: &Parameter, arg: Operand) -> Option<Expr> {
        let span = arg.span;
        if let Some(ty) = param.becomes {
            let decimal = if ty == Type::Float { ty } else { Type::Double };
            let help =
                format!("{}, and make `{}` a `{decimal}`", division_help(ty), param.name.text);
            self.warn_of_division(&arg.rounding, ty, help.into());
        }
        let mut code = self.fit(arg, param.sort)?;
        if param.is_repeated && !self.require_repeatable(&code, span) {
            return None;
        }
        if param.is_watched {
            self.see_through_lets(&mut code);
        }
        if param.sort.is_out() && callable.owner == Owner::Leaf {
            return Some(vec![Op::Out(key_of(&code)?)]);
        }
        let can_watch = |this: &mut Self| key_of(&code).is_some_and(|key| this.watch(key));
        let is_constant = matches!(code[..], [Op::Const(..) | Op::List(_)]);
        if param.is_watched && !is_constant && !can_watch(self) {
            let (tree, name) = (&callable.name.text, &param.name.text);
            self.report
                .error(
                    Code::Type,
                    span,
                    format!("`{tree}` asks `changed({name})`, so it needs a key"),
                )
                .related(param.name.span, "declared here")
                .help("keep the value in a `blackboard` or `shared` key, and pass that");
            return None;
        }
        Some(code)
    }
}
