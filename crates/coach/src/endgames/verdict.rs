//! What the learner is told after a move of a drill.
//!
//! A drill ends only on what the board or the tables show. The engine's opinion is given as one.

use plylab_endgames::Verdict;
use plylab_rules::{Color, Game, Outcome, Position, Role};

use super::drills::Goal;
use super::opponent::{Guess, Prospect, is_in_time};
use crate::view::{self, Note, count};

/// A draw counts as held after this many moves.
const MOVES_TO_HOLD: usize = 20;

pub(super) fn task(goal: Goal) -> Note {
    Note::Plain(match goal {
        Goal::Mate => "You have White. Give checkmate.".into(),
        Goal::Promote => "You have White. Make a queen, and keep her.".into(),
        Goal::Draw => {
            format!("You have White. Reach a draw, or hold on for {MOVES_TO_HOLD} moves.")
        }
    })
}

/// `4 moves`, unless the fifty-move rule could cut short a mate that takes so many from `position`.
pub(super) fn sure_length(position: &Position, moves: u8, noun: &str) -> Option<String> {
    is_in_time(position, moves).then(|| count(moves.into(), noun))
}

/// A move of the learner's, and Black's reply.
pub(super) struct Turn<'a> {
    pub(super) goal: Goal,
    /// The fewest moves that mate from the start.
    pub(super) best: Option<u8>,
    /// With both moves.
    pub(super) game: &'a Game,
    /// The learner's, in SAN.
    pub(super) played: String,
    /// What the position was worth before it, if the tables have that.
    pub(super) before: Option<Verdict>,
    pub(super) now: Prospect,
}

impl Turn<'_> {
    pub(super) fn note(&self) -> Note {
        (self.game.outcome().map(|outcome| self.ending(outcome)))
            .or_else(|| self.failure().map(Note::Bad))
            .or_else(|| self.success().map(Note::Good))
            .unwrap_or_else(|| Note::Plain(self.progress()))
    }

    fn made(&self) -> usize {
        self.game.moves().len().div_ceil(2)
    }

    fn ending(&self, outcome: Outcome) -> Note {
        let (rule, made) = (view::ending(outcome.ending), self.made());
        let mate = format!("Checkmate in {}.", count(made, "move"));
        match (outcome.winner, self.best.map(usize::from)) {
            (Some(Color::White), Some(best)) if best < made => {
                Note::Good(format!("{mate} The best is {best}."))
            }
            (Some(Color::White), Some(_)) => {
                Note::Good(format!("{mate} That is the best there is!"))
            }
            (Some(Color::White), None) => Note::Good(mate),
            (Some(Color::Black), _) => Note::Bad(format!("You lost. {rule}")),
            _ if self.goal == Goal::Draw => Note::Good(format!("You held the draw. {rule}")),
            _ if self.before > Some(Verdict::Draw) => {
                Note::Bad(format!("That throws away the win. {rule}"))
            }
            _ => Note::Bad(format!("The game is drawn. {rule}")),
        }
    }

    /// The move is blamed only if the tables show that the goal was in reach before it.
    fn failure(&self) -> Option<String> {
        let (played, was_won) = (&self.played, self.before > Some(Verdict::Draw));
        Some(match (self.goal, self.now) {
            (Goal::Draw, Prospect::Known(Verdict::Loss(_)))
                if self.before >= Some(Verdict::Draw) =>
            {
                format!("{played} loses: the draw can no longer be held.")
            }
            (Goal::Draw, Prospect::Known(Verdict::Loss(_))) => {
                "The draw can no longer be held.".into()
            }
            (Goal::Draw, _) => return None,
            (_, Prospect::TooLate) => {
                "The win is gone: the fifty moves now run out before the mate.".into()
            }
            (_, Prospect::Repeats) => {
                format!("{played} throws away the win: Black can now force a draw by repetition.")
            }
            (_, Prospect::Known(Verdict::Win(_)) | Prospect::Guessed(_)) => return None,
            _ if was_won => format!("{played} throws away the win."),
            _ => "This can no longer be won against best play.".into(),
        })
    }

    fn success(&self) -> Option<String> {
        let (position, made) = (self.game.position(), self.made());
        let has = |color, role| position.pieces(color, role).any();
        let is_known = !matches!(self.now, Prospect::Guessed(_));
        match self.goal {
            Goal::Draw
                if is_known
                    && !has(Color::Black, Role::Pawn)
                    && !has(Color::Black, Role::Queen) =>
            {
                Some("The pawn is gone, and you held the draw.".into())
            }
            Goal::Draw if made < MOVES_TO_HOLD => None,
            Goal::Draw if is_known => Some(format!("You held the draw for {made} moves.")),
            Goal::Draw => self.doubt().is_none().then(|| format!("You held on for {made} moves.")),
            Goal::Promote if has(Color::White, Role::Queen) && !position.is_check() => {
                let queen =
                    format!("You made a queen within {}, and kept her.", count(made, "move"));
                self.doubt().is_none().then_some(queen)
            }
            Goal::Promote if is_known && !has(Color::Black, Role::Rook) => {
                Some("Black's rook is gone, and the game is won.".into())
            }
            _ => None,
        }
    }

    /// The engine's fear that the goal is out of reach.
    fn doubt(&self) -> Option<&'static str> {
        match (self.goal, self.now) {
            (_, Prospect::Guessed(Guess::Lost)) => Some("that you are losing"),
            (Goal::Promote, Prospect::Guessed(Guess::Drawn)) => {
                Some("that the win has slipped away")
            }
            _ => None,
        }
    }

    fn progress(&self) -> String {
        if let Some(doubt) = self.doubt() {
            return format!(
                "The engine thinks {doubt}, though it can be wrong. Take back, or play on."
            );
        }
        match (self.goal, self.before, self.now) {
            (Goal::Mate, Some(Verdict::Win(best)), Prospect::Known(Verdict::Win(left))) => {
                let Some(length) = sure_length(self.game.position(), left, "more move") else {
                    return "The fifty-move rule may now come before the mate. Your move.".into();
                };
                match (left + 1).saturating_sub(best) {
                    0 => format!("No move is faster. Mate takes {length}."),
                    lost => format!(
                        "Still winning, but {} slower. Mate takes {length}.",
                        count(lost.into(), "move")
                    ),
                }
            }
            (Goal::Draw, _, Prospect::Guessed(_)) => "Your move.".into(),
            (Goal::Draw, ..) => "You are holding. Your move.".into(),
            _ => "Your move.".into(),
        }
    }
}
