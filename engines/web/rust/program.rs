//! A verified file, and what it declares.

use serde_json::{Value as Json, json};
use treeherd_vm::{self as vm, KeyKind, KeyShape, LeafKind, ParamInfo, Passing, Position, Type};
use wasm_bindgen::prelude::*;

use crate::refusal::Result;

#[wasm_bindgen]
pub struct Program(pub(crate) vm::Program);

#[wasm_bindgen]
impl Program {
    #[wasm_bindgen(constructor)]
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Ok(Self(vm::Program::load(bytes)?))
    }

    /// The JSON of the fields of `Program`, in `src/program.ts`.
    pub fn declarations(&self) -> String {
        let program = &self.0;
        let enums = Vec::from_iter(program.enums());
        let type_name = |ty| match ty {
            Type::Enum(id) => {
                let at = enums.binary_search_by_key(&id, |it| it.id());
                at.map(|at| enums[at].name().to_owned()).unwrap_or_default()
            }
            _ => ty.to_string(),
        };
        let keys = program.keys().filter(|key| !key.is_internal()).map(|key| {
            let kind = match key.kind() {
                KeyKind::Shared => "shared",
                KeyKind::Group => "group",
                KeyKind::Property => "property",
                _ => "blackboard",
            };
            let (shape, capacity) = match key.shape() {
                KeyShape::Timer => ("timer", None),
                KeyShape::List { capacity } => ("list", Some(capacity)),
                _ => ("single", None),
            };
            json!({
                "name": key.name(),
                "type": type_name(key.ty()),
                "kind": kind,
                "shape": shape,
                "capacity": capacity,
                "privateTo": key.private_to(),
                "doc": key.doc(),
            })
        });
        let field = |it: ParamInfo| json!({ "name": it.name(), "type": type_name(it.ty()) });
        let events = program.events().map(|event| {
            let fields = Json::from_iter(event.fields().map(field));
            json!({ "name": event.name(), "fields": fields, "doc": event.doc() })
        });
        let param = |it: ParamInfo| {
            let passing = match it.passing() {
                Passing::List => "list",
                Passing::Out => "out",
                Passing::OutList => "out list",
                _ => "value",
            };
            json!({ "name": it.name(), "type": type_name(it.ty()), "passing": passing })
        };
        let leaves = program.leaves().map(|leaf| {
            let kind = match leaf.kind() {
                LeafKind::UpdatingAction => "updates",
                LeafKind::Instant => "instant",
                LeafKind::Condition => "condition",
                LeafKind::CachedCondition => "cached",
                _ => "action",
            };
            let params = Json::from_iter(leaf.params().map(param));
            json!({ "name": leaf.name(), "kind": kind, "params": params, "doc": leaf.doc() })
        });
        let enums = enums.iter().map(|it| {
            let variants = Json::from_iter(it.variants());
            json!({ "name": it.name(), "variants": variants, "doc": it.doc() })
        });
        let all = json!({
            "trees": Json::from_iter(program.trees()),
            "defaultTree": program.default_tree(),
            "keys": Json::from_iter(keys),
            "events": Json::from_iter(events),
            "leaves": Json::from_iter(leaves),
            "enums": Json::from_iter(enums),
        });
        all.to_string()
    }

    /// The JSON of `NodeInfo[]`, in `src/nodes.ts`.
    pub fn nodes(&self, tree: &str) -> Result<String> {
        let position =
            |at: Position| json!({ "file": at.file, "line": at.line, "column": at.column });
        let nodes = self.0.nodes(tree)?.map(|node| {
            json!({
                "parent": node.parent().map(|id| id.0),
                "keyword": node.keyword(),
                "name": node.name(),
                "label": node.label(),
                "position": node.position().map(position),
            })
        });
        Ok(Json::from_iter(nodes).to_string())
    }
}
