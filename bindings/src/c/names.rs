//! From any string to a C identifier. All are ASCII, since compilers differ on the rest.

use crate::names::{Case, Scope, ascii};

/// The lower-case keywords of C and C++, and the macros of common compilers and headers.
const TAKEN: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch cdecl \
    char class co_await co_return co_yield compl complex concept const const_cast consteval \
    constexpr constinit continue contract_assert decltype default delete do double dynamic_cast \
    else emit enum errno explicit export extern false far float for friend goto i386 if imaginary \
    inline int interface linux long mips mutable namespace near new noexcept noreturn not not_eq \
    nullptr operator or or_eq pascal private protected public register reinterpret_cast requires \
    restrict return short signals signed sizeof slots small sparc static static_assert static_cast \
    stderr stdin stdout struct sun switch template this thread_local throw true try typedef typeid \
    typename typeof typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq";

fn take(scope: &mut Scope, case: Case, names: impl Iterator<Item: AsRef<str>>) -> Vec<String> {
    scope.take(case, names.map(|name| ascii(name.as_ref())), |name| case.apply(name))
}

/// The members of one struct.
pub fn members<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let avoid = |member: String| {
        // In C++, a member cannot have the name of a type that its struct uses.
        let is_taken = member.ends_with("_t") || TAKEN.split(' ').any(|taken| taken == member);
        format!("{member}{}", if is_taken { "_" } else { "" })
    };
    take(&mut Scope::reserving(&[]), Case::Snake, names).into_iter().map(avoid).collect()
}

/// The header's types, constants and functions. Each begins with `bt` and the first tree's name, so
/// none is a keyword or belongs to a library.
pub struct Globals {
    prefix: String,
    scope: Scope,
}

impl Globals {
    pub fn new(tree: &str) -> Self {
        Self { prefix: format!("bt {tree}"), scope: Scope::reserving(&[]) }
    }

    pub fn each(&mut self, case: Case, names: impl IntoIterator<Item = String>) -> Vec<String> {
        let names = names.into_iter().map(|name| format!("{} {name}", self.prefix));
        take(&mut self.scope, case, names)
    }

    pub fn one(&mut self, case: Case, name: &str) -> String {
        self.each(case, [name.to_owned()]).remove(0)
    }
}
