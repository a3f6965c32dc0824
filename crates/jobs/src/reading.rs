//! The flags of every command that reads PGN files.

use std::{ops::ControlFlow, path::PathBuf};

use plylab_formats::{Event, Unit, Watch};
use plylab_pgn::{Counts, Filter, Game, Reader};

use crate::{Failure, Input, flags::Threads};

/// Progress is told once in this many games, which keeps it out of the profile.
pub(crate) const GAMES_PER_TICK: u64 = 1024;

/// Some games.
#[derive(clap::Args)]
pub struct Reading {
    /// PGN, or the JSON of chess.com or Lichess; plain, .gz or .zst; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) threads: Threads,

    #[command(flatten)]
    pub(crate) filter: Filter,

    /// Stop with an error at a game that cannot be read
    #[arg(long, help_heading = Filter::HEADING)]
    pub(crate) strict: bool,
}

/// Refuses a filter that no game can pass.
pub(crate) fn check(filter: &Filter) -> Result<(), Failure> {
    filter.contradiction().map_or(Ok(()), |why| Err(Failure::bad_input(why)))
}

impl Reading {
    /// The files.
    pub fn inputs(&self) -> Vec<Input<'_>> {
        Input::files(&self.files).collect()
    }

    /// Calls `on_game` with what `map` makes of each game, in order. It is for the caller to see
    /// whether `watch` stopped it.
    pub fn read<T: Send>(
        &self,
        watch: &Watch,
        map: impl Fn(&Game) -> T + Sync,
        on_game: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<Counts, Failure> {
        self.read_with_text(watch, |game, _| map(game), on_game)
    }

    /// The same, where `map` also gets each game's text.
    pub fn read_with_text<T: Send>(
        &self,
        watch: &Watch,
        map: impl Fn(&Game, &str) -> T + Sync,
        mut on_game: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<Counts, Failure> {
        check(&self.filter)?;
        let mut games = 0;
        let counting = |game| {
            games += 1;
            if games % GAMES_PER_TICK == 0 {
                watch.count(Unit::Games, games, None);
            }
            on_game(game)
        };
        let reader = Reader::new(&self.files).filter(self.filter.clone()).strict(self.strict);
        let reader = reader.threads(self.threads.count()).stop(watch.flag());
        let counts =
            reader.read_with_text(map, counting, |problem| watch.tell(Event::Problem(problem)))?;
        if !watch.is_stopped() {
            counts.unknown_players.iter().for_each(|unknown| watch.warn(unknown));
        }
        Ok(counts)
    }
}
