//! Carrying out what the game has told [`Agents`](crate::Agents).

use bevy_reflect::TypeInfo;
use bevy_reflect::structs::Struct;
use log::Level;
use smallvec::SmallVec;
use treeherd_vm::{AgentId, Event, Passing, Value};

use super::Herd;
use crate::agents::Order;
use crate::data::{Signature, name_of};

type Fields = SmallVec<[Value; 4]>;

/// How a Rust type fits the program's event of the same name.
pub enum EventLink {
    Fits { event: Event, signature: Signature, zeros: Fields },
    Misfit,
    Undeclared,
}

impl Herd {
    pub fn obey(&mut self, agent: AgentId, order: &Order) {
        if !self.carry_out(Some(agent), order) {
            self.report_unknown(order);
        }
    }

    /// Returns whether the program declares what the order names.
    pub fn obey_all(&mut self, order: &Order) -> bool {
        self.carry_out(None, order)
    }

    pub fn report_unknown(&mut self, order: &Order) {
        let (what, ty) = match order {
            Order::Send(ty, _) => ("event", ty),
            Order::Invalidate(ty) => ("condition", ty),
            Order::Restart => return,
        };
        self.log.once(Level::Warn, &format!("it declares no {what} `{}`", name_of(ty)));
    }

    fn carry_out(&mut self, agent: Option<AgentId>, order: &Order) -> bool {
        let result = match order {
            Order::Send(ty, event) => return self.send(agent, ty, &**event),
            Order::Invalidate(ty) => match (self.crowd.program().leaf(name_of(ty)), agent) {
                (Ok(leaf), Some(agent)) => self.crowd.invalidate(agent, leaf),
                (Ok(leaf), None) => self.crowd.invalidate_all(leaf),
                (Err(_), _) => return false,
            },
            Order::Restart => agent.map_or(Ok(()), |agent| self.crowd.restart(agent)),
        };
        self.log.check(result);
        true
    }

    fn send(&mut self, agent: Option<AgentId>, ty: &'static TypeInfo, args: &dyn Struct) -> bool {
        let Self { crowd, events, strings, log, .. } = self;
        let link = events.entry(ty.type_id()).or_insert_with(|| {
            let (program, name) = (crowd.program(), name_of(ty));
            let Some(declared) = program.events().find(|event| event.name() == name) else {
                return EventLink::Undeclared;
            };
            let zeros = declared.fields().map(|field| Value::zero(field.ty())).collect();
            match Signature::new(ty, declared.fields(), program, false) {
                Ok(signature) => EventLink::Fits { event: declared.event(), signature, zeros },
                Err(why) => {
                    log.error(format!("the event `{name}` is not sent: {why}"));
                    EventLink::Misfit
                }
            }
        });
        if let EventLink::Fits { event, signature, zeros } = link {
            let mut fields = zeros.clone();
            let values =
                signature.values(args, Passing::Value, |it| strings.intern(it, crowd, log));
            values.for_each(|(position, value)| fields[position] = value);
            log.check(match agent {
                Some(agent) => crowd.send(agent, *event, &fields),
                None => crowd.broadcast(*event, &fields),
            });
        }
        !matches!(link, EventLink::Undeclared)
    }
}
