//! A crowd of the VM, with what it takes to serve it from scripts.

mod batches;
mod bulk;
mod calls;
mod events;
mod handles;
mod host;
mod lent;
mod live;
mod members;
mod properties;
mod saves;
pub mod script_errors;
mod sync;
mod tick;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use treeherd_vm::{AgentId, Crowd, Program, Ticket};

pub use batches::Runs;
pub use bulk::action;
pub use events::{Audience, group_of};
pub use members::Member;
pub use tick::Settings;

use crate::contract::Contract;
use crate::mistake::{Mistake, Result, mistake};
use crate::nodes::TreeherdRun;
use crate::values::{AgentKey, Converter, Datum, Field, Keys, Objects, Strings, Style};
use bulk::Bulk;
use lent::LentCall;

type Job = Box<dyn FnOnce(&Herd, &mut Crowd) -> Result>;

/// Objects with the same script and class have the same contract.
type ContractKey = (Option<InstanceId>, GString, Style);

pub struct Herd {
    this: Weak<Self>,
    /// The tree's file, for messages.
    name: String,

    crowd: RefCell<Crowd>,
    /// The crowd's, for use while that ticks.
    program: RefCell<Program>,
    /// The bytes of the latest version that the crowd was offered.
    offered: RefCell<PackedByteArray>,
    /// What scripts have asked for while the crowd was in use.
    deferred: RefCell<VecDeque<Job>>,
    lent: LentCall,
    pub strings: Strings,
    pub objects: RefCell<Objects>,
    /// The agent nodes that have joined and not left.
    pub member_count: Cell<usize>,
    /// The members whose keys may differ from their properties.
    stale: RefCell<Vec<Rc<Member>>>,
    /// The agents of the latest load whose nodes are not in the scene. Nothing serves their last calls.
    absent: RefCell<HashSet<AgentId>>,
    contracts: RefCell<HashMap<ContractKey, Rc<Contract>>>,
    /// New agents, whose scripts the next tick checks: until then the game may be setting them up.
    pub unchecked: RefCell<Vec<AgentId>>,
    /// The pairs of a contract and a tree whose problems have been reported.
    checked: RefCell<HashSet<(*const Contract, String)>>,
    /// The unfinished actions that a script holds or awaits in.
    runs: RefCell<FxHashMap<Ticket, Gd<TreeherdRun>>>,
    bulk: RefCell<Bulk>,
    settings: RefCell<Settings>,
    /// Counts loads, after which a ticket may name another run.
    epoch: Cell<u64>,
    reported: RefCell<HashSet<String>>,
    has_warned_of_names: Cell<bool>,
}

