//! A bot's rating from its own games against rated people.

use std::{collections::BTreeMap, path::PathBuf};

use plylab_pgn::TimeClass;
use plylab_rules::Color;
use plylab_stats::{Estimate, Z95, elo};

use crate::{
    Performance,
    clusters::Clusters,
    error::Result,
    own_games::{OwnGames, Search},
    people::name_hash,
    work::Work,
};

/// The half-width of the interval that more games are counted towards.
const TARGET_MARGIN: f64 = 50.0;
/// How far beyond its opponents a rating is looked for.
const REACH: f64 = 1_200.0;
const BISECTIONS: u32 = 50;

struct Met {
    opponent: u64,
    rating: f64,
    points: f64,
}

pub(crate) fn rate(
    files: &[PathBuf],
    bot: &str,
    class: Option<TimeClass>,
    work: &Work,
) -> Result<Performance> {
    let met = |game: &plylab_pgn::Game, own: Color| {
        if game.tags.known((!own).pick("WhiteTitle", "BlackTitle")) == Some("BOT") {
            return Err("against a bot");
        }
        let rating = game.rating(!own).ok_or("no opponent's rating")?.into();
        let points = game.result.points(own).ok_or("no result")?;
        Ok(Met { opponent: name_hash(game, !own), rating, points })
    };
    let OwnGames { games, left_out, .. } =
        Search { files, flag: "--results", name: bot, class }.read(met, work)?;
    Ok(Performance { bot: bot.into(), left_out, ..performance(&games) })
}

/// The rating of greatest likelihood on the Elo curve, with the interval of the score test. That
/// is widened where the games against one person turn out to be alike.
fn performance(games: &[Met]) -> Performance {
    let count = games.len() as f64;
    let mean = |of: fn(&Met) -> f64| games.iter().map(of).sum::<f64>() / count;
    let (mean_opponent, score) = (mean(|it| it.rating), mean(|it| it.points));
    let expected = |rating: f64| games.iter().map(move |it| elo::to_score(rating - it.rating));
    let variance = |rating| expected(rating).map(|it| it * (1.0 - it)).sum::<f64>();
    let solve = |sigmas: f64| {
        let mut range = [mean_opponent - REACH, mean_opponent + REACH];
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(range[0], range[1]);
            let surplus = expected(middle).sum::<f64>() - score * count;
            range[usize::from(surplus > sigmas * variance(middle).sqrt())] = middle;
        }
        range[0]
    };
    let value = solve(0.0);
    let residuals: Clusters<1> = games
        .iter()
        .zip(expected(value))
        .map(|(it, expected)| (it.opponent, [it.points - expected]))
        .collect();
    let spread = residuals.estimate(|[sum]| sum).map_or(0.0, |sum| sum.margin());
    let sigmas = (spread / variance(value).sqrt()).max(Z95);
    let rating = Estimate { value, ci95: [solve(-sigmas), solve(sigmas)] };

    let is_one_sided = score == 0.0 || score == 1.0;
    let information = if is_one_sided { 0.25 } else { variance(value) / count };
    let needed = (sigmas * elo::PER_LOGIT / TARGET_MARGIN).powi(2) / information;
    Performance {
        bot: String::new(),
        games: games.len() as u64,
        opponents: residuals.players(),
        mean_opponent,
        score,
        rating,
        is_one_sided,
        games_needed: (needed - if is_one_sided { 0.0 } else { count }).ceil() as u64,
        left_out: BTreeMap::new(),
        _non_exhaustive: (),
    }
}

#[cfg(test)]
mod tests {
    use plylab_stats::wilson;

    use super::*;

    fn against_equals(wins: u64, games: u64) -> Performance {
        let met = |game| Met { opponent: game, rating: 600.0, points: f64::from(game < wins) };
        performance(&(0..games).map(met).collect::<Vec<_>>())
    }

    #[test]
    fn against_one_rating_it_is_wilsons_interval_on_the_elo_curve() {
        let found = against_equals(76, 100);
        assert!((found.rating.value - 800.2).abs() < 0.1);
        let ends = wilson(76, 100).ci95.map(|score| 600.0 + elo::from_score(score));
        assert!((0..2).all(|end| (found.rating.ci95[end] - ends[end]).abs() < 8.0), "{found:?}");
        let games = 100 + found.games_needed;
        assert!((against_equals(games * 76 / 100, games).rating.margin() - 50.0).abs() < 4.0);
    }

    #[test]
    fn a_clean_sweep_has_a_finite_lower_end() {
        let found = against_equals(10, 10);
        assert!(found.is_one_sided && (760.0..770.0).contains(&found.rating.ci95[0]), "{found:?}");
    }
}
