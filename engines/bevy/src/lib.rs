//! Treeherd's behavior trees in Bevy.
//!
//! 1. Add [`TreeherdPlugin`], load a [`BehaviorTree`], and give entities a [`Behavior`].
//! 2. [`bind`](TreeherdApp::bind) components, so that their fields are the tree's keys.
//! 3. [`add_action`](TreeherdApp::add_action) for each action, and do its work in a system that
//!    takes an [`Action`].
//! 4. Save, load and roll back through [`TreeherdWorld`].
//!
//! Rust types meet the tree's declarations by name, through `#[derive(Reflect)]`. What does not
//! match is logged once, with the file and the name. The manual is `docs/bevy.md` in Treeherd's
//! repository.
//!
//! # Features
//!
//! - `compiler` (default): loads `.bt`, `.json` and `.xml` sources. Without it only `.btc` loads.
//! - `live`: has `TreeherdLivePlugin`, which serves the crowds to `treeherd live`.

mod action;
mod agents;
mod app;
mod asset;
mod binding;
mod call;
mod claims;
mod components;
mod crowds;
mod data;
mod disabling;
mod frame;
mod hash;
mod herd;
#[cfg(feature = "live")]
mod live;
mod notices;
mod plugin;
mod registry;
mod roster;
mod save;

pub use action::{Aborted, Action, Run};
pub use agents::Agents;
pub use app::TreeherdApp;
pub use asset::{BehaviorTree, BehaviorTreeSettings, Nav2Version, Reloaded, XmlVersion};
pub use binding::ColumnValue;
pub use call::Call;
pub use claims::Claims;
pub use components::{Behavior, GroupMembers, InGroup, Interval, Suspended};
pub use crowds::{CrowdStats, Crowds};
#[cfg(feature = "live")]
pub use live::{BreakpointHit, Live, TreeherdLivePlugin};
pub use plugin::{TreeherdPlugin, TreeherdSystems};
pub use save::{BehaviorSnapshot, SaveError, TreeherdWorld};
#[cfg(feature = "live")]
pub use treeherd_live::{Address as LiveAddress, Options as LiveOptions};
pub use treeherd_vm::{
    Drive, Fate, FrameStats, Outcome, Program, Report, ReportEntry, StateError, Subject,
};

/// Everything that a game usually needs.
pub mod prelude {
    pub use crate::{
        Action, Agents, Behavior, BehaviorTree, Call, Claims, GroupMembers, InGroup, Interval,
        Outcome, Suspended, TreeherdApp, TreeherdPlugin, TreeherdSystems, TreeherdWorld,
    };
}
