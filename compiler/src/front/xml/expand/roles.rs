//! What each node's name stands for, and what to say where it stands for nothing.

use std::ops::RangeInclusive;

use super::{Expander, hiding};
use crate::diagnostic::{Advice, Code, Stop};
use crate::front::xml::Version;
use crate::front::xml::builtins::{self, Builtin};
use crate::front::xml::document::Tag;
use crate::front::xml::project::{Category, Definition, File, NodeModel};
use crate::model::Name;

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Builtin(&'static Builtin),
    SubTree(&'a Definition<'a>),
    /// A leaf or a tree that a file of another format declares.
    Declared,
    /// Any other leaf, with its model if it has one. If the element has children, the leaf is the
    /// one through which the host implements it.
    Leaf(Option<&'a NodeModel<'a>>),
    /// It has an error, which has been reported.
    Broken,
}

impl<'a> Expander<'a, '_> {
    pub(super) fn role(&mut self, tag: &Tag, id: &Name, file: &File) -> Result<Role<'a>, Stop> {
        let written = Category::of(&tag.name.text);
        if written.is_some() && tag.filled("ID").is_none() {
            let message = format!("`<{}>` needs an `ID`, which says what it is", id.text);
            return Err(self.report.error(Code::Structure, id.span, message).stop());
        }
        if tag.name.text == "SubTreePlus" && file.version == Version::V4 {
            return Err(self.of_other_version(&tag.name, Version::V4));
        }
        let (name, is_subtree) = (id.text.as_str(), written == Some(Category::SubTree));
        let (declared, tree) = (self.declared.nodes.get(name), self.definitions.get(name));
        let is_visible = |it: &&Builtin| it.is_in(file.version) && !self.is_hidden(it, tag);
        let builtin = Builtin::called(name).find(is_visible);
        let (role, children) = match (builtin.filter(|_| !is_subtree), tree, declared) {
            (Some(builtin), ..) => (Role::Builtin(builtin), builtin.children.clone()),
            (_, Some(tree), _) => (Role::SubTree(tree), 0..=0),
            (.., Some(declared)) if declared.takes_block => (Role::Declared, 1..=1),
            (.., Some(_)) => (Role::Declared, 0..=0),
            _ => return self.undeclared(tag, id, file),
        };
        self.count_children(tag, id, children).map(|()| role)
    }

    pub(super) fn count_children(
        &mut self,
        tag: &Tag,
        id: &Name,
        wanted: RangeInclusive<usize>,
    ) -> Result<(), Stop> {
        let count = tag.children.len();
        let wanted = match (*wanted.start(), *wanted.end()) {
            _ if wanted.contains(&count) => return Ok(()),
            (0, _) => "no nodes".to_owned(),
            (1, 1) => "one node".to_owned(),
            (1, _) => "at least one node".to_owned(),
            (least, usize::MAX) => format!("at least {least} nodes"),
            (least, most) if least == most => format!("{least} nodes"),
            (least, most) => format!("{least} or {most} nodes"),
        };
        let message = format!("`{}` holds {wanted}, not {count}", id.text);
        let is_lone_builtin = count == 0 && Builtin::called(&id.text).next().is_some();
        let help = || is_lone_builtin.then(|| hiding::help(tag, &id.text));
        Err(self.report.error(Code::Structure, id.span, message).help_with(help).stop())
    }

    fn undeclared(&mut self, tag: &Tag, id: &Name, file: &File) -> Result<Role<'a>, Stop> {
        let (name, model) = (id.text.as_str(), self.palette.get(&id.text));
        let written = Category::of(&tag.name.text);
        let category = written.filter(|&it| it == Category::SubTree);
        let category = category.or(model.map(|model| model.category)).or(written);
        let children = match (category, builtins::refusal(name, file.version)) {
            (Some(Category::SubTree), _) => return Err(self.missing_tree(id)),
            (_, Some((why, help))) => {
                let message = format!("`{name}` cannot be compiled: {why}");
                return Err(self
                    .report
                    .error(Code::Unsupported, id.span, message)
                    .help(help)
                    .stop());
            }
            (Some(Category::Action | Category::Condition), _) => 0..=0,
            (Some(Category::Decorator), _) => 1..=1,
            (Some(Category::Control), _) => 1..=usize::MAX,
            (None, _) => 0..=usize::MAX,
        };
        self.count_children(tag, id, children)?;
        match model {
            Some(model) => Ok(Role::Leaf(Some(model))),
            None => self.unknown(tag, id, file),
        }
    }

    pub(super) fn of_other_version(&mut self, id: &Name, version: Version) -> Stop {
        let (own, other) = if version == Version::V3 { (3, 4) } else { (4, 3) };
        let message =
            format!("`{}` is of version {other}, and this file is of version {own}", id.text);
        let meant = match id.text.as_str() {
            "SequenceStar" => Some("SequenceWithMemory"),
            "SequenceWithMemory" => Some("SequenceStar"),
            "FallbackStar" => Some("Fallback"),
            "RetryUntilSuccesful" => Some("RetryUntilSuccessful"),
            "SubTreePlus" => Some("SubTree"),
            _ => None,
        };
        let help = match meant {
            Some(it) => {
                Advice::new(format!("write `{it}`")).by_renaming(id.span, Some(&id.text), it)
            }
            None => "`BTCPP_format` in `<root>` gives a file's version".into(),
        };
        self.report.error(Code::UnknownName, id.span, message).help(help).stop()
    }

    fn missing_tree(&mut self, Name { text, span }: &Name) -> Stop {
        if !self.declared.incomplete {
            let message = format!("there is no tree called `{text}`");
            self.report
                .error(Code::UnknownName, *span, message)
                .suggest(text, self.definitions.keys().map(String::as_str))
                .help("give the file that defines it together with this one, or `<include>` it");
        }
        Stop
    }
}
