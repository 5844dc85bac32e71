//! Whether the game's frames come as they were asked to.

use std::time::{Duration, Instant};

use serde::Serialize;

/// After this long with no frame, a game that is not paused counts as idle.
const SILENCE: Duration = Duration::from_secs(2);
/// The frames that may be under way when a pause is asked for.
const LATE_FRAMES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Pace {
    Running,
    Paused,
    /// It has been asked to pause, and ticks all the same.
    IgnoresPause,
    /// It does not tick this crowd, for reasons of its own.
    Idle,
    Disconnected,
}

/// Works out the [`Pace`] of a connected game.
pub enum Pacer {
    Running {
        latest: Instant,
    },
    /// With the frames that may still come. Several that come at once count as one, since a game
    /// may tick more than once in a step.
    Paused {
        allowed: u32,
    },
    IgnoresPause,
}

impl Pacer {
    pub fn new() -> Self {
        Self::Running { latest: Instant::now() }
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        match (&self, is_paused) {
            (Self::Running { .. }, true) => *self = Self::Paused { allowed: LATE_FRAMES },
            (Self::Paused { .. } | Self::IgnoresPause, false) => *self = Self::new(),
            _ => {}
        }
    }

    pub fn note_step(&mut self) {
        self.set_paused(true);
        if let Self::Paused { allowed } = self {
            *allowed = allowed.saturating_add(1);
        }
    }

    pub fn note_frames(&mut self) {
        match self {
            Self::Running { latest } => *latest = Instant::now(),
            Self::Paused { allowed: 0 } | Self::IgnoresPause => *self = Self::IgnoresPause,
            Self::Paused { allowed } => *allowed -= 1,
        }
    }

    pub fn pace(&self) -> Pace {
        match self {
            Self::Running { latest } if latest.elapsed() > SILENCE => Pace::Idle,
            Self::Running { .. } => Pace::Running,
            Self::Paused { .. } => Pace::Paused,
            Self::IgnoresPause => Pace::IgnoresPause,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_frames_beyond_the_steps_show_that_a_pause_is_ignored() {
        let mut pacer = Pacer::new();
        pacer.set_paused(true);
        (0..20).for_each(|_| pacer.note_step());
        (0..20 + LATE_FRAMES).for_each(|_| pacer.note_frames());
        assert_eq!(pacer.pace(), Pace::Paused);
        pacer.note_frames();
        pacer.set_paused(true);
        assert_eq!(pacer.pace(), Pace::IgnoresPause);
        pacer.set_paused(false);
        pacer.set_paused(true);
        assert_eq!(pacer.pace(), Pace::Paused);
    }
}
