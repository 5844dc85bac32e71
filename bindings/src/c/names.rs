//! From any string to a C identifier. All are ASCII, since compilers differ on the rest.

use crate::rust::names::{Case, Namer, Scope};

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

fn ascii(name: &str) -> String {
    let spell = |c: char| if c.is_ascii() { c.into() } else { format!(" u{:x} ", u32::from(c)) };
    name.chars().map(spell).collect()
}

/// The members of one struct.
pub fn members<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let avoid = |member: String| {
        let member = member.trim_start_matches("r#");
        // In C++, a member cannot have the name of a type that its struct uses.
        let is_taken = member.ends_with("_t") || TAKEN.split(' ').any(|taken| taken == member);
        format!("{member}{}", if is_taken { "_" } else { "" })
    };
    Namer::default().name(Case::Snake, names.map(ascii)).into_iter().map(avoid).collect()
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
        let names = names.into_iter().map(|name| ascii(&format!("{} {name}", self.prefix)));
        Namer::default().name_in(&mut self.scope, case, names)
    }

    pub fn one(&mut self, case: Case, name: &str) -> String {
        self.each(case, [name.to_owned()]).remove(0)
    }
}
