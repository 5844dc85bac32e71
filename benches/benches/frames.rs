//! Every case under criterion, as `WORKLOAD/AGENTS/CONTENDER`. An iteration is one frame.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use treeherd_benches::{Case, Workload, compare};

fn bench(criterion: &mut Criterion, case: Case) {
    let mut group = criterion.benchmark_group(case.to_string());
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(case.agents as u64));
    let mut histories = Vec::new();
    for contender in case.contenders() {
        // Started at first use, so that a benchmark that is filtered out costs nothing.
        let mut run = None;
        group.bench_function(contender.to_string(), |bencher| {
            let run = run.get_or_insert_with(|| case.start(contender));
            bencher.iter_custom(|frames| (0..frames).map(|_| run.frame().time).sum());
        });
        histories.extend(run.map(|run| (contender, run.into_history())));
    }
    group.finish();
    if let Err(disagreement) = compare(&histories) {
        panic!("{case}: {disagreement}");
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for &workload in Workload::ALL {
        for &agents in workload.sizes() {
            bench(&mut criterion, Case { workload, agents });
        }
    }
    criterion.final_summary();
}
