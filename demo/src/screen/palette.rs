//! The colours, and what a terminal with fewer of them gets.

use std::collections::HashMap;

use anstyle::RgbColor;
use anstyle_lossy::{palette::VGA, rgb_to_ansi, rgb_to_xterm};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};
use ratatui::buffer::Buffer;
use ratatui::style::Color;

/// Red, green and blue from 0 to 255, as numbers that can be mixed.
pub type Paint = Vec3;

pub const PAPER: Color = Color::Rgb(16, 18, 24);
pub const INK: Color = Color::Rgb(222, 224, 230);
pub const FAINT: Color = Color::Rgb(136, 142, 158);
pub const TRACK: Color = Color::Rgb(48, 52, 64);
pub const GOOD: Color = Color::Rgb(120, 220, 130);
pub const PANIC: Paint = vec3(255.0, 64.0, 56.0);

/// Noise from 0 to 1 that is always the same at one point, to give the ground a texture.
pub fn grain(point: Vec2) -> f32 {
    Rng::with_seed(u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits())).f32()
}

pub fn colour(paint: Paint) -> Color {
    // Coarse steps leave more cells as they were, and so less to send to the terminal.
    let [red, green, blue] = paint.to_array().map(|part| part as u8 & !3);
    Color::Rgb(red, green, blue)
}

/// How many colours a terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Depth {
    True,
    #[value(name = "256")]
    Indexed,
    #[value(name = "16")]
    Basic,
    None,
}

impl Depth {
    pub fn detect() -> Self {
        match supports_color::on(supports_color::Stream::Stdout) {
            Some(level) if level.has_16m => Self::True,
            Some(level) if level.has_256 => Self::Indexed,
            Some(_) => Self::Basic,
            None => Self::None,
        }
    }
}

/// Replaces true colours with the nearest that a terminal has.
pub struct Reducer {
    pub depth: Depth,
    nearest: HashMap<RgbColor, Color>,
}

impl Reducer {
    pub fn new(depth: Depth) -> Self {
        Self { depth, nearest: HashMap::new() }
    }

    pub fn reduce(&mut self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            (cell.fg, cell.bg) = (self.nearest(cell.fg), self.nearest(cell.bg));
        }
    }

    fn nearest(&mut self, colour: Color) -> Color {
        let Color::Rgb(red, green, blue) = colour else { return colour };
        let search: fn(RgbColor) -> u8 = match self.depth {
            Depth::True => return colour,
            Depth::Indexed => |rgb| rgb_to_xterm(rgb).index(),
            Depth::Basic => |rgb| anstyle::Ansi256Color::from(rgb_to_ansi(rgb, VGA)).index(),
            Depth::None => return Color::Reset,
        };
        let rgb = RgbColor(red, green, blue);
        *self.nearest.entry(rgb).or_insert_with(|| Color::Indexed(search(rgb)))
    }
}
