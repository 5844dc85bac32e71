//! Types as they are declared, and the signatures that are made of them.

use std::rc::Rc;

use treeherd_vm::format::{Expr, Id, Passing};
use treeherd_vm::{Enum, Type};

use super::Checker;
use super::scope::{Namespace, Symbol};
use crate::diagnostic::wording::with_article;
use crate::diagnostic::{Advice, Change, Code};
use crate::limits;
use crate::model::{Name, Signature, TYPES, TypeName, Variable};
use crate::source::Span;

/// What a parameter takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Value(Type),
    List(Type),
    Timer,
    // A key is as the `out` parameter that it could be the argument of.
    Out(Type),
    OutList(Type),
    OutTimer,
    Node,
    /// Anything: its declaration has an error.
    Unknown,
}

impl Sort {
    /// Whether it is a key, which can be written.
    pub fn is_out(self) -> bool {
        matches!(self, Self::Out(_) | Self::OutList(_) | Self::OutTimer)
    }

    pub fn is_timer(self) -> bool {
        matches!(self, Self::Timer | Self::OutTimer)
    }

    /// The sort of a key that holds this.
    pub fn as_out(self) -> Option<Self> {
        match self {
            Self::Value(ty) => Some(Self::Out(ty)),
            Self::List(ty) => Some(Self::OutList(ty)),
            Self::Timer => Some(Self::OutTimer),
            Self::Out(_) | Self::OutList(_) | Self::OutTimer | Self::Unknown => Some(self),
            Self::Node => None,
        }
    }

    /// The sort as the VM knows it. Those that it does not know never get there.
    pub fn typing(self) -> (Passing, Type) {
        match self {
            Self::Value(ty) => (Passing::Value, ty),
            Self::List(ty) => (Passing::List, ty),
            Self::Out(ty) => (Passing::Out, ty),
            Self::OutList(ty) => (Passing::OutList, ty),
            Self::Timer | Self::OutTimer => (Passing::Value, Type::Duration),
            Self::Node | Self::Unknown => (Passing::Value, Type::Bool),
        }
    }
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Name,
    pub doc: String,
    pub sort: Sort,
    pub default: Option<Expr>,
    /// Whether the tree or `let` that has it asks `changed` of it.
    pub is_watched: bool,
    /// Whether the tree has it in the index of a `+=` or `-=`, which is evaluated twice.
    pub is_repeated: bool,
    /// The type with fractions that the tree or `let` converts it to, if it is a whole number.
    pub becomes: Option<Type>,
}

/// The signature of a leaf, a tree, a `let` or an event. It is cheap to clone.
#[derive(Clone)]
pub struct Callable {
    pub name: Rc<Name>,
    pub owner: Owner,
    pub params: Rc<[Parameter]>,
    /// Whether a parameter may be missing, so that no call can be judged.
    pub damaged: bool,
}

/// What a variable is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// A `blackboard`, whose keys each agent has.
    Blackboard,
    /// A `shared` key or a property.
    Crowd,
    /// A `group` key.
    Group,
    Constant,
    Event,
    Leaf,
    Let,
    Tree,
}

/// The type that other languages call `name`.
fn known_elsewhere_as(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "boolean" => "bool",
        "integer" | "i32" | "int32" => "int",
        "i64" | "int64" => "long",
        "f32" | "real" | "number" => "float",
        "f64" => "double",
        "str" | "text" => "string",
        "time" | "seconds" => "duration",
        "entity" | "object" => "handle",
        "cooldown" | "countdown" => "timer",
        "vector2" => "vec2",
        "vector" | "vector3" => "vec3",
        _ => return None,
    })
}

fn builtin_type(name: &str) -> Option<Type> {
    TYPES.iter().find(|(known, _)| *known == name).map(|&(_, ty)| ty)
}

/// Why a type cannot stand where it does, and perhaps what to do instead.
type Misuse = (&'static str, Option<&'static str>);

fn list_misuse(owner: Owner, has_capacity: bool) -> Option<Misuse> {
    let (problem, help) = match (owner, has_capacity) {
        (Owner::Blackboard, false) => (
            "a list key needs a capacity",
            "give the most items that it can have, as in `list<int, 8>`; every agent has room for them",
        ),
        (Owner::Crowd, _) => (
            "a shared key or a property cannot be a list",
            "put it in a `blackboard`, or make it a `const` if it never changes",
        ),
        (Owner::Group, _) => (
            "a group's key cannot be a list",
            "put it in a `blackboard`, or make it a `const` if it never changes",
        ),
        (Owner::Event, _) => (
            "an event's field cannot be a list",
            "send one event for each item, or write a list key",
        ),
        (Owner::Constant | Owner::Leaf | Owner::Let | Owner::Tree, true) => (
            "only a key has a capacity",
            "write just the type of the items, as in `list<int>`, which fits a list of any length",
        ),
        _ => return None,
    };
    Some((problem, Some(help)))
}

