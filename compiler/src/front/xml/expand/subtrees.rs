//! What the attributes of a `SubTree` make of its blackboard.

use super::{Expander, Instance, ScopeIndex};
use crate::diagnostic::Code;
use crate::front::xml::Version;
use crate::front::xml::cpp;
use crate::front::xml::document::{Attribute, Tag};
use crate::front::xml::project::{Category, ports, reference};
use crate::model::Name;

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
        if file.version == Version::V3 && self.is_on(tag, "__shared_blackboard") {
            return caller;
        }
        let scope = self.blackboards.add_scope(&id.text, caller);
        let autoremap = self.has_autoremap(instance);
        self.blackboards.scope(scope).autoremap = autoremap;
        for port in ports(tag) {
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

    /// Whether the names that `instance` does not mention are its caller's.
    pub(super) fn has_autoremap(&mut self, instance: &Instance) -> bool {
        let flags: &[_] = match instance.file.version {
            Version::V3 => &["__autoremap", "__shared_blackboard"],
            Version::V4 => &["_autoremap"],
        };
        flags.iter().any(|flag| self.is_on(instance.tag, flag))
    }

    fn remap(&mut self, instance: &Instance, scope: ScopeIndex, port: &str, given: &Attribute) {
        let bare = Some(&*given.value).filter(|it| instance.takes_bare_names() && !it.is_empty());
        match reference(port, &given.value, instance.file.version).or(bare) {
            Some(outer) => {
                _ = self.blackboards.scope(scope).remaps.insert(port.into(), outer.into())
            }
            None => {
                let name = Name { text: port.to_owned(), span: given.span };
                self.blackboards.add_private(scope, name, Some(given.as_name()));
            }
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
