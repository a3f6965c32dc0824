//! The page of a match: self-play, two players, or a tournament.

use plylab_stats::ratings::RatingList;
use polars::prelude::{col, lit};
use serde::Deserialize;

use super::{Duel, Played, likelihood, openings_section, ratings};
use crate::{
    Result,
    kit::{Figure, Folder, Page, Section, html, number},
};

#[derive(Deserialize)]
struct Summary {
    #[serde(flatten)]
    played: Played,
    #[serde(flatten)]
    duel: Option<Duel>,
    ratings: Option<RatingList>,
    distinct_games: u64,
}

pub(in crate::pages) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let played = &summary.played;
    let (page, viewpoint) = match (&summary.duel, &summary.ratings) {
        _ if played.games == 0 => (Page::new("Match", "No game has been played yet."), None),
        _ if is_self_play(folder, played) => (self_play(folder, &summary)?, None),
        (Some(duel), list) => (two_players(played, duel, list.as_ref()), Some(played.name(0))),
        (None, Some(list)) => (tournament(played, list), None),
        (None, None) => (Page::new("Tournament", played.game_count() + " were played."), None),
    };
    Ok(page
        .warnings(played.warnings())
        .section(played.endings_section())
        .section(openings_section(folder, viewpoint)?)
        .section(played.parts_section())
        .section(Section::new("Players").with(played.players_table())))
}

fn is_self_play(folder: &Folder, played: &Played) -> bool {
    match (&folder.manifest().engines[..], &played.players[..]) {
        ([one, other], [first, second]) => one.hash == other.hash && first.limit == second.limit,
        _ => false,
    }
}

fn self_play(folder: &Folder, summary: &Summary) -> Result<Page> {
    #[derive(Default, Deserialize)]
    struct Totals {
        white: u64,
        black: u64,
        plies: f64,
    }
    let query = folder.scan("games")?.select([
        col("white_score").eq(lit(1.0)).sum().alias("white"),
        col("white_score").eq(lit(0.0)).sum().alias("black"),
        col("plies").mean(),
    ]);
    let Totals { white, black, plies } = folder.rows(query)?.pop().unwrap_or_default();
    let (played, games) = (&summary.played, summary.played.games);
    let share = |count: u64| number::percent(count as f64 / games as f64, 0);
    let answer = html!(
        "The engine played <strong>{}</strong> against itself: White won {} of them, Black won {}, and {} were drawn.",
        played.game_count(),
        share(white),
        share(black),
        share(games.saturating_sub(white + black))
    );
    Ok(Page::new("Self-play", answer)
        .figure(Figure::new("Distinct games", number::count(summary.distinct_games)))
        .figure(
            Figure::new("Mean length", number::fixed(plies / 2.0, 0))
                .note("moves after the opening"),
        ))
}

fn two_players(played: &Played, duel: &Duel, list: Option<&RatingList>) -> Page {
    let (first, second) = (played.name(0), played.name(1));
    let finding = match duel.elo_ci95 {
        _ if duel.is_few() => {
            html!("{} has met {} too few times to judge", first, second)
        }
        [low, _] if low > 0.0 => {
            html!("{} is <strong class=good>stronger</strong> than {}", first, second)
        }
        [_, high] if high < 0.0 => {
            html!("{} is <strong class=bad>weaker</strong> than {}", first, second)
        }
        _ => html!("{} cannot yet be told apart from {}", first, second),
    };
    let answer = html!("{}: {} over {}.", finding, duel.gain(), played.game_count());
    let mut page = Page::new(format!("{first} against {second}"), answer);
    page.figures.extend(duel.figures());
    page.section(list.filter(|list| list.anchor.is_some()).map(ratings::section))
        .section(duel.pairs_section(first))
}

fn tournament(played: &Played, list: &RatingList) -> Page {
    let mut answer =
        html!("After {} between {} players", played.game_count(), played.players.len());
    if let [leader, second, ..] = &list.players[..] {
        let rated = |player| {
            html!("{} Elo ({})", ratings::elo(list, player), ratings::interval(list, player))
        };
        answer.push(html!(
            ", <strong>{}</strong> leads at {}, ahead of {} at {}",
            leader.name,
            rated(leader),
            second.name,
            rated(second)
        ));
        let lead = leader.los_next.map(likelihood);
        answer.push(lead.map(|chance| html!(", and is {} likely to be the stronger", chance)));
    }
    answer.push(".");
    Page::new("Tournament", answer)
        .section(ratings::section(list))
        .section(ratings::crosstable(list))
}
