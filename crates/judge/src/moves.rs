//! A player's rating by their moves, which takes no engine.

use plylab_engine::levels::Levels;
use plylab_formats::strength::MoveRating;
use plylab_pgn::Game;
use plylab_rules::{Color, Move};
use rayon::prelude::*;

/// People improve, so only this many of a player's latest games are rated.
pub const RATED_GAMES: usize = 50;

/// One side of a game from the standard start position.
#[derive(Clone, Debug)]
pub struct Played {
    /// The moves of both sides.
    pub moves: Vec<Move>,
    /// The player's side.
    pub color: Color,
    /// Their rating on the site.
    pub rating: Option<u16>,
    /// Whose ratings those are, as in `chess.com rapid`.
    pub pool: String,
}

impl Played {
    /// `color`'s side of `game`.
    pub fn of(game: &Game, color: Color) -> Self {
        Self { moves: game.moves.clone(), color, rating: game.rating(color), pool: game.pool() }
    }
}

/// The rating by the latest of `games`, which are in the order in which they were played. `None` if
/// `levels` have no gauge, or no game goes past its first moves.
pub fn rate(levels: &Levels, games: &[Played]) -> Option<MoveRating> {
    let latest = &games[games.len().saturating_sub(RATED_GAMES)..];
    let evidence: Vec<_> =
        latest.par_iter().map(|it| levels.evidence_of(&it.moves, it.color)).collect();
    let rating = levels.rate(evidence.into_iter().sum())?;
    let of_pool = latest.iter().filter(|it| it.pool == levels.pool);
    let rated: Vec<_> = of_pool.filter_map(|it| it.rating).map(f64::from).collect();
    let site_rating = (!rated.is_empty()).then(|| rated.iter().sum::<f64>() / rated.len() as f64);
    // A site knows a player's strength far better than their moves tell it.
    let strength = site_rating.map_or(rating.value, |it| it.clamp(rating.ci95[0], rating.ci95[1]));
    Some(MoveRating {
        pool: levels.pool.clone(),
        rating,
        range: levels.range(),
        games: latest.len(),
        site_rating,
        level: levels.nearest(strength),
    })
}
