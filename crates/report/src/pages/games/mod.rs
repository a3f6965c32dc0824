//! The pages of runs that play games, and the sections that they share.
//!
//! They draw on the summary and on grouped queries, so memory does not grow with the games.

pub(super) mod matches;
mod parts;
mod ratings;
pub(super) mod sprt;
pub(super) mod spsa;

use std::{cmp::Reverse, collections::BTreeMap};

use plylab_stats::Pentanomial;
use polars::prelude::{SortMultipleOptions, col, len, lit, when};
use serde::Deserialize;

use crate::{
    Result,
    kit::{Bars, Colour, Figure, Folder, Html, Section, Table, html, number},
};

/// The openings that are shown, of the most played.
const SHOWN_OPENINGS: u32 = 12;

const FORFEITS: [&str; 4] = ["time-forfeit", "no-answer", "crash", "illegal-move"];

/// What the summary of every run of games has.
#[derive(Deserialize)]
struct Played {
    players: Vec<Player>,
    games: u64,
    endings: BTreeMap<String, u64>,
    interrupted: bool,
    warnings: Vec<String>,
    #[serde(default)]
    parts: Vec<parts::Part>,
}

#[derive(Deserialize)]
struct Player {
    name: String,
    spec: String,
    limit: String,
}

/// The first player's results against the second.
#[derive(Deserialize)]
struct Duel {
    wins: u64,
    draws: u64,
    losses: u64,
    pentanomial: Pentanomial,
    score: f64,
    elo: f64,
    elo_ci95: [f64; 2],
    los: f64,
}

impl Played {
    fn name(&self, place: usize) -> &str {
        self.players.get(place).map_or("?", |player| &player.name)
    }

    fn game_count(&self) -> String {
        number::counted(self.games, "game")
    }

    fn warnings(&self) -> Vec<&str> {
        let stopped =
            "The run was interrupted. Repeat its command, with the same --out, to resume it.";
        let stopped = self.interrupted.then_some(stopped);
        stopped.into_iter().chain(self.warnings.iter().map(String::as_str)).collect()
    }

    fn parts_section(&self) -> Option<Section> {
        parts::section(&self.parts, self.name(0))
    }

    fn players_table(&self) -> Table {
        let mut table = Table::new(["Player", "Engine", "Limit"]);
        for Player { name, spec, limit } in &self.players {
            table.row([html!("{}", name), html!("<code>{}</code>", spec), html!("{}", limit)]);
        }
        table
    }

    fn endings_section(&self) -> Option<Section> {
        let mut endings: Vec<_> = self.endings.iter().collect();
        endings.sort_by_key(|(_, games)| Reverse(**games));
        let mut bars = Bars::new("Games by ending");
        for &(ending, &games) in &endings {
            let (label, colour) = describe_ending(ending);
            bars.stack(label, [(games as f64, colour)], count_and_share(games, self.games));
        }
        bars.legend("decisive", Colour::Blue);
        bars.legend("drawn", Colour::Muted);
        let has_forfeits = endings.iter().any(|(ending, _)| FORFEITS.contains(&ending.as_str()));
        if has_forfeits {
            bars.legend("forfeited (see incidents.log)", Colour::Red);
        }
        (!endings.is_empty()).then(|| Section::new("How games ended").with(bars))
    }
}

fn describe_ending(ending: &str) -> (&str, Colour) {
    match ending {
        "checkmate" => ("Checkmate", Colour::Blue),
        "adjudicated-win" => ("Adjudicated win", Colour::Blue),
        "stalemate" => ("Stalemate", Colour::Muted),
        "insufficient-material" => ("Insufficient material", Colour::Muted),
        "fifty-moves" => ("Fifty moves", Colour::Muted),
        "repetition" => ("Repetition", Colour::Muted),
        "adjudicated-draw" => ("Adjudicated draw", Colour::Muted),
        "move-cap" => ("Move cap", Colour::Muted),
        "time-forfeit" => ("Out of time", Colour::Red),
        "no-answer" => ("No answer", Colour::Red),
        "crash" => ("Crash", Colour::Red),
        "illegal-move" => ("Illegal move", Colour::Red),
        unknown => (unknown, Colour::Purple),
    }
}

fn count_and_share(count: u64, total: u64) -> String {
    format!("{} ({})", number::count(count), number::percent(count as f64 / total as f64, 1))
}

/// Wins, draws and losses as `10 / 5 / 3`.
fn tally(counts: [u64; 3]) -> String {
    counts.map(number::count).join(" / ")
}

