//! Diagnostics as text for a terminal.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location, Severity};

/// How many characters of a line are shown on each side of a place, and of the place itself.
/// Generated files can be one line of megabytes.
const REACH: usize = 200;

/// Renders each diagnostic with the lines that it points at, which `source` has by path.
pub fn render<'a>(
    diagnostics: &[Diagnostic],
    source: impl Fn(&str) -> Option<&'a str>,
    colour: bool,
) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };

    let one = |diagnostic: &Diagnostic| {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.clone().primary_title(printable(&diagnostic.message)).id(diagnostic.code);
        let (mut groups, mut group) = (Vec::new(), Group::with_title(title));
        let own = diagnostic.location.iter().map(|place| (place, AnnotationKind::Primary, None));
        let related = diagnostic
            .related
            .iter()
            .map(|it| (&it.location, AnnotationKind::Context, Some(printable(&it.message))));
        for (place, kind, label) in own.chain(related) {
            let (origin, snippet) =
                quote(source(&place.file).unwrap_or_default(), place, kind, label);
            // Unless it begins a group, a snippet without a path is given an empty one.
            if let Some(origin) = origin {
                groups.push(group.element(origin));
                group = Group::with_level(level.clone());
            }
            group = group.element(snippet);
        }
        let help = diagnostic.help.as_deref().map(|help| Level::HELP.message(printable(help)));
        groups.push(group.elements(help));
        // One group ends with an empty margin, and the next begins with one.
        let rendered = renderer.render(&groups);
        let mut lines = Vec::from_iter(rendered.split('\n'));
        lines.dedup();
        lines.join("\n") + "\n"
    };
    diagnostics.iter().map(one).collect::<Vec<_>>().join("\n")
}

/// The first line of `place`, marked. If its start is cut off, its origin is given apart.
fn quote(
    text: &str,
    place: &Location,
    kind: AnnotationKind,
    label: Option<String>,
) -> (Option<Origin<'static>>, Element<'static>) {
    let Range { start, end } = place.range;
    let (marked, after) = (reach(text[start..end].chars()), reach(text[end..].chars()));
    let before = reach(text[..start].chars().rev());
    let after = if start + marked == end { after } else { 0 };
    let [lead, middle, rest] = [start - before..start, start..start + marked, end..end + after]
        .map(|range| printable(&text[range]));

    let mark = kind.span(lead.len()..lead.len() + middle.len()).label(label);
    let is_cut = lead.chars().count() + 1 != place.column as usize;
    let line = place.line as usize;
    let snippet = Snippet::source(lead + &middle + &rest).line_start(line).annotation(mark);
    let path = printable(&place.file);
    if is_cut {
        // The renderer would count the column from the cut.
        let origin = Origin::path(path).line(line).char_column(place.column as usize);
        (Some(origin), snippet.into())
    } else {
        (None, snippet.path(path).into())
    }
}

/// The bytes up to a line break, of at most [`REACH`] characters.
fn reach(chars: impl Iterator<Item = char>) -> usize {
    chars.take(REACH).take_while(|c| !matches!(c, '\n' | '\r')).map(char::len_utf8).sum()
}

/// Replaces each character that a terminal would obey with one that it shows.
fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let shown = |c: char| match c {
        '\t' => Some(c),
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)),
        '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' => None,
        // These reorder the text around them.
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            None
        }
        _ => Some(c),
    };
    text.chars().map(|c| shown(c).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
