//! After a game: its turning points and the golden rules.

pub(crate) mod missed;
pub(crate) mod retry;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use plylab_analysis::{Judgment, TurningPoint, turning_points};
use plylab_endgames::Tables;
use plylab_formats::analyse::Reason;
use plylab_rules::{Color, Game, Position};
use plylab_tactics::golden::{CENTRE_MOVES, GoldenRules, MINORS_OUT, OPENING_MOVES};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Coach;
use crate::error::{Answer, Refusal, stale};
use crate::games::Saved;
use crate::play::Which;
use crate::think::{self, Thinker};
use crate::view::{after, san, uci};

/// The nodes of the first look at each position, and the most for those of a long game together.
const FIRST_LOOK: (u64, u64) = (25_000, 10_000_000);
/// A move is named only if a longer search before it and after it agrees. These are its nodes.
const SECOND_LOOK: u64 = 250_000;
/// One that gives away less Win% than the first number needs a third look, of so many nodes.
const CLOSE_CALL: (f64, u64) = (25.0, 1_000_000);
/// The rounds of longer looks. Each can put other moves among the worst.
const ROUNDS: usize = 6;
const MOST_TURNING_POINTS: usize = 4;

/// A turning point, as the page shows it and `progress.json` keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    /// How many half-moves came before it.
    pub(crate) ply: usize,
    played: String,
    pub(crate) title: String,
    /// Why the move was bad, as far as that does not give away the move to find.
    pub(crate) text: String,
    pub(crate) reason: Reason,
}

impl Point {
    fn new(point: TurningPoint) -> Self {
        let TurningPoint { ply, position, played, judgment, reason, .. } = point;
        let number = format!("{}{}", position.fullmove_number(), position.turn().pick(".", "…"));
        let title = format!("{number} {} was a {}", san(&position, played), judgment.as_str());
        let text = match reason {
            Reason::MissedCapture => "There was a piece to be won.".into(),
            Reason::MissedFork => "There was a fork.".into(),
            _ if point.names_better_move => "The engine sees a way to win material.".into(),
            _ => point.explanation,
        };
        Self { ply, played: uci(played), title, text, reason }
    }
}

/// Short of a blunder, and with no mate or material to show for it. Engines often differ on such a move.
fn is_matter_of_taste(point: &TurningPoint) -> bool {
    point.judgment < Judgment::Blunder && point.reason == Reason::Other
}

/// The worst moves of `color`, in the game's order. `tell` gets the share of the work that is done.
///
/// The scores are not mapped to Lichess's scale as in an analysis. On a full board that map makes
/// mistakes of moves in which Stockfish sees little wrong.
pub(crate) fn find_points(
    game: &Game,
    color: Color,
    tables: &Tables,
    tell: impl Fn(f64),
) -> Vec<Point> {
    let mut stages = vec![Game::new(*game.start(), game.variant())];
    for &mv in game.moves() {
        stages.push(after(&stages[stages.len() - 1], mv));
    }
    // These players claim no draws, so the engine must not count on one.
    if stages[..game.moves().len()].iter().any(|stage| stage.outcome().is_some()) {
        stages.iter_mut().for_each(|stage| *stage = Game::new(*stage.position(), game.variant()));
    }
    let look = |thinker: &mut Thinker, ply: usize, nodes| {
        let line = thinker.line(&stages[ply], nodes, &[])?;
        Some((think::eval(&stages[ply], &line, tables), line.moves))
    };
    let positions = stages.len();
    let nodes = FIRST_LOOK.0.min(FIRST_LOOK.1 / positions as u64);
    let usual_work =
        nodes * positions as u64 + MOST_TURNING_POINTS as u64 * (2 * SECOND_LOOK + CLOSE_CALL.1);
    let mut work = 0;
    let mut count = |nodes| {
        work += nodes;
        tell((work as f64 / usual_work as f64).min(1.0));
    };

    let mut thinker = Thinker::default();
    let mut looks: Vec<_> = (0..positions)
        .map(|ply| look(&mut thinker, ply, nodes))
        .inspect(|_| count(nodes))
        .collect();
    let worst = |looks: &[Option<_>]| {
        let mut points = turning_points(game, color, |so_far| looks[so_far.moves().len()].clone());
        points.retain(|point| !is_matter_of_taste(point));
        points
    };
    let mut spent = vec![0; positions];
    let needed =
        |point: &TurningPoint| if point.loss < CLOSE_CALL.0 { CLOSE_CALL.1 } else { SECOND_LOOK };
    let mut found = worst(&looks);
    for _ in 0..ROUNDS {
        let unsure = found.iter().take(MOST_TURNING_POINTS).filter(|it| spent[it.ply] < needed(it));
        let unsure: Vec<_> = unsure.collect();
        if unsure.is_empty() {
            break;
        }
        for point in unsure {
            let nodes = if spent[point.ply] < SECOND_LOOK { SECOND_LOOK } else { needed(point) };
            spent[point.ply] = nodes;
            for ply in [point.ply, point.ply + 1] {
                looks[ply] = look(&mut Thinker::default(), ply, nodes);
                count(nodes);
            }
        }
        found = worst(&looks);
    }
    let is_sure = |point: &TurningPoint| spent[point.ply] >= needed(point);
    let sure = found.into_iter().filter(is_sure).take(MOST_TURNING_POINTS);
    let mut points: Vec<Point> = sure.map(Point::new).collect();
    points.sort_by_key(|point| point.ply);
    points
}

