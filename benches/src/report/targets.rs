//! The figures that the VM sets out to reach, and whether it did.

use super::measure::Timing;
use super::tables::markdown;
use super::units::{grouped, number};
use super::{Measurement, Team};
use crate::{Case, Workload};
use Bound::{AtLeast, AtMost};
use Figure::*;

#[derive(Clone, Copy)]
enum Figure {
    /// The VM's median over the team's.
    TimesAsLongAs(Team),
    /// The team's median over the VM's.
    TimesFasterThan(Team),
    GainFromTwoThreads,
    CostOfCAbi,
    /// The median over that of the same workload on this many agents.
    TimesAsLongAsWith(usize),
    /// The time for each agent woken, over that with this many branches.
    WakeTimesAsLongAsWith(usize),
    TicksPerFrame,
    VisitsPerWake,
    BytesPerAgent,
}

#[derive(Clone, Copy)]
enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

const fn warrior(percent: usize) -> Workload {
    Workload::Warrior { percent }
}

const fn wide(branches: usize) -> Workload {
    Workload::Wide { branches }
}

const TARGETS: &[(Workload, usize, Figure, Bound)] = &[
    (warrior(0), 1_000_000, TicksPerFrame, AtMost(0.0)),
    (warrior(0), 1_000_000, TimesAsLongAsWith(10_000), AtMost(1.5)),
    (warrior(1), 100_000, BytesPerAgent, AtMost(64.0)),
    (warrior(1), 100_000, TimesFasterThan(Team::BONSAI), AtLeast(500.0)),
    (warrior(1), 100_000, TimesAsLongAs(Team::BY_HAND), AtMost(2.0)),
    (warrior(10), 100_000, TimesAsLongAs(Team::BY_HAND), AtMost(3.0)),
    (warrior(100), 100_000, TimesAsLongAs(Team::BY_HAND), AtMost(4.0)),
    (warrior(1), 1_000_000, TimesAsLongAs(Team::BY_HAND), AtMost(2.0)),
    (warrior(1), 100_000, CostOfCAbi, AtMost(1.25)),
    (warrior(10), 100_000, CostOfCAbi, AtMost(1.25)),
    (warrior(100), 100_000, CostOfCAbi, AtMost(1.25)),
    (Workload::Column, 100_000, TimesAsLongAs(Team::MEMCPY), AtMost(2.0)),
    (Workload::Village, 100_000, TimesAsLongAs(Team::BY_HAND), AtMost(3.0)),
    (Workload::Village, 100_000, TimesFasterThan(Team::BOXED), AtLeast(20.0)),
    (Workload::Village, 100_000, BytesPerAgent, AtMost(160.0)),
    (Workload::Village, 1_000_000, GainFromTwoThreads, AtLeast(1.6)),
    (wide(20), 10_000, VisitsPerWake, AtMost(16.0)),
    (wide(200), 10_000, VisitsPerWake, AtMost(16.0)),
    (wide(2000), 10_000, VisitsPerWake, AtMost(16.0)),
    (wide(2000), 10_000, WakeTimesAsLongAsWith(20), AtMost(5.0)),
    (Workload::Busy, 100_000, TimesFasterThan(Team::BOXED), AtLeast(10.0)),
    (Workload::Spawn, 1_000_000, TimesFasterThan(Team::BONSAI), AtLeast(50.0)),
    (Workload::Rollback, 100_000, TimesAsLongAs(Team::MEMCPY), AtMost(2.0)),
];

impl Figure {
    fn name(self) -> String {
        match self {
            TimesAsLongAs(team) => format!("times as long as {}", team.name),
            TimesFasterThan(team) => format!("times faster than {}", team.name),
            GainFromTwoThreads => format!("times faster on {}", Team::TWO_THREADS.name),
            CostOfCAbi => format!("times as long through {}", Team::C_ABI.name),
            TimesAsLongAsWith(agents) => format!("times as long as {} agents", grouped(agents)),
            WakeTimesAsLongAsWith(branches) => format!("times a wake with {branches} branches"),
            TicksPerFrame => "agents ticked a frame".into(),
            VisitsPerWake => "nodes visited a wake".into(),
            BytesPerAgent => "bytes an agent".into(),
        }
    }

    /// `None` if something that it needs was not measured.
    fn value(self, case: Case, measurements: &[Measurement]) -> Option<f64> {
        let timing = |case, team| -> Option<&Timing> {
            measurements.iter().find(|measurement| measurement.case == case)?.of(team)
        };
        let vm = timing(case, Team::EVENTS)?;
        match self {
            TimesAsLongAs(team) => Some(vm.over(timing(case, team)?)),
            TimesFasterThan(team) => Some(timing(case, team)?.over(vm)),
            GainFromTwoThreads => Some(vm.over(timing(case, Team::TWO_THREADS)?)),
            CostOfCAbi => Some(timing(case, Team::C_ABI)?.over(vm)),
            TimesAsLongAsWith(agents) => {
                Some(vm.over(timing(Case { agents, ..case }, Team::EVENTS)?))
            }
            WakeTimesAsLongAsWith(branches) => {
                let other = timing(Case { workload: wide(branches), ..case }, Team::EVENTS)?;
                Some(vm.seconds_per_tick()? / other.seconds_per_tick()?)
            }
            TicksPerFrame => vm.ticks_per_frame(),
            VisitsPerWake => vm.visits_per_tick(),
            BytesPerAgent => vm.bytes_per_agent(),
        }
    }
}

/// A table of each target that `measurements` bear on, if there is one.
pub fn target_table(measurements: &[Measurement]) -> Option<String> {
    let row = |&(workload, agents, figure, bound): &(_, _, Figure, _)| {
        let value = figure.value(Case { workload, agents }, measurements)?;
        let (target, met) = match bound {
            AtMost(limit) => (format!("≤ {limit}"), value <= limit),
            AtLeast(limit) => (format!("≥ {limit}"), value >= limit),
        };
        let met = if met { "yes" } else { "no" }.into();
        Some([workload.to_string(), figure.name(), grouped(agents), number(value), target, met])
    };
    let rows: Vec<_> = TARGETS.iter().filter_map(row).collect();
    let header = ["Workload", "Figure", "Agents", "Measured", "Target", "Met"];
    (!rows.is_empty()).then(|| format!("### Targets\n\n{}", markdown(header, 2, rows)))
}

#[cfg(test)]
mod tests {
    use super::super::measure::tests::measurement;
    use super::*;
    use crate::Contender::*;

    #[test]
    fn a_rival_counts_in_its_faster_form() {
        let times: [(_, &[u64]); 5] = [
            (Events, &[30]),
            (HandWritten, &[90]),
            (HandSweep, &[12]),
            (BonsaiWhile, &[18_000]),
            (BonsaiMemoryless, &[60_000]),
        ];
        let measured = measurement(Case { workload: warrior(1), agents: 100_000 }, &times);
        let expected = "### Targets

| Workload   | Figure                        |  Agents | Measured | Target | Met |
| ---------- | ----------------------------- | ------: | -------: | -----: | --: |
| warrior-1% | times faster than bonsai-bt   | 100,000 |      600 |  ≥ 500 | yes |
| warrior-1% | times as long as hand-written | 100,000 |     2.50 |    ≤ 2 |  no |
";
        assert_eq!(target_table(&[measured]).as_deref(), Some(expected));
    }

    #[test]
    fn every_target_is_for_a_case_that_is_measured() {
        for (workload, agents, ..) in TARGETS {
            assert!(Workload::ALL.contains(workload) && Case::SIZES.contains(agents));
        }
    }
}
