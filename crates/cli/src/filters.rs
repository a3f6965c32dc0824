//! The flags of every command that reads games, and what such a command says about its reading.

use std::path::PathBuf;

use plylab_pgn::{Counts, Date, Error, Filter, GameResult, Reader, TimeClass};

use crate::{console::Console, finish::Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "Which games to read")]
pub(crate) struct Filters {
    /// Only games of this player, in any case; repeat it for a person's other names
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,

    /// Only games in which both players are rated at least this
    #[arg(long, value_name = "ELO")]
    min_rating: Option<u16>,

    /// Only games in which both players are rated at most this
    #[arg(long, value_name = "ELO")]
    max_rating: Option<u16>,

    /// Only games from this date on: 2024, 2024-03 or 2024-03-07
    #[arg(long, value_name = "DATE", value_parser = year_first)]
    since: Option<Date>,

    /// Only games up to the end of this year, month or day
    #[arg(long, value_name = "DATE", value_parser = year_first)]
    until: Option<Date>,

    /// Only games at these speeds: bullet, blitz, rapid, classical, daily
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    time_class: Vec<TimeClass>,

    /// Only games with these results: 1-0, 0-1, 1/2-1/2, *
    #[arg(long, value_name = "RESULT", value_delimiter = ',')]
    result: Vec<GameResult>,

    /// Leave out a game that has the players, date and moves of an earlier one
    #[arg(long)]
    drop_duplicates: bool,

    /// Stop with an error at a game that cannot be read
    #[arg(long)]
    pub(crate) strict: bool,
}

/// A date that can be read only one way.
fn year_first(text: &str) -> Result<Date, String> {
    let starts_with_year = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let date = text.parse().ok().filter(|_| starts_with_year);
    date.ok_or_else(|| "write a date as 2024, 2024-03 or 2024-03-07".into())
}

impl Filters {
    pub(crate) fn filter(&self) -> Result<Filter, Failure> {
        let mut filter = Filter::default();
        filter.players.clone_from(&self.player);
        (filter.min_rating, filter.max_rating) = (self.min_rating, self.max_rating);
        (filter.since, filter.until) = (self.since, self.until);
        filter.time_classes.clone_from(&self.time_class);
        filter.results.clone_from(&self.result);
        filter.drop_duplicates = self.drop_duplicates;
        match filter.contradiction() {
            Some(contradiction) => Err(Failure::bad_input(contradiction)),
            None => Ok(filter),
        }
    }

    /// A reader of `files` that applies these flags.
    pub(crate) fn reader<'a>(&self, files: &[PathBuf]) -> Result<Reader<'a>, Failure> {
        Ok(Reader::new(files).filter(self.filter()?).strict(self.strict))
    }
}

/// Warns of each `--player` that no game has, while another of them was found.
pub(crate) fn warn_of_unknown_players(console: &Console, counts: &Counts) {
    counts.unknown_players.iter().for_each(|unknown| console.warn(unknown));
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::of(!matches!(error, Error::Threads(_)), error)
    }
}
