//! Plays one script on the walker and on the VM, in step, and holds them to the same behaviour.

mod director;
pub mod fed;
mod guarantees;
mod inspector;
pub mod keeping;
mod machine;
mod moving;
pub mod probed;
pub mod recorded;
mod unserved;

use std::fmt::Debug;
use std::num::NonZeroUsize;

use treeherd_vm::format::{Home, KeyId, Module, NodeId, TreeId};
use treeherd_vm::{Drive, Program};

pub use self::director::{Director, Entry};
use self::guarantees::Auditor;
pub use self::inspector::Inspector;
use self::machine::Machine;
pub use self::machine::Manner;
pub use self::moving::joined_by_copies;
pub use self::unserved::unserved;
use crate::script::{Step, Who};
use crate::walker::tree_named;
use crate::{Agent, Engine, Feats, Settings, Status, Thing, Walker};

/// The error tells what went wrong, for a failing test to show.
pub type Checked<T = ()> = Result<T, String>;

/// After a frame, this many agents have their keys and nodes compared. They take turns.
const INSPECTED: usize = 6;

/// How many agent ticks a script took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ticks {
    /// By the walker, which never sleeps.
    pub polled: u64,
    /// By the VM, under `events` or `hybrid`.
    pub woken: u64,
    /// What the agents did together in them.
    pub feats: Feats,
}

/// How a script is played.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The options of every crowd.
    pub settings: Settings,
    /// The calls that are held against the one-at-a-time ones.
    pub bulk: Manner,
    /// The budget of one more crowd. Once that holds an agent back, only the guarantees bind it.
    pub budget: Option<NonZeroUsize>,
}

impl Setup {
    fn drive(self) -> Drive {
        if self.settings.hybrid { Drive::Hybrid } else { Drive::Events }
    }
}

/// What follows every script, so that each action has to end.
const ENDING: [Step; 2] = [Step::Despawn(Who::All), Step::Tick(0)];

struct Player<'m> {
    name: String,
    engine: Box<dyn Engine + 'm>,
    director: Director<'m>,
    auditor: Auditor<'m>,
}

impl Player<'_> {
    fn is_in_step(&self) -> bool {
        self.director.tally().waiting == 0
    }
}

/// Plays `script`, then despawns everyone. The error describes the first difference between
/// the engines, or the first broken guarantee.
pub fn compare(program: &Program, script: &[Step], setup: Setup) -> Checked<Ticks> {
    let Setup { settings, bulk, budget } = setup;
    let module = program.module();
    let player = |name, engine| Player {
        name,
        engine,
        director: Director::new(module),
        auditor: Auditor::new(module, script),
    };
    let drive = setup.drive();
    let mut variants = vec![(drive, Manner::OneByOne, None), (drive, bulk, None)];
    variants.extend((!settings.hybrid).then_some((Drive::Polling, bulk, None)));
    variants.extend(budget.map(|_| (drive, bulk, budget)));
    let mut players = vec![player("the walker".into(), Box::new(Walker::new(module, settings)))];
    for (drive, manner, budget) in variants {
        let machine = Machine::new(program, script, drive, manner, settings).with_budget(budget);
        let capped = if budget.is_some() { ", with the budget" } else { "" };
        players.push(player(format!("{drive:?}, {manner:?}{capped}"), Box::new(machine)));
    }

    let has_claims = inspector::has_claims(module);
    for (number, step) in script.iter().chain(&ENDING).enumerate() {
        let at = |problem| format!("at step {number}, {step:?}:\n{problem}");
        play(module, &mut players, step).map_err(at)?;
        let players = &players[..players.iter().take_while(|each| each.is_in_step()).count()];
        let cast: Vec<Agent> = players[0].director.cast().collect();
        if matches!(step, Step::Tick(_)) {
            let turn =
                (0..INSPECTED.min(cast.len())).map(|i| cast[(number * 997 + i) % cast.len()]);
            for agent in turn {
                compare_keys(module, players, agent).map_err(at)?;
                compare_nodes(module, players, agent).map_err(at)?;
            }
        }
        agree(players, || "the list of groups".into(), |engine| engine.groups()).map_err(at)?;
        if has_claims {
            compare_claims(module, players).map_err(at)?;
        }
        if number + 1 == script.len() {
            cast.iter().try_for_each(|&agent| compare_keys(module, players, agent)).map_err(at)?;
        }
    }
    let [polled, woken] = [0, 1].map(|index| players[index].director.tally().ticks);
    Ok(Ticks { polled, woken, feats: players[0].director.tally().feats })
}

