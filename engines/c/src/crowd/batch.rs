//! What both sorts of scattered write share: passing a batch to the VM, and explaining a refusal.

use treeherd_vm as vm;

use crate::boundary::Checked;

/// An agent that no crowd has.
#[inline(always)]
pub(super) fn nobody() -> vm::AgentId {
    vm::AgentId::from_bits(u64::MAX).expect("the generation is odd")
}

/// Makes a batch of writes. `translate` turns a bad one into one that the VM refuses, and `check`
/// then has the first say on why.
#[inline(always)]
pub(super) fn apply<W>(
    crowd: &mut vm::Crowd,
    writes: &[W],
    translate: impl Fn(&W) -> vm::Write,
    check: impl FnOnce(&W) -> Checked,
) -> Checked {
    let result = crowd.set_many(Translated(writes.iter(), translate));
    if let Err(vm::Error::InBatch { index, .. }) = result {
        check(&writes[index]).map_err(|failure| failure.in_batch(index))?;
    }
    Ok(result?)
}

/// Unlike `map`'s, this `next` is sure to be inlined into the VM's loops.
struct Translated<'a, W, F>(std::slice::Iter<'a, W>, F);

impl<W, F: Fn(&W) -> vm::Write> Iterator for Translated<'_, W, F> {
    type Item = vm::Write;

    #[inline(always)]
    fn next(&mut self) -> Option<vm::Write> {
        Some(self.1(self.0.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
