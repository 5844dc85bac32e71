//! The declarations of a program that has errors, in the form that a scenario is read against.

use treeherd_compiler::analysis::{Analysis, Symbol, SymbolKind, SymbolType, ValueType};
use treeherd_vm::format::limits::LIST_ITEMS;
use treeherd_vm::format::{
    EnumDef, EventDef, Field, Home, Id, KeyDef, KeyShape, LeafDef, LeafKind, Module, Param,
    Passing, Raw, Table, TreeDef,
};
use treeherd_vm::{Enum, Nanos, Type};

/// Nothing has been inlined, so every tree is a root with no nodes, and a private key's path is
/// only `Tree.key`. The module is not one that the VM would run.
pub fn module(analysis: &Analysis) -> Module {
    let of_kind = |kind| analysis.symbols().iter().filter(move |it| it.kind == kind);
    let enums = Vec::from_iter(of_kind(SymbolKind::Enum).map(|it| it.id));
    let ty = |symbol: &Symbol| match symbol.ty {
        Some(SymbolType::Value(ty) | SymbolType::List(ty)) => match ty {
            ValueType::Builtin(ty) => ty,
            ValueType::Enum(id) => Type::Enum(Enum::at(enums.partition_point(|&it| it < id))),
            ValueType::Tree => Type::Enum(Enum::at(enums.len())),
        },
        Some(SymbolType::Timer) => Type::Duration,
        // No mistake in a value is reported against this module, so any type will do.
        Some(SymbolType::Node) | None => Type::Int,
    };
    let key = |symbol: &Symbol, home| {
        let tree = symbol.parent.map(|tree| format!("{}.", analysis[tree].name));
        let shape = match symbol.ty {
            Some(SymbolType::List(_)) => KeyShape::List { capacity: LIST_ITEMS as u32 },
            Some(SymbolType::Timer) => KeyShape::Timer,
            Some(SymbolType::Value(_) | SymbolType::Node) | None => KeyShape::Single,
        };
        let name = tree.unwrap_or_default() + &symbol.name;
        KeyDef { name, ty: ty(symbol), shape, home, initial: Raw::ZERO }
    };
    let param = |symbol: &Symbol| {
        let passing = match (symbol.is_out, matches!(symbol.ty, Some(SymbolType::List(_)))) {
            (false, false) => Passing::Value,
            (false, true) => Passing::List,
            (true, false) => Passing::Out,
            (true, true) => Passing::OutList,
        };
        Param { name: symbol.name.clone(), ty: ty(symbol), passing }
    };

    let mut module = Module::default();
    for symbol in analysis.symbols() {
        let (name, children) = (|| symbol.name.clone(), || analysis.children(symbol.id));
        let leaf = |kind| LeafDef { name: name(), kind, params: children().map(param).collect() };
        match symbol.kind {
            SymbolKind::Enum => {
                let variants = children().map(|it| it.name.clone()).collect();
                module.enums.add(EnumDef { name: name(), variants });
            }
            SymbolKind::Key | SymbolKind::PrivateKey | SymbolKind::Item => {
                module.keys.add(key(symbol, Home::Agent));
            }
            SymbolKind::SharedKey => _ = module.keys.add(key(symbol, Home::Shared)),
            SymbolKind::GroupKey => _ = module.keys.add(key(symbol, Home::Group)),
            SymbolKind::Property => _ = module.keys.add(key(symbol, Home::Host)),
            SymbolKind::Event => {
                let fields = children().map(|it| Field { name: it.name.clone(), ty: ty(it) });
                module.events.add(EventDef { name: name(), fields: fields.collect() });
            }
            SymbolKind::Action => _ = module.leaves.add(leaf(LeafKind::Action)),
            SymbolKind::Instant => _ = module.leaves.add(leaf(LeafKind::Instant)),
            // Every step that takes a condition takes a `cached` one.
            SymbolKind::Condition => _ = module.leaves.add(leaf(LeafKind::CachedCondition)),
            SymbolKind::Tree => {
                module.trees.add(TreeDef {
                    name: name(),
                    every: Nanos(0),
                    nodes: Table::default(),
                });
            }
            SymbolKind::Variant
            | SymbolKind::Constant
            | SymbolKind::Let
            | SymbolKind::Field
            | SymbolKind::Parameter
            | SymbolKind::Block
            | SymbolKind::Label => {}
        }
    }
    let trees = module.trees.iter().map(|tree| tree.name.clone());
    let variants = ["none".to_owned()].into_iter().chain(trees).collect();
    module.enums.add(EnumDef { name: EnumDef::TREES.to_owned(), variants });
    module
}
