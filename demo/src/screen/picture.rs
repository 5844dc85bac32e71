//! The map with the crowd on it, at two pixels to a character.

use glam::{Vec2, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

use super::ground;
use super::palette::{self, Depth, INK, PANIC, PAPER, Paint};
use crate::map::{SITES, SIZE};
use crate::village::Villager;

/// A pixel is half covered when it has this many times its share of the crowd.
const HALF_COVERED: f32 = 1.6;
/// What stands for a thicker and thicker crowd, where there are no colours.
const SHADES: [&str; 6] = [" ", ".", ":", "o", "O", "@"];

/// The villagers in one pixel.
#[derive(Clone, Copy, Default)]
struct Huddle {
    count: f32,
    sum: Paint,
    /// The one in front. Averages stand still, but this one can be seen to move.
    front: Paint,
}

#[derive(Default)]
pub struct Picture {
    size: Size,
    ground: Vec<Paint>,
    huddles: Vec<Huddle>,
    half_covered: f32,
}

impl Picture {
    pub fn draw(&mut self, villagers: &[Villager], depth: Depth, area: Rect, buffer: &mut Buffer) {
        if area.is_empty() {
            return;
        }
        if area.as_size() != self.size {
            self.resize(area.as_size());
        }
        self.gather(villagers);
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
        label(area, buffer);
    }

    fn pixels(&self) -> Vec2 {
        vec2(f32::from(self.size.width), f32::from(self.size.height) * 2.0)
    }

    fn resize(&mut self, size: Size) {
        self.size = size;
        let (columns, rows) = (u32::from(size.width), u32::from(size.height) * 2);
        let centres =
            (0..rows).flat_map(|y| (0..columns).map(move |x| vec2(x as f32, y as f32) + 0.5));
        self.ground = centres.map(|centre| ground::at(centre / self.pixels() * SIZE)).collect();
        self.huddles = vec![Huddle::default(); self.ground.len()];
    }

    fn gather(&mut self, villagers: &[Villager]) {
        self.huddles.fill(Huddle::default());
        self.half_covered =
            HALF_COVERED * villagers.len().max(1) as f32 / self.huddles.len() as f32;
        let (scale, last) = (self.pixels() / SIZE, self.pixels() - 1.0);
        for (index, villager) in villagers.iter().enumerate() {
            let pixel = (villager.position() * scale).min(last);
            let at = pixel.y as usize * usize::from(self.size.width) + pixel.x as usize;
            let paint = match villager.activity().is_alarmed() {
                true => PANIC,
                false => palette::of_place(villager.place()),
            };
            // Some are lighter than others, so that even a stream of one colour is seen to flow.
            let lightness = 0.4 + (index % 8) as f32 * 0.13;
            let huddle = &mut self.huddles[at];
            huddle.count += 1.0;
            huddle.sum += paint;
            huddle.front = paint * lightness;
        }
    }

    /// How much of a pixel's ground is hidden, from 0 to 1.
    fn cover(&self, pixel: usize) -> f32 {
        let count = self.huddles[pixel].count;
        count / (count + self.half_covered)
    }

    fn paint(&self, pixel: usize) -> Paint {
        let Huddle { count, sum, front } = self.huddles[pixel];
        let crowd = (sum / count.max(1.0)).lerp(front, 0.6);
        self.ground[pixel].lerp(crowd, self.cover(pixel))
    }
}

/// Writes each site's name above it, if the map is large enough to spare the room.
fn label(area: Rect, buffer: &mut Buffer) {
    if area.width < 48 || area.height < 18 {
        return;
    }
    let cells = vec2(f32::from(area.width), f32::from(area.height));
    for site in &SITES {
        let name = site.place.name();
        let top = (site.centre - vec2(0.0, site.reach.y + 2.0)) / SIZE * cells;
        let x =
            ((top.x - name.len() as f32 / 2.0).round() as u16).min(area.width - name.len() as u16);
        buffer.set_string(area.x + x, area.y + top.y as u16, name, Style::new().fg(INK).bg(PAPER));
    }
}
