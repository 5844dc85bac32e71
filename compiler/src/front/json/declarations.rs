//! The top level of a file: imports, declarations, and the tree's own head.

use jsonc_parser::ast::Value;
use treeherd_vm::format::{Home, LeafKind};

use super::Reader;
use super::reader::Object;
use crate::diagnostic::Code;
use crate::front::{Outline, bt};
use crate::limits;
use crate::model::{
    Body, Enum, Expr, Header, Let, Model, Name, Signature, Tree, TypeName, Variable,
};

pub const DECLARATIONS: [&str; 13] = [
    "$schema",
    "imports",
    "enums",
    "constants",
    "lets",
    "blackboard",
    "shared",
    "group",
    "properties",
    "events",
    "actions",
    "instants",
    "conditions",
];
pub const TREE: [&str; 4] = ["interval", "parameters", "private", "nodes"];
pub const HEADER: [&str; 3] = ["name", "doc", "allow"];

impl Reader<'_, '_> {
    pub fn declarations(&mut self, document: &Value, model: &mut Model) -> Option<Outline> {
        let top = self.object(document, &[&DECLARATIONS[..], &HEADER, &TREE].concat())?;
        let (mut outline, errors_before) = (Outline::default(), self.output.report.error_count());
        for import in self.list(top, "imports") {
            let path = self.string(import);
            outline.imports.extend(path.filter(|path| self.output.spend_declaration(path).is_ok()));
        }
        model.enums.extend(self.each(top, "enums", &["variants"], Self::enumeration));
        model.constants.extend(self.each(top, "constants", &["type", "value"], Self::constant));
        model.lets.extend(self.each(
            top,
            "lets",
            &["parameters", "type", "value"],
            Self::definition,
        ));
        let homes = [
            ("blackboard", Home::Agent),
            ("shared", Home::Shared),
            ("group", Home::Group),
            ("properties", Home::Host),
        ];
        for (member, home) in homes {
            model.keys.extend(self.variables(top, member).into_iter().map(|key| (home, key)));
        }
        let event = |this: &mut Self, object, header| this.signature(object, header, "fields");
        model.events.extend(self.each(top, "events", &["fields"], event));
        for (member, kind, marked) in [
            ("actions", LeafKind::Action, Some(("updates", LeafKind::UpdatingAction))),
            ("instants", LeafKind::Instant, None),
            ("conditions", LeafKind::Condition, Some(("cached", LeafKind::CachedCondition))),
        ] {
            let known: Vec<_> = ["parameters"].into_iter().chain(marked.map(|it| it.0)).collect();
            model.leaves.extend(self.each(top, member, &known, |this, object, header| {
                let marked = marked.filter(|(flag, _)| this.flag(object, flag));
                (
                    marked.map_or(kind, |(_, kind)| kind),
                    this.signature(object, header, "parameters"),
                )
            }));
        }
        // Any mistake above may have cost a declaration.
        model.incomplete |= self.output.report.error_count() != errors_before;
        // A file of declarations alone has none of the tree's members.
        if HEADER.iter().chain(&TREE).any(|member| top.get(member).is_some()) {
            self.tree(top, model, &mut outline);
        }
        Some(outline)
    }

    fn tree(&mut self, top: Object, model: &mut Model, outline: &mut Outline) {
        let nameless = || {
            let name = Name { text: String::new(), span: top.span };
            Header { name, doc: String::new(), allowed: Default::default() }
        };
        let header = self.header(top).unwrap_or_else(nameless);
        let signature = self.signature(top, header, "parameters");
        let every = top.get("interval").map(|interval| self.constant_value(interval));
        let keys = self.variables(top, "private");
        if let Some(nodes) = self.required(top, "nodes") {
            outline.bodies.push((model.trees.len(), self.span(nodes)));
        }
        model.trees.push(Tree { signature, every, keys, body: Body::new() });
    }

