//! Notes what the stages find, while they run.

use treeherd_vm::Type;
use treeherd_vm::format::{Home, Id, LeafKind};

use super::{Place, Symbol, SymbolId, SymbolKind, SymbolType, ValueType};
use crate::check::Sort;
use crate::front::Names;
use crate::inline::Inlined;
use crate::model::{Expr, Header, Model, Name, NodeKind, Signature, Tree, TypeName, Variable};
use crate::observer::{Observer, Typing};
use crate::source::Span;
use crate::template::Checked;

/// The files belong to the stages until those end, so what needs their text is left to the `Index`.
#[derive(Default)]
pub struct Recorder {
    pub symbols: Vec<Symbol>,
    /// The value and the capacity of each symbol, where those are written.
    pub written: Vec<(Option<Span>, Option<Span>)>,
    pub uses: Vec<(Span, SymbolId)>,
    pub names: Names,
    pub declarations: Model,
    pub checked: Checked,
    pub inlined: Option<Inlined>,
    /// The symbols by span, and then by name: those that are inferred from XML can share a span.
    sorted: Vec<SymbolId>,
    /// The declared enums, in the model's order.
    enums: Vec<SymbolId>,
}

impl Observer for Recorder {
    fn read(&mut self, model: &Model) {
        self.names = Names::of(model);
        self.declarations = model.declarations(None);
        for def in &model.enums {
            let id = self.header(&def.header, SymbolKind::Enum, None);
            self.enums.push(id);
            for variant in &def.variants {
                let variant = self.declare(variant, SymbolKind::Variant, Some(id));
                self.symbols[variant.0].ty = Some(SymbolType::Value(ValueType::Enum(id)));
            }
        }
        model.constants.iter().for_each(|it| self.variable(it, SymbolKind::Constant, None));
        for def in &model.lets {
            let id = self.signature(&def.signature, SymbolKind::Let);
            self.type_and_value(id, def.ty.as_ref(), Some(&def.value));
        }
        for (home, key) in &model.keys {
            let kind = match home {
                Home::Agent | Home::Private(_) => SymbolKind::Key,
                Home::Shared => SymbolKind::SharedKey,
                Home::Group => SymbolKind::GroupKey,
                Home::Host => SymbolKind::Property,
            };
            self.variable(key, kind, None);
        }
        model.events.iter().for_each(|event| _ = self.signature(event, SymbolKind::Event));
        for (kind, leaf) in &model.leaves {
            let modifier = match kind {
                LeafKind::UpdatingAction => Some("updates"),
                LeafKind::CachedCondition => Some("cached"),
                _ => None,
            };
            let kind = match kind {
                _ if kind.is_action() => SymbolKind::Action,
                _ if kind.is_condition() => SymbolKind::Condition,
                _ => SymbolKind::Instant,
            };
            let id = self.signature(leaf, kind);
            self.symbols[id.0].modifier = modifier;
        }
        model.trees.iter().for_each(|tree| self.tree(tree));
        self.sorted = self.symbols.iter().map(|symbol| symbol.id).collect();
        self.sorted.sort_by_key(|id| key(&self.symbols[id.0]));
    }

    fn resolved(&mut self, span: Span, name: &str, declared: Span) {
        self.uses.extend(self.find(name, declared).map(|id| (span, id)));
    }

    fn typed(&mut self, name: &Name, Typing { sort, constant, is_untyped_number }: Typing) {
        let Some(id) = self.find(&name.text, name.span) else { return };
        // The checker adds the enum for the type `tree` after those that are declared.
        let value = |ty| match ty {
            Type::Enum(it) => {
                self.enums.get(it.index()).copied().map_or(ValueType::Tree, ValueType::Enum)
            }
            _ => ValueType::Builtin(ty),
        };
        let symbol = &mut self.symbols[id.0];
        (symbol.constant, symbol.is_untyped_number) = (constant, is_untyped_number);
        symbol.ty = match sort {
            Sort::Value(ty) | Sort::Out(ty) => Some(SymbolType::Value(value(ty))),
            Sort::List(ty) | Sort::OutList(ty) => Some(SymbolType::List(value(ty))),
            Sort::Timer | Sort::OutTimer => Some(SymbolType::Timer),
            Sort::Node => Some(SymbolType::Node),
            Sort::Unknown => None,
        };
        if sort == Sort::Node {
            symbol.kind = SymbolKind::Block;
        }
    }

