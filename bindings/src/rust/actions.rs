//! The enum `Action`.

use super::docs::document;
use super::schema::Schema;
use crate::code::{Code, emit};

pub fn write(code: &mut Code, schema: &Schema<'_>) {
    let all = schema.leaves.iter().enumerate();
    let all = all.filter_map(|(index, leaf)| Some((index, leaf.info, leaf.variant.as_ref()?)));
    emit!(code, "\n/// One of the tree's actions.");
    emit!(code, "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]");
    emit!(code, "pub enum Action {{");
    for (_, info, variant) in all.clone() {
        document(code, info.doc(), "The action", info.name());
        emit!(code, "{variant},");
    }
    emit!(
        code,
        "}}

        impl Action {{
            /// The action that `leaf` stands for, as in a `Collector`'s lists.
            #[inline(always)]
            pub fn of(leaf: Leaf) -> Option<Self> {{
                match typed::leaf_position(LEAVES, leaf)? {{"
    );
    all.for_each(|(index, _, variant)| emit!(code, "{index} => Some(Self::{variant}),"));
    emit!(code, "_ => None,\n}}\n}}\n}}");
}
