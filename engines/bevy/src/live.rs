//! Serving the crowds to `treeherd live`.
//!
//! Each crowd is served right after its tick. So a breakpoint stops the very next one, and what the
//! viewer writes reaches the fields with what the trees wrote.

use bevy_app::{App, Last, Plugin};
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use treeherd_live::{Address, Debugger, Options, Pace};

use crate::frame;
use crate::herd::Herd;
use crate::registry::Registry;
use crate::roster::Roster;

/// Lets `treeherd live` watch, pause and change every agent. It needs
/// [`TreeherdPlugin`](crate::TreeherdPlugin).
///
/// Whoever connects can change the game, so leave it out of what you ship. If it cannot listen, that is
/// logged, and the game runs without it.
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeherdLivePlugin {
    options: Options,
    pauses_time: bool,
}

impl TreeherdLivePlugin {
    /// Listens as `options` say.
    pub fn new(options: Options) -> Self {
        Self { options, pauses_time: true }
    }

    /// Has a pause stop only the trees. By default it pauses `Time<Virtual>` too.
    pub fn without_pausing_time(self) -> Self {
        Self { pauses_time: false, ..self }
    }
}

impl Default for TreeherdLivePlugin {
    fn default() -> Self {
        Self::new(Options::new())
    }
}

impl Plugin for TreeherdLivePlugin {
    fn build(&self, app: &mut App) {
        let debugger = Debugger::with_options(self.options.clone());
        let debugger = debugger.inspect_err(|error| log::error!("{error}")).ok();
        let serve = serve_while_paused.after(crate::TreeherdSystems);
        app.add_message::<BreakpointHit>()
            .insert_resource(Live { debugger, pace: Pace::Run, pick: None, is_served: false })
            .add_systems(Last, serve);
        if self.pauses_time {
            app.add_systems(Last, pause_time.after(serve_while_paused));
        }
    }
}

/// The game's side of [`TreeherdLivePlugin`].
#[derive(Resource, Debug)]
pub struct Live {
    debugger: Option<Debugger>,
    pace: Pace,
    /// It waits here until it is an agent.
    pick: Option<Entity>,
    /// Whether the crowds have been served in this frame of the app.
    is_served: bool,
}

impl Live {
    /// What to give `treeherd live`, unless the debugger could not listen.
    pub fn address(&self) -> Option<&Address> {
        self.debugger.as_ref().map(Debugger::address)
    }

    /// Whether the viewer holds the trees back. It is false from when it asks for a step until that tick.
    pub fn is_paused(&self) -> bool {
        self.pace == Pace::Pause
    }

    /// Has the viewer show `entity`, once that is an agent and there is a viewer.
    pub fn pick(&mut self, entity: Entity) {
        self.pick = Some(entity);
    }
}

/// An agent has hit a breakpoint in the latest tick, and the trees are paused.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BreakpointHit {
    /// The agent, which may have been despawned.
    pub entity: Entity,
}

/// Comes before each herd is [`serve`]d. Returns whether the viewer holds this tick back.
pub fn begin_round(world: &mut World, roster: &mut Roster) -> bool {
    let Some(live) = world.get_resource_mut::<Live>().map(Mut::into_inner) else { return false };
    live.is_served = true;
    let Some(debugger) = &mut live.debugger else { return false };
    name_herds(roster);
    roster.herds.iter_mut().for_each(|(_, herd)| herd.prepare(debugger));
    if let Some((herd, agent)) = live.pick.and_then(|entity| roster.agent(entity))
        && let Some(name) = &roster.herd(herd).name
    {
        debugger.pick(name, agent);
        live.pick = None;
    }
    // With no herd, the debugger would never be heard to resume.
    std::mem::take(&mut live.pace) == Pace::Pause
}

/// Comes between the herd's tick and its `write_back`.
pub fn serve(herd: &mut Herd, world: &mut World, registry: &Registry) {
    let Some(live) = world.get_resource_mut::<Live>().map(Mut::into_inner) else { return };
    let Some(update) = live.debugger.as_mut().and_then(|it| herd.serve(it)) else { return };
    live.pace = update.pace;
    for &(ticket, _) in &update.forced {
        herd.abort_run(ticket, world, registry);
    }
    if let Some(agent) = update.hit {
        world.write_message(BreakpointHit { entity: herd.entity(agent) });
    }
}

/// Calls each new herd after its file and its tree, with a number if that name is taken.
fn name_herds(roster: &mut Roster) {
    while let Some((id, herd)) = roster.herds.iter().find(|(_, herd)| herd.name.is_none()) {
        let plain = match (herd.file(), herd.intake.tree()) {
            (Some(file), Some(tree)) => format!("{file}: {tree}"),
            (Some(name), None) | (None, Some(name)) => name.into(),
            (None, None) => herd.program().default_tree().into(),
        };
        let numbered = (2..).map(|number| format!("{plain} ({number})"));
        let is_free =
            |name: &String| roster.herds.iter().all(|(_, it)| it.name.as_ref() != Some(name));
        let name = std::iter::once(plain.clone()).chain(numbered).find(is_free);
        roster.herds[id].name = name;
    }
}

/// The trees' schedule may not run during a pause, as `FixedPreUpdate` does not.
fn serve_while_paused(world: &mut World) {
    let is_time_paused = world.resource::<Time<Virtual>>().is_paused();
    let is_due = |live: &Live| !live.is_served && (is_time_paused || live.is_paused());
    if world.get_resource().is_some_and(is_due) {
        frame::run_paused(world);
    }
    if let Some(mut live) = world.get_resource_mut::<Live>() {
        live.is_served = false;
    }
}

/// Leaves alone a pause that the game has made itself.
fn pause_time(live: Option<Res<Live>>, mut time: ResMut<Time<Virtual>>, mut is_ours: Local<bool>) {
    if live.is_some_and(|live| live.is_paused()) {
        *is_ours |= !time.is_paused();
        time.pause();
    } else if std::mem::take(&mut *is_ours) {
        time.unpause();
    }
}
