//! The node that gives one object a tree.

use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::debugger::TreeherdDebugger;
use super::{TreeherdCrowd, living, place_of, problems};
use crate::herd::{Audience, Herd, Member};
use crate::mistake::{Result, mistake, or_report};
use crate::resource::TreeherdTree;
use crate::values::{Style, number_of};

/// Gives its actor a tree, whose leaves are that node's methods and whose keys are its properties.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TreeherdAgent {
    /// The tree file. With a `crowd`, that one's is used.
    #[export]
    #[var(set)]
    behavior: Option<Gd<TreeherdTree>>,
    /// Which of the file's trees it runs. Empty for the crowd's, or the first.
    #[export]
    #[var(set)]
    tree_name: GString,
    /// Whose script serves the tree. By default the parent.
    #[export]
    #[var(get, set)]
    actor: PhantomVar<Option<Gd<Node>>>,
    /// By default, a hidden one that all such agents of its `behavior` share.
    #[export]
    #[var(get, set)]
    crowd: PhantomVar<Option<Gd<TreeherdCrowd>>>,
    /// While this is off, or the node is paused or outside the scene tree, the agent is suspended.
    #[export]
    #[var(set)]
    #[init(val = true)]
    active: bool,
    /// What `tree_name` was last given, as against a tree that the agent has come to run.
    given_tree: GString,
    has_complained: bool,
    actor_id: Option<InstanceId>,
    crowd_id: Option<InstanceId>,
    joined: Option<Joined>,
    base: Base<Node>,
}

struct Joined {
    crowd: InstanceId,
    herd: Weak<Herd>,
    member: Rc<Member>,
}

#[godot_api]
impl INode for TreeherdAgent {
    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as On;
        match what {
            On::READY | On::INTERNAL_PROCESS if !Engine::singleton().is_editor_hint() => {
                // At `READY`, its parent's `_ready` is yet to come, and may set it up.
                if let (Err(mistake), On::INTERNAL_PROCESS) = (self.keep_joining(), what)
                    && !std::mem::replace(&mut self.has_complained, true)
                {
                    mistake.report();
                }
            }
            On::PARENTED if self.joined.as_ref().is_some_and(|it| self.has_other_actor(it)) => {
                self.start_over()
            }
            On::PAUSED | On::UNPAUSED if TreeherdDebugger::is_pausing_scene() => {}
            On::ENTER_TREE | On::PAUSED | On::UNPAUSED | On::DISABLED | On::ENABLED => {
                self.follow_pause()
            }
            On::EXIT_TREE => self.set_paused(true),
            On::PREDELETE => self.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }
}

#[godot_api]
impl TreeherdAgent {
    /// The root has ended, with `Treeherd.SUCCESS`, `FAILURE` or `SKIPPED`. It is entered again.
    #[signal]
    fn finished(status: i64);

    /// The tree has reached a `become`.
    #[signal]
    fn became(tree_name: GString);

    #[func]
    fn set_behavior(&mut self, behavior: Option<Gd<TreeherdTree>>) {
        if std::mem::replace(&mut self.behavior, behavior) != self.behavior {
            self.start_over();
        }
    }

    #[func]
    fn set_tree_name(&mut self, tree_name: GString) {
        self.given_tree = tree_name.clone();
        if std::mem::replace(&mut self.tree_name, tree_name) != self.tree_name {
            let Some(herd) = self.herd() else { return self.start_over() };
            let tree = self.chosen_tree();
            // While this guard lives, the herd can bind the node again.
            let node = self.base_mut();
            herd.set_tree(node.to_variant(), tree);
        }
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        living(self.actor_id)
    }

    #[func]
    fn set_actor(&mut self, actor: Option<Gd<Node>>) {
        if std::mem::replace(&mut self.actor_id, actor.map(|it| it.instance_id())) != self.actor_id
        {
            self.start_over();
        }
    }

    #[func]
    fn get_crowd(&self) -> Option<Gd<TreeherdCrowd>> {
        living(self.crowd_id)
    }

    #[func]
    fn set_crowd(&mut self, crowd: Option<Gd<TreeherdCrowd>>) {
        if std::mem::replace(&mut self.crowd_id, crowd.map(|it| it.instance_id())) != self.crowd_id
        {
            self.start_over();
        }
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        self.active = active;
        self.follow_pause();
    }

    /// The crowd that it is in, even if that is the hidden one.
    #[func(gd_self)]
    fn find_crowd(this: Gd<Self>) -> Option<Gd<TreeherdCrowd>> {
        Self::with(&this, |_| Ok(living(this.bind().joined.as_ref().map(|it| it.crowd))))
    }

    /// Its number in its crowd.
    #[func(gd_self)]
    fn get_id(this: Gd<Self>) -> i64 {
        Self::with(&this, |herd| herd.agent(&this.to_variant()).map(number_of))
    }

    /// Reads a blackboard key, which need not have a property.
    #[func(gd_self)]
    fn get_key(this: Gd<Self>, key: String) -> Variant {
        Self::with(&this, |herd| herd.get_key(&this.to_variant(), &key, Style::Actor))
    }

    /// Writes a blackboard key, and its property if it has one.
    #[func(gd_self)]
    fn set_key(this: Gd<Self>, key: String, value: Variant) {
        Self::order(&this, |herd, who| herd.set_key(who, key, value));
    }

