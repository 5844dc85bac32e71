//! The figures beside the map, which are also its legend.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{RenderDirection, Sparkline, Widget};

use super::Show;
use super::palette::{self, FAINT, GOOD, INK, Paint, TRACK};
use super::subject::{Doing, Subject, Tally};

pub const WIDTH: u16 = 30;
const BAR: usize = 10;

/// Draws the sections that fit, the most important first.
pub fn draw(show: &Show<impl Subject>, area: Rect, buffer: &mut Buffer) {
    let (Tally { table, doing }, population) = (show.scene.tally(), show.scene.population());
    let mut sections = vec![costs(show), table, activities(&doing, population)];
    let height =
        |sections: &[Vec<Line>]| sections.iter().map(|lines| lines.len() + 1).sum::<usize>();
    if height(&sections) > usize::from(area.height) {
        sections[2] = activities_in_pairs(&doing);
    }
    let text = Text::from(sections.join(&Line::default()));

    let [figures, rest] = area.layout(&Layout::vertical([Length(text.height() as u16), Fill(1)]));
    text.render(figures, buffer);
    if rest.height >= 5 {
        let [_, title, chart] = rest.layout(&Layout::vertical([Length(1), Length(1), Max(6)]));
        heading("Woken lately", "0 to 100%").render(title, buffer);
        // Rounded up to eighths of a row, or an ordinary frame would not show.
        let (whole, eighths) = (population as u64, u64::from(chart.height) * 8);
        let peaks = show.meter.peaks(chart.width.into());
        let heights = peaks.iter().map(|woken| (woken * eighths).div_ceil(whole));
        let bars = Sparkline::default().data(heights).max(eighths);
        bars.direction(RenderDirection::RightToLeft).fg(GOOD).render(chart, buffer);
    }
}

fn costs<S: Subject>(show: &Show<S>) -> Vec<Line<'static>> {
    let (cost, drawing) = show.meter.mean();
    let whole = (cost.tree + cost.simulation + drawing).max(Duration::from_nanos(1));
    let time = |name, time: Duration, colour| {
        let figure = format!("{:.2} ms", time.as_secs_f32() * 1000.0);
        gauge(name, time.div_duration_f32(whole), &figure, colour)
    };
    let population = show.scene.population();
    let tests = format!("{} / {}", grouped(cost.tests), grouped(cost.flips));
    vec![
        heading("Each frame", &format!("{} {}", grouped(population as u64), S::AGENTS)),
        format!("Tests/flips{tests:>19}").into(),
        gauge("Woken", cost.woken as f32 / population as f32, &grouped(cost.woken), GOOD),
        time("Trees", cost.tree, GOOD),
        time("Simulation", cost.simulation, FAINT),
        time("Drawing", drawing, FAINT),
    ]
}

fn activities(doing: &[Doing], population: usize) -> Vec<Line<'static>> {
    let rows = doing.iter().map(|it| {
        gauge(&it.name, it.count as f32 / population as f32, &grouped(it.count as u64), colour(it))
    });
    [heading("Doing", "")].into_iter().chain(rows).collect()
}

fn activities_in_pairs(doing: &[Doing]) -> Vec<Line<'static>> {
    let half = |it: &Doing| {
        let count = match it.count {
            ..100_000 => it.count.to_string(),
            count => format!("{}k", count / 1000),
        };
        format!("{:<8.8}{count:>6}", it.name).fg(colour(it))
    };
    let (left, right) = doing.split_at(doing.len() / 2);
    left.iter()
        .zip(right)
        .map(|(left, right)| half(left) + Span::from("  ") + half(right))
        .collect()
}

fn colour(doing: &Doing) -> Color {
    doing.paint.map_or(INK, palette::colour)
}

/// A line of a legend: a colour, its name, and two counts.
pub fn row(paint: Paint, name: &str, first: u64, second: u64) -> Line<'static> {
    let counts = format!("{name:<8}{:>10}{:>10}", grouped(first), grouped(second));
    "■ ".fg(palette::colour(paint)) + Span::from(counts)
}

/// A title, with a note at the right.
pub fn heading(title: &'static str, note: &str) -> Line<'static> {
    let room = usize::from(WIDTH) - title.len();
    title.bold() + format!("{note:>room$}").fg(FAINT)
}

/// A name, a bar that shows a share from 0 to 1, and a figure.
fn gauge(name: &str, share: f32, figure: &str, colour: Color) -> Line<'static> {
    let halves = (share * (BAR * 2) as f32).ceil() as usize;
    let bar = "━".repeat(halves / 2) + &"╸".repeat(halves % 2);
    Line::from(vec![
        format!("{name:<11}").into(),
        bar.fg(colour),
        "─".repeat(BAR.saturating_sub(halves.div_ceil(2))).fg(TRACK),
        format!("{figure:>9}").into(),
    ])
}

/// A number with commas between its thousands.
fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