fn play(module: &Module, players: &mut [Player], step: &Step) -> Checked {
    let dt = if let Step::Tick(dt) = step { Some(*dt) } else { None };
    let mut expected: Option<Vec<Entry>> = None;
    for player in players {
        let log = player.director.play(step, &mut *player.engine);
        if let Some(expected) = expected.as_ref().filter(|&it| player.is_in_step() && *it != log) {
            return Err(contrast(module, [("the walker", expected), (&player.name, &log)]));
        }
        let audit = player.auditor.follow(&log, dt);
        audit.map_err(|broken| format!("{} broke guarantee {broken}", player.name))?;
        expected.get_or_insert(log);
    }
    Ok(())
}

/// Shows two logs from just before they part.
fn contrast(module: &Module, [(model, expected), (name, found)]: [(&str, &[Entry]); 2]) -> String {
    let from = expected.iter().zip(found).take_while(|(a, b)| a == b).count().saturating_sub(3);
    let show = |log: &[Entry]| -> String {
        let line = |entry: &Entry| match *entry {
            Entry::Called(agent, ref call, _) => {
                format!("    slot {}: {}\n", agent.slot, call.describe(module))
            }
            _ => format!("    {:.600}\n", format!("{entry:?}")),
        };
        log.iter().skip(from).take(8).map(line).collect()
    };
    format!("  {model}:\n{}  {name}:\n{}", show(expected), show(found))
}

/// Requires `look` to find the same in every one of `players`.
fn agree<T: PartialEq + Debug>(
    players: &[Player],
    what: impl Fn() -> String,
    look: impl Fn(&dyn Engine) -> T,
) -> Checked {
    let expected = look(&*players[0].engine);
    players[1..].iter().try_for_each(|player| match look(&*player.engine) {
        found if found == expected => Ok(()),
        found => Err(format!(
            "{} is {expected:?} for {}, but {found:?} for {}",
            what(),
            players[0].name,
            player.name
        )),
    })
}

/// The tree that `agent` has in the walker; the first if it is stale.
fn tree_of(module: &Module, players: &[Player], agent: Agent) -> TreeId {
    players[0].engine.tree_of(agent).map_or(TreeId(0), |name| tree_named(module, &name))
}

fn compare_claims(module: &Module, players: &[Player]) -> Checked {
    let agents = players[0].director.cast().chain(players[0].director.replaced());
    let things = Vec::from_iter(inspector::fixed_things(module).chain(agents.map(Thing::Agent)));
    agree(
        players,
        || "the list of things, holders and waiters".into(),
        |engine| {
            let lines = things.iter().zip(engine.claimants(&things));
            Vec::from_iter(lines.filter(|(_, line)| line.iter().any(|agents| !agents.is_empty())))
        },
    )
}

fn compare_keys(module: &Module, players: &[Player], agent: Agent) -> Checked {
    agree(players, || format!("the tree of slot {}", agent.slot), |engine| engine.tree_of(agent))?;
    agree(
        players,
        || format!("the group of slot {}", agent.slot),
        |engine| engine.group_of(agent),
    )?;
    let own = tree_of(module, players, agent);
    let in_crowd = |&key: &KeyId| match module.keys[key].home {
        Home::Private(tree) => tree == own || tree == TreeId(0),
        Home::Agent | Home::Shared => true,
        Home::Group | Home::Host => false,
    };
    module.keys.ids().filter(in_crowd).try_for_each(|key| {
        let what = || format!("`{}` of slot {}", module.keys[key].name, agent.slot);
        match module.keys[key].capacity() {
            Some(_) => agree(players, what, |engine| engine.read_list(agent, key)),
            None => agree(players, what, |engine| engine.read(agent, key)),
        }
    })
}

/// The drives must agree on all that they know of a node. The walker records no past results, so
/// it is only asked what is running.
fn compare_nodes(module: &Module, players: &[Player], agent: Agent) -> Checked {
    let nodes = &module.trees[tree_of(module, players, agent)].nodes;
    nodes.ids().try_for_each(|node: NodeId| {
        let what =
            || format!("node {} ({}) of slot {}", node.0, nodes[node].kind.keyword(), agent.slot);
        agree(&players[..2], what, |engine| {
            engine.state(agent, node).filter(|&status| status == Status::Running)
        })?;
        agree(&players[1..], what, |engine| engine.state(agent, node))
    })
}
