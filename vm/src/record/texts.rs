//! The numbers that a recording gives its strings.
//!
//! A crowd's own ids will not do: after a rollback or a load, one can stand for another text.

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::string::String;
use alloc::sync::Arc;

use crate::Type;
use crate::values::Raw;

/// What a value said when it was recorded: nothing, if it is no string or had been released.
pub type Text = Option<Arc<str>>;

#[derive(Default)]
pub struct Texts {
    numbers: BTreeMap<(u32, Text), u32>,
    texts: BTreeMap<u32, Text>,
    /// The latest number to stand in for an id. They count down from the top.
    spare: u32,
}

impl Texts {
    /// Gives a string its number, which is its id unless another text has that.
    pub fn renumber(&mut self, ty: Type, value: &mut Raw, text: &Text) {
        if ty != Type::String {
            return;
        }
        let number = match self.numbers.entry((value.word(), text.clone())) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let mut number = value.word();
                while self.texts.contains_key(&number) {
                    self.spare = self.spare.wrapping_sub(1);
                    number = self.spare;
                }
                self.texts.insert(number, text.clone());
                *new.insert(number)
            }
        };
        *value = Raw::from_word(number);
    }

    pub fn by_number(self) -> BTreeMap<u32, String> {
        let texts = self.texts.into_iter();
        texts.filter_map(|(number, text)| Some((number, String::from(&*text?)))).collect()
    }
}
