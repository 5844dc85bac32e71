//! Which callback this thread is in, so that a call from there can be served or refused.

use std::cell::Cell;
use std::ptr::NonNull;

use treeherd_vm as vm;

use crate::Crowd;
use crate::boundary::{Checked, fail};
use crate::types::Tag;

#[derive(Clone, Copy)]
struct Callback {
    crowd: Crowd,
    tag: Tag,
    /// Only a leaf's callbacks have one. It is valid while this is the thread's `CURRENT`.
    call: Option<NonNull<vm::Call<'static>>>,
}

thread_local!(static CURRENT: Cell<Option<Callback>> = const { Cell::new(None) });

/// Puts back the outer callback, since one may tick another crowd.
struct Outer(Option<Callback>);

impl Drop for Outer {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// Runs the host's code as a callback of `crowd`.
pub(super) fn enter<R>(
    crowd: Crowd,
    tag: Tag,
    call: Option<&mut vm::Call<'_>>,
    callback: impl FnOnce() -> R,
) -> R {
    let call = call.map(|call| NonNull::from(call).cast());
    let _outer = Outer(CURRENT.replace(Some(Callback { crowd, tag, call })));
    callback()
}

/// Whether this thread's innermost callback is one of `crowd`.
#[inline]
pub(crate) fn is_calling(crowd: Crowd) -> bool {
    CURRENT.get().is_some_and(|current| current.crowd == crowd)
}

/// Lends out the call of this thread's innermost callback.
pub(crate) fn with_call(work: impl FnOnce(&mut vm::Call<'_>, Tag) -> Checked) -> Checked {
    // It is taken while it is lent, so that it cannot be lent twice.
    let current = Outer(CURRENT.take());
    let Some(Callback { tag, call: Some(mut call), .. }) = current.0 else {
        fail!(IN_CALLBACK, "only the callback of a leaf can use its crowd");
    };
    // SAFETY: `enter` holds the call's only borrow until the callback returns, and `work` must take
    // a call of any lifetime, so it can keep nothing.
    work(unsafe { call.as_mut() }, tag)
}
