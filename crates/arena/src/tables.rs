//! The files that list a run's games, derived from its journal: `games.pgn`, `games.parquet`,
//! `final.epd` and `incidents.log`.

use std::io::Write;

use plylab_pgn::GameResult;
use plylab_rules::Color;
use plylab_stats::InOrder;
use plylab_store::{AtomicFile, Journal, Records, Run, Table};
use rayon::prelude::*;

use crate::{
    Error, GameRecord,
    field::Field,
    numbering::Numbering,
    scoresheet::{Scoresheet, epd_line},
    searches::{Searches, score_text},
};

/// Games that are turned into text together, on all cores, while the next are read.
const BATCH: usize = 256;

plylab_store::row! {
    /// One line of `games.parquet`. `docs/matches.md` describes the columns.
    struct GameRow<'a> {
        game: u64,
        pair: Option<u64>,
        white: &'a str,
        black: &'a str,
        result: &'a str,
        white_score: f64,
        ending: &'a str,
        reason: &'a str,
        opening: u64,
        opening_name: &'a str,
        fen: Option<&'a str>,
        book_moves: &'a str,
        moves: &'a str,
        plies: u32,
        white_nodes: u64,
        black_nodes: u64,
        white_seconds: f64,
        black_seconds: f64,
        white_moves: u32,
        black_moves: u32,
        white_depth: Option<f64>,
        black_depth: Option<f64>,
        white_clock_used: Option<f64>,
        black_clock_used: Option<f64>,
        scores: String,
    }
}

pub(crate) struct GameFiles<'a> {
    pub(crate) field: &'a Field,
    pub(crate) is_paired: bool,
    pub(crate) numbering: Numbering,
    /// Games past this place stay in the journal alone.
    pub(crate) last_game: u64,
}

struct Rendered {
    pgn: String,
    epd: String,
    sides: [Searches; 2],
    scores: String,
}

impl GameFiles<'_> {
    pub(crate) fn write(&self, run: &Run, journal: &Journal<GameRecord>) -> Result<(), Error> {
        let mut pgn = AtomicFile::create(run.path("games.pgn"))?;
        let mut epd = AtomicFile::create(run.path("final.epd"))?;
        let mut incidents = AtomicFile::create(run.path("incidents.log"))?;
        let mut table = Table::<GameRow>::create(run.path("games.parquet"))?;
        let (mut records, mut order) = (journal.records()?, InOrder::starting_at(1));
        let limits = self.field.participants.iter().map(|player| Some(player.limit)).collect();
        let sheet = Scoresheet::new(&self.field.conditions, limits, self.is_paired);
        let mut has_incidents = false;
        let mut write = |batch: &[GameRecord]| -> Result<(), Error> {
            let rendered: Vec<Rendered> = batch
                .par_iter()
                .map(|record| self.render(&sheet, record))
                .collect::<Result<_, _>>()?;
            for (record, rendered) in batch.iter().zip(rendered) {
                pgn.write_all(rendered.pgn.as_bytes()).map_err(|cause| pgn.error(cause))?;
                epd.write_all(rendered.epd.as_bytes()).map_err(|cause| epd.error(cause))?;
                table.push(&self.row(&sheet, record, &record.end.to_string(), rendered))?;
                let log = incident_log(record);
                has_incidents |= !log.is_empty();
                incidents.write_all(log.as_bytes()).map_err(|cause| incidents.error(cause))?;
            }
            Ok(())
        };
        let mut batch = self.next_batch(&mut records, &mut order)?;
        while !batch.is_empty() {
            let (next, written) =
                rayon::join(|| self.next_batch(&mut records, &mut order), || write(&batch));
            batch = written.and(next)?;
        }
        if has_incidents {
            incidents.commit()?;
        }
        pgn.commit()?;
        epd.commit()?;
        Ok(table.finish()?)
    }

    /// The journal lists games in the order that they ended, and the files in the order that they started.
    fn next_batch(
        &self,
        records: &mut Records<GameRecord>,
        order: &mut InOrder<GameRecord>,
    ) -> Result<Vec<GameRecord>, Error> {
        let mut batch = Vec::with_capacity(BATCH);
        while batch.len() < BATCH && order.next_index() <= self.last_game {
            if let Some(record) = order.pop() {
                batch.push(record);
            } else if let Some(record) = records.next().transpose()? {
                if let Some(place) = self.numbering.place(record.number) {
                    order.push(place, record);
                }
            } else {
                break;
            }
        }
        Ok(batch)
    }

    fn render(&self, sheet: &Scoresheet, record: &GameRecord) -> Result<Rendered, Error> {
        let game = record.game()?;
        let sides = Color::ALL.map(|color| Searches::of(record, color, self.field));
        let pgn = sheet.write(record, &game, self.field.names(record.players));
        Ok(Rendered { pgn, epd: epd_line(game.position()), sides, scores: score_text(record) })
    }

    fn row<'a>(
        &'a self,
        sheet: &Scoresheet,
        record: &'a GameRecord,
        ending: &'a str,
        Rendered { sides, scores, .. }: Rendered,
    ) -> GameRow<'a> {
        let [white, black] = self.field.names(record.players);
        GameRow {
            game: record.number,
            pair: sheet.pair(record),
            white,
            black,
            result: GameResult::from_winner(record.winner()).as_str(),
            white_score: record.result.score(),
            ending,
            reason: &record.reason,
            opening: record.opening,
            opening_name: &record.opening_name,
            fen: record.fen.as_deref(),
            book_moves: &record.book_moves,
            moves: &record.moves,
            plies: record.thoughts.len() as u32,
            white_nodes: record.nodes[0],
            black_nodes: record.nodes[1],
            white_seconds: sides[0].seconds,
            black_seconds: sides[1].seconds,
            white_moves: sides[0].moves,
            black_moves: sides[1].moves,
            white_depth: sides[0].depth,
            black_depth: sides[1].depth,
            white_clock_used: sides[0].clock_used,
            black_clock_used: sides[1].clock_used,
            scores,
        }
    }
}

fn incident_log(record: &GameRecord) -> String {
    let incidents =
        record.incidents().map(|incident| format!("game {}: {incident}\n", record.number));
    incidents.chain(record.transcript.iter().map(|line| format!("    {line}\n"))).collect()
}
