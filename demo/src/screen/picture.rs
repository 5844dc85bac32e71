//! The map with the crowd on it, at two pixels to a character.

use glam::{Vec2, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

use super::Subject;
use super::palette::{self, Depth, INK, PAPER, Paint};

/// A pixel is half covered when it has this many times its share of the crowd.
const HALF_COVERED: f32 = 1.6;
/// What stands for a thicker and thicker crowd, where there are no colours.
const SHADES: [&str; 6] = [" ", ".", ":", "o", "O", "@"];

/// The agents in one pixel.
#[derive(Clone, Copy, Default)]
struct Huddle {
    count: f32,
    sum: Paint,
    /// The one in front. Averages stand still, but this one can be seen to move.
    front: Paint,
    /// What put it in front. It is as good as random, so that no kind of agent hides the others.
    rank: u32,
}

#[derive(Default)]
pub struct Picture {
    size: Size,
    ground: Vec<Paint>,
    huddles: Vec<Huddle>,
    half_covered: f32,
}

impl Picture {
    pub fn draw(&mut self, scene: &impl Subject, depth: Depth, area: Rect, buffer: &mut Buffer) {
        if area.is_empty() {
            return;
        }
        if area.as_size() != self.size {
            self.resize(scene, area.as_size());
        }
        self.gather(scene);
        let width = usize::from(area.width);
        for (index, position) in area.positions().enumerate() {
            let upper = index + index / width * width;
            let (lower, cell) = (upper + width, &mut buffer[position]);
            if depth == Depth::None {
                let cover = self.cover(upper).max(self.cover(lower));
                cell.set_symbol(SHADES[(cover * (SHADES.len() - 1) as f32).round() as usize]);
            } else {
                let [upper, lower] = [upper, lower].map(|at| palette::colour(self.paint(at)));
                cell.set_symbol("▀").set_fg(upper).set_bg(lower);
            }
        }
        label(scene, area, buffer);
    }

    fn pixels(&self) -> Vec2 {
        vec2(f32::from(self.size.width), f32::from(self.size.height) * 2.0)
    }

    fn resize(&mut self, scene: &impl Subject, size: Size) {
        self.size = size;
        let (columns, rows) = (u32::from(size.width), u32::from(size.height) * 2);
        let centres =
            (0..rows).flat_map(|y| (0..columns).map(move |x| vec2(x as f32, y as f32) + 0.5));
        let scale = scene.size() / self.pixels();
        self.ground = centres.map(|centre| scene.ground(centre * scale)).collect();
        self.huddles = vec![Huddle::default(); self.ground.len()];
    }

    fn gather(&mut self, scene: &impl Subject) {
        self.huddles.fill(Huddle::default());
        self.half_covered =
            HALF_COVERED * scene.population().max(1) as f32 / self.huddles.len() as f32;
        let (scale, last) = (self.pixels() / scene.size(), self.pixels() - 1.0);
        scene.plot(|number, position, paint| {
            let pixel = (position * scale).min(last);
            let at = pixel.y as usize * usize::from(self.size.width) + pixel.x as usize;
            // Some are lighter than others, so that even a stream of one colour is seen to flow.
            let lightness = 0.4 + (number % 8) as f32 * 0.13;
            let huddle = &mut self.huddles[at];
            huddle.count += 1.0;
            huddle.sum += paint;
            let rank = (number as u32).wrapping_mul(0x9E37_79B9);
            if rank >= huddle.rank {
                (huddle.front, huddle.rank) = (paint * lightness, rank);
            }
        });
    }

    /// How much of a pixel's ground is hidden, from 0 to 1.
    fn cover(&self, pixel: usize) -> f32 {
        let count = self.huddles[pixel].count;
        count / (count + self.half_covered)
    }

    fn paint(&self, pixel: usize) -> Paint {
        let Huddle { count, sum, front, .. } = self.huddles[pixel];
        let crowd = (sum / count.max(1.0)).lerp(front, 0.6);
        self.ground[pixel].lerp(crowd, self.cover(pixel))
    }
}

/// Writes the names of places on the map, if it is large enough to spare the room.
fn label(scene: &impl Subject, area: Rect, buffer: &mut Buffer) {
    if area.width < 48 || area.height < 18 {
        return;
    }
    let cells = vec2(f32::from(area.width), f32::from(area.height));
    for (point, name) in scene.labels() {
        let top = (point / scene.size() * cells).min(cells - 1.0);
        let x =
            ((top.x - name.len() as f32 / 2.0).round() as u16).min(area.width - name.len() as u16);
        buffer.set_string(area.x + x, area.y + top.y as u16, name, Style::new().fg(INK).bg(PAPER));
    }
}
