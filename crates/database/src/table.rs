//! The files of `plylab pgn table`, written as the games go by.

use std::{fmt::Write, path::Path};

use plylab_pgn::{Game, Scores};
use plylab_rules::San;
use plylab_store::{Packed, Result, Table, row};

use crate::rows::{GameRow, TagRow, color_name, eval_columns};

/// A row for each game.
pub const GAMES_FILE: &str = "games.parquet";
/// A row for each half-move.
pub const MOVES_FILE: &str = "moves.parquet";

row! {
    struct MoveRow<'a> {
        game: i64,
        ply: i32,
        color: &'a str,
        key: u64,
        san: &'a str,
        uci: &'a str,
        eval_cp: Option<i32>,
        eval_mate: Option<i32>,
        clock: Option<f64>,
    }
}

type Games = (GameRow<'static>, TagRow<'static>);

/// All that one game adds to the files, made on a worker so that the writing thread only writes.
pub struct Entry {
    game: Packed<Games>,
    moves: Packed<MoveRow<'static>>,
}

impl Entry {
    /// The game without its moves.
    pub fn new(game: &Game) -> Self {
        let row = (GameRow::new(game, game.opening()), TagRow::new(game));
        Self { game: Packed::of(&row), moves: Packed::with_capacity(0) }
    }

    /// The game with its moves, and the `scores` in their comments.
    pub fn with_moves(game: &Game, scores: &Scores) -> Self {
        let (mut moves, mut text) = (Packed::with_capacity(game.moves.len()), String::new());
        for (((position, mv), clock), ply) in game.plies().zip(game.clocks()).zip(1..) {
            text.clear();
            _ = write!(text, "{} {}", San::with_suffix(&position, mv), mv.to_uci(game.variant));
            let (san, uci) = text.split_once(' ').unwrap_or_default();
            let (eval_cp, eval_mate) = eval_columns(scores.evals.get(ply).copied().flatten());
            moves.push(&MoveRow {
                game: game.place as i64,
                ply: ply as i32,
                color: color_name(position.turn()),
                key: position.key(),
                san,
                uci,
                eval_cp,
                eval_mate,
                clock: clock.map(|clock| clock.as_secs_f64()),
            });
        }
        Self { moves, ..Self::new(game) }
    }
}

/// The tables being written. They appear on [`finish`](Self::finish), and not at all without.
pub struct Tables {
    games: Table<Games>,
    moves: Option<Table<MoveRow<'static>>>,
    plies: u64,
}

impl Tables {
    /// Starts them in `folder`.
    pub fn create(folder: &Path, with_moves: bool) -> Result<Self> {
        let moves = with_moves.then(|| Table::create(folder.join(MOVES_FILE))).transpose()?;
        Ok(Self { games: Table::create(folder.join(GAMES_FILE))?, moves, plies: 0 })
    }

    /// Adds a game.
    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        self.games.extend(&entry.game)?;
        self.plies += entry.moves.rows() as u64;
        self.moves.iter_mut().try_for_each(|table| table.extend(&entry.moves))
    }

    /// Completes the files, and returns the rows of the moves' table, if there is one.
    pub fn finish(self) -> Result<Option<u64>> {
        self.games.finish()?;
        self.moves.map(|table| table.finish().map(|()| self.plies)).transpose()
    }
}
