//! `plylab stats sprt`, `plylab stats games` and `plylab stats rate`.

use std::{ops::ControlFlow, path::PathBuf, sync::atomic::Ordering};

use plylab_pgn::{Game, GameResult, PairKey, find_pairs};
use plylab_rules::Color;
use plylab_stats::{
    Counts, Outcome, Sprt, Verdict,
    ratings::{Anchor, RatingError, Results},
};
use serde_json::json;

use crate::{
    bounds::Bounds,
    console::Console,
    filters::{Filters, warn_of_unknown_players},
    finish::{Failure, Finished, Status},
    flags::Threads,
    rating_list,
};

/// Work out an SPRT, its length, or ratings, without playing any games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab stats sprt --counts 412,11893,25077,12455,398 --elo1 2")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// The LLR, verdict and Elo of some results; it exits as `plylab sprt` would
    #[command(
        after_help = "Example:\n  plylab stats sprt --counts 412,11893,25077,12455,398 --elo1 2"
    )]
    Sprt(Test),
    /// How many games an SPRT with these bounds takes
    #[command(after_help = "Example:\n  plylab stats games --elo0 0 --elo1 5")]
    Games(Length),
    /// Ratings with intervals, from anyone's PGN
    #[command(after_help = "Example:\n  plylab stats rate games.pgn --anchor sf=2800")]
    Rate(Rate),
}

#[derive(clap::Args)]
struct Test {
    /// Five counts of pairs, LL,LD,DD+WL,WD,WW, or three of games, L,D,W
    #[arg(long, value_name = "A,B,C,D,E", required = true, value_delimiter = ',', value_parser = count, allow_hyphen_values = true)]
    counts: Vec<u64>,

    #[command(flatten)]
    bounds: Bounds,
}

/// One count of a list that may have been pasted with its brackets and spaces.
fn count(text: &str) -> Result<u64, &'static str> {
    text.trim_matches(['[', ']', ' ']).parse().map_err(|_| "a count is a whole number, 0 or more")
}

#[derive(clap::Args)]
struct Length {
    #[command(flatten)]
    bounds: Bounds,

    /// True strengths to look at [default: the bounds, their middle, and beyond each]
    #[arg(long, value_name = "ELO", value_delimiter = ',', allow_hyphen_values = true)]
    elo: Vec<f64>,

    /// The share of games drawn, on which only logistic bounds depend
    #[arg(long, value_name = "SHARE", default_value_t = 0.5)]
    draw_rate: f64,
}

#[derive(clap::Args)]
struct Rate {
    /// PGN files, plain, .gz or .zst; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Fix one player's rating [default: ratings average zero]
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<Anchor>,

    /// Leave out players with fewer games than this
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        match self.action {
            Action::Sprt(Test { counts, bounds }) => match counts[..] {
                [a, b, c, d, e] => test(bounds.sprt()?, Counts::new([a, b, c, d, e])),
                [losses, draws, wins] => test(bounds.sprt()?, Counts::new([losses, draws, wins])),
                _ => Err(Failure::bad_input(format_args!(
                    "--counts has {} numbers, but takes five (pairs) or three (games)",
                    counts.len()
                ))),
            },
            Action::Games(length) => length.run(),
            Action::Rate(rate) => rate.run(console),
        }
    }
}

fn heading(sprt: &Sprt) -> String {
    format!(
        "{} [{}, {}], alpha {}, beta {}",
        sprt.model(),
        sprt.elo0(),
        sprt.elo1(),
        sprt.alpha(),
        sprt.beta()
    )
}

fn test<const N: usize>(sprt: Sprt, counts: Counts<N>) -> Result<Finished, Failure> {
    let (llr, estimate, games_left) =
        (sprt.llr(&counts), counts.estimate(), sprt.games_left(&counts));
    let (verdict, games, lower, upper) =
        (sprt.verdict(llr), counts.games(), sprt.lower(), sprt.upper());
    let (status, to_come) = match verdict {
        Verdict::Passed => (Status::Done, String::new()),
        Verdict::Failed => (Status::SprtFailed, String::new()),
        Verdict::Undecided => (Status::Undecided, format!(", about {games_left:.0} games to go")),
    };
    let interval =
        |value: f64, [low, high]: [f64; 2]| format!("{value:+.2} ({low:+.2} to {high:+.2})");
    let text = format!(
        "SPRT   {}\nLLR    {llr:.2} ({lower:.2}, {upper:.2}): {verdict}{to_come}\nGames  {games} {counts}\n\
         Elo    {}\nnElo   {}\nLOS    {:.1}%",
        heading(&sprt),
        interval(estimate.elo, estimate.elo_ci95),
        interval(estimate.nelo, estimate.nelo_ci95),
        100.0 * estimate.los
    );
    let summary = json!({
        "llr": llr, "lower": lower, "upper": upper, "verdict": verdict,
        "elo": estimate.elo, "elo_ci95": estimate.elo_ci95, "los": estimate.los,
        "nelo": estimate.nelo, "nelo_ci95": estimate.nelo_ci95,
        "games": games, "games_left": games_left.round(), "counts": counts, "sprt": sprt,
    });
    Ok(Finished::new(text, &summary)?.with_status(status))
}

