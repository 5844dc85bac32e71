//! A frame's calls as flat arrays.

use treeherd_vm as vm;

use crate::boundary::{Failure, Growing};
use crate::types::Tag;
use crate::{Ending, Leaf, List, Ticket, Type, Value};

/// What a notice tells of. A later release may add kinds: pass over those that you do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct NoticeKind(pub u16);

impl NoticeKind {
    /// An action has started, and is running.
    pub const START: NoticeKind = NoticeKind(1);
    /// An action has been aborted.
    pub const ABORT: NoticeKind = NoticeKind(2);
    /// An `updates` action was ticked again. The time since its last call is the value just before
    /// its arguments.
    pub const UPDATE: NoticeKind = NoticeKind(3);
    /// An action's agent has been suspended.
    pub const SUSPEND: NoticeKind = NoticeKind(4);
    /// An action's agent has been resumed.
    pub const RESUME: NoticeKind = NoticeKind(5);
    /// An instant was called, and taken to succeed.
    pub const INSTANT: NoticeKind = NoticeKind(6);
    /// An agent's root has ended, in a crowd with `report_ends`.
    pub const ROOT_ENDED: NoticeKind = NoticeKind(7);
}

/// A call that the host had no callback for, in 32 bytes. Fields that do not apply are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Notice {
    /// The agent, and for an action the rest of its ticket.
    pub ticket: Ticket,
    /// What happened.
    pub kind: NoticeKind,
    /// For a root's end: how.
    pub ending: Ending,
    /// The leaf.
    pub leaf: Leaf,
    /// Where its arguments begin in the frame's `values`.
    pub first_arg: u32,
    /// How many it has: one for each parameter, or none for an abort, a suspend or a resume.
    pub arg_count: u32,
}

const _: () = assert!(size_of::<Notice>() == 32);

/// What a frame did. Begin with `treeherd_empty_frame()`. The crowd owns the arrays, until its next
/// `treeherd_tick` or `treeherd_list_running` or its destruction.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Frame {
    /// The size of this struct.
    pub size: u32,
    /// Zero.
    pub reserved: u32,
    /// The agents that were ticked.
    pub ticks: u64,
    /// The nodes that were evaluated.
    pub visits: u64,
    /// The actions that were started.
    pub starts: u64,
    /// The agents that the budget kept for a later frame.
    pub waiting: u64,
    /// Starts, aborts and the rest: agent after agent in slot order, and each agent's in the order
    /// that they happened.
    pub notices: *const Notice,
    /// How many they are.
    pub notice_count: usize,
    /// The notices' arguments, and the items of their lists.
    pub values: *const Value,
    /// How many they are.
    pub value_count: usize,
}

// SAFETY: it is all numbers and pointers, without gaps.
unsafe impl Growing for Frame {
    const FIRST_SIZE: usize = 40 + 4 * size_of::<usize>();
}

/// What one range has to tell the host. It is aligned so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Log {
    pub(super) notices: Vec<Notice>,
    pub(super) values: Vec<Value>,
    /// The first thing that was wrong with the host's answers.
    pub(super) complaint: Option<Failure>,
}

impl Log {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.notices.clear();
        self.values.clear();
    }

    /// Adds a call's arguments and then its lists' items, and says where they begin.
    #[inline(never)]
    pub(super) fn add_args(&mut self, call: &vm::Call<'_>, tag: Tag) -> usize {
        let (first, count) = (self.values.len(), call.arg_count());
        self.values.resize(first + count, Value::new(Type::ANY, |_| ()));
        for (index, param) in call.params().enumerate().take(count) {
            let (at, end) = (first + index, self.values.len());
            self.values[at] = if param.passing() == vm::Passing::List {
                let items = call.list(index).into_iter().flatten();
                self.values.extend(items.map(|item| Value::of(item, tag)));
                let (offset, count) = (narrow(end - at), narrow(self.values.len() - end));
                Value::new(Type::LIST, |data| data.list = List { offset, count })
            } else {
                Value::of(call.arg(index).unwrap_or(vm::Value::zero(param.ty())), tag)
            };
        }
        first
    }

    /// Moves a later range's log to the end of this one.
    pub(super) fn absorb(&mut self, later: &mut Self) {
        let shift = self.values.len();
        self.notices.extend(later.notices.drain(..).map(|mut notice| {
            if notice.arg_count > 0 || notice.kind == NoticeKind::UPDATE {
                notice.first_arg = narrow(shift + notice.first_arg as usize);
            }
            notice
        }));
        self.values.append(&mut later.values);
        self.complaint = self.complaint.take().or(later.complaint.take());
    }

    #[inline]
    pub(super) fn frame(&self, stats: vm::FrameStats) -> Frame {
        Frame {
            ticks: stats.ticks,
            visits: stats.visits,
            starts: stats.starts,
            waiting: stats.waiting,
            notices: self.notices.as_ptr(),
            notice_count: self.notices.len(),
            values: self.values.as_ptr(),
            value_count: self.values.len(),
            ..Frame::default()
        }
    }
}

pub(super) fn narrow(position: usize) -> u32 {
    position.try_into().expect("a frame has less than 64 GiB of arguments")
}
