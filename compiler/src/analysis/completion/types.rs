//! The types that a declaration can have.

use super::cursor::begins_with;
use super::draft::Draft;
use super::{Completion, CompletionKind, keywords};
use crate::analysis::glossary::WordKind;
use crate::model::{Enum, TYPES, TypeName};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// The offers for the name or the item of the type `ty`.
pub fn offers(draft: &Draft, ty: &SyntaxNode) -> Vec<Completion> {
    let is_declaration =
        |it: &SyntaxNode| !matches!(it.kind(), Kind::Variable | Kind::Parameters | Kind::Members);
    let is_parameter = draft.cursor.inside(Kind::Parameters).is_some();
    let (list, key_list) = ((TypeName::LIST, "<[type]>"), (TypeName::LIST, "<[type], [capacity]>"));
    let (timer, node) = ((TypeName::TIMER, ""), (TypeName::NODE, ""));
    let special: &[_] = match ty.ancestors().skip(1).find(is_declaration) {
        Some(owner) if !draft.cursor.follows("<") => match owner.kind() {
            Kind::Keys if begins_with(&owner, "blackboard") => &[timer, key_list],
            Kind::Tree => &[timer, list, node],
            Kind::Let if is_parameter => &[timer, list],
            Kind::Let | Kind::Const | Kind::Leaf => &[list],
            _ => &[],
        },
        _ => &[],
    };
    let plain = TYPES.iter().map(|&(name, _)| (name, "")).chain([(TypeName::TREE, "")]);
    let enums = &draft.model.enums;
    let is_visible = |(name, _): &(&str, &str)| enums.iter().all(|it| it.header.name.text != *name);
    let builtins = plain
        .chain(special.iter().copied())
        .filter(is_visible)
        .map(|(name, template)| keywords::word(WordKind::Type, name).followed_by(template));
    builtins.chain(enums.iter().map(enumeration)).collect()
}

pub fn enumeration(Enum { header, .. }: &Enum) -> Completion {
    let name = &header.name.text;
    Completion::new(name, CompletionKind::Enum, format!("enum {name}"), &header.doc)
}
