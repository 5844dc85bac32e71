//! Finds what a step names. Only a mistake goes through all of a program's names.

use std::collections::{BTreeSet, HashMap};

use treeherd_vm::format::{EnumDef, EventId, Home, KeyId, LeafId, LeafKind, Module, Table};
use treeherd_vm::{Enum, Variant};

use super::lexer::{Token, spelling};
use super::mistake::Checked;
use crate::trees::reachable;

/// A program, as a scenario that plays some of its trees sees it. An editor makes one of the
/// declarations of a program that has errors, too.
pub struct Names {
    /// The declarations alone.
    pub module: Module,
    pub roots: Vec<String>,
    /// In the order of their paths read backwards, so that those which end alike are together.
    pub keys: Vec<KeyId>,
    pub leaves: HashMap<String, LeafId>,
    pub events: HashMap<String, EventId>,
    /// Each enum's, in the order of their names.
    variants: Table<Enum, Vec<u32>>,
}

impl Names {
    /// The names for a crowd of `root`, and of any `others`.
    pub fn new(module: &Module, root: &str, others: &BTreeSet<String>) -> Self {
        let named =
            module.trees.rows().filter(|(_, it)| it.name == root || others.contains(&it.name));
        let trees = BTreeSet::from_iter(reachable(module, named.map(|(id, _)| id)));
        let visible = module.keys.rows().filter(|(_, key)| match key.home {
            Home::Private(owner) => trees.contains(&owner) && !key.is_internal(),
            _ => true,
        });
        let mut keys = Vec::from_iter(visible.map(|(id, _)| id));
        keys.sort_by(|&a, &b| backwards(&module.keys[a].name).cmp(backwards(&module.keys[b].name)));
        let sorted = |def: &EnumDef| {
            let mut variants = Vec::from_iter(0..def.variants.len() as u32);
            variants.sort_by_key(|&at| &def.variants[at as usize]);
            variants
        };
        Self {
            module: Module {
                enums: module.enums.clone(),
                keys: module.keys.clone(),
                events: module.events.clone(),
                leaves: module.leaves.clone(),
                ..Module::default()
            },
            roots: module.trees.iter().map(|tree| tree.name.clone()).collect(),
            keys,
            leaves: module.leaves.rows().map(|(id, leaf)| (leaf.name.clone(), id)).collect(),
            events: module.events.rows().map(|(id, event)| (event.name.clone(), id)).collect(),
            variants: module.enums.iter().map(sorted).collect(),
        }
    }

    /// Fails if a crowd of `root` cannot be reloaded with this program, whose first file is `file`.
    pub fn require_root(&self, file: &str, root: &str) -> Result<(), String> {
        match self.roots.iter().any(|name| name == root) {
            true => Ok(()),
            false => Err(format!("`{file}` has no root tree called `{root}`")),
        }
    }

    /// The keys that `name` can mean. A private key goes by its path, or by any end of it.
    pub fn keys_called(&self, name: &str) -> &[KeyId] {
        match self.keys_from(name).first_chunk::<1>() {
            Some(whole) if self.path(whole[0]) == name => whole,
            _ => self.ending_in(&format!(".{name}")),
        }
    }

    /// A key or property.
    pub fn key(&self, token: &Token) -> Checked<KeyId> {
        match *self.keys_called(&token.text) {
            [key] => Ok(key),
            [] => {
                let mut declared = self.keys.clone();
                declared.sort();
                token.choose("a key or property", declared.iter().map(|&key| (self.path(key), key)))
            }
            [first, second, ..] => {
                let message = format!("several private keys are called `{}`", token.text);
                let [first, second] = [first, second].map(|key| self.path(key));
                let help = format!("give more of its path, as in `{first}` or `{second}`");
                let mistake = token.mistake(message).help(help);
                let span = || token.span.clone();
                Err(mistake.fix(span(), spelling(first)).fix(span(), spelling(second)))
            }
        }
    }

    /// A leaf of a `wanted` kind; `what` says which those are.
    pub fn leaf(
        &self,
        token: &Token,
        what: &str,
        wanted: impl Fn(LeafKind) -> bool,
    ) -> Checked<LeafId> {
        let leaves = &self.module.leaves;
        match self.leaves.get(&token.text) {
            Some(&id) if wanted(leaves[id].kind) => Ok(id),
            _ => {
                let fitting = leaves.rows().filter(|(_, leaf)| wanted(leaf.kind));
                token.choose(what, Vec::from_iter(fitting.map(|(id, leaf)| (&*leaf.name, id))))
            }
        }
    }

    pub fn event(&self, token: &Token) -> Checked<EventId> {
        self.events.get(&token.text).copied().map(Ok).unwrap_or_else(|| {
            let events = self.module.events.rows();
            token.choose("an event", Vec::from_iter(events.map(|(id, event)| (&*event.name, id))))
        })
    }

    /// The name of a root.
    pub fn tree(&self, token: &Token) -> Checked<String> {
        let roots = Vec::from_iter(self.roots.iter().map(|name| (&**name, &**name)));
        token.choose("a root tree", roots).map(str::to_owned)
    }

    /// The enum of `Pace.Hurry`, or of a bare `Hurry` that only one has. `None` if none has it.
    pub fn enum_of(&self, token: &Token) -> Option<Checked<Enum>> {
        let (enums, word) = (&self.module.enums, &token.text);
        let mut fitting = enums.rows().filter(|(_, def)| match word.rsplit_once('.') {
            Some((name, _)) => def.name == name,
            None => def.variants.contains(word),
        });
        let (id, def) = fitting.next()?;
        Some(fitting.next().map_or(Ok(id), |_| {
            let whole = format!("{}.{word}", def.name);
            let mistake = token.mistake(format!("several enums have a `{word}`"));
            let mistake = mistake.help(format!("say which, as in `{whole}`"));
            Err(mistake.fix(token.span.clone(), spelling(&whole)))
        }))
    }

    /// A variant of the enum `id`; `what` says which that is.
    pub fn variant(&self, token: &Token, what: &str, id: Enum) -> Checked<Variant> {
        self.variant_called(&token.text, id).map(Ok).unwrap_or_else(|| {
            let names = self.module.enums[id].variants.iter().map(String::as_str);
            token.choose(what, names.zip(0..)).map(Variant)
        })
    }

    pub fn variant_called(&self, name: &str, id: Enum) -> Option<Variant> {
        let (names, sorted) = (&self.module.enums[id].variants, &self.variants[id]);
        let found = sorted.binary_search_by_key(&name, |&at| &names[at as usize]).ok()?;
        Some(Variant(sorted[found]))
    }

    fn path(&self, key: KeyId) -> &str {
        &self.module.keys[key].name
    }

    /// The keys from the one at `path` on, or from where that would be.
    fn keys_from(&self, path: &str) -> &[KeyId] {
        let start = self.keys.partition_point(|&key| backwards(self.path(key)).lt(backwards(path)));
        &self.keys[start..]
    }

    /// The keys whose paths end in `tail`.
    fn ending_in(&self, tail: &str) -> &[KeyId] {
        let later = self.keys_from(tail);
        &later[..later.partition_point(|&key| self.path(key).ends_with(tail))]
    }
}

fn backwards(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().rev()
}
