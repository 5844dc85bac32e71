//! How tools show a node, where one thing that an author wrote has become several nodes.

use alloc::string::String;

/// What a node is to the author of its tree.
#[derive(Clone, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Appearance {
    /// What they wrote.
    #[default]
    Itself,
    /// With the scaffolding below it, it stands for what they wrote as this text.
    Written(String, Category),
    /// Part of how the nearest shown node above it works.
    Scaffolding,
    /// Scaffolding, whose test they wrote as this text.
    Test(String),
    /// Scaffolding around a second copy of nodes that are shown elsewhere.
    Copy,
}

impl Appearance {
    /// The text that it holds, if any.
    pub fn text(&self) -> &str {
        match self {
            Self::Written(text, _) | Self::Test(text) => text,
            Self::Itself | Self::Scaffolding | Self::Copy => "",
        }
    }
}

/// The sorts of node that are drawn differently.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub enum Category {
    /// The root, or the use of a tree.
    Tree,
    /// Runs or chooses among a list of children: `sequence`, `parallel`, `utility`.
    Composite,
    /// `if` or `when`.
    Guard,
    /// Any other node with a body: `repeat`, `cooldown`, `restart_on`.
    Decorator,
    /// An action or instant of the host's.
    Action,
    /// A `check`, or a condition of the host's.
    Condition,
    /// Any other leaf: `wait`, `set`, `send`, `success`.
    Builtin,
}

impl Category {
    /// One word in lower case, fit for a CSS class.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Composite => "composite",
            Self::Guard => "guard",
            Self::Decorator => "decorator",
            Self::Action => "action",
            Self::Condition => "condition",
            Self::Builtin => "builtin",
        }
    }
}
