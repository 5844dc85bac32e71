//! Treeherd, through its C ABI, as a host that crosses it twice a frame.
#![allow(unsafe_code, reason = "the functions take raw pointers")]

use std::ffi::CString;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::null;

use treeherd_c::*;

use crate::harness::{ActionId, DT, Herd, Journal, KeyWrite, Work};

/// A crowd that is driven by scattered writes to `bool` and `int` keys.
pub(crate) struct CHerd {
    crowd: Crowd,
    keys: Vec<PackedKey>,
    /// Every agent is the first in its slot, so all have one stamp: see
    /// [`agent_in`](super::vm::agent_in).
    stamp: u32,
    writes: Vec<PackedWrite>,
    frame: Frame,
    bytes_per_agent: usize,
}

/// What a function writes to its last argument.
fn out<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> Code) -> T {
    let mut place = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut place)), Code::OK);
    // SAFETY: a call that works has written it.
    unsafe { place.assume_init() }
}

impl CHerd {
    /// `keys` names the keys, in the order that a [`KeyWrite`] numbers them.
    pub fn new(source: &str, agents: usize, keys: &[&str]) -> Self {
        let bytes = treeherd_compiler::compile_text("workload.bt", source).into_bytes();
        let (bytes, mut ids) = (bytes.expect("it compiles"), vec![AgentId::default(); agents]);
        let mut census = Census { size: size_of::<Census>() as u32, ..Census::default() };
        // SAFETY: each pointer is to a local of the length that is given.
        unsafe {
            let program = out(|id| treeherd_program_load(bytes.as_ptr().cast(), bytes.len(), id));
            let crowd = out(|id| treeherd_crowd_create(program, null(), null(), id));
            assert_eq!(treeherd_spawn_many(crowd, ids.as_mut_ptr(), agents), Code::OK);
            assert_eq!(treeherd_census(crowd, &mut census), Code::OK);
            let find = |name: &&str| {
                let name = CString::new(*name).expect("a name has no NUL");
                let key = out(|id| treeherd_find_key(program, name.as_ptr(), Type::ANY, id));
                PackedKey { key, r#type: out(|to| treeherd_get(crowd, ids[0], key, to)).r#type }
            };
            let keys = keys.iter().map(find).collect();
            assert_eq!(treeherd_program_destroy(program), Code::OK);
            let frame = Frame { size: size_of::<Frame>() as u32, ..Frame::default() };
            let bytes_per_agent = census.bytes_per_agent as usize;
            Self { crowd, keys, stamp: ids[0].stamp, writes: Vec::new(), frame, bytes_per_agent }
        }
    }
}

impl Herd<[KeyWrite]> for CHerd {
    fn frame(&mut self, input: &[KeyWrite], _: &mut Journal) -> Option<Work> {
        let Self { crowd, keys, stamp, writes, frame, bytes_per_agent } = self;
        let stamp = *stamp;
        writes.clear();
        writes.extend(input.iter().map(move |&KeyWrite { agent, key, value }| PackedWrite {
            agent: AgentId { slot: agent, stamp },
            key: key.into(),
            value: Word { int32: value.into() },
        }));
        // Opaque pointers, so that the optimiser can see no more than a C compiler would.
        let set: unsafe extern "C" fn(_, _, _, _, _) -> _ = black_box(treeherd_set_packed as _);
        let tick: unsafe extern "C" fn(_, _, _, _) -> _ = black_box(treeherd_tick as _);
        // SAFETY: each pointer is to a field of the length that is given.
        unsafe {
            let code = set(*crowd, keys.as_ptr(), keys.len(), writes.as_ptr(), writes.len());
            assert_eq!(code, Code::OK);
            assert_eq!(tick(*crowd, DT.as_nanos() as i64, null(), &raw mut *frame), Code::OK);
        }
        Some(Work { ticks: frame.ticks, visits: frame.visits, bytes_per_agent: *bytes_per_agent })
    }

    fn report(&mut self, journal: &mut Journal) {
        // SAFETY: the array is valid until the next tick.
        let all =
            unsafe { std::slice::from_raw_parts(self.frame.notices, self.frame.notice_count) };
        for notice in all {
            let (agent, action) = (notice.ticket.agent.slot, notice.leaf.bits as ActionId);
            match notice.kind {
                NoticeKind::START => journal.start(agent, action, 0),
                _ => journal.abort(agent, action),
            }
        }
    }
}

impl Drop for CHerd {
    fn drop(&mut self) {
        treeherd_crowd_destroy(self.crowd);
    }
}
