//! What every function does at the boundary: check pointers, find objects, and report failure.

mod failure;
mod pointers;
mod registry;

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use failure::Code;
pub(crate) use failure::{Checked, Failure, fail};
pub(crate) use pointers::*;
pub(crate) use registry::{Registry, Sort};

/// Rises with each release that adds to this interface. Nothing is ever changed or taken away.
const ABI_VERSION: u32 = 2;

thread_local!(static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) });

/// The library's `TREEHERD_ABI_VERSION`. It has all that a header of that number or less declares.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_abi_version() -> u32 {
    ABI_VERSION
}

/// Why this thread's latest failing call failed, in UTF-8; empty if none has. The text is valid
/// until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_last_error() -> *const c_char {
    let last = LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|text| text.as_ptr()));
    last.ok().flatten().unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function, and turns a failure or a panic into a code.
#[inline(always)]
pub(crate) fn guard<F: FnOnce() -> Checked>(body: F) -> Code {
    // A panic poisons the lock of whatever it was changing, so nothing half-changed is seen again.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => Code::OK,
        Ok(Err(failure)) => report(type_name::<F>(), failure),
        Err(panic) => report(type_name::<F>(), panicked(&*panic)),
    }
}

#[cold]
fn panicked(panic: &(dyn Any + Send)) -> Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a callback threw");
    Failure::new(Code::INTERNAL, format!("internal error: {text}"))
}

/// A closure's type is named after the function that it is in, which so leads the message.
#[cold]
fn report(closure: &str, failure: Failure) -> Code {
    let function = closure.split("::").skip(1).find(|part| part.starts_with("treeherd_"));
    let message = format!("{}: {failure}", function.unwrap_or("treeherd"));
    _ = LAST_ERROR.try_with(|last| last.replace(Some(c_string(&message))));
    failure.code()
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_is_a_code_and_spoils_only_its_own_object() {
        static NUMBERS: Registry<u8> = Registry::new(Sort::Crowd);
        let (spoilt, other) = (NUMBERS.insert(1).unwrap(), NUMBERS.insert(2).unwrap());
        let code = guard(|| {
            let _held = NUMBERS.write(spoilt)?;
            panic!("slot {} is wrong", 7);
        });
        assert_eq!(code, Code::INTERNAL);
        // SAFETY: the text is valid until the next failure.
        let message = unsafe { CStr::from_ptr(treeherd_last_error()) };
        assert_eq!(message, c"treeherd: internal error: slot 7 is wrong");

        assert_eq!(guard(|| NUMBERS.read(spoilt).map(drop)), Code::INTERNAL);
        assert_eq!(*NUMBERS.read(other).unwrap(), 2);
        assert_eq!(guard(|| NUMBERS.remove(spoilt)), Code::OK);
        assert_eq!(*NUMBERS.read(NUMBERS.insert(3).unwrap()).unwrap(), 3);
    }
}
