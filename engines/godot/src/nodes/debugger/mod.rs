//! The node that serves every crowd to `treeherd live`. This file has what scripts see of it.

mod crowds;
mod rounds;

use std::cell::Cell;
use std::net::SocketAddr;

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Os};
use godot::prelude::*;
use treeherd_live::{Debugger, Options};
use treeherd_vm::AgentId;

pub use crowds::{add_crowd, remove_crowd};

use super::{TreeherdCrowd, living, place_of};
use crate::mistake::{Result, mistake, or_report};
use crowds::Names;
use rounds::Round;

thread_local! {
    /// The node that listens.
    static ACTIVE: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// Lets `treeherd live` watch, pause and change every agent, for as long as it is in the scene tree.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct TreeherdDebugger {
    /// Whether a pause is also the scene tree's. If not, only the crowds stop.
    #[export]
    #[init(val = true)]
    pauses_scene: bool,
    /// What `treeherd live` calls the game. Empty for the project's name.
    #[export]
    game_name: GString,
    /// The IP address and the port to listen on. Port 0 is any free one.
    #[export]
    #[init(val = "127.0.0.1:0".into())]
    listen: GString,
    /// Whether a bare `treeherd live` finds the game. If not, give it `get_address()`.
    #[export]
    #[init(val = true)]
    discoverable: bool,
    /// Whether it listens in a release export too, where any player could then change the agents.
    #[export]
    listens_in_release: bool,
    debugger: Option<Debugger>,
    names: Names,
    round: Round,
    base: Base<Node>,
}

#[godot_api]
impl INode for TreeherdDebugger {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                or_report(self.start().map_err(|it| it.about(place_of(&self.base()))));
            }
            NodeNotification::EXIT_TREE => self.stop(),
            NodeNotification::INTERNAL_PROCESS => {
                // Deferred, so that it comes after every node's frame, and with this one unbound.
                self.base().callable("_end_frame").call_deferred(&[]);
            }
            _ => {}
        }
    }
}

#[godot_api]
impl TreeherdDebugger {
    /// The viewer has paused the crowds, or let them go on. A step does one and then the other.
    #[signal]
    fn pause_changed(is_paused: bool);

    /// An agent has hit a breakpoint, and the crowds are paused. `actor` is `null` if it has no node.
    #[signal]
    fn breakpoint_hit(actor: Option<Gd<Node>>, crowd: Gd<TreeherdCrowd>, agent: i64);

    /// What to give `treeherd live`. It is empty unless the node listens.
    #[func]
    fn get_address(&self) -> String {
        self.debugger.as_ref().map(|it| it.address().to_string()).unwrap_or_default()
    }

    /// Whether the viewer holds the crowds back.
    #[func]
    fn is_paused(&self) -> bool {
        self.round.is_paused()
    }

    /// Has the viewer show the agent of an actor or an agent node.
    #[func]
    fn pick(&mut self, node: Gd<Node>) {
        let find = |crowd: Gd<TreeherdCrowd>| {
            let herd = crowd.bind().existing_herd()?;
            Some((herd.agent(&node.to_variant()).ok()?, crowd))
        };
        match crowds::all().into_iter().find_map(find) {
            Some((agent, crowd)) => self.show(&crowd, agent),
            None => mistake!("{} is no agent", place_of(&node)).report(),
        }
    }

    /// Has the viewer show an agent of `crowd`, by its number.
    #[func]
    fn pick_agent(&mut self, mut crowd: Gd<TreeherdCrowd>, agent: i64) {
        let herd = crowd.bind_mut().herd();
        let agent = herd.and_then(|herd| herd.agent(&agent.to_variant()));
        or_report(agent.map(|agent| self.show(&crowd, agent)));
    }

    #[func(gd_self)]
    fn _end_frame(this: Gd<Self>) {
        Self::end_frame(this);
    }
}

impl TreeherdDebugger {
    fn active() -> Option<Gd<Self>> {
        living(ACTIVE.get())
    }

    fn start(&mut self) -> Result {
        if !(Os::singleton().is_debug_build() || self.listens_in_release) {
            return Ok(());
        }
        if Self::active().is_some() {
            return Err(mistake!("another `TreeherdDebugger` serves the crowds already"));
        }
        let listen: SocketAddr = self.listen.to_string().trim().parse().map_err(|_| {
            mistake!("`listen` must be an IP address and a port, and not \"{}\"", self.listen)
        })?;
        // The bindings have no class for it.
        let settings = Engine::singleton().get_singleton("ProjectSettings");
        let project = settings.map(|it| it.get("application/config/name").to_string());
        let name =
            [self.game_name.to_string()].into_iter().chain(project).find(|it| !it.is_empty());
        let options = name.into_iter().fold(Options::new(), Options::name);
        let options = options.listen(listen).discoverable(self.discoverable);
        self.debugger = Some(Debugger::with_options(options)?);
        ACTIVE.set(Some(self.base().instance_id()));
        self.base_mut().set_process_mode(ProcessMode::ALWAYS);
        self.base_mut().set_process_internal(true);
        Ok(())
    }

    fn stop(&mut self) {
        if self.debugger.take().is_some() {
            ACTIVE.set(None);
            self.base_mut().set_process_internal(false);
            self.end_pause();
        }
    }

    fn show(&mut self, crowd: &Gd<TreeherdCrowd>, agent: AgentId) {
        if let Some(debugger) = &mut self.debugger {
            debugger.pick(self.names.of(crowd), agent);
        }
    }
}
