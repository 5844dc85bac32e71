//! Writes in 16 bytes each.

use treeherd_c::*;

use crate::support::*;

const KEYS: &str = "
    enum Mood { Calm, Cross }
    blackboard { b: bool, i: int, f: float, e: Mood, l: long }
    action A action B
    tree T { when b { A } else { B } }";

const PACKED: [(&str, Type); 4] =
    [("e", Type::ENUM), ("i", Type::INT), ("f", Type::FLOAT), ("b", Type::BOOL)];

fn set(game: &Game, keys: &[(&str, Type)], writes: &[PackedWrite]) -> Code {
    let keys = keys.iter().map(|&(name, r#type)| PackedKey { key: game.key(name), r#type });
    let (keys, count) = (Vec::from_iter(keys), writes.len());
    unsafe { treeherd_set_packed(game.crowd, keys.as_ptr(), keys.len(), writes.as_ptr(), count) }
}

/// The VM takes a few writes, many writes and a dense batch in three different ways.
const COUNTS: [usize; 3] = [1, 100, 5000];

#[test]
fn each_word_is_read_as_its_keys_type_even_after_a_reload() {
    let values =
        [Word { variant: 1 }, Word { int32: -3 }, Word { float32: 1.5 }, Word { truth: 0x100 }];
    for (count, first_key) in COUNTS.into_iter().flat_map(|n| [(n, "b:"), (n, "x: int, b:")]) {
        let game = Game::new(KEYS);
        let (agents, moved) = (game.spawn(count), load(&KEYS.replace("b:", first_key)));
        ok(unsafe { treeherd_reload(game.crowd, moved, std::ptr::null_mut()) });
        let of =
            |&agent| (0..).zip(values).map(move |(key, value)| PackedWrite { agent, key, value });
        ok(set(&game, &PACKED, &Vec::from_iter(agents.iter().flat_map(of))));
        let found = PACKED.map(|(name, _)| game.get(agents[count - 1], name));
        assert_eq!(found, ["variant 1", "-3", "1.5", "true"]);
        game.frame(std::ptr::null());
        assert_eq!(game.running("A").len(), count);
    }
}

#[test]
fn a_bad_write_is_named_and_stops_no_other() {
    for count in COUNTS.map(|count| count + 2) {
        let game = Game::new(KEYS);
        let agents = game.spawn(count);
        let good = PackedWrite { agent: agents[1], key: 1, value: Word { int32: 7 } };
        ok(treeherd_despawn(game.crowd, game.agent));
        let bad = [
            (PackedWrite { agent: AgentId::default(), ..good }, Code::NULL, "the agent is null"),
            (PackedWrite { agent: game.agent, ..good }, Code::STALE, "the agent in slot 0"),
            (
                PackedWrite { key: 4, ..good },
                Code::INVALID,
                "its key is number 4, but `keys` has 4",
            ),
            (PackedWrite { key: 0, ..good }, Code::INVALID, "the enum of `e`"),
        ];
        for (int32, (write, code, words)) in (1..).zip(bad) {
            let of = |&agent| PackedWrite { agent, key: 1, value: Word { int32 } };
            let mut writes = Vec::from_iter(agents.iter().map(of));
            writes[1] = write;
            fails(set(&game, &PACKED, &writes), code, &format!("item 1 of the batch: {words}"));
            let found = [0, 1, count - 1].map(|at| game.get(agents[at], "i"));
            assert_eq!(found, [int32, 0, int32].map(|number| number.to_string()));
        }
    }
}

#[test]
fn a_key_of_the_wrong_type_refuses_the_batch() {
    let game = Game::new(KEYS);
    let write = [PackedWrite { agent: game.agent, key: 0, value: Word { int32: 7 } }];
    let with = |other| set(&game, &[("i", Type::INT), other], &write);
    fails(with(("f", Type::INT)), Code::WRONG_TYPE, "`keys[1]`: `f` is of type float, not int");
    fails(with(("l", Type::LONG)), Code::WRONG_TYPE, "can be packed, not long");
    assert_eq!(game.get(game.agent, "i"), "0");
}
