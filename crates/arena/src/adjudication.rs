//! Ending a game early, on the players' own scores or by its length.

use std::str::FromStr;

use plylab_players::Score;
use plylab_rules::{Color, Game};
use serde::{Deserialize, Serialize};

use crate::End;

/// The rules in force. All are off by default.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, clap::Args)]
#[non_exhaustive]
pub struct Adjudication {
    /// Call a draw when both scores stay level: after=40,moves=8,score=10 (add reset=1 to count again after a capture or a pawn move).
    #[arg(long, value_name = "RULE", help_heading = "Referee")]
    pub draw: Option<DrawRule>,
    /// Call a win when both scores agree on it: moves=3,score=600 (add sides=1 for the loser's alone).
    #[arg(long, value_name = "RULE", help_heading = "Referee")]
    pub resign: Option<ResignRule>,
    /// Call a draw after this many moves by each player, not counting the opening.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Referee")]
    pub max_moves: Option<u32>,
    /// Counts moves as cutechess-cli does, for the draw rule and the cap: from the position that the
    /// game starts from, whatever its move number, and with the opening's moves.
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[doc(hidden)]
    pub counts_from_start: bool,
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
    /// Whether a capture or a pawn move starts the count again: `reset=1`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resets: bool,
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
        match numbers(
            text,
            [("after", Some(0)), ("moves", None), ("score", None), ("reset", Some(0))],
        )? {
            [after, moves, score, reset @ (0 | 1)] => {
                Ok(Self { after, moves, score, resets: reset == 1 })
            }
            _ => Err("reset must be 0 or 1".into()),
        }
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
    /// Notes the last move of `game`, and returns the winner and the reason if the game ends with it.
    pub(crate) fn after_move(
        &mut self,
        rules: &Adjudication,
        game: &Game,
        score: Option<Score>,
    ) -> Option<(Option<Color>, End)> {
        let (position, mover) = (game.position(), !game.position().turn());
        let extend = |streak: &mut u32, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        let centipawns = |limit: u32| Score::from_centipawns(limit as i32);
        self.plies += 1;
        let (moves_complete, moves_played) = match rules.counts_from_start {
            true => (game.moves().len() as u32 / 2, game.moves().len() as u32 / 2),
            false => (u32::from(position.fullmove_number()) - 1, self.plies / 2),
        };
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
            if rule.resets && position.halfmove_clock() == 0 {
                self.level_plies = 0;
            }
            extend(
                &mut self.level_plies,
                score.is_some_and(|score| score.max(-score) <= centipawns(rule.score)),
            );
            if moves_complete >= rule.after && self.level_plies >= 2 * rule.moves {
                return Some((None, End::AdjudicatedDraw));
            }
        }
        rules.max_moves.is_some_and(|moves| moves_played >= moves).then_some((None, End::MoveCap))
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    /// The ply, from 1, at which a game with these scores is ended, and its winner.
    fn verdict(rules: Adjudication, scores: &[Option<i32>]) -> Option<(u32, Option<Color>)> {
        verdict_of(rules, Game::default(), &["Nf3", "Nf6", "Ng1", "Ng8"], scores)
    }

    fn verdict_of(
        rules: Adjudication,
        mut game: Game,
        moves: &[&str],
        scores: &[Option<i32>],
    ) -> Option<(u32, Option<Color>)> {
        let mut adjudicator = Adjudicator::default();
        (1..).zip(moves.iter().cycle().zip(scores)).find_map(|(ply, (mv, score))| {
            game.play(mv.parse::<San>().unwrap().to_move(game.position()).unwrap());
            let end = adjudicator.after_move(&rules, &game, score.map(Score::from_centipawns));
            end.map(|(winner, _)| (ply, winner))
        })
    }

    #[test]
    fn a_pawn_move_can_start_the_count_again_and_is_its_first_ply() {
        let moves = ["Nf3", "Nf6", "e3", "Ng8", "Ng1", "Nf6", "Nf3"];
        let ply = |text: &str| {
            let rules = Adjudication { draw: Some(text.parse().unwrap()), ..Default::default() };
            verdict_of(rules, Game::default(), &moves, &[Some(0); 7]).unwrap().0
        };
        assert_eq!(["moves=2,score=10", "moves=2,score=10,reset=1"].map(ply), [4, 6]);
    }

    #[test]
    fn cutechess_counts_the_openings_moves_and_not_the_fens_move_number() {
        let mut opening = Game::new(
            "1n2k1n1/8/8/8/8/8/P7/1N2K1N1 w - - 0 30".parse().unwrap(),
            Default::default(),
        );
        for mv in ["Nc3", "Nc6"] {
            opening.play(mv.parse::<San>().unwrap().to_move(opening.position()).unwrap());
        }
        let ply = |rules| {
            verdict_of(rules, opening.clone(), &["Nf3", "Nf6", "Ng1", "Ng8"], &[Some(0); 12])
                .unwrap()
                .0
        };
        for (counts_from_start, expected) in [(false, [6, 2]), (true, [4, 8])] {
            let none = Adjudication { counts_from_start, ..Default::default() };
            let draw = Some("after=5,moves=1,score=1".parse().unwrap());
            assert_eq!(
                [Adjudication { max_moves: Some(3), ..none }, Adjudication { draw, ..none }]
                    .map(ply),
                expected
            );
        }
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
