//! The figures that the VM sets out to reach, and whether it did.

use super::measure::Timing;
use super::tables::markdown;
use super::units::{grouped, number};
use super::{Measurement, Team};
use crate::{Case, Formula, Order, Sparse, WarriorForm, Workload};
use Bound::{AtLeast, AtMost};
use Figure::*;

#[derive(Clone, Copy)]
enum Figure {
    /// The VM's median over the team's.
    TimesAsLongAs(Team),
    /// The team's median over the VM's.
    TimesFasterThan(Team),
    /// The worst frame over the team's worst.
    WorstFrameOver(Team),
    /// One team's median over another's.
    Ratio(Team, Team),
    GainFromTwoThreads,
    /// What this team gains over one thread, as a share of what hand-written code gains from two.
    ShareOfGain(Team),
    CostOfCAbi,
    /// The median over that of the same workload on this many agents.
    TimesAsLongAsWith(usize),
    /// How many times as much as hand-written code's the median has grown from this many agents.
    /// Both outgrow the same caches, so 1 is linear.
    GrowthFrom(usize),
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

const BY_HAND: Figure = TimesAsLongAs(Team::BY_HAND);

const RECORDER: Figure = Ratio(Team::RECORDING, Team::EVENTS);

const TARGETS: &[(Workload, usize, Figure, Bound)] = &[
    (Workload::Horde, 100_000, TimesAsLongAs(Team::FLAGS), AtMost(1.0)),
    (Workload::Horde, 100_000, Ratio(Team::LISTENING, Team::EVENTS), AtMost(1.03)),
    (Workload::Horde, 100_000, Ratio(Team::WATCHING, Team::EVENTS), AtMost(1.15)),
    (Workload::Formula(Formula::Hunter), 100_000, BY_HAND, AtMost(2.5)),
    (Workload::Formula(Formula::Needs), 100_000, BY_HAND, AtMost(2.0)),
    (Workload::Formula(Formula::Ratio), 100_000, BY_HAND, AtMost(2.0)),
    (Workload::Formula(Formula::Cone), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Formula(Formula::Doubles), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Formula(Formula::Wholes), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Formula(Formula::Clock), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Formula(Formula::Chaser), 100_000, BY_HAND, AtMost(2.5)),
    (Workload::Sparse(Sparse::Hunter), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Sparse(Sparse::Ratio), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Sparse(Sparse::Cone), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Sparse(Sparse::Doubles), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Sparse(Sparse::Wholes), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Formula(Formula::Hunter), 1_000_000, GrowthFrom(100_000), AtMost(1.25)),
    (Workload::Formula(Formula::Needs), 1_000_000, GrowthFrom(100_000), AtMost(1.25)),
    (Workload::Formula(Formula::Ratio), 1_000_000, GrowthFrom(100_000), AtMost(1.25)),
    (Workload::Form(WarriorForm::Set), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Form(WarriorForm::Grown { percent: 1 }), 100_000, BY_HAND, AtMost(2.5)),
    (Workload::Form(WarriorForm::Grown { percent: 100 }), 100_000, BY_HAND, AtMost(2.5)),
    (Workload::Form(WarriorForm::Laned), 100_000, BY_HAND, AtMost(3.0)),
    (Workload::Asking, 100_000, BY_HAND, AtMost(3.0)),
    (warrior(0), 1_000_000, TicksPerFrame, AtMost(0.0)),
    (warrior(0), 1_000_000, TimesAsLongAsWith(10_000), AtMost(1.5)),
    (warrior(1), 100_000, BytesPerAgent, AtMost(32.0)),
    (warrior(1), 100_000, TimesFasterThan(Team::BONSAI), AtLeast(500.0)),
    (warrior(1), 100_000, BY_HAND, AtMost(1.5)),
    (warrior(10), 100_000, BY_HAND, AtMost(1.5)),
    (warrior(100), 100_000, BY_HAND, AtMost(3.0)),
    (warrior(1), 100_000, Ratio(Team::POLLING, Team::BOXED), AtMost(1.0)),
    (warrior(1), 100_000, RECORDER, AtMost(1.1)),
    (warrior(100), 100_000, RECORDER, AtMost(1.1)),
    (warrior(1), 1_000_000, BY_HAND, AtMost(2.0)),
    (warrior(1), 100_000, CostOfCAbi, AtMost(1.25)),
    (warrior(10), 100_000, CostOfCAbi, AtMost(1.25)),
    (warrior(100), 100_000, CostOfCAbi, AtMost(1.25)),
    (Workload::Column, 100_000, TimesAsLongAs(Team::MEMCPY), AtMost(2.0)),
    (Workload::Village, 100_000, BY_HAND, AtMost(2.0)),
    (Workload::Village, 100_000, WorstFrameOver(Team::BY_HAND), AtMost(4.0)),
    (Workload::Village, 100_000, RECORDER, AtMost(1.1)),
    (Workload::Village, 100_000, TimesFasterThan(Team::BOXED), AtLeast(20.0)),
    (Workload::Village, 100_000, BytesPerAgent, AtMost(160.0)),
    (Workload::Village, 1_000_000, GainFromTwoThreads, AtLeast(1.6)),
    (Workload::Village, 1_000_000, ShareOfGain(Team::TWO_THREADS), AtLeast(0.85)),
    (Workload::Village, 1_000_000, ShareOfGain(Team::PAR_TICK), AtLeast(0.85)),
    (wide(20), 10_000, VisitsPerWake, AtMost(16.0)),
    (wide(200), 10_000, VisitsPerWake, AtMost(16.0)),
    (wide(2000), 10_000, VisitsPerWake, AtMost(16.0)),
    (wide(2000), 10_000, WakeTimesAsLongAsWith(20), AtMost(5.0)),
    (Workload::Busy, 100_000, TimesFasterThan(Team::BOXED), AtLeast(10.0)),
    (Workload::Squad(Order::Key), 1_000_000, TimesAsLongAsWith(10_000), AtMost(2.0)),
    (Workload::Squad(Order::Event), 1_000_000, TimesAsLongAsWith(10_000), AtMost(2.0)),
    (Workload::Queued, 100_000, TicksPerFrame, AtMost(0.0)),
    (Workload::Spawn, 1_000_000, TimesFasterThan(Team::BONSAI), AtLeast(50.0)),
    (Workload::Mixed { percent: 1 }, 100_000, TimesAsLongAs(Team::APART), AtMost(1.25)),
    (Workload::Mixed { percent: 10 }, 100_000, TimesAsLongAs(Team::APART), AtMost(1.25)),
    (Workload::Retrain, 100_000, TimesAsLongAs(Team::RESPAWN), AtMost(1.5)),
    (Workload::Rollback, 100_000, TimesAsLongAs(Team::MEMCPY), AtMost(2.0)),
];

impl Figure {
    fn name(self) -> String {
        match self {
            TimesAsLongAs(team) => format!("times as long as {}", team.name),
            TimesFasterThan(team) => format!("times faster than {}", team.name),
            WorstFrameOver(team) => format!("worst frame over {}", team.name),
            Ratio(team, other) => format!("{} over {}", team.name, other.name),
            GainFromTwoThreads => format!("times faster on {}", Team::TWO_THREADS.name),
            ShareOfGain(team) => format!("gain of {} over hand-written's", team.name),
            CostOfCAbi => format!("times as long through {}", Team::C_ABI.name),
            TimesAsLongAsWith(agents) => format!("times as long as {} agents", grouped(agents)),
            GrowthFrom(agents) => format!("growth from {}, over hand-written", grouped(agents)),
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
            WorstFrameOver(team) => {
                Some(vm.percentile(100).div_duration_f64(timing(case, team)?.percentile(100)))
            }
            Ratio(team, other) => Some(timing(case, team)?.over(timing(case, other)?)),
            GainFromTwoThreads => Some(vm.over(timing(case, Team::TWO_THREADS)?)),
            ShareOfGain(team) => {
                let by_hand =
                    timing(case, Team::BY_HAND)?.over(timing(case, Team::BY_HAND_ON_TWO)?);
                Some(vm.over(timing(case, team)?) / by_hand)
            }
            CostOfCAbi => Some(timing(case, Team::C_ABI)?.over(vm)),
            TimesAsLongAsWith(agents) => {
                Some(vm.over(timing(Case { agents, ..case }, Team::EVENTS)?))
            }
            GrowthFrom(agents) => {
                let ratio = |case| BY_HAND.value(case, measurements);
                Some(ratio(case)? / ratio(Case { agents, ..case })?)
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
| warrior-1% | times as long as hand-written | 100,000 |     2.50 |  ≤ 1.5 |  no |
";
        assert_eq!(target_table(&[measured]).as_deref(), Some(expected));
    }

    #[test]
    fn growth_is_measured_against_that_of_hand_written_code() {
        let case = |agents| Case { workload: Workload::Formula(Formula::Ratio), agents };
        let small = measurement(case(100_000), &[(Events, &[20]), (HandWritten, &[10])]);
        let large = measurement(case(1_000_000), &[(Events, &[600]), (HandWritten, &[200])]);
        assert_eq!(GrowthFrom(100_000).value(case(1_000_000), &[small, large]), Some(1.5));
    }

    #[test]
    fn every_target_is_for_a_case_that_is_measured() {
        for (workload, agents, ..) in TARGETS {
            assert!(Workload::ALL.contains(workload) && workload.sizes().contains(agents));
        }
    }
}
