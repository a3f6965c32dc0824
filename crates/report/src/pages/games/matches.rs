//! The page of a match: self-play, two players, or a tournament.

use plylab_formats::games::{Duel, Summary};
use plylab_stats::ratings::RatingList;
use polars::prelude::{col, lit};
use serde::Deserialize;

use super::{
    duel_sections, endings_section, figures, gain, game_count, likelihood, name, openings_section,
    parts, players_section, ratings, warnings,
};
use crate::{
    Result,
    kit::{Figure, Folder, Page, html, number},
};

pub(in crate::pages) fn page(folder: &Folder) -> Result<Page> {
    let summary: &Summary = &folder.summary()?;
    let mut page = match (&summary.duel, &summary.ratings) {
        _ if summary.games == 0 => Page::new("Match", "No game has been played yet."),
        _ if is_self_play(folder, summary) => {
            self_play(folder, summary)?.section(openings_section(folder)?)
        }
        (Some(duel), list) => {
            let mut page = two_players(summary, duel, list.as_ref());
            page.sections.extend(duel_sections(folder, summary, duel)?);
            page
        }
        (None, Some(list)) => tournament(folder, summary, list).section(openings_section(folder)?),
        (None, None) => Page::new("Tournament", game_count(summary.games) + " were played."),
    };
    if summary.interrupted {
        page.title += ", unfinished";
    }
    Ok(page
        .warnings(warnings(summary.interrupted, &summary.warnings))
        .section(endings_section(&summary.endings, summary.games))
        .section(parts::section(&summary.parts, name(summary, 0)))
        .section(players_section(&summary.players)))
}

fn is_self_play(folder: &Folder, summary: &Summary) -> bool {
    match (&folder.manifest().engines[..], &summary.players[..]) {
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
    let games = summary.games;
    let share = |count: u64| number::percent(count as f64 / games as f64, 0);
    let answer = html!(
        "The engine played <strong>{}</strong> against itself: White won {} of them, Black won {}, and {} were drawn.",
        game_count(summary.games),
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

fn two_players(summary: &Summary, duel: &Duel, list: Option<&RatingList>) -> Page {
    let (first, second) = (name(summary, 0), name(summary, 1));
    let finding = match duel.estimate.elo_ci95 {
        _ if duel.is_few() => {
            html!("{} has met {} too few times to judge", first, second)
        }
        _ if summary.interrupted => html!("So far, {} against {}", first, second),
        [low, _] if low > 0.0 => {
            html!("{} is <strong class=good>stronger</strong> than {}", first, second)
        }
        [_, high] if high < 0.0 => {
            html!("{} is <strong class=bad>weaker</strong> than {}", first, second)
        }
        _ => html!("{} cannot yet be told apart from {}", first, second),
    };
    let answer = html!("{}: {} over {}.", finding, gain(duel), game_count(summary.games));
    let mut page = Page::new(format!("{first} against {second}"), answer);
    page.figures.extend(figures(duel));
    page.section(list.filter(|list| list.is_anchored()).map(ratings::section))
}

fn tournament(folder: &Folder, summary: &Summary, list: &RatingList) -> Page {
    let mut answer =
        html!("After {} between {} players", game_count(summary.games), summary.players.len());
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
    let swiss = folder.manifest().settings["swiss"].as_u64().map(|rounds| {
        html!(
            "<p class=note>This is a Swiss of {}, in which players meet others with a like score. \
             The ratings allow for each player’s opponents, and the scores do not. They are drawn \
             towards their mean as far as the games leave doubt, or that pairing would spread them.</p>",
            number::counted(rounds, "round")
        )
    });
    Page::new("Tournament", answer)
        .section(ratings::section(list).with(swiss))
        .section(ratings::crosstable(list))
}
