//! Every type, one at a time, in batches and in columns.

use treeherd_c::*;

use crate::support::*;

const KEYS: &str = "
    enum Mood { Calm, Cross }
    blackboard {
        b: bool, i: int, f: float, l: long, d: double, t: duration
        s: string, h: handle, v2: vec2, v3: vec3, e: Mood
    }
    action A action B
    tree T { when b { A } else { B } }";

fn samples(game: &Game) -> [(&'static str, Value, String); 11] {
    let text = game.intern("héllo");
    [
        ("b", truth(0x100), "true".into()),
        ("i", int(-3), "-3".into()),
        ("f", float(1.5), "1.5".into()),
        ("l", value(Type::LONG, |data| data.int64 = -1 << 40), "-1099511627776L".into()),
        ("d", value(Type::DOUBLE, |data| data.float64 = 0.1), "0.1D".into()),
        ("t", value(Type::DURATION, |data| data.nanoseconds = -5), "-5ns".into()),
        ("s", value(Type::STRING, |data| data.string_id = text), format!("string {}", text.0)),
        ("h", value(Type::HANDLE, |data| data.handle = 1 << 40), "#1099511627776".into()),
        ("v2", value(Type::VEC2, |data| data.xy = [1.0, 2.0]), "[1.0, 2.0]".into()),
        ("v3", value(Type::VEC3, |data| data.xy = [1.0, 2.0]), "[1.0, 2.0, 9.0]".into()),
        ("e", value(Type::ENUM, |data| data.variant = 1), "variant 1".into()),
    ]
}

fn set_many(game: &Game, writes: &[Write]) -> Code {
    unsafe { treeherd_set_many(game.crowd, writes.as_ptr(), writes.len()) }
}

#[test]
fn every_type_comes_back_as_it_went_in() {
    let game = Game::new(KEYS);
    let (other, samples) = (game.spawn(1)[0], samples(&game));
    let writes = samples.each_ref().map(|&(key, value, _)| (game.key(key), value));
    ok(set_many(&game, &writes.map(|(key, value)| Write { agent: other, key, value })));
    for (key, value, shown) in samples {
        ok(treeherd_set(game.crowd, game.agent, game.key(key), value));
        assert_eq!([game.get(game.agent, key), game.get(other, key)], [&*shown; 2]);
    }
    assert_eq!(game.tick(), ["start A"; 2]);
}

#[test]
fn every_type_has_a_packed_column() {
    let game = Game::new(KEYS);
    let other = game.spawn(1)[0];
    for ((name, value, shown), width) in
        samples(&game).into_iter().zip([1, 4, 4, 8, 8, 8, 4, 8, 8, 12, 4])
    {
        let (crowd, key, ty) = (game.crowd, game.key(name), value.r#type);
        ok(treeherd_set(crowd, game.agent, key, value));
        let mut column = [u64::MAX; 4];
        ok(unsafe { treeherd_read_column(crowd, key, ty, column.as_mut_ptr().cast(), 2) });
        let (used, rest) = bytemuck::bytes_of_mut(&mut column).split_at_mut(2 * width);
        assert!(rest.iter().all(|&byte| byte == 0xFF), "`{name}` wrote too far");
        used.rotate_left(width);
        ok(unsafe { treeherd_set_column(crowd, key, ty, column.as_ptr().cast(), 2) });
        assert_eq!(game.get(other, name), shown);
        assert_ne!(game.get(game.agent, name), shown);
    }
}

#[test]
fn a_column_is_checked_and_any_byte_but_zero_is_true() {
    let game = Game::new(KEYS);
    game.spawn(2);
    let set = |key, ty, values: &[u32], count| unsafe {
        treeherd_set_column(game.crowd, game.key(key), ty, values.as_ptr().cast(), count)
    };
    ok(set("b", Type::BOOL, &[u32::from_ne_bytes([2, 0, 0x80, 0])], 3));
    assert_eq!(game.tick(), ["start A", "start B", "start A"]);
    fails(set("i", Type::FLOAT, &[0; 3], 3), Code::WRONG_TYPE, "`i` is of type int, not float");
    fails(set("i", Type(99), &[0; 3], 3), Code::WRONG_TYPE, "numbered 99");
    fails(set("i", Type::INT, &[0; 3], 2), Code::INVALID, "takes 3 values");
    fails(set("e", Type::ENUM, &[0, 2, 0], 3), Code::INVALID, "no variant number 2");
}

/// The VM takes a few writes, many writes and a dense batch in three different ways.
#[test]
fn a_bad_write_is_named_and_stops_no_other() {
    let stranger = Game::with(KEYS, Options { tag: 1, ..sized() }).agent;
    for count in [4, 300, 5000] {
        let game = Game::new(KEYS);
        let (agents, key) = (game.spawn(count), game.key("i"));
        let good = Write { agent: agents[2], key, value: int(1) };
        let variant = value(Type::ENUM, |data| data.variant = 2);
        let bad = [
            (Write { agent: AgentId::default(), ..good }, Code::NULL, "the agent is null"),
            (Write { agent: stranger, ..good }, Code::STALE, "the agent in slot 0"),
            (Write { key: Key::default(), ..good }, Code::NULL, "the key is null"),
            (Write { key: Key { bits: !key.bits }, ..good }, Code::STALE, "the handle matches"),
            (Write { value: truth(1), ..good }, Code::WRONG_TYPE, "`i` is of type int, not bool"),
            (Write { value: value(Type(77), |_| ()), ..good }, Code::WRONG_TYPE, "no key or field"),
            (
                Write { key: game.key("e"), value: variant, ..good },
                Code::INVALID,
                "the enum of `e`",
            ),
        ];
        for (round, (write, code, words)) in (1..).zip(bad) {
            let mut writes =
                Vec::from_iter(agents.iter().map(|&agent| Write { agent, key, value: int(round) }));
            writes[2] = write;
            fails(set_many(&game, &writes), code, &format!("item 2 of the batch: {words}"));
            let found = [1, 2, count - 1].map(|at| game.get(agents[at], "i"));
            assert_eq!(found, [round, 0, round].map(|number| number.to_string()));
        }
    }
}

#[test]
fn strings_are_interned_read_and_released() {
    let game = Game::with(KEYS, Options { max_strings: 1, ..sized() });
    let (crowd, id) = (game.crowd, game.intern("héllo"));
    let text =
        |to, room, count: Option<&mut _>| unsafe { treeherd_text(crowd, id, to, room, count) };
    assert_eq!((string(listed(text)), game.intern("")), ("héllo".into(), StringId(0)));

    let (mut short, mut count) = (vec![1; 2], std::mem::MaybeUninit::uninit());
    fails(text(short.as_mut_ptr(), 2, Some(&mut count)), Code::TOO_SMALL, "7 are needed");
    assert_eq!(string(short), "h");

    let intern = |bytes: &[u8]| unsafe {
        let mut id = std::mem::MaybeUninit::uninit();
        treeherd_intern(crowd, bytes.as_ptr().cast(), bytes.len(), Some(&mut id))
    };
    fails(intern(b"more"), Code::FULL, "already holds 1");
    fails(intern(b"a\xFF"), Code::INVALID, "not UTF-8, from byte 1");
    ok(treeherd_release(crowd, id));
    fails(text(std::ptr::null_mut(), 0, Some(&mut count)), Code::STALE, "released");
}
