//! Pausing and stepping.

/// What the client asks of the game's next frame. The game is free to ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pace {
    /// To run it, as usual.
    #[default]
    Run,
    /// To run it, though the game is paused.
    Step,
    /// Not to run it, but to go on calling [`update`](super::Debugger::update).
    Pause,
}

/// Turns the client's commands into a pace. That changes only when a round of updates begins, or at a
/// breakpoint, so that all of a game's crowds run the same frames.
#[derive(Default)]
pub struct Pacer {
    pub pace: Pace,
    is_paused: bool,
    steps: u32,
}

impl Pacer {
    pub fn pause(&mut self) {
        (self.is_paused, self.steps) = (true, 0);
    }

    pub fn step(&mut self) {
        (self.is_paused, self.steps) = (true, self.steps.saturating_add(1));
    }

    pub fn resume(&mut self) {
        (self.is_paused, self.steps) = (false, 0);
    }

    /// Pauses in the middle of a round.
    pub fn halt(&mut self) {
        self.pause();
        self.pace = Pace::Pause;
    }

    pub fn begin_round(&mut self) {
        self.pace = match (self.is_paused, self.steps) {
            (false, _) => Pace::Run,
            (true, 0) => Pace::Pause,
            (true, _) => Pace::Step,
        };
    }

    /// Counts a step when the chosen crowd has had it, which need not be in every round.
    pub fn count_step(&mut self) {
        self.steps = self.steps.saturating_sub((self.pace == Pace::Step).into());
    }
}