impl Herd {
    /// `compiled` is what the crowd's program was loaded from.
    pub fn new(mut crowd: Crowd, name: &str, compiled: PackedByteArray) -> Rc<Self> {
        script_errors::listen();
        let strings = Strings::default();
        strings.learn_literals(&mut crowd);
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            name: name.into(),
            program: crowd.program().clone().into(),
            crowd: crowd.into(),
            offered: compiled.into(),
            deferred: RefCell::default(),
            lent: LentCall::default(),
            strings,
            objects: RefCell::default(),
            member_count: Cell::default(),
            stale: RefCell::default(),
            absent: RefCell::default(),
            contracts: RefCell::default(),
            unchecked: RefCell::default(),
            checked: RefCell::default(),
            runs: RefCell::default(),
            bulk: RefCell::default(),
            settings: RefCell::default(),
            epoch: Cell::default(),
            reported: RefCell::default(),
            has_warned_of_names: Cell::default(),
        })
    }

    /// Does `work` on the crowd now, which is an error while it ticks.
    pub fn read<T>(&self, work: impl FnOnce(&mut Crowd) -> Result<T>) -> Result<T> {
        let Ok(mut crowd) = self.crowd.try_borrow_mut() else {
            let busy = mistake!("this cannot be done while the crowd ticks: use `call_deferred`");
            return Err(busy.about(&self.name));
        };
        let result = work(&mut crowd);
        while let Some(job) = self.next_job() {
            job(self, &mut crowd).unwrap_or_else(|it| it.about(&self.name).report());
        }
        self.strings.release(&mut crowd);
        result.map_err(|it| it.about(&self.name))
    }

    /// Does `job` now, or if the crowd ticks, as soon as that is over.
    pub fn write(&self, job: impl FnOnce(&Self, &mut Crowd) -> Result + 'static) {
        if self.is_busy() {
            self.deferred.borrow_mut().push_back(Box::new(job));
        } else if let Err(mistake) = self.read(|crowd| job(self, crowd)) {
            mistake.report();
        }
    }

    /// Whether the crowd is in use, as during its tick.
    pub fn is_busy(&self) -> bool {
        self.crowd.try_borrow_mut().is_err()
    }

    fn next_job(&self) -> Option<Job> {
        self.deferred.borrow_mut().pop_front()
    }

    /// Reports a mistake that would otherwise be made in every frame.
    #[cold]
    pub fn report_once(&self, mistake: Mistake) {
        self.report_once_for(&mistake.0.clone(), mistake);
    }

    /// Reports only the first mistake about `subject`, since each may quote another value.
    #[cold]
    fn report_once_for(&self, subject: &str, mistake: Mistake) {
        if self.reported.borrow_mut().insert(subject.into()) {
            mistake.about(&self.name).report();
        }
    }

    pub fn program(&self) -> Program {
        self.program.borrow().clone()
    }

    /// It must be dropped before a script is called.
    #[inline]
    pub fn converter(&self) -> Converter<'_> {
        Converter { program: self.program.borrow(), objects: self.objects.borrow_mut() }
    }

    /// The agent that a script means by a number, an actor or an agent node.
    pub fn agent(&self, who: &Variant) -> Result<AgentId> {
        self.converter().agent(who)?.ok_or_else(|| mistake!("{who} is no agent"))
    }

    fn contract(&self, object: &Gd<Object>, style: Style) -> Rc<Contract> {
        let key = (object.get_script().map(|it| it.instance_id()), object.get_class(), style);
        let known = self.contracts.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let contract = Rc::new(Contract::new(&self.program(), object, style));
            self.contracts.borrow_mut().insert(key, contract.clone());
            contract
        })
    }

    /// An agent's key. Inside one of that agent's calls, it is as the tree has it then.
    pub fn get_key(&self, who: &Variant, name: &str, style: Style) -> Result<Variant> {
        let (agent, field, key) = self.find_key(who, name).map_err(|it| it.about(&self.name))?;
        let get = |keys: &mut Keys<'_, '_>| {
            if let Some(member) = self.member(agent) {
                self.pull(&member, keys);
            }
            keys.get(key)
        };
        let datum = match self.lent.with(Some(agent), |call| get(&mut Keys::Within(call))) {
            Some(datum) => datum?,
            None => self.read(|crowd| get(&mut Keys::Between(crowd, agent)))?,
        };
        Ok(self.converter().variant(field.ty, &datum, style))
    }

    /// Writes an agent's key and its property: at once, unless another agent is being ticked.
    pub fn set_key(&self, who: Variant, name: String, value: Variant) {
        if let Ok((agent, field, key)) = self.find_key(&who, &name)
            && let Ok(datum) = { self.converter().datum(&field, &value) }
            && self.strings.knows(&datum)
            && let Some(Ok(())) = self.lent.with(Some(agent), |call| {
                self.in_step(agent, &mut Keys::Within(call), |keys| {
                    keys.set(key, &datum, &self.strings)
                })
            })
        {
            return;
        }
        self.write(move |herd, crowd| {
            let (agent, field, key) = herd.find_key(&who, &name)?;
            let datum = herd.converter().datum(&field, &value)?;
            herd.in_step(agent, &mut Keys::Between(crowd, agent), |keys| {
                keys.set(key, &datum, &herd.strings)
            })
        });
    }

    fn find_key(&self, who: &Variant, name: &str) -> Result<(AgentId, Field, AgentKey)> {
        let program = self.program();
        let field = Field::find(&program, name)?;
        let key = AgentKey::of(&program, &field)?;
        Ok((self.agent(who)?, field, key))
    }

    /// A shared key. Inside a call, it is as it was when the frame began.
    pub fn get_shared(&self, name: &str) -> Result<Variant> {
        let program = self.program();
        let (field, key) = (Field::find(&program, name)?, program.shared(name)?);
        let within =
            self.lent.with(None, |call| Ok(Datum::of(call.get_shared(key)?, |id| call.text(id))));
        let datum = within.unwrap_or_else(|| {
            self.read(|crowd| Ok(Datum::of(crowd.get_shared(key)?, |id| crowd.text(id))))
        })?;
        Ok(self.converter().variant(field.ty, &datum, Style::Crowd))
    }

    /// A script's `value` for the shared or group key called `name`.
    pub fn value_for(
        &self,
        crowd: &mut Crowd,
        name: &str,
        value: &Variant,
    ) -> Result<treeherd_vm::Value> {
        let field = Field::find(crowd.program(), name)?;
        if field.is_list {
            return Err(mistake!("`{name}` is a blackboard key"));
        }
        let datum = self.converter().datum(&field, value)?;
        self.strings.intern(crowd, &datum)
    }
}
