//! Listing what a program declares, and passing its handles around as numbers.

use treeherd_vm::{Error, Key, KeyKind, LeafKind, Passing, Shared, StringId, Type, Value};

use crate::support::Scene;

const TEXT: &str = "
/// How it feels.
enum Mood { Calm, Cross }
blackboard {
    /// Out of 100.
    health: int = 7
    mood: Mood
}
shared { night: bool }
property speed: float
/// Ouch.
event Hit(damage: int)
/// Looks around.
action Find(near: list<int>, out mood: Mood, radius: float) updates
tree Guard {
    blackboard { stop: int }
    when !night && !Hit && speed > 0.5 && stop < health { Find([1], mood, 2.0) }
}";

#[test]
fn declarations_are_listed_with_their_types_and_docs() {
    let program = treeherd_tests::compile(TEXT);
    let mood = program.enums().next().unwrap();
    assert_eq!((mood.name(), mood.doc()), ("Mood", "How it feels."));
    assert!(mood.variants().eq(["Calm", "Cross"]));

    let keys = program.keys().map(|k| (k.name(), k.ty(), k.kind(), k.private_to(), k.doc()));
    assert_eq!(
        Vec::from_iter(keys),
        [
            ("health", Type::Int, KeyKind::Blackboard, None, "Out of 100."),
            ("mood", Type::Enum(mood.id()), KeyKind::Blackboard, None, ""),
            ("night", Type::Bool, KeyKind::Shared, None, ""),
            ("speed", Type::Float, KeyKind::Property, None, ""),
            ("Guard.stop", Type::Int, KeyKind::Blackboard, Some("Guard"), ""),
        ]
    );

    let hit = program.events().next().unwrap();
    assert_eq!((hit.name(), hit.doc(), Ok(hit.event())), ("Hit", "Ouch.", program.event("Hit")));
    assert!(hit.fields().map(|field| (field.name(), field.ty())).eq([("damage", Type::Int)]));

    let find = program.leaves().next().unwrap();
    assert_eq!((find.kind(), find.doc()), (LeafKind::UpdatingAction, "Looks around."));
    assert_eq!(Ok(find.leaf()), program.leaf(find.name()));
    let passing = [("near", Passing::List), ("mood", Passing::Out), ("radius", Passing::Value)];
    assert!(find.params().map(|param| (param.name(), param.passing())).eq(passing));
}

#[test]
fn a_handle_from_bits_is_checked_like_any_other() {
    let Scene { program, mut crowd, agents, .. } = Scene::new(TEXT, 1);
    let health = program.key::<i32>("health").unwrap().to_bits();
    let night = program.shared::<bool>("night").unwrap().to_bits();
    assert_eq!(crowd.get(agents[0], Key::from_bits(health)), Ok(Value::Int(7)));
    assert_eq!(crowd.get(agents[0], Key::from_bits(health).typed::<i32>().unwrap()), Ok(7));
    assert_eq!(Key::from_bits(health).typed::<f32>(), None);

    for bits in [0, u64::MAX, night, health ^ 1 << 20] {
        assert_eq!(crowd.get(agents[0], Key::from_bits(bits)), Err(Error::StaleHandle));
    }
    assert_eq!(crowd.set_shared(Shared::from_bits(health), Value::Int(1)), Err(Error::StaleHandle));

    let id = crowd.intern("gate").unwrap().to_bits();
    assert_eq!(crowd.text(StringId::from_bits(id)), Some("gate"));
    assert_eq!(crowd.text(StringId::from_bits(id + 1)), None);
}