/// A golden rule, as one game kept it.
#[derive(Serialize)]
pub(crate) struct Rule {
    /// The id of the lesson that teaches it.
    pub(crate) lesson: &'static str,
    title: &'static str,
    /// `None` if the game ended while it could go either way.
    pub(crate) kept: Option<bool>,
    text: String,
}

/// A game from another position than the usual one has none.
pub(crate) fn rules(game: &Game, color: Color) -> Vec<Rule> {
    if *game.start() != Position::default() {
        return Vec::new();
    }
    let kept = GoldenRules::so_far(game.start(), game.moves(), color);
    vec![
        Rule {
            lesson: "centre",
            title: "Fight for the centre",
            kept: kept.centre_pawn,
            text: format!("A pawn in the centre within {CENTRE_MOVES} moves."),
        },
        Rule {
            lesson: "develop",
            title: "Develop before you attack",
            kept: kept.pieces_out,
            text: format!(
                "{MINORS_OUT} knights and bishops out within {OPENING_MOVES} moves, before any attack."
            ),
        },
        Rule {
            lesson: "castle-early",
            title: "Castle early, move each piece once",
            kept: kept.castled,
            text: format!(
                "Castled within {OPENING_MOVES} moves, before any piece moved twice without need."
            ),
        },
    ]
}

/// How far each review that is under way has got, under its game's id.
#[derive(Default)]
pub(crate) struct UnderWay(Mutex<HashMap<usize, f64>>);

impl UnderWay {
    fn shares(&self) -> MutexGuard<'_, HashMap<usize, f64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Refuses a game that goes on, where a review would be a hint.
fn expect_over(saved: &Saved, game: &Game) -> Answer<()> {
    let too_soon = || Refusal::not_allowed("The review comes when the game is over.");
    saved.is_over(game).then_some(()).ok_or_else(too_soon)
}

/// The first review of a game is kept, and makes its turning points puzzles.
pub(crate) fn review(coach: &Coach, Which { id, seen }: Which) -> Answer<Value> {
    let saved = coach.game(id)?;
    let game = saved.game()?;
    seen.check(&game, !saved.is_over(&game))?;
    expect_over(&saved, &game)?;
    let color = saved.color();
    let points = saved.review.clone().unwrap_or_else(|| {
        let points = find_points(&game, color, &coach.tables, |share| {
            _ = coach.reviews.shares().insert(id, share)
        });
        coach.reviews.shares().remove(&id);
        points
    });
    coach.store.update(|progress| {
        let now = progress.games.get_mut(id)?;
        if now.moves != saved.moves {
            return Err(stale());
        }
        points.iter().for_each(|point| _ = now.missed.entry(point.ply).or_default());
        now.review = Some(points.clone());
        Ok(())
    })?;
    Ok(json!({ "points": points, "rules": rules(&game, color) }))
}

pub(crate) fn share_done(coach: &Coach, Which { id, .. }: Which) -> Answer<Value> {
    Ok(json!({ "share": coach.reviews.shares().get(&id) }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game_of, played_on};

    fn titles(moves: &str, color: Color) -> Vec<String> {
        find_points(&game_of(moves), color, &Tables::default(), drop)
            .into_iter()
            .map(|point| point.title)
            .collect()
    }

    #[test]
    fn only_the_learners_own_mistakes_are_named() {
        let moves = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#";
        assert_eq!(titles(moves, Color::Black), ["3… Nf6 was a blunder"]);
        assert_eq!(titles(moves, Color::White), [""; 0]);
    }

    #[test]
    fn a_rook_that_is_given_up_in_a_drawn_ending_is_no_blunder() {
        let start = "8/4r3/3KB3/8/8/6k1/8/8 b - -".parse().unwrap();
        let game = played_on(Game::new(start, Default::default()), "Rxe6+ Kxe6");
        assert_eq!(find_points(&game, Color::Black, &Tables::default(), drop), []);
    }

    #[test]
    fn a_draw_that_nobody_claimed_is_no_blunder() {
        let moves = format!("e4 e5 Nf3 Qg5 Nxg5 {}Nc6", "Nf6 Nc3 Ng8 Nb1 ".repeat(3));
        assert_eq!(titles(&moves, Color::White), [""; 0]);
    }
}
