//! The node that runs a crowd. This file has its settings and its ticks.

mod agents;
mod bulk;
mod state;
mod together;

use std::num::NonZeroUsize;
use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use treeherd_vm::{Crowd, Options, Program};

use super::debugger::{self, TreeherdDebugger};
use super::{TreeherdRun, living, place_of, problems};
use crate::herd::{Herd, Settings};
use crate::mistake::{Result, mistake, or_report};
use crate::resource::TreeherdTree;
use crate::values::Style;

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[godot(via = i64)]
pub enum TickMode {
    #[default]
    Physics,
    Idle,
    Manual,
}

#[derive(GodotConvert, Var, Export, Clone, Copy, Default)]
#[godot(via = i64)]
pub enum Drive {
    #[default]
    Events,
    Polling,
    Hybrid,
}

/// Runs any number of agents of one tree file, with no node for each.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TreeherdCrowd {
    /// The tree file. Giving a running crowd another is a reload.
    #[export]
    behavior: Option<Gd<TreeherdTree>>,
    /// The tree that agents run unless they are given another. Empty for the file's first.
    #[export]
    tree_name: GString,
    /// Whose script serves agents that have no node. By default its own, or else its parent's.
    #[export]
    #[var(get, set)]
    actor: PhantomVar<Option<Gd<Node>>>,
    /// The actions that are served through `get_running` or `move_toward`, and not by a method.
    #[export]
    bulk_actions: PackedStringArray,
    /// Whether it ticks before each physics frame, before each idle frame, or when `tick` is called.
    #[export]
    tick_mode: TickMode,
    /// The most agents that one frame ticks, or 0 for all.
    #[export]
    budget: u32,
    /// Texts that an instant may give for an `out` string.
    #[export]
    strings: PackedStringArray,
    /// When agents are ticked. `Events` gives the results of `Polling`, and is faster. It is read
    /// when the crowd is first used.
    #[export]
    drive: Drive,
    /// Seeds the draws of its agents. It is read when the crowd is first used.
    #[export]
    random_seed: i64,
    /// Whether `finished` is emitted. It is read when the crowd is first used.
    #[export]
    report_ends: bool,
    actor_id: Option<InstanceId>,
    herd: Option<Rc<Herd>>,
    /// Whether it was made for agent nodes that have no crowd, and goes with the last of them.
    is_common: bool,
    has_complained: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for TreeherdCrowd {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.follow_frames(true),
            NodeNotification::EXIT_TREE => self.follow_frames(false),
            NodeNotification::PREDELETE => {
                debugger::remove_crowd(self.base().instance_id());
                for mut run in self.herd.take().iter().flat_map(|herd| herd.abandon_runs()) {
                    TreeherdRun::tell_of_abort_later(&mut run);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }
}

#[godot_api]
impl TreeherdCrowd {
    /// It ticks before each physics frame.
    #[constant]
    const TICK_PHYSICS: i64 = TickMode::Physics as i64;
    /// It ticks before each idle frame.
    #[constant]
    const TICK_IDLE: i64 = TickMode::Idle as i64;
    /// It ticks when `tick` is called.
    #[constant]
    const TICK_MANUAL: i64 = TickMode::Manual as i64;
    /// An agent sleeps until something that its tree depends on has changed.
    #[constant]
    const DRIVE_EVENTS: i64 = Drive::Events as i64;
    /// Every agent is ticked in every frame.
    #[constant]
    const DRIVE_POLLING: i64 = Drive::Polling as i64;
    /// An agent is ticked for events, results and timers. A write alone interrupts nothing.
    #[constant]
    const DRIVE_HYBRID: i64 = Drive::Hybrid as i64;

    /// A tick is over. This is the time to serve the bulk actions.
    #[signal]
    fn ticked(delta: f64);

    /// An agent's root has ended, if `report_ends` is on.
    #[signal]
    fn finished(agent: i64, status: i64);

    /// An agent has reached a `become`.
    #[signal]
    fn became(agent: i64, tree_name: GString);

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        living(self.actor_id)
    }

    #[func]
    fn set_actor(&mut self, actor: Option<Gd<Node>>) {
        self.actor_id = actor.map(|actor| actor.instance_id());
    }

    /// Runs a frame of `delta` seconds. Call it if `tick_mode` is manual.
    #[func(gd_self)]
    fn tick(mut this: Gd<Self>, delta: f64) {
        if !TreeherdDebugger::admit_tick(this.instance_id()) || !this.is_instance_valid() {
            return;
        }
        if this.bind().is_deserted() {
            // This tick aborts the last agent's actions.
            this.queue_free();
        }
        let budget = NonZeroUsize::new(this.bind().budget as usize);
        let notices = Self::read_latest(&this, |herd, crowd| {
            crowd.set_budget(budget);
            herd.tick(crowd, delta).map(Some)
        });
        let Some(notices) = notices else { return };
        for notice in notices {
            notice.emit(this.instance_id_unchecked());
        }
        if this.is_instance_valid() {
            this.emit_signal("ticked", vslice![delta]);
        }
    }

    /// What the editor warns of.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        // With neither a script nor bulk actions, it is there for agent nodes.
        let actor = self
            .find_actor()
            .filter(|it| it.get_script().is_some() || !self.bulk_actions.is_empty());
        let actor = actor.filter(|_| !self.has_agent_nodes()).map(|actor| (actor, Style::Crowd));
        problems(self.behavior(), &self.tree_name(), actor, &self.bulk_actions())
    }

    #[func(gd_self)]
    fn _on_frame(mut this: Gd<Self>, mode: TickMode) {
        if this.bind().tick_mode != mode || !this.is_inside_tree() || !this.can_process() {
            return;
        }
        let herd = this.bind_mut().herd();
        match herd {
            Ok(_) => {}
            Err(_) if std::mem::replace(&mut this.bind_mut().has_complained, true) => return,
            Err(mistake) => return mistake.about(place_of(&this)).report(),
        }
        let delta = match mode {
            TickMode::Physics => this.get_physics_process_delta_time(),
            _ => this.get_process_delta_time(),
        };
        Self::tick(this, delta);
    }
}

