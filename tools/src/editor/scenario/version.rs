//! The programs that a scenario's lines are about, and where their names are declared.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use treeherd_compiler::analysis::{Analysis, Symbol, SymbolKind};
use treeherd_vm::Enum;
use treeherd_vm::format::{EnumDef, EventId, Id, KeyId, LeafId, Module};

use super::{Compiled, Programs, settings, unfinished};
use crate::scenario::lexer::ends_word;
use crate::scenario::lines::lines;
use crate::scenario::names::Names;
use crate::scenario::roster::Preview;

/// A position in [`Versions::all`].
pub type VersionIndex = usize;
/// The scenario's own program.
pub const OWN: VersionIndex = 0;
/// A program that has no names, for the lines after a `reload` that fails.
pub const MISSING: VersionIndex = 1;

/// Something of a program that a scenario can name. It goes by position, which a rename keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declared {
    Key(KeyId),
    Event(EventId),
    Field(EventId, usize),
    Leaf(LeafId),
    Parameter(LeafId, usize),
    Variant(Enum, usize),
    Tree(usize),
}

pub struct Versions<'a> {
    pub all: Vec<Version<'a>>,
    pub reloaded: BTreeMap<Vec<String>, Result<VersionIndex, String>>,
    /// The tree that is played.
    pub root: String,
    /// Whether the scenario names its agents.
    pub spawns: bool,
}

impl<'a> Versions<'a> {
    pub fn new(text: &str, programs: &Programs<'a>) -> Self {
        let Preview { spawns, trees } = Preview::new(lines(text).filter(|it| it.is_instruction()));
        let own = programs.own.module();
        let roots = || own.trees.iter().map(|tree| &tree.name);
        let asked = settings(text).tree;
        let root = roots().find(|&it| Some(it) == asked.as_ref()).or(roots().next());
        let root = root.cloned().unwrap_or_default();

        let version = |compiled, module: &Module| Version::new(compiled, module, &root, &trees);
        let missing = version(Compiled::default(), &Module::default());
        let mut all = vec![version(programs.own, &own), missing];
        let reloaded = BTreeMap::from_iter(programs.reloaded.iter().map(|(files, compiled)| {
            let index = compiled.clone().map(|compiled| {
                all.push(version(compiled, &compiled.module()));
                all.len() - 1
            });
            (files.clone(), index)
        }));
        Self { all, reloaded, root, spawns }
    }

    /// Those that it was made from.
    pub fn programs(&self) -> Programs<'a> {
        let compiled = |index: VersionIndex| self.all[index].compiled;
        let reloaded =
            self.reloaded.clone().into_iter().map(|(files, it)| (files, it.map(compiled)));
        Programs { own: compiled(OWN), reloaded: reloaded.collect() }
    }
}

impl<'a> Compiled<'a> {
    fn module(self) -> Cow<'a, Module> {
        match self.program {
            Some(program) => Cow::Borrowed(program.module()),
            None => Cow::Owned(self.analysis.map(unfinished::module).unwrap_or_default()),
        }
    }
}

/// One program.
pub struct Version<'a> {
    pub compiled: Compiled<'a>,
    pub names: Rc<Names>,
    private_keys: OnceCell<HashMap<KeyId, &'a Symbol>>,
}

impl<'a> Version<'a> {
    fn new(compiled: Compiled<'a>, module: &Module, root: &str, others: &BTreeSet<String>) -> Self {
        let names = Rc::new(Names::new(module, root, others));
        Self { compiled, names, private_keys: OnceCell::new() }
    }

    /// Whether it compiles. If not, a name that it lacks may only be waiting for that.
    pub fn is_sound(&self) -> bool {
        self.compiled.program.is_some()
    }

    /// Whether it has a name from XML that needs quotes.
    pub fn has_odd_names(&self) -> bool {
        self.declared().any(|declared| self.name(declared).contains(ends_word))
    }

    /// The name of `declared`; for a key, its whole path.
    pub fn name(&self, declared: Declared) -> &str {
        let module = &self.names.module;
        match declared {
            Declared::Key(key) => &module.keys[key].name,
            Declared::Event(event) => &module.events[event].name,
            Declared::Field(event, at) => &module.events[event].fields[at].name,
            Declared::Leaf(leaf) => &module.leaves[leaf].name,
            Declared::Parameter(leaf, at) => &module.leaves[leaf].params[at].name,
            Declared::Variant(id, at) => &module.enums[id].variants[at],
            Declared::Tree(at) => &self.names.roots[at],
        }
    }

