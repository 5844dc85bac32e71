//! A dog runs rings through a flock.

use std::time::Duration;

use sheep::{Action, Adapter, Leaves, keys, shared, trees};
use treeherd_live::Debugger;
use treeherd_vm::{Call, Crowd, Status, Ticket};

mod sheep {
    include!(concat!(env!("OUT_DIR"), "/sheep.rs"));
}

const SHEEP: usize = 400;
const FRAME: Duration = Duration::from_millis(33);

/// The game's own data, by each sheep's slot.
struct Flock {
    positions: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
}

impl Leaves for Flock {
    fn walk(&mut self, call: &mut Call<'_>, _: Ticket, velocity: [f32; 2]) -> Status {
        self.velocities[call.agent().slot()] = velocity;
        Status::Running
    }

    fn run(&mut self, call: &mut Call<'_>, ticket: Ticket, velocity: [f32; 2]) -> Status {
        self.walk(call, ticket, velocity)
    }

    fn abort(&mut self, call: &mut Call<'_>, _: Ticket, _: Action) {
        self.velocities[call.agent().slot()] = [0.0, 0.0];
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut crowd = Crowd::new(&sheep::program(), trees::SHEEP)?;
    crowd.spawn_many(SHEEP);
    let start = |n| [(n % 20) as f32 - 10.0, (n / 20) as f32 - 10.0];
    let positions = (0..SHEEP).map(start).collect();
    let mut flock = Flock { positions, velocities: vec![[0.0, 0.0]; SHEEP] };

    let mut debugger = Debugger::start()?;
    let mut angle = 0.0_f32;
    loop {
        std::thread::sleep(FRAME);
        if !debugger.update("flock", &mut crowd).should_tick() {
            continue;
        }
        angle += 0.02;
        let dog = [18.0 * angle.cos(), 12.0 * (2.0 * angle).sin()];
        crowd.set_shared(shared::DOG, dog)?;
        crowd.set_column(keys::POS, &flock.positions)?;
        let ticks = crowd.tick(FRAME, &mut Adapter(&mut flock)).ticks;

        for ([x, y], [dx, dy]) in flock.positions.iter_mut().zip(&flock.velocities) {
            *x += dx * FRAME.as_secs_f32();
            *y += dy * FRAME.as_secs_f32();
        }
        draw(&flock.positions, dog, ticks);
    }
}

fn draw(flock: &[[f32; 2]], dog: [f32; 2], ticks: u64) {
    let mut rows = [[' '; 78]; 22];
    for ([x, y], glyph) in flock.iter().map(|&at| (at, 'o')).chain([(dog, 'D')]) {
        let (column, row) = ((x + 39.0).clamp(0.0, 77.0), (y / 2.0 + 11.0).clamp(0.0, 21.0));
        rows[row as usize][column as usize] = glyph;
    }
    let field = rows.map(String::from_iter).join("\n");
    println!("\x1b[H\x1b[2J{field}\n{ticks} of {SHEEP} sheep were ticked");
}
