//! Levels that play like one person: at their strength, and with their openings.

use std::collections::BTreeMap;

use plylab_rules::{Move, Position};

use super::{Sight, softmax};

/// In a position of the person's own, the model counts as this many of their games.
const MODEL_GAMES: f64 = 1.0;

/// The person whom a levels file plays like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    /// Their name in their games.
    pub name: String,
    /// The level that they play like.
    pub rating: u32,
    pub(super) openings: BTreeMap<u64, Opening>,
}

/// A position that the person has met, and the games in which they chose each move.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Opening {
    pub(super) position: Position,
    pub(super) games: Vec<(Move, f64)>,
}

impl Person {
    /// One with no openings yet.
    pub fn new(name: impl Into<String>, rating: u32) -> Self {
        Self { name: name.into(), rating, openings: BTreeMap::new() }
    }

    /// Notes that they played `mv`, a legal move, in so many games.
    pub fn add(&mut self, position: &Position, mv: Move, games: f64) {
        let new = || Opening { position: *position, games: Vec::new() };
        let known = &mut self.openings.entry(position.key()).or_insert_with(new).games;
        match known.iter_mut().find(|(other, _)| *other == mv) {
            Some((_, earlier)) => *earlier += games,
            None => known.push((mv, games)),
        }
    }

    /// How many positions they have a move in.
    pub fn positions(&self) -> usize {
        self.openings.len()
    }

    /// Mixes their own choices into the model's `logits`.
    pub(super) fn sway(&self, position: &Position, sight: &Sight, logits: &mut [f32]) {
        let Some(opening) = self.openings.get(&position.key()) else { return };
        let chances = softmax(logits);
        for ((logit, chance), mv) in logits.iter_mut().zip(chances).zip(sight.moves()) {
            let games = opening.games.iter().find(|(own, _)| own == mv).map_or(0.0, |it| it.1);
            *logit = libm::log((games + MODEL_GAMES * chance).max(f64::MIN_POSITIVE)) as f32;
        }
    }
}
