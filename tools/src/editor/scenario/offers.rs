//! The words that can fill each role.

use treeherd_compiler::analysis::{Completion, CompletionKind, Part};
use treeherd_vm::format::{EnumDef, Home, KeyId, Passing};
use treeherd_vm::{Enum, Type};

use super::cursor::Cursor;
use super::glossary::{self, Entry};
use super::mention::argument;
use super::navigation::is_ordinal;
use super::version::Declared;
use crate::notation::{key_type, type_name};
use crate::scenario::grammar::STEPS;
use crate::scenario::lexer::spelling;
use crate::scenario::reader::RELOAD;
use crate::scenario::role::{Arguments, Role};
use crate::scenario::roster::{IMPLICIT, Member};
use crate::scenario::settings::SETTINGS;

impl Cursor<'_, '_> {
    pub fn offers(&self, role: &Role) -> Vec<Completion> {
        let (names, module) = (&self.version.names, &self.version.names.module);
        match *role {
            Role::Step => {
                let steps = STEPS.iter().map(|(word, _)| *word).chain([RELOAD]);
                let fits = |it: Option<&Entry>| {
                    self.subject.zip(it).is_none_or(|(subject, it)| it.subjects.contains(&subject))
                };
                self.keywords(steps.filter(|it| fits(glossary::step(it))), glossary::step)
            }
            Role::Setting => self.keywords(SETTINGS.map(|(word, _)| word), glossary::step),
            Role::Keyword(ref words) => self.keywords(words.iter().copied(), glossary::word),
            Role::Prefix => {
                let members = self.members(&[Member::Agent, Member::Group]);
                members.filter(|it| it.label != IMPLICIT).map(|it| self.with_colon(it)).collect()
            }
            Role::Member(member) => self.members(&[member]).collect(),
            Role::Tree => self.all((0..names.roots.len()).map(Declared::Tree)),
            Role::Key => self.keys(),
            Role::Leaf(wanted) => {
                let leaves = module.leaves.rows().filter(|(_, leaf)| wanted(leaf.kind));
                self.all(leaves.map(|(id, _)| Declared::Leaf(id)))
            }
            Role::Event => self.all(module.events.ids().map(Declared::Event)),
            Role::ArgumentName(arguments) => self.argument_names(arguments),
            Role::Value(ty) => self.values(ty),
            Role::Thing => {
                let enums = module.enums.rows().filter(|(_, it)| it.name != EnumDef::TREES);
                let variants = enums.flat_map(|(id, _)| self.variants(id));
                self.members(&[Member::Agent]).chain(variants).collect()
            }
            Role::NewMember | Role::File | Role::Argument(..) => Vec::new(),
        }
    }

    /// The type of `declared`, or what sort of thing it is.
    pub fn detail(&self, declared: Declared) -> String {
        let module = &self.version.names.module;
        match declared {
            Declared::Key(key) => key_type(module, &module.keys[key]),
            Declared::Field(event, at) => type_name(module, module.events[event].fields[at].ty),
            Declared::Parameter(leaf, at) => {
                let param = &module.leaves[leaf].params[at];
                let ty = type_name(module, param.ty);
                let is_list = matches!(param.passing, Passing::List | Passing::OutList);
                if is_list { format!("list<{ty}>") } else { ty }
            }
            Declared::Event(_) | Declared::Leaf(_) | Declared::Variant(..) | Declared::Tree(_) => {
                let source = self.version.compiled.analysis.zip(self.version.symbol(declared));
                source.map(|(analysis, symbol)| analysis.declaration(symbol.id)).unwrap_or_default()
            }
        }
    }

    pub fn doc(&self, declared: Declared) -> String {
        self.version.symbol(declared).map(|symbol| symbol.doc.clone()).unwrap_or_default()
    }

    fn keys(&self) -> Vec<Completion> {
        let names = &self.version.names;
        let mut keys = names.keys.clone();
        keys.retain(|&key| {
            self.subject != Some(Member::Group) || names.module.keys[key].home == Home::Group
        });
        keys.sort();
        let shortest = |key: KeyId| {
            let path = &*names.module.keys[key].name;
            let mut ends = path.rmatch_indices('.').map(|(dot, _)| &path[dot + 1..]);
            ends.find(|end| !is_ordinal(end) && names.keys_called(end) == [key]).unwrap_or(path)
        };
        keys.into_iter().map(|key| self.declared(shortest(key), Declared::Key(key))).collect()
    }

