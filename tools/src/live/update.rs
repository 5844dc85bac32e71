//! What the page is told. `view/page/live/game.js` has the same types.

use serde::Serialize;
use treeherd_live::protocol::BreakpointId;
use treeherd_vm::Type;
use treeherd_vm::format::{EnumDef, Home, Module};
use treeherd_vm::internals::recording::Recording;

use super::breakpoints::Breakpoint;
use super::pace::Pace;
use super::state::{Focus, State};
use super::tree::Tree;
use crate::notation::{key_type, type_name};
use crate::scenario::lexer::spelling;
use crate::view;
use crate::wording::printable;

/// What a page has already.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    /// The `change` of its latest update.
    pub change: u64,
    /// That of its latest update with a recording.
    pub recording: u64,
    /// Whether it wants no newer frames, because its user is looking at older ones.
    pub is_held: bool,
}

impl Seen {
    /// Whether the page needs no update.
    pub(super) fn is_all(self, state: &State) -> bool {
        self.change == state.change && !self.lacks_frames(state)
    }

    fn lacks_frames(self, state: &State) -> bool {
        self.recording < state.fed && (!self.is_held || self.recording < state.begun)
    }
}

/// An update, taken from the state. The slow part of writing it needs no lock.
pub struct Update {
    game: String,
    recording: Option<Recording>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Game<'a> {
    change: u64,
    begun: u64,
    name: &'a str,
    pace: Pace,
    problem: Option<&'a str>,
    crowds: Vec<Crowd<'a>>,
    chosen: Option<&'a str>,
    watched: &'a [u32],
    breakpoints: &'a [Breakpoint],
    /// Those that the game has.
    armed: &'a [BreakpointId],
    focus: Option<&'a Focus>,
    has_earlier: bool,
    /// Whether the game's tree is newer than any frame.
    is_ahead: bool,
    declarations: Declarations,
}

#[derive(Serialize)]
struct Crowd<'a> {
    name: &'a str,
    agents: u64,
}

/// What the page's forms are made from.
#[derive(Default, Serialize)]
struct Declarations {
    actions: Vec<String>,
    keys: Vec<Typed>,
    events: Vec<Event>,
}

#[derive(Serialize)]
struct Event {
    name: String,
    fields: Vec<Typed>,
}

/// A key, or a field of an event.
#[derive(Serialize)]
struct Typed {
    name: String,
    r#type: String,
    /// Its values, if it has only a few.
    choices: Vec<String>,
}

impl Update {
    pub fn new(state: &mut State, seen: Seen) -> Self {
        let recording = seen.lacks_frames(state).then(|| state.past.recording()).flatten();
        let (status, setup) = (state.status.as_ref(), state.shown_setup());
        let tree = state.tree.as_ref().map(|(tree, _)| tree);
        let crowds = status.iter().flat_map(|it| &it.crowds);
        let game = Game {
            change: state.change,
            begun: state.begun,
            name: status.map_or("", |it| &it.game),
            pace: if state.link.is_ok() { state.pacer.pace() } else { Pace::Disconnected },
            problem: state.link.as_ref().err().map(String::as_str),
            crowds: crowds.map(|it| Crowd { name: &it.name, agents: it.agents }).collect(),
            chosen: status.and_then(|it| it.chosen.as_deref()),
            watched: setup.map_or(&[], |it| &it.watched),
            breakpoints: setup.map_or(&[], |it| &it.breakpoints),
            armed: status.map_or(&[], |it| &it.breakpoints),
            focus: state.focus.as_ref(),
            has_earlier: state.earlier.is_some(),
            is_ahead: tree.zip(state.past.latest_shown()).is_some_and(|(now, it)| !now.is(it)),
            declarations: tree.map(Declarations::new).unwrap_or_default(),
        };
        Self { game: serde_json::to_string(&game).expect("it has no maps"), recording }
    }

    pub fn into_json(self) -> String {
        let recording = self.recording.map_or("null".to_owned(), |it| view::data(&it.into()));
        format!(r#"{{"game":{},"recording":{recording}}}"#, self.game)
    }
}

impl Declarations {
    fn new(tree: &Tree) -> Self {
        let module = tree.module();
        let actions = module.leaves.iter().filter(|leaf| leaf.kind.is_action());
        let keys = module.keys.iter().filter(|key| key.home != Home::Host && !key.is_internal());
        let keys = keys.map(|key| Typed {
            name: printable(&key.name).into(),
            r#type: key_type(module, key),
            choices: if key.capacity().is_none() { choices(module, key.ty) } else { Vec::new() },
        });
        let events = module.events.iter().map(|event| {
            let fields = event.fields.iter().map(|field| Typed {
                name: printable(&field.name).into(),
                r#type: type_name(module, field.ty),
                choices: choices(module, field.ty),
            });
            Event { name: printable(&event.name).into(), fields: fields.collect() }
        });
        Self {
            actions: actions.map(|leaf| leaf.name.clone()).collect(),
            keys: keys.collect(),
            events: events.collect(),
        }
    }
}

/// The values of a `bool` or an enum, as the page shows them.
fn choices(module: &Module, ty: Type) -> Vec<String> {
    if ty == Type::Bool {
        return vec!["true".to_owned(), "false".to_owned()];
    }
    let Type::Enum(id) = ty else { return Vec::new() };
    let EnumDef { name, variants, .. } = &module.enums[id];
    let prefix = if name == EnumDef::TREES { String::new() } else { format!("{name}.") };
    variants.iter().map(|variant| spelling(&format!("{prefix}{variant}"))).collect()
}
