//! Edits of the declarations of a `.bt` file.

use std::ops::Range;

use super::lines::indented;
use super::{Change, Edit, File, Item, delete, insert};
use crate::diagnostic::Declaration;

const KEYS: &str = "blackboard";

impl File<'_> {
    pub(super) fn in_declarations(self, change: &Change) -> Option<Vec<Edit>> {
        let (name, (kind, item)) = (change.span().range(), self.items.at(change.span())?);
        let documented = self.lines.above(item.start, "///")..item.end;
        let removal = delete(self.lines.with_surroundings(documented.clone()));
        let keyword = || self.outer_tokens(item.start..name.start).last().map(|it| it.1);
        Some(match change {
            Change::Allow(_, lint) => vec![self.allow(item.start, lint.name())],
            Change::Declare(_, Declaration::Key(ty)) => {
                vec![self.declare_key(name.start, &format!("{}: {ty}", &self.text[name]))?]
            }
            Change::Declare(_, Declaration::Callable(keyword, params)) => {
                let mut text = format!("{keyword} {}", &self.text[name.clone()]);
                let list = Vec::from_iter(params.iter().map(|(name, ty)| format!("{name}: {ty}")));
                text.extend((!list.is_empty()).then(|| format!("({})", list.join(", "))));
                let block = params.last().filter(|_| *keyword == "tree");
                text.extend(block.map(|(name, _)| format!(" {{ {name} }}")));
                vec![self.declare(name.start, keyword, &text)?]
            }
            Change::MoveToTop(_) => {
                let text = self.lines.dedented(documented);
                vec![self.declare(name.start, &self.text[name], &text)?, removal]
            }
            Change::Undeclare(_) if kind != Item::Node => vec![removal],
            Change::MakeKey(_) => {
                let head = if kind == Item::Key { name.start } else { keyword()?.start };
                let notes = self.lines.dedented(documented.start..head);
                let key = notes + &self.text[name.start..item.end];
                vec![self.declare_key(name.start, &key)?, removal]
            }
            Change::MakeConstant(_) => vec![(keyword()?, "const".to_owned())],
            Change::Retype(_, ty) => {
                let range = self.type_at(name.start..item.end)?;
                vec![match range.is_empty() {
                    true => insert(range.start, format!(": {ty}")),
                    false => self.replace(range, ty),
                }]
            }
            Change::Flag(_, "out", true) => vec![insert(name.start, "out ")],
            Change::Flag(_, word, true) => vec![insert(item.end, format!(" {word}"))],
            Change::Flag(_, word, false) => {
                let start = self.find(word, name.end..item.end)?.start;
                vec![delete(self.text[..start].trim_end_matches(' ').len()..item.end)]
            }
            Change::Every(_, interval) => {
                let head = name.start..self.find("{", name.start..item.end)?.start;
                let end = self.tokens(head.clone()).last()?.1.end;
                let is_new = self.find("every", name.end..head.end).is_none();
                Vec::from_iter(is_new.then(|| insert(end, format!(" every {interval}"))))
            }
            _ => return None,
        })
    }

    fn allow(self, start: usize, lint: &str) -> Edit {
        const OPEN: &str = "@allow(";
        match self.text[start..].starts_with(OPEN) {
            true => insert(start + OPEN.len(), format!("{lint}, ")),
            false => insert(start, format!("{OPEN}{lint}){}", self.lines.gap(start))),
        }
    }

    /// The type of the variable that `range` begins with, or the empty place for one.
    fn type_at(self, range: Range<usize>) -> Option<Range<usize>> {
        let mut tokens = self.tokens(range);
        let name = tokens.next()?.1;
        if tokens.next()?.0 != ":" {
            return Some(name.end..name.end);
        }
        let first = tokens.next()?.1;
        if tokens.next().is_none_or(|it| it.0 != "<") {
            return Some(first);
        }
        // It may be the first half of a `>=`.
        Some(first.start..tokens.find(|it| it.0.starts_with('>'))?.1.start + 1)
    }

    fn declarations(self) -> impl Iterator<Item = Range<usize>> {
        self.items.in_file(self.id).filter(|it| it.0 == Item::Declaration).map(|it| it.1)
    }

    fn last_declared_with(self, keyword: &str) -> Option<Range<usize>> {
        self.declarations().filter(|it| self.text[it.clone()].starts_with(keyword)).last()
    }

    /// Adds a `declaration` after the last of its kind, or else before the one that has its use.
    fn declare(self, used_at: usize, keyword: &str, declaration: &str) -> Option<Edit> {
        let lines = self.lines;
        let user = self.declarations().find(|it| it.contains(&used_at))?;
        let last = self.last_declared_with(keyword).and_then(|it| lines.with_comments(it));
        Some(match last {
            Some(Range { start, end }) => {
                let (gap, indent) =
                    (if keyword == "tree" { "\n\n" } else { "\n" }, lines.indent(start));
                insert(end, format!("{gap}{indent}{}", indented(declaration, indent)))
            }
            None => {
                let start = lines.above(user.start, "//");
                let indent = lines.indent(start);
                insert(start, format!("{}\n\n{indent}", indented(declaration, indent)))
            }
        })
    }

    fn declare_key(self, used_at: usize, key: &str) -> Option<Edit> {
        match self.last_declared_with(KEYS).filter(|it| self.text[it.clone()].ends_with('}')) {
            Some(block) => Some(self.add_to_block(block.end - 1, key, ",")),
            None => {
                let key = indented(&format!("\n{key}"), self.lines.level());
                self.declare(used_at, KEYS, &format!("{KEYS} {{{key}\n}}"))
            }
        }
    }
}
