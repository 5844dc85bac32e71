//! Nodes that nothing declares. They are the host's, unless the name is a typo for a built-in one.

use std::collections::hash_map::Entry;

use super::{Expander, Role};
use crate::diagnostic::{Advice, Code, Lint, Stop, nearest};
use crate::front::xml::builtins::{self, BUILTINS, Builtin};
use crate::front::xml::document::Tag;
use crate::front::xml::project::File;
use crate::model::Name;

impl<'a> Expander<'a, '_> {
    pub(super) fn unknown(&mut self, tag: &Tag, id: &Name, file: &File) -> Result<Role<'a>, Stop> {
        let is_parent = !tag.children.is_empty();
        if is_parent && let Some(builtin) = self.meant_builtin(tag, id, file)? {
            self.count_children(tag, id, builtin.children.clone())?;
            return Ok(Role::Builtin(builtin));
        }
        match self.unknown.entry(id.text.clone()) {
            Entry::Vacant(first) => {
                first.insert((id.span, is_parent));
                self.warn_of_unknown(tag, id, file);
            }
            Entry::Occupied(first) if first.get().1 != is_parent => {
                let message = format!("`{}` is used both with nodes in it and without", id.text);
                let error = self.report.error(Code::Structure, id.span, message);
                return Err(error.related(first.get().0, "this is its first use").stop());
            }
            Entry::Occupied(_) => {}
        }
        Ok(Role::Leaf(None))
    }

    /// The built-in control or decorator that `id` is in another case, as Nav2's own `inverter` is.
    /// Any other name that is all but a built-in one's is an error.
    fn meant_builtin(
        &mut self,
        tag: &Tag,
        id: &Name,
        file: &File,
    ) -> Result<Option<&'static Builtin>, Stop> {
        let name = id.text.as_str();
        if Builtin::called(name).next().is_some() || builtins::is_built_in(name) {
            return Err(self.of_other_version(id, file.version));
        }
        let parents = || BUILTINS.iter().filter(|it| !it.children.contains(&0));
        let is_same = |it: &&Builtin| it.is_in(file.version) && it.name.eq_ignore_ascii_case(name);
        if let Some(builtin) = parents().find(is_same) {
            let message = format!("nothing declares `{name}`, so it is `{}`", builtin.name);
            let help =
                format!("write `{}`, or declare your own node in a `TreeNodesModel`", builtin.name);
            let help = Advice::new(help).by_renaming(id.span, Some(name), builtin.name);
            self.report.warn(Lint::Undeclared, file.allowed, id.span, message).help(help);
            return Ok(Some(builtin));
        }
        match nearest(name, parents().map(|it| it.name)).filter(|near| is_typo(name, near)) {
            Some(_) if self.declared.incomplete => Err(Stop),
            Some(near) => {
                let message = format!("there is no control or decorator called `{name}`");
                let help = format!(
                    "did you mean `{near}`? If the host implements this node, declare it in a \
                     `TreeNodesModel`"
                );
                let help = Advice::new(help).by_renaming(id.span, Some(name), near);
                let error = self.report.error(Code::UnknownName, id.span, message).help(help);
                Err(file.offer_models(error, tag, name).stop())
            }
            None => Ok(None),
        }
    }

    fn warn_of_unknown(&mut self, tag: &Tag, Name { text, span }: &Name, file: &File) {
        let is_parent = !tag.children.is_empty();
        if self.declared.incomplete {
            return;
        }
        let is_like =
            |it: &&Builtin| it.children.contains(&0) != is_parent && it.is_in(file.version);
        let known = BUILTINS.iter().filter(is_like).map(|it| it.name).chain(self.palette.ids());
        let known = known
            .chain(self.declared.nodes.keys().chain(self.definitions.keys()).map(String::as_str));
        let (what, help) = match is_parent {
            true => (
                "the host must implement it",
                "declare it in a `TreeNodesModel`, as a `Control` or a `Decorator`; \
                 a decorator can also be a tree in a `.bt` file",
            ),
            false => (
                "it is an action that `updates`",
                "declare it in a `TreeNodesModel`, or in a `.bt` file given with this one",
            ),
        };
        let message = format!("nothing declares `{text}`, so {what}");
        let warning = self.report.warn(Lint::Undeclared, file.allowed, *span, message);
        file.offer_models(warning.suggest(text, known).help(help), tag, text);
    }
}

/// Whether `name` is a typo for `builtin`, as `Sequnce` is. `SpeedController` is only
/// like `RateController`.
fn is_typo(name: &str, builtin: &str) -> bool {
    let most_edits = if builtin.len() < "Sequence".len() { 1 } else { 2 };
    name.len().abs_diff(builtin.len()) <= most_edits
        && strsim::osa_distance(&name.to_lowercase(), &builtin.to_lowercase()) <= most_edits
}
