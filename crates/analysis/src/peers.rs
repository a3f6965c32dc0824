//! How strong a person's play is, and what people of that strength would play.

use plylab_engine::levels::{Levels, Sight};
use plylab_formats::strength::Suggestion;
use plylab_judge::{Played, RATED_GAMES};
use plylab_pgn::{Date, Game};
use plylab_rules::{Color, Move};

use crate::players::is_engine;

/// A level is suggested to the nearest multiple of this.
const LEVEL_STEP: f64 = 100.0;

/// The people of one rating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peers {
    site: Option<&'static str>,
    rating: f64,
}

/// What peers do in one position.
pub(crate) struct Shares {
    pub(crate) pool: String,
    pub(crate) rating: u32,
    /// The share who would play each of the moves that were asked about.
    pub(crate) of_moves: [f64; 2],
}

impl Peers {
    /// Those of a person who has a rating on a site.
    pub(crate) fn by_tags(game: &Game, color: Color) -> Option<Self> {
        let site = game.site().filter(|_| !is_engine(game, color))?;
        Some(Self { site: Some(site), rating: game.rating(color)?.into() })
    }

    /// After `before`, from the standard start position.
    pub(crate) fn shares(self, before: &[Move], moves: [Move; 2]) -> Shares {
        let (levels, mut game) = (Levels::of_site(self.site), plylab_rules::Game::default());
        before.iter().for_each(|&mv| game.play(mv));
        let (sight, rating) = (Sight::of(&game), round_level(levels, self.rating));
        let of_moves = moves.map(|mv| levels.share(&sight, mv, rating.into()));
        Shares { pool: levels.pool.clone(), rating, of_moves }
    }
}

fn round_level(levels: &Levels, rating: f64) -> u32 {
    levels.nearest((rating / LEVEL_STEP).round() * LEVEL_STEP)
}

/// A person's side of a game.
pub(crate) struct Outing {
    when: (Option<Date>, Option<String>),
    site: Option<&'static str>,
    played: Played,
}

impl Outing {
    pub(crate) fn of(game: &Game, color: Color) -> Option<Self> {
        (game.is_standard() && !game.is_unplayed()).then(|| Self {
            when: game.when(),
            site: game.site(),
            played: Played::of(game, color),
        })
    }
}

/// A person's latest games, the oldest first.
#[derive(Default)]
pub(crate) struct Form(Vec<Outing>);

impl Form {
    pub(crate) fn add(&mut self, outing: Outing) {
        self.0.insert(self.0.partition_point(|it| it.when <= outing.when), outing);
        if self.0.len() > RATED_GAMES {
            self.0.remove(0);
        }
    }

    /// Their rating, on the scale of the site that they played on last.
    pub(crate) fn rate(self) -> Option<(Suggestion, Peers)> {
        let site = self.0.iter().rev().find_map(|it| it.site);
        let games: Vec<_> = self.0.into_iter().map(|it| it.played).collect();
        let levels = Levels::of_site(site);
        let by_moves = plylab_judge::rate(levels, &games)?;
        let level = round_level(levels, by_moves.level.into());
        let suggestion = Suggestion { by_moves, levels: Levels::name_for(site).into(), level };
        Some((suggestion, Peers { site, rating: level.into() }))
    }
}
