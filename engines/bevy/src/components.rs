//! The components that make an entity an agent, and steer it.

use std::borrow::Cow;
use std::time::Duration;

use bevy_app::App;
use bevy_asset::Handle;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::BehaviorTree;

/// Makes its entity an agent of a tree, from the first tick after that tree has loaded.
///
/// Removing it, or despawning the entity, aborts the agent's actions. Replacing it does so too, and
/// starts a new agent.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = joined, on_discard = left)]
pub struct Behavior {
    pub(crate) asset: Handle<BehaviorTree>,
    pub(crate) tree: Option<Cow<'static, str>>,
}

impl Behavior {
    /// Runs the first tree of `asset`.
    pub fn new(asset: Handle<BehaviorTree>) -> Self {
        Self { asset, tree: None }
    }

    /// Runs the tree called `tree` of `asset`.
    pub fn named(asset: Handle<BehaviorTree>, tree: impl Into<Cow<'static, str>>) -> Self {
        Self { asset, tree: Some(tree.into()) }
    }

    /// The asset that holds the tree.
    pub fn asset(&self) -> &Handle<BehaviorTree> {
        &self.asset
    }
}

/// Stops an agent's clock and ticks, and hides it from [`Action::running`](crate::Action::running).
/// Writes, events and results wait for it. Bevy's `Disabled` does the same.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(immutable, on_add = toggled, on_remove = toggled)]
pub struct Suspended;

/// Has an agent ticked at most once in this interval, in place of its tree's `every`. Zero means
/// every frame.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = paced, on_remove = paced)]
pub struct Interval(pub Duration);

/// What has happened to one of these components.
#[derive(Clone, Copy)]
pub enum Notice {
    Joined,
    Left,
    Toggled,
    Paced,
}

/// The notices since the last tick, in order.
#[derive(Resource, Default)]
pub struct Notices(pub Vec<(Entity, Notice)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_observer(on_disabled::<Add>(|add| add.entity))
        .add_observer(on_disabled::<Remove>(|remove| remove.entity));
}

fn on_disabled<E: Event>(entity: fn(&E) -> Entity) -> impl Fn(On<E, Disabled>, ResMut<Notices>) {
    move |on, mut notices| notices.0.push((entity(on.event()), Notice::Toggled))
}

macro_rules! hooks {
    ($($hook:ident => $notice:ident),*) => {$(
        fn $hook(mut world: DeferredWorld, context: HookContext) {
            if let Some(mut notices) = world.get_resource_mut::<Notices>() {
                notices.0.push((context.entity, Notice::$notice));
            }
        }
    )*};
}

hooks!(joined => Joined, left => Left, toggled => Toggled, paced => Paced);
