//! Scaffolding keeps no agent awake.

use std::time::Duration;

use super::scene;

/// Elements that wait for as long as `@` does, with nothing to do again.
const HOLDERS: [&str; 24] = [
    "<Sequence><Note/>@</Sequence>",
    "<Fallback><SKIPPED/>@</Fallback>",
    "<AsyncSequence><Note/>@<Other/></AsyncSequence>",
    "<SequenceWithMemory><Note/>@<Other/></SequenceWithMemory>",
    r#"<ReactiveSequence><ScriptCondition code="level < 5"/><Script code="mark := 1"/>@</ReactiveSequence>"#,
    r#"<ReactiveFallback><Other _skipIf="!flag"/><Sequence><SKIPPED/><SKIPPED/></Sequence>@</ReactiveFallback>"#,
    r#"<ReactiveSequence><RunOnce><Note/></RunOnce>@</ReactiveSequence>"#,
    "<IfThenElse><AlwaysFailure/><Other/>@</IfThenElse>",
    r#"<WhileDoElse><ScriptCondition code="flag"/><Other/>@</WhileDoElse>"#,
    r#"<Switch2 variable="{level}" case_1="1" case_2="0"><Other/>@<Other/></Switch2>"#,
    r#"<TryCatch catch_on_halt="true">@<Note/></TryCatch>"#,
    "<ForceSuccess><ForceFailure>@</ForceFailure></ForceSuccess>",
    "<KeepRunningUntilFailure>@</KeepRunningUntilFailure>",
    r#"<Repeat num_cycles="3">@</Repeat>"#,
    r#"<RetryUntilSuccessful num_attempts="{rounds}">@</RetryUntilSuccessful>"#,
    "<RunOnce>@</RunOnce>",
    r#"<Precondition if="!flag" else="RUNNING">@</Precondition>"#,
    r#"<Delay delay_msec="10">@</Delay>"#,
    r#"<Sequence _while="level < 5" _failureIf="flag">@</Sequence>"#,
    r#"<Sequence _onHalted="mark := 2" _post="mark := 3">@</Sequence>"#,
    "<RecoveryNode><AlwaysFailure/>@</RecoveryNode>",
    "<RoundRobin><AlwaysFailure/><SKIPPED/>@<Other/></RoundRobin>",
    r#"<PersistentSequence current_child_idx="{turn}"><AlwaysSuccess/>@</PersistentSequence>"#,
    "<Around>@</Around>",
];

/// The same, with `@` in a lane beside others.
const SHARERS: [&str; 11] = [
    r#"<AsyncFallback><AlwaysFailure/><Inverter _skipIf="flag">@</Inverter><Other/></AsyncFallback>"#,
    "<Parallel><Note/>@</Parallel>",
    "<Parallel><SKIPPED/>@<SKIPPED/></Parallel>",
    r#"<Parallel success_count="{rounds}"><Note/>@<Note/></Parallel>"#,
    "<ParallelAll><AlwaysFailure/><SKIPPED/>@</ParallelAll>",
    r#"<WhileDoElse><Sequence><Other _successIf="!flag"/></Sequence>@</WhileDoElse>"#,
    r#"<Timeout msec="900000">@</Timeout>"#,
    r#"<PipelineSequence><ScriptCondition code="!flag"/><SKIPPED/>@</PipelineSequence>"#,
    r#"<PipelineSequence><RateController hz="0.001"><Note/></RateController>@</PipelineSequence>"#,
    r#"<NonblockingSequence><ScriptCondition code="!flag"/>@</NonblockingSequence>"#,
    r#"<Around><Sequence _skipIf="flag">@</Sequence></Around>"#,
];

fn holding(holder: &str, inner: &str) -> String {
    holder.replace('@', inner).replace("<SKIPPED/>", r#"<Other _skipIf="level < 5"/>"#)
}

/// The ticks, visits and calls of a frame, once the tree has had time to settle.
fn steady_state(body: &str) -> (u64, u64, Vec<String>) {
    let mut scene = scene(body).settled().settled().settled();
    let stats = scene.tick();
    (stats.ticks, stats.visits, scene.calls().into_iter().map(str::to_owned).collect())
}

#[test]
fn an_agent_that_only_waits_is_not_ticked() {
    let waiters = [
        "<Work/>",
        r#"<Sleep msec="900000"/>"#,
        r#"<Precondition if="flag" else="RUNNING"><Work/></Precondition>"#,
        r#"<KeepRunningUntilFailure><Work _skipIf="!flag"/></KeepRunningUntilFailure>"#,
    ];
    let all = HOLDERS
        .iter()
        .chain(&SHARERS)
        .flat_map(|holder| waiters.map(|waiter| holding(holder, waiter)));
    let awake = Vec::from_iter(all.filter(|body| steady_state(body).0 > 0));
    assert!(awake.is_empty(), "{awake:#?}");
}

#[test]
fn an_agent_that_is_awake_for_one_action_gets_only_that_call() {
    let bare = steady_state("<Steer/>");
    assert_eq!(bare.2, ["update after 10ms Steer"]);
    for holder in HOLDERS {
        assert_eq!(steady_state(&holding(holder, "<Steer/>")), bare, "{holder}");
    }
    // Lanes are walked, but nothing in the others is done again.
    for sharer in SHARERS {
        let (_, visits, calls) = steady_state(&holding(sharer, "<Steer/>"));
        assert!(visits < 10 && calls == bare.2, "{sharer}: {visits} visits, {calls:?}");
    }
}

#[test]
fn a_root_that_ends_without_effects_sleeps() {
    let holders = [
        "@",
        "<Sequence>@@</Sequence>",
        "<ReactiveFallback>@@</ReactiveFallback>",
        "<AsyncSequence>@</AsyncSequence>",
        "<ForceSuccess>@</ForceSuccess>",
        "<Inverter _post='mark := 1'>@</Inverter>",
        "<IfThenElse><AlwaysSuccess/>@<Work/></IfThenElse>",
        "<Timeout msec='5'>@</Timeout>",
        "<RunOnce>@</RunOnce>",
    ];
    let enders = ["<SKIPPED/>", "<ScriptCondition code='flag'/>", "<Work _successIf='!flag'/>"];
    for body in holders.iter().flat_map(|holder| enders.map(|ender| holding(holder, ender))) {
        assert_eq!(steady_state(&body).0, 0, "{body}");
    }
}

#[test]
fn a_write_wakes_an_agent_only_if_it_flips_a_guard() {
    let mut scene = scene(r#"<Work _while="level < 5"/>"#).settled();
    scene.set(0, "level", 4);
    assert_eq!(scene.tick().ticks, 0);
    scene.set(0, "level", 5);
    assert_eq!(scene.next(), ["abort Work"]);
}

#[test]
fn a_rate_controller_wakes_at_its_rate() {
    let body = r#"<PipelineSequence><RateController hz="2"><Note/></RateController><Work/></PipelineSequence>"#;
    let mut scene = scene(body).settled();
    assert_eq!(scene.tick_by(Duration::from_millis(479)).ticks, 0);
    scene.tick_by(Duration::from_millis(1));
    assert_eq!(scene.calls(), ["call Note"]);
}