    /// Those that have not been given yet.
    fn argument_names(&self, arguments: Arguments) -> Vec<Completion> {
        let before = self.arguments.iter().map_while(|&(_, at)| at);
        let mut places = arguments.places(&self.version.names.module).places;
        places.retain(|&(_, at)| before.clone().all(|given| given != at));
        let names = self.all(places.into_iter().map(|(_, at)| argument(arguments, at)));
        names.into_iter().map(|name| self.with_colon(name)).collect()
    }

    fn values(&self, ty: Type) -> Vec<Completion> {
        let word = |word: &str| self.offer(word, CompletionKind::Keyword);
        let vector = |components: &[&str]| {
            let befores = [format!("{ty}("), ", ".to_owned(), ", ".to_owned()].map(Part::Text);
            let parts = befores.into_iter().zip(components);
            let parts = parts.flat_map(|(before, &it)| [before, Part::Placeholder(it.to_owned())]);
            let insertion = parts.chain([Part::Text(")".to_owned())]).collect();
            vec![Completion { insertion, ..self.offer(&ty.to_string(), CompletionKind::Function) }]
        };
        match ty {
            Type::Bool => vec![word("true"), word("false")],
            Type::Handle => vec![word("none")],
            Type::Agent => {
                self.members(&[Member::Agent, Member::Despawned]).chain([word("none")]).collect()
            }
            Type::Vec2 => vector(&["x", "y"]),
            Type::Vec3 => vector(&["x", "y", "z"]),
            Type::Enum(id) => self.variants(id).collect(),
            _ => Vec::new(),
        }
    }

    /// They are spelt as in a trace, which is right in a step too.
    fn variants(&self, id: Enum) -> impl Iterator<Item = Completion> {
        (0..self.version.names.module.enums[id].variants.len()).map(move |at| {
            let variant = Declared::Variant(id, at);
            let parts = self.version.owner(variant).into_iter().chain([self.version.name(variant)]);
            self.declared(&Vec::from_iter(parts).join("."), variant)
        })
    }

    fn members(&self, wanted: &[Member]) -> impl Iterator<Item = Completion> {
        let members = self.roster.0.iter().filter(|(_, member)| wanted.contains(member));
        members.map(|(name, &member)| {
            let detail = if member == Member::Group { "group" } else { "agent" }.to_owned();
            Completion { detail, ..self.offer(name, CompletionKind::Constant) }
        })
    }

    fn keywords(
        &self,
        words: impl IntoIterator<Item = &'static str>,
        glossary: fn(&str) -> Option<&'static Entry>,
    ) -> Vec<Completion> {
        let keyword = |word| {
            let (usage, meaning) =
                glossary(word).map(|it| (it.usage, it.meaning)).unwrap_or_default();
            let offer = self.offer(word, CompletionKind::Keyword);
            Completion { detail: usage.to_owned(), documentation: meaning.to_owned(), ..offer }
        };
        words.into_iter().map(keyword).collect()
    }

    fn all(&self, declared: impl Iterator<Item = Declared>) -> Vec<Completion> {
        declared.map(|it| self.declared(self.version.name(it), it)).collect()
    }

    fn declared(&self, name: &str, declared: Declared) -> Completion {
        let kind = match declared {
            Declared::Key(_) => CompletionKind::Key,
            Declared::Event(_) => CompletionKind::Event,
            Declared::Field(..) => CompletionKind::Field,
            Declared::Leaf(_) => CompletionKind::Leaf,
            Declared::Parameter(..) => CompletionKind::Parameter,
            Declared::Variant(..) => CompletionKind::Variant,
            Declared::Tree(_) => CompletionKind::Tree,
        };
        let (detail, documentation) = (self.detail(declared), self.doc(declared));
        Completion { detail, documentation, ..self.offer(name, kind) }
    }

    fn with_colon(&self, mut completion: Completion) -> Completion {
        completion.insertion.extend((!self.has_colon).then(|| Part::Text(": ".to_owned())));
        completion
    }

    fn offer(&self, name: &str, kind: CompletionKind) -> Completion {
        Completion {
            label: name.to_owned(),
            kind,
            detail: String::new(),
            documentation: String::new(),
            range: self.range.clone(),
            insertion: vec![Part::Text(spelling(name))],
        }
    }
}
