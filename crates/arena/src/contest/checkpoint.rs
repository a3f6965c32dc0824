//! Lets another process learn where a contest stands without reading its whole journal.

use std::collections::VecDeque;

use plylab_formats::{
    Unit,
    lab::{Chart, Checkpoint, Line, Snapshot},
};
use plylab_stats::Trinomial;
use plylab_store::Offset;

use super::Standings;
use crate::{GameRecord, Progress, event::Reporter};

/// The journal's games from the first that is not counted yet, each with its place.
#[derive(Default)]
pub(crate) struct Uncounted(VecDeque<(Offset, u64)>);

impl Uncounted {
    /// Passes the game at `offset` on to the standings.
    pub(super) fn add(
        &mut self,
        offset: Offset,
        record: GameRecord,
        standings: &mut Standings,
        reporter: &mut Reporter,
    ) {
        let place = standings.numbering.place(record.number).unwrap_or(0);
        standings.add(record, reporter);
        self.note(offset, place, standings.games);
    }

    /// Notes the game at `offset`, after which so many games are `counted`.
    pub(crate) fn note(&mut self, offset: Offset, place: u64, counted: u64) {
        self.0.push_back((offset, place));
        while self.0.pop_front_if(|(_, place)| *place <= counted).is_some() {}
    }

    /// A snapshot with no charts, of a journal that ends at `end`.
    pub(crate) fn counts(&self, progress: Progress, outcomes: Trinomial, end: Offset) -> Snapshot {
        let counts = Snapshot::new(Unit::Games, progress.games, Some(progress.expected_games));
        let counted_bytes = self.0.front().map_or(end, |&(offset, _)| offset).bytes();
        let checkpoint =
            Checkpoint { progress, outcomes, journal_bytes: end.bytes(), counted_bytes };
        Snapshot { checkpoint: Some(checkpoint), ..counts }
    }

    pub(super) fn snapshot(&self, standings: &Standings, journal_end: Offset) -> Snapshot {
        let path = standings.test.iter().map(|test| {
            let line =
                Line::through("LLR", &standings.llr_path, |at| Some((at.games as f64, at.llr)));
            let bounds = Some([test.sprt().lower(), test.sprt().upper()]);
            Chart { bounds, ..Chart::new("Log-likelihood ratio", "Games", vec![line]) }
        });
        let counts = self.counts(standings.progress(), standings.outcomes, journal_end);
        Snapshot { charts: path.collect(), ..counts }
    }
}