    /// Sends it an event, with a value for each field.
    #[func(gd_self)]
    fn send(this: Gd<Self>, event: String, fields: AnyArray) {
        let fields = fields.iter_shared().collect();
        Self::order(&this, |herd, who| herd.send(Audience::Agent(who), event, fields));
    }

    /// Sends it `event` whenever `signal` is emitted, with the first arguments as its fields.
    #[func(gd_self)]
    fn send_on(this: Gd<Self>, signal: Signal, event: String) {
        let id = this.instance_id();
        signal.connect(&Callable::from_linked_fn("Treeherd event", &this, move |arguments| {
            if let Some(this) = living::<Self>(Some(id)) {
                Self::order(&this, |herd, who| {
                    herd.send_for_signal(Audience::Agent(who), &event, arguments)
                });
            }
        }));
    }

    /// Aborts its root in the next tick, and enters it again.
    #[func(gd_self)]
    fn restart(this: Gd<Self>) {
        Self::order(&this, |herd, who| {
            herd.write(move |herd, crowd| Ok(crowd.restart(herd.agent(&who)?)?))
        });
    }

    /// What the editor warns of.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        let (behavior, bulk) = match self.get_crowd() {
            Some(crowd) => (crowd.bind().behavior(), crowd.bind().bulk_actions()),
            None => (self.behavior.clone(), Vec::new()),
        };
        problems(
            behavior,
            &self.chosen_tree(),
            self.find_actor().map(|it| (it, Style::Actor)),
            &bulk,
        )
    }
}

impl TreeherdAgent {
    /// Has `tree_name` show the tree that the agent has come to run.
    pub fn note_tree(this: &Gd<Self>, tree: &str) {
        this.clone().bind_mut().tree_name = tree.into();
    }

    fn with<T: Default>(this: &Gd<Self>, work: impl FnOnce(&Herd) -> Result<T>) -> T {
        let herd = this.clone().bind_mut().join();
        or_report(herd.and_then(|herd| work(&herd)))
    }

    fn order(this: &Gd<Self>, work: impl FnOnce(&Herd, Variant)) {
        Self::with(this, |herd| {
            work(herd, this.to_variant());
            Ok(())
        });
    }

    fn herd(&self) -> Option<Rc<Herd>> {
        self.joined.as_ref()?.herd.upgrade()
    }

    fn find_actor(&self) -> Option<Gd<Node>> {
        if self.actor_id.is_some() { self.get_actor() } else { self.base().get_parent() }
    }

    /// Empty for the file's first.
    fn chosen_tree(&self) -> String {
        let crowd = self.get_crowd().filter(|_| self.tree_name.is_empty());
        crowd.map_or_else(|| self.tree_name.to_string(), |crowd| crowd.bind().tree_name())
    }

    /// Becomes an agent of its crowd, unless it is one.
    fn join(&mut self) -> Result<Rc<Herd>> {
        self.herd()
            .map_or_else(|| self.join_afresh().map_err(|it| it.about(place_of(&self.base()))), Ok)
    }

    fn join_afresh(&mut self) -> Result<Rc<Herd>> {
        let actor = self.find_actor().ok_or_else(|| mistake!("it has no actor"))?;
        let tree = self.chosen_tree();
        let mut crowd = match self.crowd_id {
            Some(_) => self.get_crowd().ok_or_else(|| mistake!("its crowd has been freed"))?,
            None => TreeherdCrowd::common(self.behavior.clone(), &tree)?,
        };
        let herd = crowd.bind_mut().herd()?;
        let member = herd.join(self.base().instance_id(), actor.upcast(), tree)?;
        self.joined =
            Some(Joined { crowd: crowd.instance_id(), herd: Rc::downgrade(&herd), member });
        self.follow_pause();
        Ok(herd)
    }

    fn leave(&mut self) {
        if let (Some(herd), Some(joined)) = (self.herd(), self.joined.take()) {
            herd.leave(joined.member);
        }
    }

    /// Joins, or else tries again in each frame, since its file may be mended while the game runs.
    fn keep_joining(&mut self) -> Result {
        let joined = self.join();
        self.base_mut().set_process_internal(joined.is_err());
        joined.map(drop)
    }

    fn has_other_actor(&self, joined: &Joined) -> bool {
        self.find_actor().map(Gd::upcast) != joined.member.actor()
    }

    /// Leaves its crowd, and joins whichever is now right.
    fn start_over(&mut self) {
        self.leave();
        (self.tree_name, self.has_complained) = (self.given_tree.clone(), false);
        if self.base().is_node_ready() && !Engine::singleton().is_editor_hint() {
            // The game may be half way through setting it up, so the next frame reports.
            _ = self.keep_joining();
        }
        self.base_mut().update_configuration_warnings();
    }

    fn follow_pause(&self) {
        self.set_paused(
            !(self.active && self.base().is_inside_tree() && self.base().can_process()),
        );
    }

    fn set_paused(&self, is_paused: bool) {
        if let (Some(herd), Some(joined)) = (self.herd(), &self.joined) {
            herd.set_paused(joined.member.clone(), is_paused);
        }
    }
}
