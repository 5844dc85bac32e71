//! `TreeNodesModel`: what editors know of a project's nodes.

use std::collections::{HashMap, HashSet};

use crate::front::xml::cpp::PortType;
use crate::front::xml::declared::Declared;
use crate::front::xml::document::{Attribute, Tag};
use crate::limits;

pub struct Palette<'a>(HashMap<&'a str, NodeModel<'a>>);

/// The tags that say what sort of node an `ID` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Category {
    Action,
    Condition,
    Control,
    Decorator,
    SubTree,
}

pub struct NodeModel<'a> {
    pub category: Category,
    pub id: &'a Attribute,
    pub doc: &'a str,
    pub ports: Vec<PortModel<'a>>,
    /// How many bytes its ports add to each use.
    pub size: usize,
}

pub struct PortModel<'a> {
    pub name: &'a Attribute,
    pub direction: Direction,
    pub ty: PortType,
    pub default: Option<&'a Attribute>,
    pub doc: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Both,
}

impl Category {
    pub fn of(tag: &str) -> Option<Self> {
        Some(match tag {
            "Action" => Self::Action,
            "Condition" => Self::Condition,
            "Control" => Self::Control,
            "Decorator" => Self::Decorator,
            "SubTree" | "SubTreePlus" => Self::SubTree,
            _ => return None,
        })
    }
}

impl<'a> Palette<'a> {
    /// The models in these `<root>` elements. Of several for one node, the last counts.
    pub fn of(roots: impl Iterator<Item = &'a Tag>, declared: &Declared) -> Self {
        let models = roots.flat_map(|root| root.children_called("TreeNodesModel"));
        let nodes =
            models.flat_map(|model| &model.children).filter_map(|it| NodeModel::of(it, declared));
        Self(nodes.map(|node| (node.id.value.as_str(), node)).collect())
    }

    pub fn get(&self, id: &str) -> Option<&NodeModel<'a>> {
        self.0.get(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }
}

impl<'a> NodeModel<'a> {
    fn of(tag: &'a Tag, declared: &Declared) -> Option<Self> {
        let doc = tag.descendants().find_map(|part| match part.name.text.as_str() {
            "description" => Some(&part.text),
            _ => part.filled("description").map(|it| &it.value),
        });
        let mut ports: Vec<_> =
            tag.children.iter().filter_map(|it| PortModel::of(it, declared)).collect();
        let mut names = HashSet::new();
        ports.retain(|port| names.insert(&port.name.value));
        // More than this is an error where the leaf is declared.
        ports.truncate(limits::PARAMETERS.most + 1);
        let size =
            |port: &PortModel| port.name.value.len() + port.default.map_or(0, |it| it.value.len());
        Some(Self {
            category: Category::of(&tag.name.text)?,
            id: tag.filled("ID")?,
            doc: doc.unwrap_or(&tag.text),
            size: ports.iter().map(size).sum(),
            ports,
        })
    }

    pub fn port(&self, name: &str) -> Option<&PortModel<'a>> {
        self.ports.iter().find(|port| port.name.value == name)
    }
}

impl<'a> PortModel<'a> {
    fn of(tag: &'a Tag, declared: &Declared) -> Option<Self> {
        let direction = match tag.name.text.as_str() {
            "input_port" => Direction::Input,
            "output_port" => Direction::Output,
            "inout_port" | "bidirectional_port" => Direction::Both,
            _ => return None,
        };
        Some(Self {
            name: tag.filled("name")?,
            direction,
            ty: PortType::of(tag.value("type"), declared),
            default: tag.filled("default"),
            doc: &tag.text,
        })
    }
}
