//! A run in a terminal: the loop, and the keys.

mod horde;
mod meter;
mod palette;
mod panel;
mod picture;
mod subject;
#[cfg(test)]
mod tests;
mod view;
mod village;

use std::io::{self, BufWriter};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use treeherd_live::Debugger;

pub use palette::Depth;
pub use subject::Subject;

use crate::live;
use crate::reload::{Notice, Source};
use crate::scene::FRAME;
use meter::Meter;
use view::View;

/// How often the tree's source is looked at.
const WATCH: Duration = Duration::from_millis(100);
/// After a longer frame than this, the game slows down rather than jumps.
const LONGEST_STEP: Duration = Duration::from_millis(200);
/// How long good news stays up. A refusal stays until the next save, or until it is dismissed.
const NOTICE: Duration = Duration::from_secs(4);

/// All that is shown.
struct Show<S> {
    scene: S,
    meter: Meter,
    notice: Option<Notice>,
    /// By the space bar.
    is_paused: bool,
    is_paused_by_debugger: bool,
}

/// Gives the terminal back as it was, however the run ends.
struct Restore;

impl Drop for Restore {
    fn drop(&mut self) {
        // After a panic ratatui has done it already, and a second time would spoil the message.
        if !std::thread::panicking() {
            _ = ratatui::try_restore();
        }
    }
}

pub fn run(
    scene: impl Subject,
    mut source: Source,
    notice: Option<Notice>,
    depth: Depth,
    mut debugger: Option<Debugger>,
) -> anyhow::Result<()> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, is_stopped.clone())?;
    }
    let _restore = Restore;
    ratatui::try_init().context("cannot draw on this terminal; try `--frames 300`")?;
    // A frame that is written all at once does not tear.
    let output = BufWriter::with_capacity(1 << 20, io::stdout());
    let mut terminal = Terminal::new(CrosstermBackend::new(output))?;

    let mut show = Show {
        scene,
        meter: Meter::default(),
        notice,
        is_paused: false,
        is_paused_by_debugger: false,
    };
    let mut view = View::new(depth);
    let [mut began, mut watched, mut noticed] = [Instant::now(); 3];
    while !is_stopped.load(Ordering::Relaxed) {
        let dt = std::mem::replace(&mut began, Instant::now()).elapsed().min(LONGEST_STEP);
        if watched.elapsed() >= WATCH {
            watched = began;
            if let Some(notice) = source.poll(&mut show.scene) {
                (show.notice, noticed) = (Some(notice), began);
            }
        }
        show.notice
            .take_if(|notice| matches!(notice, Notice::Reloaded(_)) && noticed.elapsed() > NOTICE);

        show.is_paused_by_debugger =
            debugger.as_mut().is_some_and(|debugger| live::is_paused(debugger, &mut show.scene));
        let runs = !show.is_paused && !show.is_paused_by_debugger;
        let cost = runs.then(|| show.scene.step(dt)).transpose()?;
        let drawing = Instant::now();
        terminal.draw(|frame| view.draw(&show, frame.buffer_mut()))?;
        cost.inspect(|&cost| show.meter.record(cost, drawing.elapsed()));

        while event::poll(FRAME.saturating_sub(began.elapsed()))? {
            if let Some(key) = event::read()?.as_key_press_event()
                && show.press(key)?.is_break()
            {
                return Ok(());
            }
        }
    }
    Ok(())
}

impl<S: Subject> Show<S> {
    fn press(&mut self, key: KeyEvent) -> anyhow::Result<ControlFlow<()>> {
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Char('a' | 'A') => self.scene.ring_alarm()?,
            KeyCode::Char(' ' | 'p' | 'P') => self.is_paused = !self.is_paused,
            KeyCode::Enter => self.notice = None,
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(ControlFlow::Break(())),
            KeyCode::Char('c') if is_control => return Ok(ControlFlow::Break(())),
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }
}
