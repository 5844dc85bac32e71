//! Jump threading: points every link past the gotos, and drops them.

use alloc::vec::Vec;

use super::Owners;
use crate::plan::{Link, Plan, Step};
use crate::table::Table;

pub fn remove_gotos(plan: &mut Plan, owners: Owners) -> Owners {
    let old = core::mem::take(&mut plan.steps);
    let mut kept = Owners::default();
    let mut moved: Table<Link, Option<Link>> = old
        .rows()
        .map(|(link, &step)| {
            (!matches!(step, Step::Goto(_))).then(|| {
                kept.add(owners[link]);
                plan.steps.add(step)
            })
        })
        .collect();

    // Gotos cannot form a circle: every way back in a tree passes a loop's own steps.
    let mut chain = Vec::new();
    for mut link in old.ids() {
        while let (None, Step::Goto(next)) = (moved[link], old[link]) {
            chain.push(core::mem::replace(&mut link, next));
        }
        let target = moved[link];
        chain.drain(..).for_each(|goto| moved[goto] = target);
    }

    let in_steps = plan.steps.iter_mut().flat_map(Step::links_mut);
    let in_nodes = plan.nodes.iter_mut().flat_map(|n| {
        [&mut n.enter, &mut n.resume, &mut n.offer, &mut n.success, &mut n.failure, &mut n.running]
    });
    in_steps.chain(in_nodes).for_each(|link| *link = moved[*link].unwrap_or(Link::STOP));
    kept
}
