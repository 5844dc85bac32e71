//! Making, measuring and destroying a crowd.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use treeherd_vm as vm;

use super::KeyTable;
use super::access::{CROWDS, Herd, explain, reading};
use crate::boundary::{Answer, Checked, Growing, fail, guard, required, settings, text};
use crate::program::PROGRAMS;
use crate::types::Tag;
use crate::{Code, Crowd, Program};

/// When a crowd's agents are ticked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Drive(pub u32);

impl Drive {
    /// Only when that could change something. The host is told just what polling would tell it.
    pub const EVENTS: Drive = Drive(0);
    /// Every frame, from the root.
    pub const POLLING: Drive = Drive(1);
    /// For events, results and timers, but not for writes alone.
    pub const HYBRID: Drive = Drive(2);
}

/// A crowd's settings. Begin with `treeherd_default_options()`: all zero but for `size`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Options {
    /// The size of this struct.
    pub size: u32,
    /// When agents are ticked.
    pub drive: Drive,
    /// What each agent's random stream is derived from.
    pub seed: u64,
    /// Unless zero, the host is told when a root ends, which keeps such an agent awake.
    pub report_ends: u32,
    /// How many strings the host may have interned at once. Zero means 65,536.
    pub max_strings: u32,
    /// Mixed with the tree's name into the ids of agents, tickets and strings, which any crowd of
    /// another tree or tag refuses. Set it, below 2^31, to tell apart two crowds of one tree.
    pub tag: u32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it is all numbers, without gaps.
unsafe impl Growing for Options {
    const FIRST_SIZE: usize = 32;
}

impl Options {
    fn open(self) -> Checked<vm::Options> {
        let drive = match self.drive {
            Drive::EVENTS => vm::Drive::Events,
            Drive::POLLING => vm::Drive::Polling,
            Drive::HYBRID => vm::Drive::Hybrid,
            Drive(other) => fail!(INVALID, "`options->drive` is {other}, which is no drive"),
        };
        if self.tag > i32::MAX as u32 {
            fail!(INVALID, "`options->tag` is {}, and must be below 2^31", self.tag);
        }
        if self.reserved != 0 {
            fail!(INVALID, "`options->reserved` is not zero");
        }
        let options = vm::Options::new().drive(drive).seed(self.seed);
        let options = options.report_ends(self.report_ends != 0);
        Ok(match self.max_strings {
            0 => options,
            count => options.max_strings(count as usize),
        })
    }
}

/// How large a crowd is. Begin with `treeherd_empty_census()`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Census {
    /// The size of this struct.
    pub size: u32,
    /// How many agents there are.
    pub agents: u32,
    /// How many slots there are: the length of a column. Despawning does not lower it.
    pub slots: u32,
    /// The memory that each agent takes.
    pub bytes_per_agent: u32,
}

// SAFETY: it is all numbers, without gaps.
unsafe impl Growing for Census {
    const FIRST_SIZE: usize = 16;
}

/// Makes an empty crowd. A null `tree` means the program's first, and null `options` the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_crowd_create(
    program: Program,
    tree: *const c_char,
    options: *const Options,
    crowd: Option<&mut MaybeUninit<Crowd>>,
) -> Code {
    guard(|| {
        let id = required("crowd", crowd)?.write(Crowd::default());
        let program = PROGRAMS.read(program.bits)?;
        // SAFETY: the crate's contract.
        let (tree, options) = unsafe {
            let tree = if tree.is_null() { program.default_tree() } else { text("tree", tree)? };
            (tree, settings("options", options)?)
        };
        id.bits = CROWDS.insert(Herd {
            crowd: vm::Crowd::with_options(&program, tree, options.open()?)?,
            tag: Tag::new(options.tag, tree),
            keys: KeyTable::new(&program),
            logs: vec![Default::default()],
            tree: tree.to_owned(),
            kept: Default::default(),
            outline: Default::default(),
            targets: Vec::new(),
        })?;
        Ok(())
    })
}

/// Destroys a crowd. The host is not told of the actions that were running.
#[unsafe(no_mangle)]
pub extern "C" fn treeherd_crowd_destroy(crowd: Crowd) -> Code {
    guard(|| CROWDS.remove(crowd.bits).map_err(|failure| explain(crowd, failure)))
}

/// Counts a crowd's agents and slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_census(crowd: Crowd, census: *mut Census) -> Code {
    guard(|| {
        required("census", (!census.is_null()).then_some(()))?;
        // SAFETY: the crate's contract.
        let answer = unsafe { Answer::new("census", census)? };
        reading(crowd, |Herd { crowd, .. }| {
            answer.give(Census {
                size: 0,
                agents: crowd.len() as u32,
                slots: crowd.slots() as u32,
                bytes_per_agent: crowd.bytes_per_agent() as u32,
            });
            Ok(())
        })
    })
}