    fn finished(&mut self, checked: Checked, inlined: Option<Inlined>) {
        (self.checked, self.inlined) = (checked, inlined);
    }
}

fn key(symbol: &Symbol) -> (Span, &str) {
    (symbol.span, &symbol.name)
}

impl Recorder {
    fn find(&self, name: &str, span: Span) -> Option<SymbolId> {
        let at = self.sorted.binary_search_by_key(&(span, name), |id| key(&self.symbols[id.0]));
        at.ok().map(|at| self.sorted[at])
    }

    fn tree(&mut self, tree: &Tree) {
        let id = Some(self.signature(&tree.signature, SymbolKind::Tree));
        tree.keys.iter().for_each(|key| self.variable(key, SymbolKind::PrivateKey, id));
        for node in &tree.body {
            if let NodeKind::For(item, _) = &node.kind {
                self.declare(item, SymbolKind::Item, id);
            }
            let Some(notes) = node.notes.as_ref().filter(|it| !it.label.is_empty()) else {
                continue;
            };
            if let Some(span) = notes.label_span {
                let name = Name { text: notes.label.clone(), span };
                let label = self.declare(&name, SymbolKind::Label, id);
                self.symbols[label.0].doc.clone_from(&notes.doc);
            }
        }
    }

    fn signature(&mut self, signature: &Signature, kind: SymbolKind) -> SymbolId {
        let id = self.header(&signature.header, kind, None);
        let part =
            if kind == SymbolKind::Event { SymbolKind::Field } else { SymbolKind::Parameter };
        signature.params.iter().for_each(|param| self.variable(param, part, Some(id)));
        id
    }

    fn variable(&mut self, variable: &Variable, kind: SymbolKind, parent: Option<SymbolId>) {
        let id = self.header(&variable.header, kind, parent);
        self.symbols[id.0].is_out = variable.is_out;
        self.type_and_value(id, variable.ty.as_ref(), variable.value.as_ref());
    }

    fn type_and_value(&mut self, id: SymbolId, ty: Option<&TypeName>, value: Option<&Expr>) {
        self.symbols[id.0].written_type = ty.map(|TypeName { name, item, .. }| match item {
            Some(item) => format!("{}<{}>", name.text, item.text),
            None => name.text.clone(),
        });
        let span = |expr: Option<&Expr>| expr.filter(|it| !it.is_broken()).map(Expr::span);
        self.written[id.0] = (span(value), span(ty.and_then(|ty| ty.capacity.as_ref())));
    }

    fn header(&mut self, header: &Header, kind: SymbolKind, parent: Option<SymbolId>) -> SymbolId {
        let id = self.declare(&header.name, kind, parent);
        self.symbols[id.0].doc.clone_from(&header.doc);
        id
    }

    fn declare(&mut self, name: &Name, kind: SymbolKind, parent: Option<SymbolId>) -> SymbolId {
        let id = SymbolId(self.symbols.len());
        if let Some(parent) = parent {
            self.symbols[parent.0].children.push(id);
        }
        self.written.push((None, None));
        self.symbols.push(Symbol {
            id,
            name: name.text.clone(),
            kind,
            place: Place { path: String::new(), range: 0..0 },
            parent,
            children: Vec::new(),
            ty: None,
            written_type: None,
            value: None,
            is_out: false,
            doc: String::new(),
            span: name.span,
            modifier: None,
            constant: None,
            is_untyped_number: false,
        });
        id
    }
}
