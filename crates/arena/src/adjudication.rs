//! Ending a game early, on the players' own scores or by its length.

use std::str::FromStr;

use plylab_players::Score;
use plylab_rules::Color;
use serde::{Deserialize, Serialize};

use crate::End;

/// The rules in force. All are off by default.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, clap::Args)]
#[non_exhaustive]
pub struct Adjudication {
    /// Call a draw when both scores stay level: after=40,moves=8,score=10.
    #[arg(long, value_name = "RULE", help_heading = "Referee")]
    pub draw: Option<DrawRule>,
    /// Call a win when both scores agree on it: moves=3,score=600 (add sides=1 for the loser's alone).
    #[arg(long, value_name = "RULE", help_heading = "Referee")]
    pub resign: Option<ResignRule>,
    /// Call a draw after this many moves by each player, not counting the opening.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Referee")]
    pub max_moves: Option<u32>,
}

/// A draw once both players have scored the game as level for some moves in a row. It is written
/// `after=40,moves=8,score=10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawRule {
    /// Not before this move of the game is complete.
    pub after: u32,
    /// Moves by each player.
    pub moves: u32,
    /// Centipawns either side of zero.
    pub score: u32,
}

/// A loss once a player has scored the game as lost for some moves in a row. It is written
/// `moves=3,score=600`, and the opponent must agree unless `sides=1` is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResignRule {
    /// Moves by the player.
    pub moves: u32,
    /// Centipawns behind.
    pub score: u32,
    /// 2 if the opponent must see itself as far ahead for as long, or else 1.
    pub sides: u32,
}

/// Reads `key=number` for each of `keys`, where a key with a default may be left out.
fn numbers<const N: usize>(text: &str, keys: [(&str, Option<u32>); N]) -> Result<[u32; N], String> {
    let mut values = keys.map(|(_, default)| default);
    for setting in text.split([',', ' ']).filter(|setting| !setting.is_empty()) {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let names = keys.map(|(name, _)| name);
        let place = names.iter().position(|&name| name == key);
        let place =
            place.ok_or_else(|| format!("unknown key {key:?}; there are {}", names.join(", ")))?;
        let number = value
            .parse::<u16>()
            .map_err(|_| format!("{key} needs a number up to 65535, not {value:?}"))?;
        values[place] = Some(number.into());
    }
    for ((key, _), value) in keys.iter().zip(values) {
        match value {
            None => return Err(format!("{key}= is missing")),
            Some(0) if *key == "moves" => return Err("moves must be at least 1".into()),
            Some(_) => {}
        }
    }
    Ok(values.map(Option::unwrap_or_default))
}

impl FromStr for DrawRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [after, moves, score] =
            numbers(text, [("after", Some(0)), ("moves", None), ("score", None)])?;
        Ok(Self { after, moves, score })
    }
}

impl FromStr for ResignRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match numbers(text, [("moves", None), ("score", None), ("sides", Some(2))])? {
            [_, 0, _] => Err("score must be at least 1".into()),
            [moves, score, sides @ (1 | 2)] => Ok(Self { moves, score, sides }),
            _ => Err("sides must be 1 or 2".into()),
        }
    }
}

/// Follows one game's scores. A move with no score breaks every streak that it is part of.
#[derive(Default)]
pub(crate) struct Adjudicator {
    plies: u32,
    level_plies: u32,
    /// By colour, the moves in a row that it scored as lost, and as won.
    losing: [u32; 2],
    winning: [u32; 2],
}

impl Adjudicator {
    /// Notes a move, and returns the winner and the reason if the game ends with it.
    /// `moves_complete` counts the opening too.
    pub(crate) fn after_move(
        &mut self,
        rules: &Adjudication,
        mover: Color,
        score: Option<Score>,
        moves_complete: u32,
    ) -> Option<(Option<Color>, End)> {
        let extend = |streak: &mut u32, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        let centipawns = |limit: u32| Score::from_centipawns(limit as i32);
        self.plies += 1;
        if let Some(rule) = rules.resign {
            extend(
                &mut self.losing[mover.index()],
                score.is_some_and(|score| score <= -centipawns(rule.score)),
            );
            extend(
                &mut self.winning[mover.index()],
                score.is_some_and(|score| score >= centipawns(rule.score)),
            );
            let resigns = |&side: &Color| {
                self.losing[side.index()] >= rule.moves
                    && (rule.sides == 1 || self.winning[(!side).index()] >= rule.moves)
            };
            if let Some(loser) = Color::ALL.into_iter().find(resigns) {
                return Some((Some(!loser), End::AdjudicatedWin));
            }
        }
        if let Some(rule) = rules.draw {
            extend(
                &mut self.level_plies,
                score.is_some_and(|score| score.max(-score) <= centipawns(rule.score)),
            );
            if moves_complete >= rule.after && self.level_plies >= 2 * rule.moves {
                return Some((None, End::AdjudicatedDraw));
            }
        }
        rules.max_moves.is_some_and(|moves| self.plies / 2 >= moves).then_some((None, End::MoveCap))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply, from 1, at which a game with these scores is ended, and its winner.
    fn verdict(rules: Adjudication, scores: &[Option<i32>]) -> Option<(u32, Option<Color>)> {
        let mut adjudicator = Adjudicator::default();
        (1..).zip(scores).find_map(|(ply, score)| {
            let mover = Color::ALL[(ply as usize + 1) % 2];
            let end =
                adjudicator.after_move(&rules, mover, score.map(Score::from_centipawns), ply / 2);
            end.map(|(winner, _)| (ply, winner))
        })
    }

    #[test]
    fn a_draw_needs_an_unbroken_streak_of_real_scores() {
        let rules =
            |text: &str| Adjudication { draw: Some(text.parse().unwrap()), ..Default::default() };
        let mut scores = [Some(-10); 12];
        assert_eq!(verdict(rules("moves=2,score=10"), &scores), Some((4, None)));
        assert_eq!(verdict(rules("after=5,moves=2,score=10"), &scores), Some((10, None)));
        assert_eq!(verdict(rules("moves=2,score=9"), &scores), None);
        scores[2] = None;
        assert_eq!(verdict(rules("moves=2,score=10"), &scores), Some((7, None)));
    }

    #[test]
    fn a_resignation_needs_the_opponent_to_agree_unless_it_is_one_sided() {
        let rules =
            |text: &str| Adjudication { resign: Some(text.parse().unwrap()), ..Default::default() };
        let scores = [-600, 0, -700, 600, -800, 900].map(Some);
        assert_eq!(
            verdict(rules("moves=2,score=600,sides=1"), &scores),
            Some((3, Some(Color::Black)))
        );
        assert_eq!(verdict(rules("moves=2,score=600"), &scores), Some((6, Some(Color::Black))));
    }

    #[test]
    fn the_move_cap_counts_both_players() {
        assert_eq!(
            verdict(Adjudication { max_moves: Some(3), ..Default::default() }, &[None; 9]),
            Some((6, None))
        );
    }
}
