//! What the attributes of a `SubTree` make of its blackboard.

use super::{EntryIndex, Expander, Instance, ScopeIndex, Sort};
use crate::diagnostic::{Advice, Code, Lint};
use crate::front::xml::Version;
use crate::front::xml::cpp;
use crate::front::xml::document::{Attribute, Tag};
use crate::front::xml::project::{Category, reference};
use crate::model::Name;

const AUTOREMAP_4: &str = "_autoremap";
/// Only a `SubTreePlus` has this.
const AUTOREMAP_3: &str = "__autoremap";
/// Only a `SubTree` of version 3 has this.
const SHARED_BLACKBOARD: &str = "__shared_blackboard";

impl Instance<'_> {
    /// Whether it is a `SubTree` of version 3, which takes the names of entries without braces.
    pub(super) fn takes_bare_names(&self) -> bool {
        self.file.version == Version::V3 && self.tag.name.text != "SubTreePlus"
    }
}

impl Expander<'_, '_> {
    /// The blackboard of the tree that `instance` uses from `caller`.
    pub(super) fn subtree_scope(&mut self, instance: &Instance, caller: ScopeIndex) -> ScopeIndex {
        let Instance { tag, file, id, .. } = instance;
        let autoremap = match file.version {
            Version::V3 if instance.takes_bare_names() => {
                self.warn_of_flag(instance, AUTOREMAP_3, SHARED_BLACKBOARD);
                if self.is_on(tag, SHARED_BLACKBOARD) {
                    return caller;
                }
                false
            }
            Version::V3 => {
                self.warn_of_flag(instance, SHARED_BLACKBOARD, AUTOREMAP_3);
                self.is_on(tag, AUTOREMAP_3)
            }
            Version::V4 => self.is_on(tag, AUTOREMAP_4),
        };
        let scope = self.blackboards.add_scope(&id.text, caller, file.version);
        self.blackboards.scope(scope).autoremap = autoremap;
        for port in instance.ports() {
            self.remap(instance, scope, &port.name.text, port);
        }
        let model = self.palette.get(&id.text).filter(|it| it.category == Category::SubTree);
        let model = model.filter(|_| !autoremap && file.version == Version::V4);
        for port in model.iter().flat_map(|model| &model.ports) {
            if let (None, Some(default)) = (tag.attribute(&port.name.value), port.default) {
                self.remap(instance, scope, &port.name.value, default);
            }
        }
        scope
    }

    /// Whether the parameters that `instance` does not set take the entries of their names.
    pub(super) fn has_autoremap(&mut self, instance: &Instance) -> bool {
        let flags: &[_] = match instance.file.version {
            Version::V3 => &[AUTOREMAP_3, SHARED_BLACKBOARD],
            Version::V4 => &[AUTOREMAP_4],
        };
        flags.iter().any(|flag| self.is_on(instance.tag, flag))
    }

    fn remap(&mut self, instance: &Instance, scope: ScopeIndex, port: &str, given: &Attribute) {
        let Instance { tag, file, .. } = instance;
        let mut outer = reference(port, &given.value, file.version);
        if instance.takes_bare_names() && !given.value.is_empty() {
            if let Some(name) = outer {
                let message =
                    "to a `SubTree` of version 3, the braces are part of the entry's name";
                self.report.warn(Lint::NoEffect, file.allowed, given.span, message).help(
                    Advice::new(format!("write `{name}`, or use a `SubTreePlus`"))
                        .by_renaming(given.span, None, name),
                );
            }
            outer = Some(&given.value);
        }
        if let Some(outer) = outer {
            self.blackboards.scope(scope).remaps.insert(port.into(), outer.into());
            return;
        }
        // 3.8 applies the attributes in order, so a literal after `__autoremap` goes to the caller.
        let name = Name { text: port.to_owned(), span: given.span };
        let follows_autoremap = file.version == Version::V3
            && self.blackboards.scope(scope).autoremap
            && tag.attribute(AUTOREMAP_3).is_some_and(|flag| flag.span < given.span);
        let entry = match follows_autoremap {
            true => self.blackboards.in_port(scope, name, file.version),
            false => self.blackboards.add_private(scope, name),
        };
        self.initialise(instance, entry, given);
    }

    /// Makes the literal that is `given` the first value of `entry`.
    fn initialise(&mut self, instance: &Instance, entry: EntryIndex, given: &Attribute) {
        let help = || {
            let changes = instance.tag.move_last(AUTOREMAP_3).into_iter().flatten();
            Advice::new("to keep it in the subtree, write `__autoremap` last")
                .by("Write `__autoremap` last", changes)
        };
        let entry = self.blackboards.entry(entry);
        let what = format!("after `__autoremap`, this sets the caller's `{}`", entry.written.text);
        entry.is_bound = true;
        if let Sort::Declared(_) = entry.sort {
            let message = format!("{what}, whose first value is in its declaration");
            self.report.error(Code::Unsupported, given.span, message).help(help());
        } else if let Some(old) = entry.initial.replace(given.as_name())
            && old.text != given.value
        {
            self.report
                .warn(
                    Lint::NoEffect,
                    instance.file.allowed,
                    given.span,
                    what + " for all its users",
                )
                .related(old.span, "so this is never read")
                .help(help());
        }
    }

    /// Warns if `instance` has the flag of version 3's other kind of subtree.
    fn warn_of_flag(&mut self, Instance { tag, file, .. }: &Instance, wrong: &str, right: &str) {
        if let Some(flag) = tag.attribute(wrong).filter(|it| cpp::boolean(&it.value) == Some(true))
        {
            let message = format!("`<{}>` ignores `{wrong}`", tag.name.text);
            self.report
                .warn(Lint::NoEffect, file.allowed, flag.name.span, message)
                .help(Advice::did_you_mean((wrong, flag.name.span), right));
        }
    }

    fn is_on(&mut self, tag: &Tag, flag: &str) -> bool {
        tag.filled(flag).is_some_and(|Attribute { value, span, .. }| {
            cpp::boolean(value).unwrap_or_else(|| {
                self.report.error(Code::Literal, *span, "expected `true` or `false`");
                false
            })
        })
    }
}