impl Duel {
    fn is_few(&self) -> bool {
        self.wins + self.draws + self.losses < plylab_stats::EloEstimate::FEW_GAMES
    }

    /// `+12.3 Elo (95% interval 1.0 to 23.6)`.
    fn gain(&self) -> Html {
        let (elo, ends) = (number::signed(self.elo, 1), number::interval(self.elo_ci95, 1));
        if self.is_few() {
            return html!("<strong>{} Elo</strong> (too early for an interval)", elo);
        }
        html!("<strong>{} Elo</strong> (95% interval {})", elo, ends)
    }

    fn figures(&self) -> [Figure; 3] {
        let games = self.wins + self.draws + self.losses;
        let doubt = |note: String| if self.is_few() { "too few games".into() } else { note };
        [
            Figure::new("Elo", number::signed(self.elo, 1))
                .note(doubt(number::interval(self.elo_ci95, 1))),
            Figure::new("Score", number::percent(self.score, 1))
                .note(doubt(format!("{} likely to be stronger", likelihood(self.los)))),
            Figure::new("Games", number::count(games)).note(format!(
                "{} won, {} drawn, {} lost",
                number::count(self.wins),
                number::count(self.draws),
                number::count(self.losses)
            )),
        ]
    }

    fn pairs_section(&self, name: &str) -> Option<Section> {
        let rows = [
            ("Lost both", Colour::Orange),
            ("Lost one, drew one", Colour::Orange),
            ("Even", Colour::Muted),
            ("Won one, drew one", Colour::Blue),
            ("Won both", Colour::Blue),
        ];
        let total = self.pentanomial.total();
        let mut bars = Bars::new(format!("Pairs, by the result of {name}"));
        for ((label, colour), pairs) in rows.into_iter().zip(self.pentanomial.cells()).rev() {
            bars.stack(label, [(pairs as f64, colour)], count_and_share(pairs, total));
        }
        let note = "Each opening is played twice, with the colours reversed. The intervals count \
                    such a pair as one result.";
        (total > 0).then(|| Section::new("Pairs").with(bars).note(note))
    }
}

/// A probability that is never rounded to certainty.
fn likelihood(probability: f64) -> String {
    match probability {
        0.999.. => "over 99.9%".to_owned(),
        ..0.001 => "under 0.1%".to_owned(),
        _ => number::percent(probability, 1),
    }
}

#[derive(Deserialize)]
struct OpeningResults {
    opening_name: String,
    games: u64,
    wins: u64,
    losses: u64,
}

/// Results in the most played openings, from the view of a player or else of White.
fn openings_section(folder: &Folder, player: Option<&str>) -> Result<Option<Section>> {
    let score = player.map_or(col("white_score"), |name| {
        let is_white = col("white").eq(lit(name));
        when(is_white).then(col("white_score")).otherwise(lit(1.0) - col("white_score"))
    });
    let most_played_first = SortMultipleOptions::new().with_order_descending_multi([true, false]);
    let query = (folder.scan("games")?)
        .select([
            col("opening_name"),
            score.clone().eq(lit(1.0)).alias("wins"),
            score.eq(lit(0.0)).alias("losses"),
        ])
        .group_by([col("opening_name")])
        .agg([len().alias("games"), col("wins").sum(), col("losses").sum()])
        .sort(["games", "opening_name"], most_played_first)
        .limit(SHOWN_OPENINGS + 1);
    let mut openings: Vec<OpeningResults> = folder.rows(query)?;
    let has_more = openings.len() > SHOWN_OPENINGS as usize;
    openings.truncate(SHOWN_OPENINGS as usize);

    let mut bars = Bars::new(format!("Games won, drawn and lost by {}", player.unwrap_or("White")));
    let colours = [Colour::Blue, Colour::Muted, Colour::Orange];
    for (name, colour) in ["won", "drawn", "lost"].into_iter().zip(colours) {
        bars.legend(name, colour);
    }
    for &OpeningResults { ref opening_name, games, wins, losses } in &openings {
        let counts = [wins, games - wins - losses, losses];
        bars.stack(opening_name, counts.map(|n| n as f64).into_iter().zip(colours), tally(counts));
    }
    let mut section = Section::new("Results by opening").with(bars);
    if has_more {
        section = section.note(html!(
            "These are the {} most played. <code>games.parquet</code> has the opening of every game.",
            SHOWN_OPENINGS
        ));
    }
    Ok((!openings.is_empty()).then_some(section))
}
