//! Values and times that are strange, but no error.

use std::ptr::null;

use treeherd_c::*;

use crate::support::*;

fn tick_for(game: &Game, nanoseconds: i64) -> Vec<String> {
    let mut frame = sized();
    ok(unsafe { treeherd_tick(game.crowd, nanoseconds, null(), &mut frame) });
    game.lines(&frame)
}

#[test]
fn nan_and_infinity_are_kept_and_compared_however_they_are_written() {
    let ways: [fn(&Game, Key, f32) -> Code; 4] = [
        |game, key, x| treeherd_set(game.crowd, game.agent, key, float(x)),
        |game, key, x| unsafe {
            treeherd_set_many(game.crowd, &Write { agent: game.agent, key, value: float(x) }, 1)
        },
        |game, key, x| unsafe {
            let write = PackedWrite { agent: game.agent, key: 0, value: Word { float32: x } };
            treeherd_set_packed(game.crowd, &PackedKey { key, r#type: Type::FLOAT }, 1, &write, 1)
        },
        |game, key, x| unsafe {
            treeherd_set_column(game.crowd, key, Type::FLOAT, (&raw const x).cast(), 1)
        },
    ];
    for write in ways {
        let game = Game::new(
            "blackboard { x: float } action High action Low action Neither
             tree T { reactive selector { when x > 0.0 { High } when x <= 0.0 { Low } Neither } }",
        );
        for (x, action) in [(f32::INFINITY, "High"), (f32::NAN, "Neither"), (-f32::INFINITY, "Low")]
        {
            ok(write(&game, game.key("x"), x));
            game.tick();
            assert_eq!(game.running(action).len(), 1, "{x}");
            assert_eq!(game.get(game.agent, "x"), format!("{x:?}"));
            ok(write(&game, game.key("x"), x));
            assert_eq!(game.frame(null()).ticks, 0, "the same {x} again wakes nobody");
        }
    }
}

#[test]
fn a_frame_of_no_time_ticks_but_ends_no_wait() {
    let game = Game::new("instant A action B tree T { A wait 1ms B }");
    assert_eq!(tick_for(&game, 0), ["call A"]);
    assert!(tick_for(&game, 0).is_empty());
    assert_eq!(tick_for(&game, 1_000_000), ["start B"]);
}

#[test]
fn the_longest_frame_is_one_tick_and_the_crowd_runs_on() {
    let game = Game::new("action A instant B tree T { wait 1s A wait 1s B running }");
    game.tick();
    assert_eq!(tick_for(&game, i64::MAX), ["start A"]);
    ok(treeherd_finish(game.crowd, game.running("A")[0], Status::SUCCESS));
    assert!(tick_for(&game, i64::MAX).is_empty());
    assert!(tick_for(&game, 999_999_999).is_empty(), "the clock is still exact");
    assert_eq!(tick_for(&game, 1), ["call B"]);
}