impl Length {
    fn run(mut self) -> Result<Finished, Failure> {
        let sprt = self.bounds.sprt()?;
        if !(0.0..1.0).contains(&self.draw_rate) {
            return Err(Failure::bad_input("--draw-rate must be from 0 to under 1"));
        }
        if !self.elo.iter().all(|elo| elo.is_finite()) {
            return Err(Failure::bad_input("--elo takes finite numbers"));
        }
        if self.elo.is_empty() {
            self.elo.extend(
                [-1.0, 0.0, 0.5, 1.0, 2.0]
                    .map(|share| sprt.elo0() + share * (sprt.elo1() - sprt.elo0())),
            );
        }
        let mut text = format!("SPRT {}\n\n  true Elo   mean games   passes\n", heading(&sprt));
        let mut forecasts = Vec::new();
        for elo in self.elo {
            let forecast = sprt.forecast(elo, self.draw_rate);
            let games = forecast.games.ceil();
            text += &format!("{elo:10.2} {games:12} {:7.1}%\n", 100.0 * forecast.pass_chance);
            forecasts
                .push(json!({ "elo": elo, "games": games, "pass_chance": forecast.pass_chance }));
        }
        Finished::new(text, &json!({ "sprt": sprt, "forecasts": forecasts }))
    }
}

/// White's and Black's names, White's outcome and the pair's key, of a game that can be rated.
fn rateable(game: &Game) -> Option<([String; 2], Outcome, Option<PairKey>)> {
    let outcome = match game.result {
        GameResult::WhiteWins => Outcome::Win,
        GameResult::Draw => Outcome::Draw,
        GameResult::BlackWins => Outcome::Loss,
        GameResult::Unknown => return None,
    };
    let names @ [white, black] = Color::ALL.map(|color| game.player(color));
    (white != black && !names.contains(&"?"))
        .then(|| (names.map(str::to_owned), outcome, PairKey::of(game)))
}

impl Rate {
    fn run(self, console: &Console) -> Result<Finished, Failure> {
        let (mut results, mut games, mut keys) = (Results::default(), Vec::new(), Vec::new());
        let (bar, stop) = (console.progress("games", None), console.stop_flag());
        let reader = self.filters.reader(&self.files)?.threads(self.threads.count()).stop(stop);
        let keep = |game: Option<([String; 2], _, _)>| {
            if let Some((names, outcome, key)) = game {
                games.push(Some((names.map(|name| results.player(&name)), outcome)));
                keys.push(key);
            }
            bar.inc(1);
            ControlFlow::Continue(())
        };
        let counts = reader.read(rateable, keep, |problem| console.warn(problem))?;
        if stop.load(Ordering::Relaxed) {
            return Err(Failure::interrupted());
        }
        warn_of_unknown_players(console, &counts);
        let unrated = counts.kept() - games.len() as u64;
        if unrated > 0 {
            console.warn(format_args!(
                "{unrated} games have no result or lack two different names, and are not rated"
            ));
        }

        for pair in find_pairs(&keys) {
            if let [Some(([white, black], first)), Some((_, second))] =
                pair.map(|game| games[game].take())
            {
                results.add_pair(white, black, [first, second.reversed()]);
            }
        }
        for ([white, black], outcome) in games.into_iter().flatten() {
            results.add_game(white, black, outcome);
        }
        results.keep_players_with(self.min_games);
        let list =
            self.threads.install(|| results.rate(self.anchor.as_ref()))?.map_err(|error| {
                match error {
                    RatingError::TooManyPlayers(_) => {
                        Failure::bad_input(format_args!("{error}; --min-games leaves some out"))
                    }
                    _ => Failure::bad_input(error),
                }
            })?;
        list.warnings.iter().for_each(|warning| console.warn(warning));
        Finished::new(rating_list::text(&list), &list)
    }
}
