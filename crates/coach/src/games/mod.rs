//! The learner's games, as `progress.json` keeps them: against a level, or from a file.

pub(crate) mod import;
pub(crate) mod scales;

use std::collections::BTreeMap;

use plylab_pgn::{GameResult, Writer};
use plylab_rules::{Color, Game, Position};
use serde::{Deserialize, Serialize};

use self::scales::Scale;
use crate::error::{Answer, Refusal};
use crate::review::{Point, missed::Card};
use crate::view;

/// A game's id is its place here, from 1. A deleted one leaves a gap, so that no id is used twice.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Games(Vec<Option<Saved>>);

impl Games {
    pub(crate) fn get(&self, id: usize) -> Answer<&Saved> {
        self.0.get(id.wrapping_sub(1)).and_then(Option::as_ref).ok_or_else(no_such_game)
    }

    pub(crate) fn get_mut(&mut self, id: usize) -> Answer<&mut Saved> {
        self.0.get_mut(id.wrapping_sub(1)).and_then(Option::as_mut).ok_or_else(no_such_game)
    }

    /// Gives the new game's id.
    pub(crate) fn add(&mut self, saved: Saved) -> usize {
        self.0.push(Some(saved));
        self.0.len()
    }

    pub(crate) fn remove(&mut self, id: usize) {
        self.0.get_mut(id.wrapping_sub(1)).map(Option::take);
    }

    /// Each with its id, in the order in which they were added.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Saved)> {
        self.0.iter().enumerate().filter_map(|(place, saved)| Some((place + 1, saved.as_ref()?)))
    }

    /// By the day on which they were played.
    pub(crate) fn newest_first(&self) -> Vec<(usize, &Saved)> {
        let mut games: Vec<_> = self.iter().collect();
        games.sort_by_key(|&(id, saved)| std::cmp::Reverse((saved.date.replace('?', "0"), id)));
        games
    }
}

fn no_such_game() -> Refusal {
    Refusal::unknown("such game")
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    White,
    Black,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub(crate) side: Side,
    #[serde(flatten)]
    pub(crate) origin: Origin,
    /// As in PGN.
    pub(crate) date: String,
    pub(crate) moves: Vec<String>,
    /// Its turning points, once it has been reviewed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) review: Option<Vec<Point>>,
    /// When each of them comes back as a puzzle, under the number of half-moves before it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) missed: BTreeMap<usize, Card>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a game has neither a level nor the names of its players")]
pub(crate) enum Origin {
    Level(Level),
    File(Imported),
}

/// Of a game on this page.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Level {
    pub(crate) level: u16,
    /// The name of its [`Scale`], unless that is the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<String>,
    pub(crate) seed: u64,
    pub(crate) resigned: bool,
    /// Whether the learner had a hint, or took a move back.
    #[serde(default)]
    pub(crate) helped: bool,
}

impl Level {
    /// `level 500`, or `Lichess level 1100`.
    pub(crate) fn name(&self) -> String {
        let scale = self.scale.as_deref().and_then(|name| Scale::named(Some(name)).ok());
        format!("{}level {}", scale.map_or(String::new(), |it| format!("{} ", it.site)), self.level)
    }
}

/// Of a game that was played elsewhere.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Imported {
    learner: String,
    opponent: String,
    result: GameResult,
    /// The start position, unless it is the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fen: Option<String>,
}

impl Saved {
    pub(crate) fn new(side: Side, origin: Origin, date: String) -> Self {
        Self { side, origin, date, moves: Vec::new(), review: None, missed: BTreeMap::new() }
    }

    pub(crate) fn color(&self) -> Color {
        if self.side == Side::White { Color::White } else { Color::Black }
    }

    pub(crate) fn level(&self) -> Option<&Level> {
        if let Origin::Level(level) = &self.origin { Some(level) } else { None }
    }

    pub(crate) fn opponent(&self) -> String {
        match &self.origin {
            Origin::Level(level) => level.name(),
            Origin::File(Imported { opponent, .. }) if opponent == "?" => {
                "an unnamed player".into()
            }
            Origin::File(imported) => imported.opponent.clone(),
        }
    }

    pub(crate) fn game(&self) -> Answer<Game> {
        self.before(self.moves.len())
    }

    /// The game up to its half-move at `ply`, from 0.
    pub(crate) fn before(&self, ply: usize) -> Answer<Game> {
        let start = match &self.origin {
            Origin::File(Imported { fen: Some(fen), .. }) => {
                fen.parse().map_err(Refusal::broken)?
            }
            _ => Position::default(),
        };
        view::replay(start, &self.moves[..ply.min(self.moves.len())])
    }

    pub(crate) fn result(&self, game: &Game) -> GameResult {
        match (&self.origin, game.outcome()) {
            (Origin::File(imported), _) => imported.result,
            (_, Some(outcome)) => GameResult::from_winner(outcome.winner),
            (Origin::Level(level), None) if level.resigned => {
                GameResult::from_winner(Some(!self.color()))
            }
            _ => GameResult::Unknown,
        }
    }

    /// The learner's: 1, ½ or 0.
    pub(crate) fn points(&self, game: &Game) -> Option<f64> {
        self.result(game).points(self.color())
    }

    /// A game from a file does not go on here, even if it has no result.
    pub(crate) fn is_over(&self, game: &Game) -> bool {
        self.level().is_none() || self.points(game).is_some()
    }

    /// How the game stands for the learner, in a word or two.
    pub(crate) fn standing(&self, game: &Game) -> &'static str {
        match self.points(game) {
            None if self.is_over(game) => "No result",
            None => "Unfinished",
            Some(1.0) => "You won",
            Some(0.0) => "You lost",
            Some(_) => "A draw",
        }
    }

    pub(crate) fn pgn(&self) -> Answer<String> {
        let game = self.game()?;
        let (event, site, learner, opponent) = match &self.origin {
            Origin::Level(level) => {
                ("Casual game", "plylab", "You", format!("plylab {}", level.name()))
            }
            Origin::File(it) => ("?", "?", &*it.learner, it.opponent.clone()),
        };
        let (white, black) = self.color().pick((learner, &*opponent), (&*opponent, learner));
        let tags = [
            ("Event", event),
            ("Site", site),
            ("Date", &self.date),
            ("White", white),
            ("Black", black),
        ];
        let mut text = String::new();
        let mut writer =
            Writer::new(&mut text, &tags, *game.start(), game.variant(), self.result(&game));
        game.moves().iter().for_each(|&mv| writer.play(mv));
        writer.finish();
        Ok(text)
    }
}
