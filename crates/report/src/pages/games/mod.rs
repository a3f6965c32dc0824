//! The pages of runs that play games, and the sections that they share.
//!
//! They draw on the summary and on grouped queries, so memory does not grow with the games.

mod losses;
pub(super) mod matches;
mod parts;
mod ratings;
mod search;
pub(super) mod sprt;
pub(super) mod spsa;

use std::{cmp::Reverse, collections::BTreeMap};

use plylab_formats::games::{Duel, End, Participant, Summary};
use plylab_rules::Position;
use polars::prelude::{DataType, Expr, SortMultipleOptions, col, len, lit, when};
use serde::Deserialize;

use crate::{
    Result,
    kit::{Bars, Colour, Figure, Folder, Html, Section, Table, html, number},
};

/// The openings that are shown, of the most played.
const SHOWN_OPENINGS: u32 = 12;

fn name(summary: &Summary, place: usize) -> &str {
    summary.players.get(place).map_or("?", |player| &player.name)
}

fn game_count(games: u64) -> String {
    number::counted(games, "game")
}

fn warnings(is_interrupted: bool, warnings: &[String]) -> Vec<&str> {
    let stopped = "The run is unfinished, so this is its present standing and not its result. If it \
                   has stopped, repeat its command with the same --out to resume it.";
    is_interrupted
        .then_some(stopped)
        .into_iter()
        .chain(warnings.iter().map(String::as_str))
        .collect()
}

fn players_section(players: &[Participant]) -> Section {
    let mut table = Table::new(["Player", "Engine", "Limit"]);
    for player @ Participant { name, spec, source, .. } in players {
        let commit = source.as_ref().map(|source| {
            let changes = source.modified.then_some(", with uncommitted changes");
            html!("<code>{}</code> {}{}<br>", source.short(), source.subject, changes)
        });
        table.row([
            html!("{}", name),
            html!("<span>{}<code>{}</code></span>", commit, spec),
            html!("{}", player.search()),
        ]);
    }
    Section::new("Players").with(table)
}

fn endings_section(endings: &BTreeMap<End, u64>, total: u64) -> Option<Section> {
    let mut endings: Vec<_> = endings.iter().collect();
    endings.sort_by_key(|&(ending, &games)| (Reverse(games), ending.to_string()));
    let mut bars = Bars::new("Games by ending");
    for &(&ending, &games) in &endings {
        let (label, colour) = describe_ending(ending);
        bars.stack(label, [(games as f64, colour)], count_and_share(games, total));
    }
    bars.legend("decisive", Colour::Blue);
    bars.legend("drawn", Colour::Muted);
    if endings.iter().any(|(ending, _)| ending.is_forfeit()) {
        bars.legend("forfeited (see incidents.log)", Colour::Red);
    }
    (!endings.is_empty()).then(|| Section::new("How games ended").with(bars))
}

fn describe_ending(ending: End) -> (&'static str, Colour) {
    match ending {
        End::Checkmate => ("Checkmate", Colour::Blue),
        End::AdjudicatedWin => ("Adjudicated win", Colour::Blue),
        End::TablebaseWin => ("Tablebase win", Colour::Blue),
        End::TablebaseDraw => ("Tablebase draw", Colour::Muted),
        End::Stalemate => ("Stalemate", Colour::Muted),
        End::InsufficientMaterial => ("Insufficient material", Colour::Muted),
        End::FiftyMoves => ("Fifty moves", Colour::Muted),
        End::Repetition => ("Repetition", Colour::Muted),
        End::AdjudicatedDraw => ("Adjudicated draw", Colour::Muted),
        End::MoveCap => ("Move cap", Colour::Muted),
        End::TimeForfeit => ("Out of time", Colour::Red),
        End::NoAnswer => ("No answer", Colour::Red),
        End::Crash => ("Crash", Colour::Red),
        End::IllegalMove => ("Illegal move", Colour::Red),
        _ => ("Other", Colour::Purple),
    }
}

fn count_and_share(count: u64, total: u64) -> String {
    format!("{} ({})", number::count(count), number::percent(count as f64 / total as f64, 1))
}

/// Wins, draws and losses as `10 / 5 / 3`.
fn tally(counts: [u64; 3]) -> String {
    counts.map(number::count).join(" / ")
}

