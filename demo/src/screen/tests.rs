//! What is drawn, read back from a buffer.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use treeherd_battle::Battle;

use super::*;
use crate::scene::Scene;
use crate::village::Village;

fn show<S: Subject>(mut scene: S) -> Show<S> {
    let mut meter = Meter::default();
    meter.record(scene.step(FRAME).unwrap(), Duration::from_millis(3));
    Show { scene, meter, notice: None, is_paused: false, is_paused_by_debugger: false }
}

fn village() -> Show<Village> {
    show(Village::new(1234, 1).unwrap())
}

fn horde() -> Show<Battle> {
    show(Battle::new(1234, 1).unwrap())
}

fn draw(view: &mut View, show: &Show<impl Subject>, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    view.draw(show, &mut buffer);
    buffer
}

fn text(buffer: &Buffer) -> String {
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

#[test]
fn the_figures_fit_an_ordinary_terminal() {
    let text = text(&draw(&mut View::new(Depth::True), &village(), 80, 24));
    for part in ["1,234 villagers", "Woken", "Tree", "3.00 ms", "Keep", "Fighting", "alarm"] {
        assert!(text.contains(part), "{part} is missing");
    }
}

#[test]
fn the_horde_has_its_own_counts_and_names() {
    let text = text(&draw(&mut View::new(Depth::True), &horde(), 80, 24));
    let parts =
        ["1,234 units", "Tests", "Soldier        296", "Turning", "Marlow", "Player", "grenades"];
    for part in parts {
        assert!(text.contains(part), "{part} is missing");
    }
}

#[test]
fn the_map_follows_the_terminal_to_any_size() {
    resize(village());
    resize(horde());
}

fn resize(mut show: Show<impl Subject>) {
    let mut view = View::new(Depth::True);
    show.notice = Some(Notice::Refused("a long line ".repeat(40)));
    for width in [0, 1, 2, 5, 55, 56, 80, 200] {
        for height in [0, 1, 2, 3, 19, 29, 33, 60] {
            let buffer = draw(&mut view, &show, width, height);
            assert_eq!(text(&buffer).contains('▀'), width > 0 && height > 1, "{width}x{height}");
        }
    }
}

#[test]
fn a_terminal_is_sent_only_the_colours_that_it_has() {
    let show = village();
    let all = |depth, allowed: fn(Color) -> bool| {
        let buffer = draw(&mut View::new(depth), &show, 60, 20);
        buffer.content.iter().all(|cell| allowed(cell.fg) && allowed(cell.bg))
    };
    assert!(all(Depth::True, |colour| matches!(colour, Color::Rgb(..))));
    assert!(all(Depth::Indexed, |colour| matches!(colour, Color::Indexed(_))));
    assert!(all(Depth::Basic, |colour| matches!(colour, Color::Indexed(0..16))));
    assert!(all(Depth::None, |colour| colour == Color::Reset));
    assert!(text(&draw(&mut View::new(Depth::None), &show, 60, 20)).contains('@'));
}

#[test]
fn the_alarm_key_turns_the_crowd_red() {
    let (mut view, mut show) = (View::new(Depth::True), village());
    let mut red_cells = |show: &Show<Village>| {
        let is_red = |colour| matches!(colour, Color::Rgb(150.., ..70, ..70));
        let buffer = draw(&mut view, show, 50, 20);
        buffer.content.iter().filter(|cell| cell.symbol() == "▀" && is_red(cell.fg)).count()
    };
    assert_eq!(red_cells(&show), 0);
    assert!(show.press(KeyCode::Char('a').into()).unwrap().is_continue());
    show.scene.step(FRAME).unwrap();
    assert!(red_cells(&show) > 10);
}

#[test]
fn a_refusal_is_shown_with_its_reason_until_it_is_dismissed() {
    let mut show = village();
    show.notice = Some(Notice::Refused("error: no `Soup`\n --> village.bt:79:22".into()));
    let shown = |show: &Show<Village>| text(&draw(&mut View::new(Depth::True), show, 80, 24));
    assert!(shown(&show).contains("old tree goes on") && shown(&show).contains("village.bt:79:22"));
    assert!(show.press(KeyCode::Enter.into()).unwrap().is_continue());
    assert!(!shown(&show).contains("village.bt"));
}
