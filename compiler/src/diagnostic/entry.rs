//! Adds helps, fixes and related places to a diagnostic.

use super::advice::Proposal;
use super::suggest::Searches;
use super::{Advice, Change, Lint, Severity, Stop};
use crate::source::Span;

/// A diagnostic whose places are not lines and columns yet.
pub(super) struct Draft {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub span: Option<Span>,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    pub proposals: Vec<Proposal>,
    /// That of a warning, and the node or declaration to allow it on.
    pub lint: Option<(Lint, Span)>,
}

/// A diagnostic that was just reported, to add detail to.
pub struct Entry<'a>(pub(super) Option<(&'a mut Draft, &'a Searches)>);

impl Entry<'_> {
    /// Stands for a diagnostic that is not worth reporting.
    pub fn nothing() -> Self {
        Self(None)
    }

    /// Changes the draft, if it will be shown.
    fn with(mut self, change: impl FnOnce(&mut Draft)) -> Self {
        if let Some((draft, _)) = &mut self.0 {
            change(draft);
        }
        self
    }

    /// Says how to put it right, unless that has been said.
    pub fn help(self, help: impl Into<Advice>) -> Self {
        self.help_with(|| Some(help))
    }

    /// Like [`help`](Self::help), for advice that may not exist or is costly to find.
    pub fn help_with<A: Into<Advice>>(self, find: impl FnOnce() -> Option<A>) -> Self {
        self.with(|draft| {
            if let Some(advice) = draft.help.is_none().then(find).flatten() {
                let Advice { text, proposals } = advice.into();
                draft.help = Some(text);
                draft.proposals.extend(proposals);
            }
        })
    }

    /// Offers the candidate nearest to `name`, if one is near.
    pub fn suggest<'n>(self, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Self {
        let found = self.0.as_ref().map(|(draft, searches)| (draft.span, *searches));
        self.help_with(|| {
            let (span, searches) = found?;
            Some(Advice::did_you_mean((name, span?), searches.nearest(name, candidates)?))
        })
    }

    /// Offers the choice nearest to `name`, or else lists them.
    pub fn one_of<'n>(
        self,
        name: &str,
        choices: impl IntoIterator<Item = &'n str> + Clone,
    ) -> Self {
        self.suggest(name, choices.clone()).list_for(Some(name), choices)
    }

    /// Lists the choices.
    pub fn list<'n>(self, choices: impl IntoIterator<Item = &'n str>) -> Self {
        self.list_for(None, choices)
    }

    fn list_for<'n>(self, name: Option<&str>, choices: impl IntoIterator<Item = &'n str>) -> Self {
        const SHOWN: usize = 16;
        /// More fixes than this are no quicker than typing.
        const OFFERED: usize = 8;
        let span = self.0.as_ref().and_then(|(draft, _)| draft.span);
        self.help_with(|| {
            let choices = Vec::from_iter(choices.into_iter().take(SHOWN + 1));
            let mut shown = Vec::from_iter(choices.iter().take(SHOWN).map(|it| format!("`{it}`")));
            shown.extend(choices.get(SHOWN).map(|_| "...".to_owned()));
            let advice = Advice::new(match shown.as_slice() {
                [] => return None,
                [only] => format!("the only one is {only}"),
                _ => format!("the choices are {}", shown.join(", ")),
            });
            Some(match span.filter(|_| choices.len() <= OFFERED) {
                Some(span) => {
                    choices.iter().fold(advice, |all, it| all.by_renaming(span, name, it))
                }
                None => advice,
            })
        })
    }

    /// Offers a fix, whatever the help says, unless one of this title has been offered.
    pub fn offer(
        self,
        title: impl Into<String>,
        changes: impl IntoIterator<Item = Change>,
    ) -> Self {
        self.with(|draft| {
            let proposal = Proposal::new(title, changes);
            if draft.proposals.iter().all(|other| other.title != proposal.title) {
                draft.proposals.push(proposal);
            }
        })
    }

    /// Offers to give the call at `span` a value for each of some parameters, if each has one.
    pub fn offer_arguments<'n>(
        self,
        span: Span,
        values: impl Iterator<Item = Option<(&'n str, impl Into<String>)>>,
    ) -> Self {
        let (mut shown, mut added) = (Vec::new(), Vec::new());
        for value in values {
            let Some((name, value)) = value.map(|it| (it.0, it.1.into())) else { return self };
            shown.push(format!("{name}: {value}"));
            added.push((Some(name.to_owned()), value));
        }
        self.offer(format!("Add `{}`", shown.join(", ")), [Change::Arguments(span, added)])
    }

    /// Offers to replace each span of a `.bt` file with its text, in which a `\n` is a line end.
    pub fn fix<T: Into<String>>(
        self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, T)>,
    ) -> Self {
        self.offer(title, edits.into_iter().map(|(span, text)| Change::Replace(span, text.into())))
    }

    pub(super) fn of_lint(self, lint: Lint, span: Span) -> Self {
        self.with(|draft| draft.lint = Some((lint, span)))
    }

    /// Names the node to allow a warning on, where that is not the one that it points at.
    pub fn allow_on(self, node: impl FnOnce() -> Span) -> Self {
        self.with(|draft| draft.lint = draft.lint.map(|(lint, _)| (lint, node())))
    }

    pub fn related(self, span: Span, message: impl Into<String>) -> Self {
        self.with(|draft| draft.related.push((span, message.into())))
    }

    /// Where it points, if it will be shown.
    pub fn span(self) -> Option<Span> {
        self.0?.0.span
    }

    pub fn stop(self) -> Stop {
        Stop
    }
}