/// The Elo and its interval.
fn elo(duel: &Duel) -> Option<[String; 2]> {
    duel.has_elo().then(|| number::elo(duel.estimate.elo, duel.estimate.elo_ci95, 1))
}

/// `+12.3 Elo (95% interval 1.0 to 23.6)`.
fn gain(duel: &Duel) -> Html {
    match elo(duel) {
        None => html!("a score of <strong>{}</strong>", number::percent(duel.score(), 1)),
        Some([elo, _]) if duel.is_few() => {
            html!("<strong>{} Elo</strong> (too early for an interval)", elo)
        }
        Some([elo, ends]) => html!("<strong>{} Elo</strong> (95% interval {})", elo, ends),
    }
}

fn figures(duel: &Duel) -> [Figure; 3] {
    let doubt = |note: String| if duel.is_few() { "too few games".into() } else { note };
    let [elo, ends] = elo(duel).unwrap_or_else(|| [number::NONE.into(), String::new()]);
    [
        Figure::new("Elo", elo).note(doubt(ends)),
        Figure::new("Score", number::percent(duel.score(), 1))
            .note(doubt(format!("{} likely to be stronger", likelihood(duel.estimate.los)))),
        Figure::new("Games", number::count(duel.games())).note(format!(
            "{} won, {} drawn, {} lost",
            number::count(duel.wins),
            number::count(duel.draws),
            number::count(duel.losses)
        )),
    ]
}

fn pairs_section(folder: &Folder, duel: &Duel, name: &str) -> Option<Section> {
    let rows = [
        ("Lost both", Colour::Orange),
        ("Lost one, drew one", Colour::Orange),
        ("Even", Colour::Muted),
        ("Won one, drew one", Colour::Blue),
        ("Won both", Colour::Blue),
    ];
    let total = duel.pentanomial.total();
    let mut bars = Bars::new(format!("Pairs, by the result of {name}"));
    for ((label, colour), pairs) in rows.into_iter().zip(duel.pentanomial.cells()).rev() {
        bars.stack(label, [(pairs as f64, colour)], count_and_share(pairs, total));
    }
    let colours = if keeps_colours(folder) { "the same colours" } else { "the colours reversed" };
    let note = format!(
        "Each opening is played twice, with {colours}. The intervals count such a pair as one result."
    );
    (total > 0).then(|| Section::new("Pairs").with(bars).note(note))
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

fn keeps_colours(folder: &Folder) -> bool {
    folder.manifest().settings["no_swap"] == true
}

/// Whether `games.parquet` has the depths and the scores, as that of release 0.1.0 has not.
fn has_searches(folder: &Folder) -> Result<bool> {
    Ok(folder.scan("games")?.collect_schema()?.contains("scores"))
}

/// The number of a game's pair, or else its own.
fn pair_or_game() -> Expr {
    col("pair").fill_null(col("game")).cast(DataType::Int64).alias("pair_or_game")
}

fn points_of(player: &str) -> Expr {
    let is_white = col("white").eq(lit(player));
    when(is_white).then(col("white_score")).otherwise(lit(1.0) - col("white_score"))
}

/// What explains the result of two players.
fn duel_sections(folder: &Folder, summary: &Summary, duel: &Duel) -> Result<Vec<Section>> {
    if summary.games == 0 {
        return Ok(Vec::new());
    }
    let names = [0, 1].map(|place| name(summary, place));
    let sections = [
        pairs_section(folder, duel, names[0]),
        search::section(folder, names)?,
        losses::section(folder, duel, names)?,
    ];
    Ok(sections.into_iter().flatten().collect())
}

/// White's results in the most played openings.
fn openings_section(folder: &Folder) -> Result<Option<Section>> {
    let score = col("white_score");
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
    // An opening with no name of its own is named by its FEN, which tells a reader nothing.
    if openings.iter().any(|opening| opening.opening_name.parse::<Position>().is_ok()) {
        return Ok(None);
    }
    let has_more = openings.len() > SHOWN_OPENINGS as usize;
    openings.truncate(SHOWN_OPENINGS as usize);

    let mut bars = Bars::new("Games won, drawn and lost by White");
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