    /// Reads each declaration in the list `member`, which may have `extra` members.
    fn each<'v, T>(
        &mut self,
        parent: Object<'v>,
        member: &str,
        extra: &[&str],
        mut read: impl FnMut(&mut Self, Object<'v>, Header) -> T,
    ) -> Vec<T> {
        let known = [&HEADER, extra].concat();
        let declarations = self.list(parent, member).iter().zip(1..).filter_map(|(item, count)| {
            let (limit, span) = (limits::declarations("declarations in one list"), self.span(item));
            self.output.count(|output| limit.check(count, span, output.report)).ok()?;
            let object = self.object(item, &known)?;
            let header = self.header(object)?;
            Some(read(self, object, header))
        });
        declarations.collect()
    }

    fn header(&mut self, object: Object) -> Option<Header> {
        let notes = self.notes(object);
        let name = self.required(object, "name").and_then(|name| self.declared_name(name))?;
        Some(Header { name, doc: notes.doc, allowed: notes.allowed })
    }

    pub fn declared_name(&mut self, value: &Value) -> Option<Name> {
        let name = self.string(value)?;
        self.output.spend_declaration(&name).ok()?;
        if !Name::is_legal(&name.text) {
            self.output
                .report
                .error(Code::Syntax, name.span, format!("`{}` cannot be a name", name.text))
                .help("a name is letters, digits and `_`, and does not begin with a digit");
        }
        Some(name)
    }

    fn enumeration(&mut self, object: Object, header: Header) -> Enum {
        let listed = self.required(object, "variants").and_then(|list| self.array(list));
        let names = listed.unwrap_or_default().iter().filter_map(|name| self.declared_name(name));
        let variants: Vec<_> = names.collect();
        Enum { header, damaged: listed.is_none_or(|all| all.len() != variants.len()), variants }
    }

    fn constant(&mut self, object: Object, header: Header) -> Variable {
        let ty = object.get("type").and_then(|ty| self.type_name(ty));
        // Without a type, `2.0` and `2` divide differently.
        let read = if ty.is_some() { Self::constant_value } else { Self::value_as_written };
        let value = self.required(object, "value").map(|value| read(self, value));
        Variable { header, is_out: false, ty, value }
    }

    fn definition(&mut self, object: Object, header: Header) -> Let {
        let ty = object.get("type").and_then(|ty| self.type_name(ty));
        let value = self.required(object, "value").map(|value| self.formula(value));
        let value = value.unwrap_or_else(|| Expr::broken(object.span));
        Let { signature: self.signature(object, header, "parameters"), ty, value }
    }

    fn variables(&mut self, parent: Object, member: &str) -> Vec<Variable> {
        self.each(parent, member, &["type", "value", "out"], |this, object, header| Variable {
            header,
            is_out: this.flag(object, "out"),
            ty: this.required(object, "type").and_then(|ty| this.type_name(ty)),
            value: object.get("value").map(|value| this.constant_value(value)),
        })
    }

    fn signature(&mut self, object: Object, header: Header, member: &str) -> Signature {
        let params = self.variables(object, member);
        let damaged = object.has_unknown_member || params.len() != self.list(object, member).len();
        Signature { header, params, damaged }
    }

    fn type_name(&mut self, value: &Value) -> Option<TypeName> {
        let Name { text, span } = self.string(value)?;
        let name = |text: &str| Name { text: text.trim().to_owned(), span };
        let Some((outer, inside)) = text.strip_suffix('>').and_then(|rest| rest.split_once('<'))
        else {
            return Some(TypeName::plain(name(&text)));
        };
        let (item, capacity) = inside.split_once(',').map_or((inside, None), |(a, b)| (a, Some(b)));
        let capacity =
            capacity.map(|text| bt::expression(text, span, &[], self.names, self.output).0);
        Some(TypeName { name: name(outer), item: Some(name(item)), capacity })
    }
}