fn timer_misuse(owner: Owner) -> Option<Misuse> {
    let (problem, help) = match owner {
        Owner::Blackboard | Owner::Let | Owner::Tree => return None,
        Owner::Crowd => (
            "a shared key or a property cannot be a `timer`",
            "put it in a `blackboard`: a timer counts down on one agent's clock",
        ),
        Owner::Group => (
            "a group's key cannot be a `timer`",
            "put it in a `blackboard`: a timer counts down on one agent's clock",
        ),
        Owner::Constant => {
            ("only a key can be a `timer`", "a fixed length of time is a `duration`")
        }
        Owner::Event | Owner::Leaf => (
            "a leaf or an event cannot take a `timer`",
            "make it a `duration`, and pass the time that is left, as in `duration(grenade)`",
        ),
    };
    Some((problem, Some(help)))
}

/// Adds to the `help` for the misused type of the variable at `name` the change that it asks for.
fn mend_type(help: Advice, name: Span, ty: &TypeName, owner: Owner) -> Advice {
    let retype = |ty: String| [Change::Retype(name, ty)];
    match (ty.item.as_ref().map(|it| &it.text), owner) {
        (_, Owner::Crowd | Owner::Group) => help.by(
            "Move it to a `blackboard`, so that each agent has its own",
            [Change::MakeKey(name)],
        ),
        (Some(item), Owner::Blackboard) => {
            help.by("Give it room for 8 items", retype(format!("list<{item}, 8>")))
        }
        (Some(_), Owner::Event) => help,
        (Some(item), _) => help.by("Remove the capacity", retype(format!("list<{item}>"))),
        (None, _) => help.by("Change to `duration`", retype(Type::Duration.to_string())),
    }
}

