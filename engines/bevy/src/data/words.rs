//! Reading the fields whose value is one word: `bool`, `i32` and `f32`.

use bevy_reflect::PartialReflect;

use super::part;

/// Adds to the list each whole's tag, with the bits of one of its fields.
type Reader<T, C> = fn(&[(T, &C)], &mut Vec<(T, u32)>);

/// The bits of `field`, as the VM keeps them.
#[inline(always)]
pub fn word(field: &dyn PartialReflect) -> Option<u32> {
    let field = field.try_as_reflect()?.as_any();
    if let Some(&value) = field.downcast_ref::<bool>() {
        Some(value.into())
    } else if let Some(value) = field.downcast_ref::<i32>() {
        Some(value.cast_unsigned())
    } else {
        field.downcast_ref::<f32>().map(|value| value.to_bits())
    }
}

/// What reads the field of `C` at `index`, if that is one of the first. With the type and the index
/// both known, reflection's five virtual calls compile to one load.
pub fn word_reader<T: Copy, C: PartialReflect + ?Sized>(index: usize) -> Option<Reader<T, C>> {
    macro_rules! among {
        ($($index:literal)*) => {
            match index {
                $($index => Some(read::<T, C, $index>),)*
                _ => None,
            }
        };
    }
    among!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

fn read<T: Copy, C: PartialReflect + ?Sized, const INDEX: usize>(
    wholes: &[(T, &C)],
    words: &mut Vec<(T, u32)>,
) {
    for &(tag, whole) in wholes {
        if let Some(word) = part(whole.as_partial_reflect(), INDEX).and_then(word) {
            words.push((tag, word));
        }
    }
}
