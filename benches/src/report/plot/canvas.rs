//! An SVG card that is written from top to bottom.

use std::fmt::Write;

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 24.0;
/// Where the name of a row begins.
pub(super) const INDENT: f64 = MARGIN + 12.0;
const ROW: f64 = 20.0;

/// The plot brings its own background, so it is legible even where the page's colours and the
/// reader's preference differ.
const STYLE: &str = "
text { font: 13px system-ui, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #ffffff; stroke: #d1d9e0 }
.title { font-size: 17px; font-weight: bold }
.panel { font-weight: bold }
.note { font-size: 12px; fill: #59636e }
.grid { stroke: #e1e6eb }
.par { stroke: #1f2328; stroke-dasharray: 2 2 }
.bar { fill: #54aeff }
.figure { font-weight: bold }
.mark { fill: #6e7781; stroke: #6e7781 }
.ours text { font-weight: bold; fill: #0969da }
.ours .mark { fill: #0969da; stroke: #0969da }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc }
  .card { fill: #0d1117; stroke: #3d444d }
  .note { fill: #9198a1 }
  .grid { stroke: #272d36 }
  .par { stroke: #f0f6fc }
  .bar { fill: #1f6feb }
  .mark { fill: #9198a1; stroke: #9198a1 }
  .ours text { fill: #58a6ff }
  .ours .mark { fill: #58a6ff; stroke: #58a6ff }
}
";

pub(super) struct Canvas {
    body: String,
    /// The baseline of the current row.
    y: f64,
}

impl Canvas {
    pub fn new() -> Self {
        Self { body: String::new(), y: MARGIN + 12.0 }
    }

    pub fn down(&mut self, rows: f64) {
        self.y += rows * ROW;
    }

    /// The height at which a mark lines up with the current row's text.
    pub fn middle(&self) -> f64 {
        self.y - 4.5
    }

    pub fn markup(&mut self, markup: &str) {
        _ = writeln!(self.body, "{markup}");
    }

    pub fn text(&mut self, class: &str, x: f64, anchor: &str, text: &str) {
        let place = format!(r#"x="{x:.1}" y="{:.1}" text-anchor="{anchor}""#, self.y);
        self.markup(&format!(r#"<text class="{class}" {place}>{text}</text>"#));
    }

    pub fn heading(&mut self, class: &str, text: &str) {
        self.text(class, MARGIN, "start", text);
    }

    /// A vertical line through the next `rows` rows.
    pub fn rule(&mut self, class: &str, x: f64, rows: usize) {
        let (top, length) = (self.y + 6.0, rows as f64 * ROW);
        self.markup(&format!(r#"<path class="{class}" d="M{x:.1} {top:.1}v{length}"/>"#));
    }

    pub fn finish(self, title: &str) -> String {
        let (body, height) = (self.body, (self.y + MARGIN).ceil());
        let (card_width, card_height) = (WIDTH - 1.0, height - 1.0);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
<title>{title}</title>
<style>{STYLE}</style>
<rect class="card" x="0.5" y="0.5" width="{card_width}" height="{card_height}" rx="8"/>
{body}</svg>
"#
        )
    }
}