impl TreeherdCrowd {
    /// The crowd of the agent nodes that have `behavior` and no crowd of their own.
    pub fn common(behavior: Option<Gd<TreeherdTree>>, tree: &str) -> Result<Gd<Self>> {
        let mut behavior = behavior.ok_or_else(|| mistake!("`behavior` needs a tree file"))?;
        let has_members =
            |it: &Gd<Self>| it.bind().herd.as_ref().is_some_and(|it| it.member_count.get() > 0);
        if let Some(crowd) = living(behavior.bind().common_crowd).filter(has_members) {
            return Ok(crowd);
        }
        let scene =
            Engine::singleton().get_main_loop().and_then(|it| it.try_cast::<SceneTree>().ok());
        let root =
            scene.and_then(|it| it.get_root()).ok_or_else(|| mistake!("there is no scene tree"))?;

        let mut crowd = Self::new_alloc();
        let mut settings = crowd.bind_mut();
        (settings.behavior, settings.tree_name) = (Some(behavior.clone()), tree.into());
        (settings.is_common, settings.report_ends) = (true, true);
        let herd = settings.herd();
        drop(settings);
        if let Err(mistake) = herd {
            crowd.free();
            return Err(mistake);
        }
        // Each agent pauses with its own node.
        crowd.set_process_mode(ProcessMode::ALWAYS);
        // Deferred, since the root is busy while a scene enters it.
        root.upcast::<Node>()
            .call_deferred("add_child", vslice![crowd, false, InternalMode::FRONT]);
        behavior.bind_mut().common_crowd = Some(crowd.instance_id());
        Ok(crowd)
    }

    pub fn behavior(&self) -> Option<Gd<TreeherdTree>> {
        self.behavior.clone()
    }

    pub fn tree_name(&self) -> String {
        self.tree_name.to_string()
    }

    pub fn bulk_actions(&self) -> Vec<String> {
        self.bulk_actions.as_slice().iter().map(ToString::to_string).collect()
    }

    /// Its herd, which is made when it is first needed.
    pub fn herd(&mut self) -> Result<Rc<Herd>> {
        if let Some(herd) = &self.herd {
            return Ok(herd.clone());
        }
        let mut behavior =
            self.behavior().ok_or_else(|| mistake!("`behavior` needs a tree file"))?;
        let (program, tree) = (program_of(&mut behavior)?, self.tree_name());
        let drive = match self.drive {
            Drive::Events => treeherd_vm::Drive::Events,
            Drive::Polling => treeherd_vm::Drive::Polling,
            Drive::Hybrid => treeherd_vm::Drive::Hybrid,
        };
        let options =
            Options::new().drive(drive).seed(self.random_seed as u64).report_ends(self.report_ends);
        let (tree, behavior) =
            (if tree.is_empty() { program.default_tree() } else { &tree }, behavior.bind());
        let crowd = Crowd::with_options(&program, tree, options)
            .map_err(|error| mistake!("{}: {error}", behavior.name()))?;
        let herd = Herd::new(crowd, behavior.name(), behavior.compiled());
        herd.configure(self.settings());
        debugger::add_crowd(self.base().instance_id());
        Ok(self.herd.insert(herd).clone())
    }

