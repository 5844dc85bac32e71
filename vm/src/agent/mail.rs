//! Events and `changed`: what is put aside as it arrives, and delivered just before a tick.

use super::Agent;
use crate::arena::Flags;
use crate::bits::ones;
use crate::format::EventId;
use crate::plan::{Instr, Mail, MailId};
use crate::values::Raw;

impl Agent<'_> {
    /// Has the next delivery look at `mail`.
    #[inline]
    pub fn post(&mut self, mail: MailId) {
        self.row.post(self.plan().layout.mail, mail);
    }

    /// Keeps `count` events, of which the latest had `payload`, for the next tick.
    #[inline]
    pub fn receive(&mut self, event: EventId, count: i32, payload: &[Raw]) {
        let Mail::Event { waiting, .. } = self.plan().mail[event.into()] else { return };
        let total = Raw::of(self.read(waiting.start).get::<i32>().saturating_add(count));
        self.store(waiting.start, total);
        waiting.ids().skip(1).zip(payload).for_each(|(column, &value)| self.store(column, value));
        self.post(event.into());
        self.row.insert(Flags::EVENT);
    }

    /// Writes the columns that the tree reads events and `changed` from. Mail that leaves one of
    /// them true stays posted, so that the next tick sees it fall.
    pub fn deliver(&mut self) {
        self.row.remove(Flags::MAIL | Flags::EVENT);
        for word in 0..(self.plan().mail.len() as u32).div_ceil(32) {
            let at = self.plan().layout.mail.plus(word);
            for bit in ones(core::mem::take(&mut self.row[at])) {
                let mail = MailId(32 * word + bit as u32);
                if self.open(&self.plan().mail[mail]) {
                    self.post(mail);
                }
            }
        }
    }

    /// Lets what was delivered fall at once, for a drive that looks at an agent between its ticks.
    pub fn expire_mail(&mut self) {
        if self.row.flags().any(Flags::MAIL) {
            for mail in self.plan().mail.iter() {
                match *mail {
                    Mail::Event { delivered, .. } => self.write(delivered.start, Raw::ZERO),
                    Mail::Change { changed, .. } => self.write(changed, Raw::ZERO),
                };
            }
        }
    }

    /// The value of the blackboard or shared key that `key` reads.
    pub fn plain(&self, key: Instr) -> Raw {
        match key {
            Instr::Shared(key) => self.world.shared[key],
            Instr::Column(column) => self.read(column),
            _ => Raw::ZERO,
        }
    }

    /// Delivers one kind of mail, and says whether there was any.
    fn open(&mut self, mail: &Mail) -> bool {
        match *mail {
            Mail::Event { waiting, delivered } => {
                let arrived = self.read(waiting.start) != Raw::ZERO;
                let columns = if arrived { waiting.len() } else { 1 };
                for (from, to) in waiting.ids().zip(delivered.ids()).take(columns) {
                    self.write(to, self.read(from));
                }
                self.store(waiting.start, Raw::ZERO);
                arrived
            }
            Mail::Change { key, previous, changed } => {
                let value = self.plain(key);
                let differs = value.differs(self.read(previous), self.plan().columns[previous].ty);
                self.store(previous, value);
                self.write(changed, Raw::of(differs));
                differs
            }
        }
    }
}
