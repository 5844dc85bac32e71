//! Reading and writing the caller's memory. Each `unsafe fn` needs the crate's one contract.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::slice;

use super::{Checked, fail};

/// No struct will grow past this, so a larger `size` was never set.
const LARGEST_STRUCT: usize = 4096;

/// A pointer that must not be null.
#[inline]
pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Checked<T> {
    let Some(pointer) = pointer else { fail!(NULL, "`{name}` is null") };
    Ok(pointer)
}

#[inline]
fn check<T>(name: &str, first: *const T, count: usize) -> Checked {
    required(name, (!first.is_null()).then_some(()))?;
    if !first.is_aligned() {
        fail!(INVALID, "`{name}` is not aligned to {} bytes", align_of::<T>());
    }
    if count > isize::MAX as usize / size_of::<T>() {
        fail!(INVALID, "`{name}` cannot have {count} items");
    }
    Ok(())
}

/// An array to read. An empty one may be null.
#[inline]
pub(crate) unsafe fn items<'a, T>(name: &str, first: *const T, count: usize) -> Checked<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, first, count)?;
    // SAFETY: the caller vouches for the memory, and the rest has just been checked.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// An array to fill. An empty one may be null.
pub(crate) unsafe fn places<'a, T>(
    name: &str,
    first: *mut T,
    count: usize,
) -> Checked<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(name, first, count)?;
    // SAFETY: as in `items`.
    Ok(unsafe { slice::from_raw_parts_mut(first.cast(), count) })
}

/// Writes as many of `all` as fit, and counts them all. With no places, counting is all it does.
pub(crate) fn list<T>(
    all: impl Iterator<Item = T>,
    places: &mut [MaybeUninit<T>],
    count: Option<&mut MaybeUninit<usize>>,
) -> Checked {
    let (count, room) = (required("count", count)?.write(0), places.len());
    for item in all {
        if let Some(place) = places.get_mut(*count) {
            place.write(item);
        }
        *count += 1;
    }
    if (1..*count).contains(&room) {
        fail!(TOO_SMALL, "there is room for {room} items, and {count} are needed");
    }
    Ok(())
}

/// [`list`]s a text and its NUL.
pub(crate) fn list_text(
    text: &str,
    places: &mut [MaybeUninit<c_char>],
    count: Option<&mut MaybeUninit<usize>>,
) -> Checked {
    let result = list(text.bytes().chain([0]).map(|byte| byte as c_char), places, count);
    // A text that was cut short still ends.
    places.iter_mut().take(text.len() + 1).last().map(|last| last.write(0));
    result
}

pub(crate) fn utf8<'a>(name: &str, bytes: &'a [u8]) -> Checked<&'a str> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(error) => fail!(INVALID, "`{name}` is not UTF-8, from byte {}", error.valid_up_to()),
    }
}

/// A text for C. A NUL inside it is spelt out.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("no NUL is left")
}

/// A string that ends with a NUL.
pub(crate) unsafe fn text<'a>(name: &str, first: *const c_char) -> Checked<&'a str> {
    check(name, first, 1)?;
    // SAFETY: the caller vouches for the memory, as far as the NUL.
    utf8(name, unsafe { CStr::from_ptr(first) }.to_bytes())
}

/// A struct that begins with its `size`, and so can grow.
///
/// # Safety
///
/// It is `repr(C)` with a `u32` first, has no padding, and is valid whatever its numbers are and
/// when it is all zero.
pub(crate) unsafe trait Growing: Copy {
    /// Its size when it was first released. This stays as it is when fields are added.
    const FIRST_SIZE: usize;
}

/// The bytes that the caller's version of a struct has.
#[inline]
unsafe fn size<T: Growing>(name: &str, pointer: *const T) -> Checked<usize> {
    check(name, pointer, 1)?;
    // SAFETY: every version begins with the size.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    if !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) || !size.is_multiple_of(align_of::<T>()) {
        fail!(INVALID, "`{name}->size` is {size}: set it to the size of the struct");
    }
    Ok(size)
}

/// Reads any version of a struct, or none. What the caller's lacks is zero, and what ours lacks
/// must be.
#[inline]
pub(crate) unsafe fn settings<T: Growing>(name: &str, pointer: *const T) -> Checked<T> {
    let mut ours = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller vouches for `size` bytes, and `T` is valid with any that are zero.
    unsafe {
        if !pointer.is_null() {
            let theirs = slice::from_raw_parts(pointer.cast::<u8>(), size(name, pointer)?);
            if theirs.len() == size_of::<T>() {
                return Ok(pointer.read());
            }
            let (known, newer) = theirs.split_at(theirs.len().min(size_of::<T>()));
            if newer.iter().any(|&byte| byte != 0) {
                fail!(INVALID, "`{name}` sets a field that this library is too old to know");
            }
            known.as_ptr().copy_to_nonoverlapping(ours.as_mut_ptr().cast(), known.len());
        }
        Ok(ours.assume_init())
    }
}

/// Where to write a struct, in whichever version the caller has, if the caller wants it.
pub(crate) struct Answer<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Growing> Answer<T> {
    /// Empties it, so that a call that fails leaves nothing of an earlier call's answer to be read.
    #[inline]
    pub unsafe fn new(name: &str, pointer: *mut T) -> Checked<Self> {
        // SAFETY: passed on to the caller.
        let size = if pointer.is_null() { 0 } else { unsafe { size(name, pointer)? } };
        let answer = Self { pointer, size };
        // SAFETY: `Growing` says that zero is valid.
        answer.give(unsafe { std::mem::zeroed() });
        Ok(answer)
    }

    /// As [`new`](Self::new), where the answer is the whole point of the call.
    pub unsafe fn required(name: &str, pointer: *mut T) -> Checked<Self> {
        check(name, pointer, 1)?;
        // SAFETY: passed on to the caller.
        unsafe { Self::new(name, pointer) }
    }

    /// Writes all but the size. Fields that only the caller knows become zero.
    #[inline]
    pub fn give(&self, answer: T) {
        if self.pointer.is_null() {
            return;
        }
        let (from, to) = ((&raw const answer).cast::<u8>(), self.pointer.cast::<u8>());
        // SAFETY: `new` was promised `size` bytes, and `answer` has `size_of::<T>()`.
        unsafe {
            if self.size == size_of::<T>() {
                self.pointer.write(answer);
            } else {
                to.write_bytes(0, self.size);
                from.copy_to_nonoverlapping(to, self.size.min(size_of::<T>()));
            }
            to.cast::<u32>().write(self.size as u32);
        }
    }
}
