//! What a file's name says that it is.

use std::path::Path;

/// Trees are in the order in which one is looked for: a compiled file may be stale.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bt,
    Json,
    Xml,
    GrootProject,
    Compiled,
    Scenario,
}

const EXTENSIONS: [(&str, Kind); 6] = [
    ("bt", Kind::Bt),
    ("json", Kind::Json),
    ("xml", Kind::Xml),
    ("btproj", Kind::GrootProject),
    ("btc", Kind::Compiled),
    ("scenario", Kind::Scenario),
];

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        let found = EXTENSIONS.into_iter().find(|(extension, _)| has_extension(path, extension));
        found.map(|(_, kind)| kind)
    }

    pub fn is_tree(self) -> bool {
        self != Self::Scenario
    }

    pub fn is_xml(self) -> bool {
        matches!(self, Self::Xml | Self::GrootProject)
    }

    /// Whether people write such files, so that one cannot be made again.
    pub fn is_source(self) -> bool {
        self != Self::Compiled
    }
}

/// Whether `path` ends in this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
