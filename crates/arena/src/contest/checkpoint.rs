//! Lets another process learn where a contest stands without reading its whole journal.

use std::collections::VecDeque;

use plylab_formats::{
    Unit,
    lab::{Chart, Checkpoint, Line, Snapshot},
};
use plylab_store::Offset;

use super::Standings;
use crate::{GameRecord, event::Reporter};

/// The journal's games from the first that is not counted yet, each with its place.
#[derive(Default)]
pub(super) struct Uncounted(VecDeque<(Offset, u64)>);

impl Uncounted {
    /// Passes the game at `offset` on to the standings.
    pub(super) fn add(
        &mut self,
        offset: Offset,
        record: GameRecord,
        standings: &mut Standings,
        reporter: &mut Reporter,
    ) {
        self.0.extend(standings.numbering.place(record.number).map(|place| (offset, place)));
        standings.add(record, reporter);
        while self.0.pop_front_if(|(_, place)| *place <= standings.games).is_some() {}
    }

    pub(super) fn snapshot(&self, standings: &Standings, journal_end: Offset) -> Snapshot {
        let progress = standings.progress();
        let path = standings.test.iter().map(|test| {
            let line =
                Line::through("LLR", &standings.llr_path, |at| Some((at.games as f64, at.llr)));
            let bounds = Some([test.sprt().lower(), test.sprt().upper()]);
            Chart { bounds, ..Chart::new("Log-likelihood ratio", "Games", vec![line]) }
        });
        let counts = Snapshot::new(Unit::Games, progress.games, Some(progress.expected_games));
        let checkpoint = Checkpoint {
            progress,
            outcomes: standings.outcomes,
            journal_bytes: journal_end.bytes(),
            counted_bytes: self.0.front().map_or(journal_end, |&(offset, _)| offset).bytes(),
        };
        Snapshot { charts: path.collect(), checkpoint: Some(checkpoint), ..counts }
    }
}
