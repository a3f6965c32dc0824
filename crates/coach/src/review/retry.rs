//! A second try at a move of a finished game.

use plylab_analysis::{Judgment, WinPercent};
use plylab_endgames::Tables;
use plylab_rules::{Color, Eval, Game, Move};
use serde::Deserialize;

use super::SECOND_LOOK;
use crate::error::{Answer, Refusal, stale};
use crate::games::Saved;
use crate::think::{self, Thinker};
use crate::view::{Note, Scene, after, san};
use crate::{Coach, entry, reason};

#[derive(Deserialize)]
pub(crate) struct Retry {
    pub(super) id: usize,
    /// How many half-moves came before the one to try again.
    pub(super) ply: usize,
    #[serde(rename = "move")]
    pub(super) text: Option<String>,
    /// Whether to play the engine's move instead.
    #[serde(default)]
    pub(super) reveal: bool,
}

/// A game up to one of the learner's moves, and that move.
pub(crate) struct Moment {
    pub(crate) game: Game,
    pub(crate) played: Move,
}

impl Moment {
    pub(super) fn of(saved: &Saved, ply: usize) -> Answer<Self> {
        let (game, played) = (saved.before(ply)?, saved.game()?.moves().get(ply).copied());
        let played = played.filter(|_| game.position().turn() == saved.color());
        Ok(Self { game, played: played.ok_or_else(|| Refusal::unknown("such move of yours"))? })
    }

    fn side(&self) -> Color {
        self.game.position().turn()
    }

    pub(super) fn task(&self) -> Scene {
        let task = format!(
            "You played {} here. Find a better move.",
            san(self.game.position(), self.played)
        );
        Scene::new(&self.game, self.side(), true, Some(Note::Plain(task)))
    }

    pub(super) fn read(&self, text: Option<&str>) -> Answer<Option<Move>> {
        text.map(|text| entry::read(self.game.position(), text)).transpose()
    }

    /// The move to play and what it does: `tried`, or with none the engine's. Any move will do that
    /// is not even an inaccuracy. Another gets the reason against it.
    pub(crate) fn judge(
        &self,
        tried: Option<Move>,
        tables: &Tables,
    ) -> Answer<Result<(Move, String), String>> {
        if tried == Some(self.played) {
            return Ok(Err("That is what you played. Try another move.".into()));
        }
        let search = |moves: &[Move]| {
            Thinker::default().line(&self.game, SECOND_LOOK, moves).ok_or_else(stale)
        };
        let best = search(&[])?;
        let Some(mv) = tried else {
            return Ok(Ok((best.moves[0], reason::of_hint(&self.game, &best))));
        };
        let line = if mv == best.moves[0] { best.clone() } else { search(&[mv])? };
        let [before, after] = [&best, &line].map(|line| think::eval(&self.game, line, tables));
        if Judgment::of(before, after).is_none() {
            return Ok(Ok((mv, reason::of_answer(&self.game, &line))));
        }
        let name = san(self.game.position(), mv);
        let [best, now] = [before, after].map(|eval| WinPercent::of(eval).0);
        Ok(Err(match (before, after) {
            (_, Eval::Mate(..0)) => format!("{name} allows a forced mate. Try again."),
            (Eval::Mate(1..), _) => {
                format!(
                    "There is a forced mate here, and the engine sees none after {name}. Try again."
                )
            }
            _ => format!(
                "The engine puts your chances at about {now:.0}% after {name}, and {best:.0}% after its own move. Try again."
            ),
        }))
    }

    /// The scene after a move that [`judge`](Self::judge) gave.
    pub(super) fn solved(&self, (mv, why): (Move, String), is_own: bool) -> Scene {
        let note = if is_own { Note::Good(format!("Yes! {why}")) } else { Note::Plain(why) };
        Scene::new(&after(&self.game, mv), self.side(), false, Some(note))
    }
}

/// Goes back to a position of the game, and judges the learner's new move there.
pub(crate) fn retry(coach: &Coach, Retry { id, ply, text, reveal }: Retry) -> Answer<Scene> {
    let saved = coach.game(id)?;
    super::expect_over(&saved, &saved.game()?)?;
    let moment = Moment::of(&saved, ply)?;
    let tried = moment.read(text.as_deref())?;
    if tried.is_none() && !reveal {
        return Ok(moment.task());
    }
    Ok(moment.solved(
        moment.judge(tried, &coach.tables)?.map_err(Refusal::not_allowed)?,
        tried.is_some(),
    ))
}
