//! The rival: the game works out what each unit perceives, and hands over only the answers.

use treeherd_battle::{Kind, Senses, Troop, Vec2, tree};
use treeherd_compiler::Compiler;
use treeherd_vm::typed::Out;
use treeherd_vm::{AgentId, Call, Crowd, Data, Error, Key, Program};

use super::perception::{self, Eyes, Rules};
use crate::engines::vm::{key, shared};

/// `horde.bt` is first so that its declarations stay where the game's bindings find them fastest.
const FILES: [(&str, &str); 2] = [
    ("examples/horde.bt", include_str!("../../../../examples/horde.bt")),
    ("benches/src/workloads/horde/flags.bt", include_str!("flags.bt")),
];

/// The horde's program, with the trees of `flags.bt` added.
pub(super) fn program() -> Program {
    let mut read = |path: &str| {
        let file = FILES.iter().find(|file| file.0 == path).ok_or("it is not built in")?;
        Ok::<_, String>(file.1.as_bytes().to_vec())
    };
    let bytes = Compiler::new().compile(&FILES.map(|file| file.0), &mut read).into_bytes();
    let bytes = bytes.unwrap_or_else(|error| panic!("a workload does not compile:\n{error}"));
    let program = Program::load(&bytes).expect("the compiler's output loads");
    assert_eq!(key::<f32>(&program, "hp").index(), tree::keys::HP.index());
    program
}

/// A key, and the column in which its values are computed. The four kinds take turns with it.
struct Column<T> {
    key: Key<T>,
    values: Vec<T>,
}

impl<T: Data + Default> Column<T> {
    fn new(program: &Program, name: &str) -> Self {
        Self { key: key(program, name), values: Vec::new() }
    }

    /// Room for a value for each of the crowd's slots.
    fn room(&mut self, crowd: &Crowd) -> &mut [T] {
        if self.values.len() < crowd.slots() {
            self.values.resize(crowd.slots(), T::default());
        }
        &mut self.values[..crowd.slots()]
    }

    fn hand_over(&self, crowd: &mut Crowd) -> Result<(), Error> {
        crowd.set_column(self.key, &self.values[..crowd.slots()])
    }
}

pub(super) struct Flags {
    rules: Rules,
    sees: Column<bool>,
    in_reach: Column<bool>,
    sees_player: Column<bool>,
    danger: Column<f32>,
    patient_near: Column<f32>,
}

impl Flags {
    pub fn new(program: &Program) -> Self {
        let crowd = Crowd::new(program, "ZombieFlags").expect("a declared tree");
        let constant = |name| crowd.get_shared(shared(program, name)).expect("a declared key");
        Self {
            rules: Rules {
                zombie_sight: constant("zombie_sight"),
                human_sight: constant("human_sight"),
                cone_edge: constant("cone_edge"),
                medic_range: constant("medic_range"),
            },
            sees: Column::new(program, "sees"),
            in_reach: Column::new(program, "within_reach"),
            sees_player: Column::new(program, "sees_player"),
            danger: Column::new(program, "threat"),
            patient_near: Column::new(program, "patient_nearness"),
        }
    }
}

impl Senses for Flags {
    fn tree(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::Zombie => "ZombieFlags",
            Kind::Soldier => "SoldierFlags",
            Kind::Medic => "MedicFlags",
            Kind::Civilian => "CivilianFlags",
        }
    }

    /// These trees read neither `eyesight` nor `reach`.
    fn introduce(&self, _: &Troop, _: AgentId, _: &mut Crowd) -> Result<(), Error> {
        Ok(())
    }

    fn hand_over(
        &mut self,
        kind: Kind,
        troop: &Troop,
        player: Vec2,
        crowd: &mut Crowd,
    ) -> Result<(), Error> {
        let Self { rules, sees, in_reach, sees_player, danger, patient_near } = self;
        match kind {
            Kind::Zombie => {
                let flags = (sees.room(crowd), in_reach.room(crowd), sees_player.room(crowd));
                perception::zombies(*rules, troop, player, flags.0, flags.1, flags.2);
                [sees, in_reach, sees_player].iter().try_for_each(|it| it.hand_over(crowd))
            }
            Kind::Soldier => {
                perception::soldiers(*rules, troop, sees.room(crowd), in_reach.room(crowd));
                [sees, in_reach].iter().try_for_each(|it| it.hand_over(crowd))
            }
            Kind::Medic => {
                perception::medics(*rules, troop, danger.room(crowd), patient_near.room(crowd));
                [danger, patient_near].iter().try_for_each(|it| it.hand_over(crowd))
            }
            Kind::Civilian => {
                perception::civilians(*rules, troop, sees.room(crowd));
                sees.hand_over(crowd)
            }
        }
    }

    /// The rest of this tick must see the new target, as it does with perception in the trees.
    fn retarget(
        &self,
        kind: Kind,
        troop: &Troop,
        call: &mut Call<'_>,
        _: Out<[f32; 2]>,
    ) -> Result<(), Error> {
        let slot = call.agent().slot();
        let eyes = Eyes::new(self.rules, troop, slot + 1);
        let sight = match kind {
            Kind::Medic => return call.set(self.danger.key, eyes.danger(slot)),
            Kind::Zombie => self.rules.zombie_sight,
            Kind::Soldier | Kind::Civilian => self.rules.human_sight,
        };
        if kind != Kind::Civilian {
            call.set(self.in_reach.key, eyes.in_reach(slot))?;
        }
        call.set(self.sees.key, eyes.sees_target(slot, sight))
    }
}
