//! When the crowds are served, and which of their ticks may run.
//!
//! A round serves every crowd once. There is one at the end of each idle frame, and one before any
//! crowd ticks a second time, so that a breakpoint stops the very next tick.

use std::cell::Cell;
use std::collections::HashSet;

use godot::classes::Engine;
use godot::prelude::*;
use treeherd_live::{Pace, Update};

use super::{TreeherdDebugger, crowds};
use crate::nodes::{TreeherdCrowd, living};
use crate::values::number_of;

thread_local! {
    static IS_PAUSING_SCENE: Cell<bool> = const { Cell::new(false) };
}

/// What the latest round has decided.
#[derive(Default)]
pub struct Round {
    pace: Pace,
    /// The engine's count of them then.
    physics_frames: u64,
    /// The crowds that have ticked since.
    ticked: HashSet<InstanceId>,
    /// Whether the scene tree's pause is the debugger's, and not the game's own.
    has_paused_scene: bool,
}

impl Round {
    pub fn is_paused(&self) -> bool {
        self.pace == Pace::Pause
    }
}

impl TreeherdDebugger {
    /// Whether the debugger is just now pausing the scene tree. That must suspend no agent, or looking at
    /// one would change what it does.
    pub fn is_pausing_scene() -> bool {
        IS_PAUSING_SCENE.get()
    }

    /// Whether `crowd` may tick now, which is then taken to happen. It may call scripts.
    pub fn admit_tick(crowd: InstanceId) -> bool {
        let Some(this) = Self::active() else { return true };
        let is_due = |round: &Round| round.pace == Pace::Run && round.ticked.contains(&crowd);
        if is_due(&this.bind().round) {
            Self::serve(this);
        }
        Self::active().is_none_or(|mut this| {
            let round = &mut this.bind_mut().round;
            !round.is_paused() && round.ticked.insert(crowd)
        })
    }

    /// A step lasts until there has been a physics frame too, so that crowds of either mode have it.
    pub(super) fn end_frame(this: Gd<Self>) {
        let now = Engine::singleton().get_physics_frames();
        let is_stepping = |round: &Round| round.pace == Pace::Step && round.physics_frames == now;
        if this.bind().debugger.is_some() && !is_stepping(&this.bind().round) {
            Self::serve(this);
        }
    }

    fn serve(mut this: Gd<Self>) {
        this.bind_mut().round.ticked.clear();
        // With no crowd, the debugger would never be heard to resume.
        let (mut pace, mut hit) = (Pace::Run, None);
        for crowd in crowds::all() {
            let Some(update) = Self::serve_crowd(&crowd) else { continue };
            pace = update.pace;
            hit = hit.or(update.hit.map(|agent| (crowd.instance_id_unchecked(), agent)));
        }
        if let Some(this) = Self::active() {
            Self::follow(this, pace);
        }
        if let (Some(mut this), Some((crowd, agent))) = (Self::active(), hit)
            && let Some(crowd) = living::<TreeherdCrowd>(Some(crowd))
        {
            let member = crowd.bind().existing_herd().and_then(|herd| herd.member(agent));
            let actor = member.and_then(|member| member.actor());
            this.emit_signal("breakpoint_hit", vslice![actor, crowd, number_of(agent)]);
        }
    }

    /// Gives `None` if a script has freed the crowd or the debugger meanwhile, or the crowd is ticking.
    fn serve_crowd(node: &Gd<TreeherdCrowd>) -> Option<Update> {
        let herd = node.is_instance_valid().then(|| node.bind().existing_herd())??;
        let mut this = Self::active().filter(|_| !herd.is_busy())?;
        let name = this.bind_mut().names.of(node).to_owned();
        let update = TreeherdCrowd::read_latest(node, |herd, crowd| {
            let update = Self::active()
                .and_then(|mut this| Some(this.bind_mut().debugger.as_mut()?.update(&name, crowd)));
            update.iter().for_each(|update| herd.follow_writes(crowd, &update.written));
            Ok(update)
        })?;
        herd.abort_forced(update.forced.iter().map(|&(ticket, _)| ticket));
        Some(update)
    }

    fn follow(mut this: Gd<Self>, pace: Pace) {
        let (mut scene, is_paused) = (this.get_tree(), pace == Pace::Pause);
        let mut bound = this.bind_mut();
        let pauses = is_paused && bound.pauses_scene && !scene.is_paused();
        let round = &mut bound.round;
        let resumes = !is_paused && std::mem::take(&mut round.has_paused_scene);
        let is_news = round.is_paused() != is_paused;
        (round.pace, round.physics_frames) = (pace, Engine::singleton().get_physics_frames());
        round.has_paused_scene |= pauses;
        drop(bound);

        if pauses || resumes {
            IS_PAUSING_SCENE.set(pauses);
            scene.set_pause(pauses);
            IS_PAUSING_SCENE.set(false);
        }
        if is_news && this.is_instance_valid() {
            this.emit_signal("pause_changed", vslice![is_paused]);
        }
    }

    /// For a node that is leaving the scene tree, which may be on its way out too.
    pub(super) fn end_pause(&mut self) {
        let round = std::mem::take(&mut self.round);
        if round.has_paused_scene {
            self.base().get_tree().callable("set_pause").call_deferred(vslice![false]);
        }
        if round.is_paused() {
            self.base_mut().emit_signal("pause_changed", vslice![false]);
        }
    }
}
