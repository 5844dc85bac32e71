//! What the screen needs of a scene.

use glam::Vec2;
use ratatui::text::Line;

use super::palette::Paint;
use crate::scene::Scene;

/// A scene that can be drawn. Points are in its own units, from the top left.
pub trait Subject: Scene {
    /// What its agents are called.
    const AGENTS: &str;
    /// What the key `a` does.
    const ALARM: &str;
    /// What saving its source does.
    const SAVE: (&str, &str);

    /// The width and height of the map.
    fn size(&self) -> Vec2;

    /// The colour of the map at `point`, with nobody on it.
    fn ground(&self, point: Vec2) -> Paint;

    /// Shows `plot` each agent: a number that it keeps for life, its place and its colour.
    fn plot(&self, plot: impl FnMut(usize, Vec2, Paint));

    /// Names to write on the map, each centred on its point.
    fn labels(&self) -> Vec<(Vec2, &'static str)>;

    /// The counts for the panel.
    fn tally(&self) -> Tally;

    /// A warning to show at the foot of the screen.
    fn banner(&self) -> Option<&'static str> {
        None
    }
}

/// A scene's part of the panel, which is also the legend of its map.
pub struct Tally {
    /// A table of the scene's own, with its heading.
    pub table: Vec<Line<'static>>,
    pub doing: Vec<Doing>,
}

/// How many agents are doing one thing.
pub struct Doing {
    pub name: String,
    pub count: usize,
    /// Their colour on the map, if it is for this that they have it.
    pub paint: Option<Paint>,
}
