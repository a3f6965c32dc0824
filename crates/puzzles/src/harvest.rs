//! Reads games until each theme has its part of the puzzles, and no further.

use std::collections::HashSet;
use std::mem;
use std::ops::ControlFlow::{Break, Continue};

use plylab_formats::{Event, Unit, Watch};
use plylab_pgn::{Game, Reader};
use plylab_store::Run;
use plylab_tactics::themes::Theme;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::format::Row;
use crate::{Error, Puzzle, Settings, mine};

/// Each theme's part of the puzzles, in thousandths.
const SHARES: [(Theme, usize); 8] = [
    (Theme::MateIn1, 420),
    (Theme::MateIn2, 100),
    (Theme::HangingPiece, 240),
    (Theme::Fork, 65),
    (Theme::Pin, 42),
    (Theme::Skewer, 38),
    (Theme::BackRankMate, 52),
    (Theme::Promotion, 43),
];
/// The wanted themes change only between batches, so the threads make no difference.
const GAMES_IN_A_BATCH: usize = 32;

/// What some games gave. One line of `journal.mined`.
#[derive(Serialize, Deserialize)]
struct Batch {
    games: usize,
    /// Each puzzle, after the tag of the theme whose part it fills.
    puzzles: Vec<(String, Row)>,
}

#[derive(Default)]
struct Harvest {
    count: usize,
    games: usize,
    puzzles: Vec<(String, Row)>,
    /// The keys of the positions that the solver sees.
    known: HashSet<Option<u64>>,
}

impl Harvest {
    fn wants(&self, theme: Theme) -> bool {
        let has = self.puzzles.iter().filter(|(tag, _)| tag == theme.tag()).count();
        SHARES.iter().any(|&(it, share)| it == theme && has < (self.count * share).div_ceil(1000))
    }

    fn wanted(&self) -> Vec<Theme> {
        Theme::ALL.iter().copied().filter(|&theme| self.wants(theme)).collect()
    }

    fn add(&mut self, tag: String, row: Row) {
        if self.known.insert(row.puzzle().ok().map(|puzzle| puzzle.start().key())) {
            self.puzzles.push((tag, row));
        }
    }

    fn mine(&mut self, games: &[Game]) -> Batch {
        let (themes, earlier) = (self.wanted(), self.puzzles.len());
        let found = games.par_iter().with_max_len(1).flat_map_iter(|it| mine::puzzles(it, &themes));
        for (theme, row) in found.collect::<Vec<_>>() {
            if self.wants(theme) {
                self.add(theme.tag().into(), row);
            }
        }
        self.games += games.len();
        Batch { games: games.len(), puzzles: self.puzzles[earlier..].to_vec() }
    }
}

/// How many games it took, and the puzzles.
pub(crate) fn from_games(
    run: &Run,
    settings: &Settings,
    watch: &Watch,
) -> Result<(usize, Vec<Puzzle>), Error> {
    let mut harvest = Harvest { count: settings.count, ..Harvest::default() };
    let mut journal = run.journal("mined", |_, batch: Batch| {
        harvest.games += batch.games;
        batch.puzzles.into_iter().for_each(|(tag, row)| harvest.add(tag, row));
    })?;
    let (mut to_skip, mut waiting, mut failure) = (harvest.games, Vec::new(), None);
    let mut mine = |games: Vec<Game>| {
        if !games.is_empty() && !harvest.wanted().is_empty() {
            failure = journal.append(&harvest.mine(&games)).err();
            watch.count(
                Unit::PuzzlesMined,
                harvest.puzzles.len() as u64,
                Some(settings.count as u64),
            );
        }
        if failure.is_some() || harvest.wanted().is_empty() { Break(()) } else { Continue(()) }
    };
    let on_game = |game| {
        match to_skip {
            0 => waiting.push(game),
            _ => to_skip -= 1,
        }
        if waiting.len() < GAMES_IN_A_BATCH { Continue(()) } else { mine(mem::take(&mut waiting)) }
    };
    let reader = Reader::new(&settings.files).threads(1).stop(watch.flag());
    reader.read(Game::clone, on_game, |problem| watch.tell(Event::Problem(problem)))?;
    if watch.is_stopped() {
        return Err(Error::Interrupted);
    }
    let _ = mine(waiting);
    if let Some(error) = failure {
        return Err(error.into());
    }
    let puzzles = harvest.puzzles.iter().map(|(_, row)| row.puzzle()).collect::<Result<_, _>>();
    let puzzles = puzzles.map_err(|cause| Error::NoPuzzles(format!("journal.mined: {cause}")))?;
    Ok((harvest.games, puzzles))
}
