//! A game for the live debugger's tests, with a crowd of guards and one of hens, whose trees are in
//! the file that it is given. Each line of its input has orders with `; ` between them. It obeys them
//! between two frames, and answers `ok` after the second.

use std::error::Error;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;
use std::{env, fs, io, thread};

use treeherd_live::{Debugger, Options};
use treeherd_vm::{AgentId, Collector, Crowd, Outcome, Program, Snapshot};

const FRAME: Duration = Duration::from_millis(16);

type Fallible<T> = Result<T, Box<dyn Error>>;

struct Game {
    debugger: Debugger,
    guards: Crowd,
    hens: Crowd,
    save: Vec<u8>,
    snapshot: Snapshot,
    ignores_pause: bool,
}

fn main() -> Fallible<()> {
    let program = compile(&env::args().nth(1).ok_or("name a .bt or .xml file")?)?;
    let mut game = Game {
        debugger: Debugger::with_options(Options::new().name("Keep"))?,
        guards: Crowd::new(&program, "Guard")?,
        hens: Crowd::new(&program, "Hen")?,
        save: Vec::new(),
        snapshot: Snapshot::default(),
        ignores_pause: false,
    };
    game.guards.spawn_many(200);
    game.hens.spawn_many(3);
    println!("ok");

    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    for frame in 1_u64.. {
        match lines.try_recv() {
            Ok(line) => {
                line.split("; ").try_for_each(|order| game.obey(order))?;
                game.frame(frame)?;
                println!("ok");
            }
            Err(TryRecvError::Empty) => game.frame(frame)?,
            Err(TryRecvError::Disconnected) => break,
        }
        thread::sleep(FRAME);
    }
    Ok(())
}

fn compile(path: &str) -> Fallible<Program> {
    let name = if path.ends_with(".xml") { "keep.xml" } else { "keep.bt" };
    let compiled = treeherd_compiler::compile_text(name, &fs::read_to_string(path)?);
    Ok(Program::load(&compiled.into_bytes()?)?)
}

impl Game {
    fn frame(&mut self, frame: u64) -> Fallible<()> {
        for (name, crowd) in [("guards", &mut self.guards), ("hens", &mut self.hens)] {
            if self.debugger.update(name, crowd).should_tick() || self.ignores_pause {
                crowd.tick(FRAME, &mut Collector::new());
                if frame.is_multiple_of(30) && name == "guards" {
                    let patrols = Vec::from_iter(crowd.running(crowd.program().leaf("Patrol")?)?);
                    patrols.into_iter().for_each(|it| _ = crowd.finish(it, Outcome::Success));
                }
            }
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Fallible<()> {
        match Vec::from_iter(line.split(' '))[..] {
            ["health", slot, value] => {
                let health = self.guards.program().key::<i32>("health")?;
                self.guards.set(self.guard(slot)?, health, value.parse()?)?;
            }
            ["pick", slot] => self.debugger.pick("guards", self.guard(slot)?),
            ["despawn", slot] => self.guards.despawn(self.guard(slot)?)?,
            ["spawn"] => _ = self.guards.spawn(),
            ["budget", ticks] => self.guards.set_budget(Some(ticks.parse()?)),
            ["reload", path] => _ = self.guards.reload(&compile(path)?)?,
            ["save"] => self.save = self.guards.save(),
            ["load"] => _ = self.guards.load(&self.save)?,
            ["snapshot"] => self.guards.snapshot(&mut self.snapshot),
            ["rollback"] => self.guards.restore(&self.snapshot)?,
            ["ignore-pause"] => self.ignores_pause = true,
            _ => return Err(format!("`{line}` is not an order").into()),
        }
        Ok(())
    }

    fn guard(&self, slot: &str) -> Fallible<AgentId> {
        let slot = slot.parse()?;
        Ok(self.guards.agents().find(|agent| agent.slot() == slot).ok_or("no such guard")?)
    }
}