    pub fn existing_herd(&self) -> Option<Rc<Herd>> {
        self.herd.clone()
    }

    /// Whether it is a hidden crowd whose last agent has left. It goes after its next tick.
    pub fn is_deserted(&self) -> bool {
        self.is_common && self.herd.as_ref().is_some_and(|herd| herd.member_count.get() == 0)
    }

    fn settings(&self) -> Settings {
        let actor = self.find_actor().map(|actor| actor.instance_id());
        Settings { actor, bulk_actions: self.bulk_actions(), strings: self.strings.clone() }
    }

    fn find_actor(&self) -> Option<Gd<Node>> {
        let this = self.to_gd().upcast::<Node>();
        match (self.actor_id, this.get_script()) {
            (Some(_), _) => self.get_actor(),
            (None, Some(_)) => Some(this),
            (None, None) => this.get_parent().or(Some(this)),
        }
    }

    /// Whether an agent node in its scene names it.
    fn has_agent_nodes(&self) -> bool {
        let (this, scene) = (self.to_gd().to_variant(), self.base().get_owner());
        let agents =
            scene.map(|it| it.find_children_ex("*").type_("TreeherdAgent").owned(false).done());
        agents.is_some_and(|agents| agents.iter_shared().any(|agent| agent.get("crowd") == this))
    }

    /// Ticks come from the scene tree's signals, which leaves `_process` to a script on this node.
    fn follow_frames(&self, follows: bool) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        for (signal, mode) in
            [("physics_frame", TickMode::Physics), ("process_frame", TickMode::Idle)]
        {
            let signal = Signal::from_object_signal(&self.base().get_tree(), signal);
            let tick = self.base().callable("_on_frame").bind(vslice![mode]);
            if follows { _ = signal.connect(&tick) } else { signal.disconnect(&tick) }
        }
    }

    /// Does `work` with the herd, and reports its mistake.
    fn with<T: Default>(this: &Gd<Self>, work: impl FnOnce(&Herd) -> Result<T>) -> T {
        let herd = this.clone().bind_mut().herd();
        or_report(herd.map_err(|it| it.about(place_of(this))).and_then(|herd| work(&herd)))
    }

    /// Does `work` on the crowd, which is an error during a tick.
    fn read<T: Default>(this: &Gd<Self>, work: impl FnOnce(&Herd, &mut Crowd) -> Result<T>) -> T {
        Self::with(this, |herd| {
            herd.read(|crowd| {
                let settings = this.bind().settings();
                herd.configure(settings);
                work(herd, crowd)
            })
        })
    }

    /// As [`read`](Self::read), once the crowd has taken up the latest version of its tree.
    pub fn read_latest<T: Default>(
        this: &Gd<Self>,
        work: impl FnOnce(&Herd, &mut Crowd) -> Result<T>,
    ) -> T {
        let behavior = this.bind().behavior();
        let version =
            behavior.and_then(|mut it| Some((program_of(&mut it).ok()?, it.bind().compiled())));
        Self::read(this, |herd, crowd| {
            if let Some((program, compiled)) = version {
                or_report(herd.offer(crowd, &program, compiled));
            }
            work(herd, crowd)
        })
    }

    /// Does `job` on the crowd, at once or after the tick.
    fn write(this: &Gd<Self>, job: impl FnOnce(&Herd, &mut Crowd) -> Result + 'static) {
        Self::order(this, |herd| herd.write(job));
    }

    fn order(this: &Gd<Self>, work: impl FnOnce(&Herd)) {
        Self::with(this, |herd| {
            work(herd);
            Ok(())
        });
    }
}

/// The latest version of `behavior` that compiled.
fn program_of(behavior: &mut Gd<TreeherdTree>) -> Result<Program> {
    let mut behavior = behavior.bind_mut();
    behavior.watch();
    behavior.program().cloned().ok_or_else(|| {
        mistake!(
            "{} does not compile:\n{}",
            behavior.name(),
            Vec::from_iter(behavior.errors()).join("\n")
        )
    })
}
