//! Ranges on the host's threads, and a crowd that two threads want.

use std::ffi::c_void;
use std::ptr::null;
use std::sync::Mutex;
use std::thread;

use treeherd_c::*;

use crate::support::*;

const AGENTS: usize = 3 * 4096;

fn crowd() -> Game {
    let source = "blackboard { n: int } action A(n: int, xs: list<int>) action B updates
                  tree T { set n += 1  parallel { A(n, [1, 2]) B } }";
    let game = Game::with(source, Options { tag: 1, ..sized() });
    game.spawn(AGENTS - 1);
    let (key, column) = (game.key("n"), Vec::from_iter(0..AGENTS as i32));
    ok(unsafe { treeherd_set_column(game.crowd, key, Type::INT, column.as_ptr().cast(), AGENTS) });
    game
}

unsafe extern "C-unwind" fn on_threads(_: *mut c_void, job: Job, count: u32) {
    assert_eq!(count, 3);
    thread::scope(|threads| {
        for range in (0..count).rev() {
            threads.spawn(move || treeherd_run_range(job, range));
        }
    });
}

/// Runs one range twice and forgets the others, but keeps the job.
unsafe extern "C-unwind" fn carelessly(kept: *mut c_void, job: Job, count: u32) {
    ok(treeherd_run_range(job, 1));
    fails(treeherd_run_range(job, 1), Code::INVALID, "range 1 has been run");
    fails(treeherd_run_range(job, count), Code::INVALID, "not one of the 3");
    unsafe { kept.cast::<Job>().write(job) };
}

#[test]
fn ranges_give_the_notices_of_one_thread_however_they_are_run() {
    let play = |host: *const Host| {
        let game = crowd();
        let frames = [(); 2].map(|()| {
            let frame = game.frame(host);
            let values = unsafe { show_all(frame.values, frame.value_count) };
            (notices(&frame), key_changes(&frame), values)
        });
        (frames, game.hash())
    };
    let (alone, mut kept) = (play(null()), Job::default());
    let counts = alone.0.each_ref().map(|(notices, changes, _)| (notices.len(), changes.len()));
    assert_eq!(counts, [(2 * AGENTS, AGENTS), (AGENTS, 0)]);
    let host = Host { max_ranges: 3, context: (&raw mut kept).cast(), ..sized() };
    assert!(play(&Host { run_ranges: Some(on_threads), ..host }) == alone);
    assert!(play(&Host { run_ranges: Some(carelessly), ..host }) == alone);
    fails(treeherd_run_range(kept, 0), Code::STALE, "the job does not exist");
    fails(crowd().try_tick(&host), Code::NULL, "`run_ranges` is null");
}

#[test]
fn each_range_has_its_own_callbacks() {
    type Seen = (Key, Mutex<[usize; 3]>);
    unsafe extern "C-unwind" fn start(seen: *mut c_void, call: *const Call) -> Status {
        let ((key, counts), call) = unsafe { (&*seen.cast::<Seen>(), &*call) };
        counts.lock().unwrap()[call.range as usize] += 1;
        ok(treeherd_set(call.crowd, call.ticket.agent, *key, int(call.range as i32)));
        Status::RUNNING
    }
    let game = crowd();
    let seen: Seen = (game.key("n"), Mutex::default());
    let host = Host { max_ranges: 3, run_ranges: Some(on_threads), start: Some(start), ..sized() };
    game.frame(&Host { context: (&raw const seen).cast_mut().cast(), ..host });
    assert_eq!(*seen.1.lock().unwrap(), [2 * 4096; 3]);
    let agents = listed(|to, room, count| unsafe { treeherd_agents(game.crowd, to, room, count) });
    assert_eq!(game.get(agents[AGENTS - 1], "n"), "2");
}

#[test]
fn a_panic_on_another_thread_is_reported_by_the_tick() {
    unsafe extern "C-unwind" fn start(_: *mut c_void, _: *const Call) -> Status {
        panic!("oh no");
    }
    let host = Host { max_ranges: 3, run_ranges: Some(on_threads), start: Some(start), ..sized() };
    fails(crowd().try_tick(&host), Code::INTERNAL, "half ticked");
}

#[test]
fn a_second_thread_is_refused() {
    let game = Game::new("blackboard { n: int } action A tree T { A }");
    let intrude = || {
        fails(treeherd_set(game.crowd, game.agent, game.key("n"), int(1)), Code::BUSY, "in use");
        fails(treeherd_crowd_destroy(game.crowd), Code::BUSY, "in use");
    };
    let mut start = |_: &Call| {
        thread::scope(|threads| _ = threads.spawn(intrude));
        Status::RUNNING
    };
    assert_eq!(game.frame(&host_of(&mut start)).starts, 1);
    assert_eq!(game.get(game.agent, "n"), "0");
}
