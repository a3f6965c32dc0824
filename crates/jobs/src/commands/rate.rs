//! `plylab stats rate`.

use std::ops::ControlFlow;

use plylab_formats::Event;
use plylab_stats::ratings::{RatingError, RatingList, SoftAnchor};

use super::stats::GROUP;
use crate::{
    Failure, Finished, Group, Input, Job, Reading, Runner,
    rated_games::{Rateable, RatedGames},
    rating_list,
};

/// Ratings with intervals, from anyone's PGN
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab stats rate games.pgn --anchor sf=2800\n  \
    plylab stats rate games.pgn --anchor stash=3000:15 --anchor akimbo=3100:20")]
pub(super) struct RateJob {
    /// A player's known rating, and its ± if it has one; repeat it for more [default: ratings average zero]
    #[arg(long = "anchor", value_name = "NAME=ELO[:MARGIN]")]
    anchors: Vec<SoftAnchor>,

    /// The games are of a Swiss, whose pairing would otherwise spread the ratings too wide
    #[arg(long)]
    swiss: bool,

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

    fn check(&self) -> Result<(), Failure> {
        SoftAnchor::check(&self.anchors).map_err(Failure::bad_input)
    }

    fn work(self, runner: &Runner) -> Result<Finished<RatingList>, Failure> {
        self.check()?;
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
        let mut anchors = self.anchors;
        anchors.iter_mut().for_each(|it| it.name = games.listed_name(&it.name).into());
        let (mut results, warnings) = games.results();
        warnings.iter().for_each(|warning| watch.warn(warning));
        results.keep_players_with(self.min_games);
        if self.swiss {
            results.mark_as_swiss();
        }
        let mut list =
            self.games.threads.install(|| results.rate_among(&anchors))?.map_err(|error| {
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
