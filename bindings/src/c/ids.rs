//! The struct of ids, and the function that fills it. Ids are looked up and not written down, since
//! their numbers may differ between releases of the library.

use treeherd_vm::{KeyKind, ParamInfo, Passing, Program, Type};

use super::names::{Globals, members};
use super::text::{literal, quote};
use crate::code::{Code, emit, listed};
use crate::names::Case;

pub struct Names {
    ids: String,
    bind: String,
    leaf: String,
    leaf_of: String,
    no_leaf: String,
    leaves: Vec<String>,
}

impl Names {
    pub fn new(program: &Program, globals: &mut Globals) -> Self {
        let leaves = program.leaves().map(|info| format!("leaf {}", info.name()));
        Self {
            ids: globals.one(Case::Camel, "ids"),
            bind: globals.one(Case::Snake, "bind"),
            leaf: globals.one(Case::Camel, "leaf"),
            leaf_of: globals.one(Case::Snake, "leaf of"),
            no_leaf: globals.one(Case::Screaming, "no leaf"),
            leaves: globals.each(Case::Screaming, leaves),
        }
    }
}

/// One of the structs inside the struct of ids.
struct Group<'a> {
    member: &'static str,
    /// The id's type, without `Treeherd`.
    id: &'static str,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    name: &'a str,
    doc: &'a str,
    ty: Option<Type>,
}

impl Group<'_> {
    fn named(&self) -> impl Iterator<Item = (&Entry<'_>, String)> {
        self.entries.iter().zip(members(self.entries.iter().map(|entry| entry.name)))
    }
}

fn groups(program: &Program) -> Vec<Group<'_>> {
    let keys = |member, id, kind| {
        let keys = program.keys().filter(|key| key.kind() == kind && !key.is_internal());
        let entries =
            keys.map(|key| Entry { name: key.name(), doc: key.doc(), ty: Some(key.ty()) });
        Group { member, id, entries: entries.collect() }
    };
    let events =
        program.events().map(|info| Entry { name: info.name(), doc: info.doc(), ty: None });
    let mut groups = vec![
        keys("keys", "Key", KeyKind::Blackboard),
        keys("shared", "Shared", KeyKind::Shared),
        keys("properties", "Property", KeyKind::Property),
        Group { member: "events", id: "Event", entries: events.collect() },
    ];
    groups.retain(|group| !group.entries.is_empty());
    groups
}

pub fn write(code: &mut Code, program: &Program, names: &Names) {
    let (Names { ids, leaf, leaf_of, no_leaf, leaves, .. }, groups) = (names, groups(program));
    emit!(code, "\n// The actions, instants and conditions.\ntypedef enum {leaf} {{");
    for (info, constant) in program.leaves().zip(leaves) {
        quote(code, info.doc());
        emit!(code, "{constant},");
    }
    emit!(code, "// A leaf that this header does not know.\n{no_leaf}\n}} {leaf};");

    emit!(code, "\n// The ids of all that the program declares.\ntypedef struct {ids} {{");
    for group in &groups {
        code.lines("struct {");
        for (entry, member) in group.named() {
            quote(code, entry.doc);
            emit!(code, "Treeherd{} {member};", group.id);
        }
        emit!(code, "}} {};", group.member);
    }
    emit!(code, "TreeherdLeaf leaves[{no_leaf} + 1];\n}} {ids};");
    bind(code, program, names, &groups);

    emit!(
        code,
        "
        // Which leaf a notice or a call is for, to `switch` on. It is right across reloads too.
        static inline {leaf} {leaf_of}(const {ids} *ids, TreeherdLeaf leaf) {{
            size_t at = treeherd_leaf_index(leaf), count = {no_leaf};
            if (at >= count || !treeherd_same_leaf(ids->leaves[at], leaf)) {{
                at = 0;
                while (at != count && !treeherd_same_leaf(ids->leaves[at], leaf)) at++;
            }}
            return ({leaf})at;
        }}"
    );
}

fn bind(code: &mut Code, program: &Program, names: &Names, groups: &[Group<'_>]) {
    let Names { ids, bind, leaves, .. } = names;
    emit!(
        code,
        "
        // Looks up every id, and checks that `program` declares what this header says. If it does
        // not, `ids` is left as it was. Call it before reloading a program, too.
        static inline TreeherdCode {bind}(TreeherdProgram program, {ids} *ids) {{
            TreeherdCode code = TREEHERD_CODE_OK;
            {ids} found;
            memset(&found, 0, sizeof found);
            (void)program;"
    );
    for all @ Group { member: group, id, .. } in groups {
        let find = id.to_lowercase();
        for (entry, member) in all.named() {
            let ty = entry.ty.map_or(String::new(), |ty| format!("{}, ", type_constant(ty)));
            let (name, place) = (literal(entry.name), format!("&found.{group}.{member}"));
            attempt(code, &format!("treeherd_find_{find}(program, {name}, {ty}{place})"));
        }
    }
    for (info, constant) in program.leaves().zip(leaves) {
        let name = literal(info.name());
        attempt(code, &format!("treeherd_find_leaf(program, {name}, &found.leaves[{constant}])"));
        expect(code, "params", info.name(), "TreeherdParam", info.params().map(param).collect());
    }
    for info in program.events() {
        expect(code, "fields", info.name(), "TreeherdParam", info.fields().map(param).collect());
    }
    for info in program.enums() {
        expect(
            code,
            "variants",
            info.name(),
            "char *const",
            info.variants().map(literal).collect(),
        );
    }
    code.lines("if (!code) *ids = found;\nreturn code;\n}");
}

fn attempt(code: &mut Code, call: &str) {
    emit!(code, "if (!code) code = {call};");
}

fn expect(code: &mut Code, what: &str, name: &str, item: &str, items: Vec<String>) {
    let (call, count) = (format!("treeherd_expect_{what}(program, {}", literal(name)), items.len());
    if items.is_empty() {
        return attempt(code, &format!("{call}, NULL, 0)"));
    }
    emit!(code, "if (!code) {{\nstatic const {item} {what}[] = {{{}}};", listed(items));
    emit!(code, "code = {call}, {what}, {count});\n}}");
}

fn param(param: ParamInfo<'_>) -> String {
    let passing = match param.passing() {
        Passing::Out => "OUT",
        Passing::List => "LIST",
        _ => "VALUE",
    };
    let (name, ty) = (literal(param.name()), type_constant(param.ty()));
    format!("{{{name}, {ty}, TREEHERD_PASSING_{passing}}}")
}

fn type_constant(ty: Type) -> String {
    format!("TREEHERD_TYPE_{}", ty.to_string().to_uppercase())
}