    /// The name of the event, leaf or enum that `declared` is part of.
    pub fn owner(&self, declared: Declared) -> Option<&str> {
        let module = &self.names.module;
        match declared {
            Declared::Field(event, _) => Some(&module.events[event].name),
            Declared::Parameter(leaf, _) => Some(&module.leaves[leaf].name),
            Declared::Variant(id, _) => {
                Some(&*module.enums[id].name).filter(|&name| name != EnumDef::TREES)
            }
            Declared::Key(_) | Declared::Event(_) | Declared::Leaf(_) | Declared::Tree(_) => None,
        }
    }

    /// All that it declares.
    pub fn declared(&self) -> impl Iterator<Item = Declared> {
        let Module { enums, keys, events, leaves, .. } = &self.names.module;
        let events = events.rows().flat_map(|(id, it)| {
            (0..it.fields.len()).map(move |at| Declared::Field(id, at)).chain([Declared::Event(id)])
        });
        let leaves = leaves.rows().flat_map(|(id, it)| {
            let params = (0..it.params.len()).map(move |at| Declared::Parameter(id, at));
            params.chain([Declared::Leaf(id)])
        });
        let variants = enums
            .rows()
            .flat_map(|(id, it)| (0..it.variants.len()).map(move |at| Declared::Variant(id, at)));
        let trees = (0..self.names.roots.len()).map(Declared::Tree);
        keys.ids().map(Declared::Key).chain(events).chain(leaves).chain(variants).chain(trees)
    }

    /// The declaration of `declared` in the source.
    pub fn symbol(&self, declared: Declared) -> Option<&'a Symbol> {
        let (analysis, name) = (self.compiled.analysis?, self.name(declared));
        let part = |of: Option<&Symbol>| analysis.children(of?.id).find(|it| it.name == name);
        match (declared, self.owner(declared)) {
            (Declared::Key(key), _) => analysis.value(name).or_else(|| {
                let all = self.private_keys.get_or_init(|| self.find_private_keys(analysis));
                all.get(&key).copied()
            }),
            (Declared::Event(_), _) => analysis.value(name),
            (Declared::Parameter(..), Some(leaf)) => part(analysis.node(leaf)),
            (_, Some(owner)) => part(analysis.value(owner)),
            (_, None) => analysis.node(name),
        }
    }

    /// A path goes through labels, so it does not tell whose key is at its end. The source map does.
    fn find_private_keys(&self, analysis: &'a Analysis) -> HashMap<KeyId, &'a Symbol> {
        let is_private =
            |it: &&Symbol| matches!(it.kind, SymbolKind::PrivateKey | SymbolKind::Item);
        let keys = self.names.module.keys.rows();
        let Some(program) = self.compiled.program else {
            let find = |path: &str| {
                let (tree, name) = path.rsplit_once('.')?;
                let children = analysis.children(analysis.node(tree)?.id);
                children.filter(is_private).find(|it| it.name == name)
            };
            return keys.filter_map(|(id, key)| Some((id, find(&key.name)?))).collect();
        };
        let compilation = analysis.compilation();
        let files = Vec::from_iter(compilation.files().map(|path| {
            (path, Vec::from_iter(lines(compilation.source(path).unwrap_or_default())))
        }));
        let declared = program.copy_descriptions().unwrap_or_default().declared;
        let find = |key: KeyId| {
            let source = declared.keys.get(key.index())?;
            let (path, lines) = files.get(source.file as usize)?;
            let line = lines.get((source.line as usize).checked_sub(1)?)?;
            let before = (source.column as usize).checked_sub(1)?;
            let (column, _) = line.text.char_indices().nth(before)?;
            // In JSON the column is that of a quote.
            let mut found =
                (0..2).filter_map(|it| analysis.symbol_at(path, line.start + column + it));
            found.next().map(|(symbol, _)| symbol).filter(is_private)
        };
        let private = keys.filter(|(_, key)| key.name.contains('.'));
        private.filter_map(|(id, _)| Some((id, find(id)?))).collect()
    }
}