impl Checker<'_> {
    /// The name of `ty` with its article, as in "an `int`".
    pub(super) fn a(&self, ty: Type) -> String {
        with_article(&self.type_name(ty))
    }

    pub(super) fn type_name(&self, ty: Type) -> String {
        match ty {
            _ if self.roots.is_type(ty) => TypeName::TREE.to_owned(),
            Type::Enum(id) => self.out.module.enums[id].name.clone(),
            _ => ty.to_string(),
        }
    }

    fn declared_type(&self, name: &str) -> Option<Type> {
        match self.scope.values.get(name) {
            Some(Symbol::Enum(at)) => Some(Type::Enum(Enum::at(at))),
            _ => None,
        }
    }

    fn plain_type(&mut self, name: &Name) -> Option<Type> {
        let ty = self.declared_type(&name.text).or_else(|| builtin_type(&name.text));
        if let Some(Type::Enum(id)) = ty {
            self.observe(Symbol::Enum(id.index()), &name.text, name.span);
        }
        let ty = ty.or_else(|| (name.text == TypeName::TREE).then(|| self.tree_type(name.span)));
        if ty.is_none() {
            let builtins = Vec::from_iter(
                TYPES.iter().map(|it| it.0).chain([TypeName::TIMER, TypeName::TREE]),
            );
            let is_enum = |_: &Self, symbol| matches!(symbol, Symbol::Enum(_));
            self.not_found((&name.text, name.span), "a type", &builtins, is_enum)
                .help_with(|| {
                    let meant = known_elsewhere_as(&name.text)?;
                    Some(Advice::did_you_mean((&name.text, name.span), meant))
                })
                .one_of(&name.text, builtins.iter().copied());
        }
        ty
    }

    /// What `variable` holds, if its `owner` may have such a thing.
    pub(super) fn sort(&mut self, variable: &Variable, owner: Owner) -> Sort {
        let Some(ty) = &variable.ty else { return Sort::Unknown };
        let sort = self.sort_of(variable.header.name.span, ty, variable.is_out, owner);
        self.observe_sort(&variable.header.name, sort);
        sort
    }

    /// What the variable at `name`, of type `ty`, holds.
    pub(super) fn sort_of(
        &mut self,
        name: Span,
        ty: &TypeName,
        is_out: bool,
        owner: Owner,
    ) -> Sort {
        let is_call = matches!(owner, Owner::Leaf | Owner::Tree | Owner::Let);
        let sort = self.written_sort(ty, owner).and_then(|sort| match sort {
            _ if !is_out || sort == Sort::Unknown => Ok(sort),
            _ if owner == Owner::Let => {
                Err(("a `let` writes nothing, so it has no `out` parameters", None))
            }
            _ if !is_call => Err(("only a parameter can be `out`", None)),
            _ => sort.as_out().ok_or(("an `out` parameter has the type of a key", None)),
        });
        sort.unwrap_or_else(|(problem, help)| {
            self.report
                .error(Code::Type, ty.name.span, problem)
                .help_with(|| Some(mend_type(Advice::new(help?), name, ty, owner)));
            Sort::Unknown
        })
    }

    /// The sort that `ty` names, if `owner` may have one.
    fn written_sort(&mut self, ty: &TypeName, owner: Owner) -> Result<Sort, Misuse> {
        let TypeName { name, item, capacity } = ty;
        let is_builtin = self.declared_type(&name.text).is_none();
        match (name.text.as_str(), item) {
            (TypeName::LIST, Some(item)) => {
                list_misuse(owner, capacity.is_some()).map_or(Ok(()), Err)?;
                let is_special = |it: &str| it == item.text && self.declared_type(it).is_none();
                if [TypeName::TIMER, TypeName::LIST, TypeName::NODE].into_iter().any(is_special) {
                    return Err(("a list's items are plain values, such as `int` or `vec2`", None));
                }
                Ok(self.plain_type(item).map_or(Sort::Unknown, Sort::List))
            }
            (TypeName::LIST, None) if is_builtin && owner == Owner::Blackboard => Err((
                "a list key needs the type of its items and a capacity, as in `list<int, 8>`",
                None,
            )),
            (TypeName::LIST, None) if is_builtin => {
                Err(("a list needs the type of its items, as in `list<int>`", None))
            }
            (_, Some(_)) => Err(("only `list` takes a type between `<` and `>`", None)),
            (TypeName::TIMER, _) if is_builtin => timer_misuse(owner).map_or(Ok(Sort::Timer), Err),
            (TypeName::NODE, _) if is_builtin && owner == Owner::Tree => Ok(Sort::Node),
            (TypeName::NODE, _) if is_builtin => {
                Err(("only a tree's parameter can be a `node`", None))
            }
            _ => Ok(self.plain_type(name).map_or(Sort::Unknown, Sort::Value)),
        }
    }

    pub(super) fn callable(&mut self, signature: &Signature, owner: Owner) -> Callable {
        let Signature { header, params, damaged } = signature;
        let fits = limits::PARAMETERS.check(params.len(), header.name.span, self.report).is_ok();
        let params = if fits { params.as_slice() } else { &[] };
        self.allowed = header.allowed;
        let mut names = Namespace::default();
        let params = params.iter().map(|param| {
            names.declare(&param.header.name, (), self.report);
            self.parameter(param, owner)
        });
        let params: Rc<[Parameter]> = params.collect();
        if let Some(second) = params.iter().filter(|param| param.sort == Sort::Node).nth(1) {
            let message = "a tree can have only one `node` parameter, since a call has one block";
            self.report.error(Code::Type, second.name.span, message);
        }
        Callable { name: Rc::new(header.name.clone()), owner, params, damaged: *damaged || !fits }
    }

    fn parameter(&mut self, param: &Variable, owner: Owner) -> Parameter {
        let (name, sort) = (param.header.name.clone(), self.sort(param, owner));
        if owner == Owner::Event && name.text == "count" {
            self.report
                .error(Code::Duplicate, name.span, "an event's field cannot be called `count`")
                .help("every event has a `count` already: how many arrived for this tick");
        }
        let default = param.value.as_ref().map(|value| {
            let problem = match sort {
                _ if owner == Owner::Event => "an event's field cannot have a default",
                _ if sort.is_out() => "an `out` parameter cannot have a default",
                Sort::Timer => "a `timer` parameter stands for a key, so it cannot have a default",
                Sort::Node => "a `node` parameter cannot have a default",
                _ => {
                    let value = self.operand(value);
                    return self.fit(value, sort).unwrap_or_default();
                }
            };
            self.report.error(Code::Type, value.span(), problem);
            Expr::new()
        });
        Parameter {
            name,
            doc: param.header.doc.clone(),
            sort,
            default,
            is_watched: false,
            is_repeated: false,
            becomes: None,
        }
    }
}
