//! The warriors on bevy_behave.
//!
//! Its trees have no reactive guards: an action runs until the game ends it. So a system ends just
//! those actions that a changed warrior no longer wants, and no other tree is ticked. The plugin is
//! synchronous, so that the next action starts in the same frame, as on Treeherd.

use bevy_behave::prelude::*;
// Bevy's derives name this crate, and here it must be the older one.
use bevy18::ecs as bevy_ecs;
use bevy18::prelude::*;
use bevy18::time::TimePlugin;

use crate::workload::{Contender, Deed, Report, Stage, Warrior, Write};

const LOW_HEALTH: i32 = 500;

/// How an action is written.
#[derive(Clone, Copy)]
pub enum Form {
    /// As an entity that the tree spawns, which is what its manual shows for lasting work.
    Tasks,
    /// As a trigger that is answered only when the action ends, which spawns nothing.
    Triggers,
}

#[derive(Resource)]
struct Game(Stage<Entity>);

#[derive(Component)]
struct Keys(Warrior);

/// A warrior's action, and the means to end it.
#[derive(Component)]
struct Current(Option<(Deed, BehaveCtx)>);

#[derive(Component, Clone)]
struct Perform(Deed);

#[derive(Clone)]
struct Test(fn(&Warrior) -> bool);

pub fn app(agents: usize, form: Form) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .add_plugins(BehavePlugin::new(PreUpdate).with_synchronous())
        .add_systems(First, write)
        .add_systems(PreUpdate, interrupt.before(BehaveSet))
        .add_observer(answer);
    match form {
        Form::Tasks => app.add_systems(Update, start_tasks),
        Form::Triggers => app.add_observer(start_trigger),
    };
    let tree = tree(form);
    let warrior = |_| (Keys(Warrior::NEW), Current(None), children![tree.clone()]);
    let world = app.world_mut();
    let warriors = (0..agents).map(warrior).map(|warrior| world.spawn(warrior).id()).collect();
    app.insert_resource(Game(Stage::new(warriors)));
    app
}

fn tree(form: Form) -> BehaveTree {
    let perform = |deed| match form {
        Form::Tasks => Behave::spawn(Perform(deed)),
        Form::Triggers => Behave::trigger(Perform(deed)),
    };
    BehaveTree::new(behave! {
        Behave::Forever => {
            Behave::IfThen => {
                Behave::trigger(Test(|it| it.has_target)),
                Behave::IfThen => {
                    Behave::trigger(Test(|it| it.health < LOW_HEALTH)),
                    perform(Deed::RunAway),
                    Behave::IfThen => {
                        Behave::trigger(Test(|it| it.is_angry)),
                        perform(Deed::CrazyAttack),
                        perform(Deed::Attack),
                    },
                },
                Behave::IfThen => {
                    Behave::trigger(Test(|it| it.is_alert)),
                    perform(Deed::Alert),
                    perform(Deed::Patrol),
                },
            }
        }
    })
}

fn is_still_wanted(deed: Deed, it: &Warrior) -> bool {
    match deed {
        Deed::Patrol => !it.has_target && !it.is_alert,
        Deed::Alert => !it.has_target && it.is_alert,
        Deed::RunAway => it.has_target && it.health < LOW_HEALTH,
        Deed::CrazyAttack => it.has_target && it.health >= LOW_HEALTH && it.is_angry,
        Deed::Attack => it.has_target && it.health >= LOW_HEALTH && !it.is_angry,
    }
}

fn write(game: Res<Game>, mut warriors: Query<&mut Keys>) -> Result {
    for &(entity, change) in &game.0.writes {
        warriors.get_mut(entity)?.0.apply(change);
    }
    Ok(())
}

fn interrupt(
    warriors: Query<(Entity, &Keys, &Current), Changed<Keys>>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    warriors.iter().for_each(|(entity, keys, current)| {
        if let Some((deed, ctx)) = &current.0
            && !is_still_wanted(*deed, &keys.0)
        {
            game.0.journal.push((entity, *deed, Report::Abort));
            commands.trigger(ctx.success());
        }
    });
}

fn answer(on: On<BehaveTrigger<Test>>, warriors: Query<&Keys>, mut commands: Commands) -> Result {
    let ctx = on.ctx();
    let holds = on.inner().0(&warriors.get(ctx.target_entity())?.0);
    commands.trigger(if holds { ctx.success() } else { ctx.failure() });
    Ok(())
}

fn start_tasks(
    tasks: Query<(&Perform, &BehaveCtx), Added<Perform>>,
    mut warriors: Query<&mut Current>,
    mut game: ResMut<Game>,
) -> Result {
    tasks.iter().try_for_each(|(task, ctx)| start(task, ctx, &mut warriors, &mut game))
}

fn start_trigger(
    on: On<BehaveTrigger<Perform>>,
    mut warriors: Query<&mut Current>,
    mut game: ResMut<Game>,
) -> Result {
    start(on.inner(), on.ctx(), &mut warriors, &mut game)
}

fn start(
    &Perform(deed): &Perform,
    ctx: &BehaveCtx,
    warriors: &mut Query<&mut Current>,
    game: &mut Game,
) -> Result {
    warriors.get_mut(ctx.target_entity())?.0 = Some((deed, *ctx));
    game.0.journal.push((ctx.target_entity(), deed, Report::Start));
    Ok(())
}

impl Contender for App {
    fn prepare(&mut self, writes: &[Write]) {
        self.world_mut().resource_mut::<Game>().0.prepare(writes);
    }

    fn update(&mut self) {
        App::update(self);
    }

    fn checksum(&mut self) -> u64 {
        self.world_mut().resource_mut::<Game>().0.take_checksum()
    }
}
