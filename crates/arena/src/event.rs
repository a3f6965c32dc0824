//! What a run says while it goes on.

use plylab_formats::Event as Shared;

use crate::{GameRecord, Progress};

/// News from a run of games, delivered on the thread that started it, which borrows each game.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that the user should know. It is kept in the summary too.
    Warning(&'a str),
    /// A game was counted. Games come in start order, those from before a resume first.
    Game {
        /// The game.
        record: &'a GameRecord,
        /// The names of White and Black.
        names: [&'a str; 2],
    },
    /// This machine's speed was measured, and the time limits are multiplied by this factor.
    ClockScale(f64),
    /// The journal has been read, and play begins.
    Started(Progress),
    /// A pair or an unpaired game was counted.
    Progress(Progress),
}

impl Event<'_> {
    /// The same as the event that runs of every kind share, which leaves out the games themselves.
    pub fn shared(self) -> Option<Shared> {
        match self {
            Self::Warning(text) => Some(Shared::Warning { text: text.into() }),
            Self::Game { .. } => None,
            Self::ClockScale(factor) => Some(Shared::ClockScale { factor }),
            Self::Started(progress) => Some(Shared::Started(progress)),
            Self::Progress(progress) => Some(Shared::Games(progress)),
        }
    }
}

/// The most warnings that are shown and kept. An engine can earn one on every move.
const MAX_WARNINGS: usize = 40;

/// Passes events on, and keeps the warnings for the summary.
pub(crate) struct Reporter<'a> {
    listener: &'a mut dyn FnMut(Event),
    pub(crate) warnings: Vec<String>,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(listener: &'a mut dyn FnMut(Event), earlier_warnings: Vec<String>) -> Self {
        Self { listener, warnings: earlier_warnings }
    }

    pub(crate) fn tell(&mut self, event: Event) {
        (self.listener)(event);
    }

    /// A warning about the run as a whole, which is never held back.
    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.tell(Event::Warning(&warning));
            self.warnings.push(warning);
        }
    }

    /// A warning that may come with every game. Past the first few, they are only counted.
    pub(crate) fn warn_sparingly(&mut self, warning: String) {
        let has_room = self.warnings.len() < MAX_WARNINGS;
        self.warn(if has_room { warning } else { "further incidents are not listed".into() });
    }

    /// Warns of a game's forfeit and of the misconduct in it.
    pub(crate) fn warn_of_game(&mut self, record: &GameRecord) {
        for incident in record.incidents() {
            self.warn(if self.warnings.len() < MAX_WARNINGS {
                format!("game {}: {incident}", record.number)
            } else {
                "further incidents are in incidents.log only".into()
            });
        }
    }
}
