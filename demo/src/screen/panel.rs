//! The figures beside the map, which are also its legend.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{RenderDirection, Sparkline, Widget};

use super::Scene;
use super::palette::{self, FAINT, GOOD, INK, PANIC, TRACK};
use crate::tree::enums::Place;
use crate::village::{Activity, Census};

pub const WIDTH: u16 = 30;
const BAR: usize = 10;

/// Draws the sections that fit, the most important first.
pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let census = Census::of(scene.village.villagers());
    let population = scene.village.villagers().len();
    let mut sections = vec![costs(scene), places(&census), activities(&census, population)];
    let height =
        |sections: &[Vec<Line>]| sections.iter().map(|lines| lines.len() + 1).sum::<usize>();
    if height(&sections) > usize::from(area.height) {
        sections[2] = activities_in_pairs(&census);
    }
    let text = Text::from(sections.join(&Line::default()));

    let [figures, rest] = area.layout(&Layout::vertical([Length(text.height() as u16), Fill(1)]));
    text.render(figures, buffer);
    if rest.height >= 5 {
        let [_, title, chart] = rest.layout(&Layout::vertical([Length(1), Length(1), Max(6)]));
        heading("Woken lately", "0 to 100%").render(title, buffer);
        // Rounded up to eighths of a row, or an ordinary frame would not show.
        let (whole, eighths) = (population as u64, u64::from(chart.height) * 8);
        let peaks = scene.meter.peaks(chart.width.into());
        let heights = peaks.iter().map(|woken| (woken * eighths).div_ceil(whole));
        let bars = Sparkline::default().data(heights).max(eighths);
        bars.direction(RenderDirection::RightToLeft).fg(GOOD).render(chart, buffer);
    }
}

fn costs(scene: &Scene) -> Vec<Line<'static>> {
    let (cost, drawing) = scene.meter.mean();
    let whole = (cost.tree + cost.simulation + drawing).max(Duration::from_nanos(1));
    let time = |name, time: Duration, colour| {
        let figure = format!("{:.2} ms", time.as_secs_f32() * 1000.0);
        gauge(name, time.div_duration_f32(whole), &figure, colour)
    };
    let population = scene.village.villagers().len();
    vec![
        heading("Each frame", &format!("{} villagers", grouped(population as u64))),
        gauge("Woken", cost.woken as f32 / population as f32, &grouped(cost.woken), GOOD),
        time("Tree", cost.tree, GOOD),
        time("Simulation", cost.simulation, FAINT),
        time("Drawing", drawing, FAINT),
    ]
}

fn places(census: &Census) -> Vec<Line<'static>> {
    let rows = Place::ALL.map(|place| {
        let traffic = census.at(place);
        let [coming, there] = [traffic.coming, traffic.there].map(|count| grouped(count as u64));
        let swatch = "■ ".fg(palette::colour(palette::of_place(place)));
        swatch + Span::from(format!("{:<8}{coming:>10}{there:>10}", place.name()))
    });
    [heading("Where", "coming     there")].into_iter().chain(rows).collect()
}

fn activities(census: &Census, population: usize) -> Vec<Line<'static>> {
    let rows = Activity::ALL.map(|activity| {
        let (name, count) = (format!("{activity:?}"), census.doing(activity));
        gauge(&name, count as f32 / population as f32, &grouped(count as u64), colour(activity))
    });
    [heading("Doing", "")].into_iter().chain(rows).collect()
}

fn activities_in_pairs(census: &Census) -> Vec<Line<'static>> {
    let half = |activity| {
        let (name, count) = (format!("{activity:?}"), census.doing(activity));
        let count = if count < 100_000 { count.to_string() } else { format!("{}k", count / 1000) };
        format!("{name:<8}{count:>6}").fg(colour(activity))
    };
    let (left, right) = Activity::ALL.split_at(Activity::ALL.len() / 2);
    left.iter()
        .zip(right)
        .map(|(&left, &right)| half(left) + Span::from("  ") + half(right))
        .collect()
}

fn colour(activity: Activity) -> Color {
    if activity.is_alarmed() { palette::colour(PANIC) } else { INK }
}

fn heading(title: &'static str, note: &str) -> Line<'static> {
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
