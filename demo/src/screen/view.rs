//! The whole screen: the map, the panel, the line of keys, and a notice over them.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget, Wrap};

use super::palette::{self, Depth, FAINT, GOOD, INK, PANIC, PAPER, Reducer};
use super::picture::Picture;
use super::{Show, Subject, panel};
use crate::reload::Notice;

/// The panel gives way to a map that would be narrower than this.
const NARROWEST_MAP: u16 = 24;
const PLAIN: Style = Style::new().fg(INK).bg(PAPER);

pub struct View {
    picture: Picture,
    reducer: Reducer,
}

impl View {
    pub fn new(depth: Depth) -> Self {
        Self { picture: Picture::default(), reducer: Reducer::new(depth) }
    }

    pub(super) fn draw(&mut self, show: &Show<impl Subject>, buffer: &mut Buffer) {
        let area = buffer.area;
        buffer.set_style(area, PLAIN);
        let beside = Some(panel::WIDTH + 2).filter(|beside| area.width >= beside + NARROWEST_MAP);
        let [body, foot] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
        let [map, side] = body.layout(&Layout::horizontal([Fill(1), Length(beside.unwrap_or(0))]));

        self.picture.draw(&show.scene, self.reducer.depth, map, buffer);
        if beside.is_some() {
            panel::draw(show, side.inner(Margin::new(1, 0)), buffer);
        }
        keys(show).render(foot, buffer);
        if let Some(notice) = &show.notice {
            draw_notice(notice, body, buffer);
        }
        self.reducer.reduce(buffer);
    }
}

fn keys<S: Subject>(show: &Show<S>) -> Line<'static> {
    let mut line = Line::default();
    if show.is_paused {
        line += " PAUSED ".bold().reversed();
    } else if show.is_paused_by_debugger {
        line += " PAUSED BY THE DEBUGGER ".bold().reversed();
    }
    if let Some(banner) = show.scene.banner() {
        line += format!(" {banner} ").bold().fg(palette::colour(PANIC)).reversed();
    }
    let keys = [("q", "quit"), ("a", S::ALARM), ("space", "pause"), S::SAVE];
    for (key, effect) in keys {
        line += format!(" {key} ").bold();
        line += format!("{effect}  ").fg(FAINT);
    }
    line
}

/// A box at the foot of `area`, which leaves some of the map in sight.
fn draw_notice(notice: &Notice, area: Rect, buffer: &mut Buffer) {
    let colour = match notice {
        Notice::Reloaded(_) => GOOD,
        Notice::Refused(_) => palette::colour(PANIC),
    };
    let frame = Block::bordered().title(format!(" {} ", notice.headline())).border_style(colour);
    let frame = frame.title_bottom(Line::from(" enter to dismiss ").right_aligned());
    let details = match notice.details() {
        "" => "Everyone carries on where they were.".into(),
        details => details.replace('\t', "    "),
    };
    // Wrapping at words can take a row more than wrapping anywhere would.
    let room = usize::from(area.width.saturating_sub(4)).max(1);
    let rows = details.lines().map(|line| match line.chars().count() {
        length if length > room => length.div_ceil(room) + 1,
        _ => 1,
    });
    let height = (rows.sum::<usize>() + 2).min(usize::from(area.height) * 2 / 3) as u16;
    let [_, area] = area.layout(&Layout::vertical([Fill(1), Length(height)]));
    Clear.render(area, buffer);
    let text = Paragraph::new(details).wrap(Wrap { trim: false }).style(PLAIN);
    text.block(frame.padding(Padding::horizontal(1))).render(area, buffer);
}
