//! After a game: its turning points, a second try at each, and the golden rules.

use std::time::Duration;

use plylab_analysis::{Judgment, TurningPoint, WinPercent, turning_points};
use plylab_engine::{Engine, Limits};
use plylab_pgn::GameResult;
use plylab_rules::{Game, Move, Position};
use plylab_tactics::golden::{CENTRE_MOVES, GoldenRules, MINORS_OUT, OPENING_MOVES};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Saved, Which, load, reason};
use crate::error::{Answer, Refusal, stale};
use crate::think::{self, THINKING_TIME};
use crate::view::{self, Note, Scene, san, uci};
use crate::{Coach, entry};

/// Each position is searched this far, unless a long game would then take over `REVIEW_TIME`.
const NODES: u64 = 40_000;
const REVIEW_TIME: Duration = Duration::from_secs(15);
const MOST_TURNING_POINTS: usize = 4;

/// The game, if it is over. Before that, a review would be a hint.
fn finished(saved: &Saved) -> Answer<Game> {
    let game = saved.game()?;
    if saved.result(&game) == GameResult::Unknown {
        return Err(Refusal::not_allowed("The review comes when the game is over."));
    }
    Ok(game)
}

/// Why the move was bad, unless that would give away the move to find.
fn clue(point: &TurningPoint) -> &str {
    if point.names_better_move { "There was material to be won." } else { &point.explanation }
}

pub(crate) fn review(coach: &Coach, Which { id }: Which) -> Answer<Value> {
    let saved = load(coach, id)?;
    let (game, color) = (finished(&saved)?, saved.color());
    let searches = 2 * (game.moves().len() as u32 + 1);
    let limits = Limits::default().nodes(NODES).move_time(REVIEW_TIME / searches);
    let mut engine = Engine::default();
    let mut points = turning_points(&game, color, |so_far| {
        let line = think::search(&mut engine, so_far, &limits)?;
        Some((line.score.into(), line.moves))
    });
    points.truncate(MOST_TURNING_POINTS);
    points.sort_by_key(|point| point.ply);
    let describe = |point: &TurningPoint| {
        let (position, judgment) = (&point.position, point.judgment.as_str());
        let number = format!("{}{}", position.fullmove_number(), color.pick(".", "…"));
        let title = format!("{number} {} was a {judgment}", san(position, point.played));
        json!({ "ply": point.ply, "played": uci(point.played), "title": title, "text": clue(point) })
    };
    let kept = GoldenRules::of(game.start(), game.moves(), color);
    let rules = [
        (
            "Fight for the centre",
            kept.centre_pawn,
            format!("A pawn in the centre within {CENTRE_MOVES} moves."),
        ),
        (
            "Develop before you attack",
            kept.pieces_out,
            format!(
                "{MINORS_OUT} knights and bishops out within {OPENING_MOVES} moves, before any attack."
            ),
        ),
        (
            "Castle early, move each piece once",
            kept.castled,
            format!("Castled within {OPENING_MOVES} moves, before any piece moved twice."),
        ),
    ];
    Ok(json!({
        "points": points.iter().map(describe).collect::<Vec<_>>(),
        "rules": rules.map(|(title, kept, text)| json!({ "title": title, "kept": kept, "text": text })),
    }))
}

#[derive(Deserialize)]
pub(crate) struct Retry {
    id: usize,
    /// How many half-moves came before the one to try again.
    ply: usize,
    #[serde(rename = "move")]
    text: Option<String>,
    /// Whether to play the engine's move instead.
    #[serde(default)]
    reveal: bool,
}

/// Goes back to a position of the game, and judges the learner's new move there.
pub(crate) fn retry(coach: &Coach, Retry { id, ply, text, reveal }: Retry) -> Answer<Scene> {
    let saved = load(coach, id)?;
    let played = finished(&saved)?.moves().get(ply).copied();
    let played = played
        .filter(|_| ply % 2 == saved.color().index())
        .ok_or_else(|| Refusal::unknown("such move of yours"))?;
    let mut game = view::replay(Position::default(), &saved.moves[..ply])?;
    let position = *game.position();
    let tried = text.map(|text| entry::read(&position, &text)).transpose()?;
    if tried.is_none() && !reveal {
        let task = format!("You played {}. Find a better move.", san(&position, played));
        return Ok(Scene::new(&game, saved.color(), true, Some(Note::Plain(task))));
    }
    let limits = Limits::default().nodes(4 * NODES).move_time(THINKING_TIME);
    let search = |moves: &[Move]| {
        think::search(&mut Engine::default(), &game, &limits.clone().root_moves(moves))
            .ok_or_else(stale)
    };
    let best = search(&[])?;
    let line = match tried {
        Some(mv) if mv != best.moves[0] => search(&[mv])?,
        _ => best.clone(),
    };
    let (before, after) = (best.score.into(), line.score.into());
    if tried == Some(played) || Judgment::of(before, after).is_some() {
        let (ours, theirs) = (WinPercent::of(after).0, WinPercent::of(before).0);
        return Err(Refusal::not_allowed(match tried {
            Some(mv) if mv == played => "That is what you played. Try another move.".into(),
            _ if theirs - ours < 1.0 => {
                "There is a better move. Look for a mate, on either side.".into()
            }
            _ => format!(
                "Your chances would be {ours:.0}%, and the best move keeps {theirs:.0}%. Try again."
            ),
        }));
    }
    game.play(line.moves[0]);
    let why = reason(&position, &line);
    let note = if reveal { Note::Plain(why) } else { Note::Good(format!("Yes! {why}")) };
    Ok(Scene::new(&game, saved.color(), false, Some(note)))
}
