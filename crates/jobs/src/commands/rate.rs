//! `plylab stats rate`.

use std::ops::ControlFlow;

use plylab_formats::Event;
use plylab_stats::ratings::{Anchor, RatingError, RatingList};

use super::stats::GROUP;
use crate::{
    Failure, Finished, Group, Input, Job, Reading, Runner,
    rated_games::{Rateable, RatedGames},
    rating_list,
};

/// Ratings with intervals, from anyone's PGN
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab stats rate games.pgn --anchor sf=2800")]
pub(super) struct RateJob {
    /// Fix one player's rating [default: ratings average zero]
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<Anchor>,

    /// Leave out players with fewer games than this
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,

    #[command(flatten)]
    games: Reading,
}

impl Job for RateJob {
    const COMMAND: &str = "stats rate";
    const GROUP: Option<Group> = Some(GROUP);
    type Summary = RatingList;

    fn reads(&self) -> Vec<Input<'_>> {
        self.games.inputs()
    }

    fn work(self, runner: &Runner) -> Result<Finished<RatingList>, Failure> {
        let (watch, mut games) = (runner.watch(), RatedGames::default());
        // A game that is missing from a rating list is worth a warning.
        let reading = watch.clone().with_listener(|event| match event {
            Event::Problem(problem) => watch.warn(problem),
            event => watch.tell(event),
        });
        self.games.read(&reading, Rateable::of, |game| {
            games.add(game);
            ControlFlow::Continue(())
        })?;
        if watch.is_stopped() {
            return Err(Failure::interrupted());
        }
        let anchor = self
            .anchor
            .map(|anchor| Anchor { name: games.listed_name(&anchor.name).into(), ..anchor });
        let (mut results, warnings) = games.results();
        warnings.iter().for_each(|warning| watch.warn(warning));
        results.keep_players_with(self.min_games);
        let mut list =
            self.games.threads.install(|| results.rate(anchor.as_ref()))?.map_err(|error| {
                match error {
                    RatingError::TooManyPlayers(_) => {
                        Failure::bad_input(format_args!("{error}; --min-games leaves some out"))
                    }
                    _ => Failure::bad_input(error),
                }
            })?;
        list.warnings.iter().for_each(|warning| watch.warn(warning));
        list.warnings.extend(warnings);
        Ok(Finished::new(rating_list::text(&list), list))
    }
}
