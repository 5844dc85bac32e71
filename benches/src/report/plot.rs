//! The README's plot: the time of a frame for each contender, on a logarithmic axis.

use std::fmt::Write;

use super::measure::Timing;
use super::units::{grouped, time};
use super::{Measurement, Team};
use crate::{Case, Workload};

const AGENTS: usize = 100_000;
const PANELS: [(Workload, &str); 4] = [
    (Workload::Warrior { percent: 1 }, "Warriors, 1% written in each frame"),
    (Workload::Warrior { percent: 100 }, "Warriors, all written in each frame"),
    (Workload::Village, "Villagers, on a tree of about 100 nodes"),
    (Workload::Busy, "Busy agents, all updated in each frame"),
];
const TEAMS: [Team; 5] = [Team::BY_HAND, Team::EVENTS, Team::POLLING, Team::BOXED, Team::BONSAI];

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 24.0;
const AXIS_LEFT: f64 = 256.0;
const AXIS_RIGHT: f64 = 716.0;
const ROW: f64 = 21.0;

/// The plot brings its own background, so it is legible even where the page's colours and the
/// reader's preference differ.
const STYLE: &str = "
text { font: 13px system-ui, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #ffffff; stroke: #d1d9e0 }
.title { font-size: 17px; font-weight: bold }
.panel { font-weight: bold }
.note { font-size: 12px; fill: #59636e }
.grid { stroke: #e1e6eb }
.mark { fill: #6e7781; stroke: #6e7781 }
.ours text { font-weight: bold; fill: #0969da }
.ours .mark { fill: #0969da; stroke: #0969da }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc }
  .card { fill: #0d1117; stroke: #3d444d }
  .note { fill: #9198a1 }
  .grid { stroke: #272d36 }
  .mark { fill: #9198a1; stroke: #9198a1 }
  .ours text { fill: #58a6ff }
  .ours .mark { fill: #58a6ff; stroke: #58a6ff }
}
";

/// Draws the main workloads at 100,000 agents as SVG; `None` if none of them was measured.
pub fn plot(measurements: &[Measurement]) -> Option<String> {
    let panel = |&(workload, title)| {
        let case = Case { workload, agents: AGENTS };
        let measurement = measurements.iter().find(|measurement| measurement.case == case)?;
        let rows = TEAMS.into_iter().filter_map(|team| Some((team, measurement.of(team)?)));
        Some((title, rows.collect::<Vec<_>>()))
    };
    let panels: Vec<_> = PANELS.iter().filter_map(panel).collect();
    let timings = panels.iter().flat_map(|(_, rows)| rows).map(|&(_, timing)| timing);
    let mut canvas = Canvas::around(timings)?;

    let title = format!("Time for one frame of {} agents", grouped(AGENTS));
    canvas.text("title", MARGIN, "start", &title);
    canvas.y += ROW;
    let note = "One thread, logarithmic scale. Figures and dots are medians; lines end at p99.";
    canvas.text("note", MARGIN, "start", note);
    for (title, rows) in &panels {
        canvas.y += 1.6 * ROW;
        canvas.text("panel", MARGIN, "start", title);
        canvas.grid(rows.len());
        for &(team, timing) in rows {
            canvas.y += ROW;
            canvas.row(team, timing);
        }
    }
    canvas.y += 1.2 * ROW;
    canvas.axis_labels();

    let (body, height) = (canvas.svg, (canvas.y + MARGIN).ceil());
    let (card_width, card_height) = (WIDTH - 1.0, height - 1.0);
    Some(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
<title>{title}</title>
<style>{STYLE}</style>
<rect class="card" x="0.5" y="0.5" width="{card_width}" height="{card_height}" rx="8"/>
{body}</svg>
"#
    ))
}

struct Canvas {
    svg: String,
    /// The baseline of the current row.
    y: f64,
    /// The powers of ten, in seconds, at the two ends of the axis.
    low: i32,
    high: i32,
}

impl Canvas {
    fn around<'a>(timings: impl Iterator<Item = &'a Timing> + Clone) -> Option<Self> {
        let least = timings.clone().map(Timing::median).min()?;
        let most = timings.map(|timing| timing.percentile(99)).max()?;
        let low = least.as_secs_f64().max(1e-9).log10().floor() as i32;
        let high = (most.as_secs_f64().log10().ceil() as i32).max(low + 1);
        Some(Self { svg: String::new(), y: MARGIN + 12.0, low, high })
    }

    fn x(&self, seconds: f64) -> f64 {
        let share = (seconds.log10() - f64::from(self.low)) / f64::from(self.high - self.low);
        AXIS_LEFT + share * (AXIS_RIGHT - AXIS_LEFT)
    }

    fn decades(&self) -> impl Iterator<Item = f64> + use<> {
        (self.low..=self.high).map(|power| 10f64.powi(power))
    }

    fn text(&mut self, class: &str, x: f64, anchor: &str, text: &str) {
        let place = format!(r#"x="{x:.1}" y="{:.1}" text-anchor="{anchor}""#, self.y);
        _ = writeln!(self.svg, r#"<text class="{class}" {place}>{text}</text>"#);
    }

    fn grid(&mut self, rows: usize) {
        let (top, length) = (self.y + 7.0, rows as f64 * ROW);
        for seconds in self.decades() {
            let x = self.x(seconds);
            _ = writeln!(self.svg, r#"<path class="grid" d="M{x:.1} {top:.1}v{length}"/>"#);
        }
    }

    fn row(&mut self, team: Team, timing: &Timing) {
        let median = timing.median().as_secs_f64();
        let (x, end) = (self.x(median), self.x(timing.percentile(99).as_secs_f64()));
        let y = self.y - 4.5;
        let class = if team.members == Team::EVENTS.members { "ours" } else { "theirs" };
        _ = writeln!(self.svg, r#"<g class="{class}">"#);
        self.text("name", MARGIN + 12.0, "start", team.name);
        _ = writeln!(self.svg, r#"<path class="mark" d="M{x:.1} {y:.1}H{end:.1}"/>"#);
        _ = writeln!(self.svg, r#"<circle class="mark" cx="{x:.1}" cy="{y:.1}" r="4.5"/>"#);
        self.text("time", AXIS_LEFT - 16.0, "end", &time(median));
        self.svg.push_str("</g>\n");
    }

    fn axis_labels(&mut self) {
        for seconds in self.decades() {
            self.text("note", self.x(seconds), "middle", &time(seconds));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::measure::tests::measurement;
    use super::*;
    use crate::Contender::{Boxed, Events, HandWritten};

    #[test]
    fn equal_ratios_are_equal_distances() {
        let times: [(_, &[u64]); 3] = [(HandWritten, &[10]), (Events, &[100]), (Boxed, &[1000])];
        let village = |agents| measurement(Case { workload: Workload::Village, agents }, &times);
        assert_eq!(plot(&[village(10)]), None);

        let svg = plot(&[village(AGENTS)]).unwrap();
        let svg = roxmltree::Document::parse(&svg).unwrap();
        let dots = svg.descendants().filter_map(|node| node.attribute("cx")?.parse().ok());
        let middle = (AXIS_LEFT + AXIS_RIGHT) / 2.0;
        assert_eq!(dots.collect::<Vec<f64>>(), [AXIS_LEFT, middle, AXIS_RIGHT]);
    }
}
