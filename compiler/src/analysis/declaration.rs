//! Writes a symbol's declaration on one line, as a `.bt` file would have it.

use super::{Analysis, Symbol, SymbolId, SymbolKind, SymbolType, ValueType};
use crate::front::bt;
use crate::model::TypeName;

impl Analysis {
    /// A symbol's declaration without its body, such as `action Flee(speed: float = 4)`.
    pub fn declaration(&self, id: SymbolId) -> String {
        let symbol = &self[id];
        let keyword = match symbol.kind {
            SymbolKind::Enum => {
                let variants = Vec::from_iter(self.children(id).map(|it| it.name.as_str()));
                return format!("enum {} {{ {} }}", symbol.name, on_one_line(&variants.join(", ")));
            }
            SymbolKind::Variant => {
                let owner = symbol.parent.map_or("", |owner| &self[owner].name);
                return format!("{owner}.{}", symbol.name);
            }
            SymbolKind::Label => return format!("{}:", symbol.name),
            SymbolKind::Constant => "const ",
            SymbolKind::Let => "let ",
            SymbolKind::Property => "property ",
            SymbolKind::Event => "event ",
            SymbolKind::Action => "action ",
            SymbolKind::Instant => "instant ",
            SymbolKind::Condition => "condition ",
            SymbolKind::Tree => "tree ",
            _ if symbol.is_out => "out ",
            _ => "",
        };
        format!("{keyword}{}{}", symbol.name, self.after_name(symbol))
    }

    /// All of a declaration that follows the name: its parameters, type and value.
    pub(super) fn after_name(&self, symbol: &Symbol) -> String {
        let is_listed = |it: &&Symbol| {
            matches!(it.kind, SymbolKind::Parameter | SymbolKind::Block | SymbolKind::Field)
        };
        let params = self.children(symbol.id).take_while(is_listed);
        let params = Vec::from_iter(params.map(|it| self.declaration(it.id)));
        let resolved = || symbol.ty.filter(|_| !symbol.is_untyped_number);
        let ty = symbol.written_type.clone().or_else(|| resolved().map(|ty| self.type_name(ty)));
        let parts = [
            (!params.is_empty()).then(|| format!("({})", params.join(", "))),
            symbol.modifier.map(|modifier| format!(" {modifier}")),
            ty.map(|ty| format!(": {ty}")),
            symbol.value.as_ref().map(|value| format!(" = {}", on_one_line(value))),
        ];
        parts.into_iter().flatten().collect()
    }

    /// How a type is written.
    fn type_name(&self, ty: SymbolType) -> String {
        match ty {
            SymbolType::Value(ValueType::Builtin(ty)) => ty.to_string(),
            SymbolType::Value(ValueType::Enum(id)) => self[id].name.clone(),
            SymbolType::Value(ValueType::Tree) => TypeName::TREE.to_owned(),
            SymbolType::List(item) => format!("list<{}>", self.type_name(SymbolType::Value(item))),
            SymbolType::Timer => TypeName::TIMER.to_owned(),
            SymbolType::Node => TypeName::NODE.to_owned(),
        }
    }
}

/// `text` without its line breaks and comments, and cut short if it is long.
pub fn on_one_line(text: &str) -> String {
    const MOST: usize = 200;
    let (mut line, mut end) = (String::new(), 0);
    for (_, range) in bt::tokens(text).filter(|(kind, _)| !kind.is_trivia()) {
        line.extend([if range.start > end { " " } else { "" }, &text[range.clone()]]);
        end = range.end;
    }
    match line.char_indices().nth(MOST) {
        Some((cut, _)) => format!("{} ...", &line[..cut]),
        None => line,
    }
}
