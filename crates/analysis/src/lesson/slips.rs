//! Counts a game's slips by the board alone, so that they compare whatever the judge.

use plylab_formats::lesson::Skill;
use plylab_pgn::Game;
use plylab_rules::{Color, Move, Position};
use plylab_tactics::material::{self, PAWN, PIECE};
use plylab_tactics::threats;

use crate::clock;
use crate::phase::Phase;

/// With a greater lead either way, material is thrown about, and only mates count.
const DECIDED: i32 = 5 * PAWN;
/// A lead that should win, if it lasts for two turns.
const WINNING: i32 = 3 * PAWN;
/// Under this share of the starting time, a player is short of it.
const SHORT_OF_TIME: f64 = 0.2;

/// One side's slips and chances in one game, for each [`Skill`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slips([(u32, u32); Skill::ALL.len()]);

impl Slips {
    /// White's and Black's.
    pub(crate) fn of(game: &Game) -> [Self; 2] {
        let positions: Vec<Position> =
            game.plies().map(|(position, _)| position).chain([game.end]).collect();
        let shots: Vec<Shot> = positions.iter().map(Shot::of).collect();
        let (mut sides, mut phase) = ([Self::default(); 2], Phase::Opening);
        let (mut last_slip, mut turns_ahead, mut has_led) = ([None; 2], [0; 2], [false; 2]);
        for (ply, (&played, timing)) in game.moves.iter().zip(clock::timings(game)).enumerate() {
            let position = &positions[ply];
            let (side, lead) = (position.turn().index(), material::settled(position));
            phase = phase.max(Phase::of(position));
            turns_ahead[side] = if lead >= WINNING { turns_ahead[side] + 1 } else { 0 };
            has_led[side] |= turns_ahead[side] >= 2;

            let previous = ply.checked_sub(1).map(|ply| (&positions[ply], game.moves[ply]));
            let turn =
                Turn { position, played, previous, own: shots[ply], allowed: shots[ply + 1] };
            let (chance, slip) = turn.verdict();
            // A piece that hangs for three moves is one slip.
            if std::mem::replace(&mut last_slip[side], slip) == slip && slip.is_some() {
                continue;
            }
            let is_live = material::balance(position).abs() <= DECIDED;
            let mut count = |skill, has_slipped| sides[side].count(skill, has_slipped);
            if let Some(skill) = chance.filter(|&skill| is_live || skill == Skill::MissedMate) {
                count(skill, slip == Some(skill));
            }
            if material::balance(position) >= -DECIDED && position.count_moves() > 1 {
                count(Skill::AllowedMate, slip == Some(Skill::AllowedMate));
            }
            if is_live && position.count_moves() > 1 {
                for skill in [Skill::HungPiece, Skill::AllowedFork] {
                    count(skill, slip == Some(skill));
                }
                let when = [
                    (Skill::Tactics, true),
                    (Skill::Opening, phase == Phase::Opening),
                    (Skill::Endgame, phase == Phase::Endgame),
                    (Skill::Clock, timing.is_some_and(|timing| timing.share_left < SHORT_OF_TIME)),
                ];
                when.into_iter()
                    .filter(|&(_, holds)| holds)
                    .for_each(|(skill, _)| count(skill, slip.is_some()));
            }
        }
        Color::ALL
            .map(|color| sides[color.index()].with_result(game, color, has_led[color.index()]))
    }

    fn with_result(mut self, game: &Game, color: Color, has_led: bool) -> Self {
        let Some(points) = game.result.points(color) else { return self };
        if game.tags.known("Termination").is_some() {
            self.count(Skill::LostOnTime, game.flagged() == Some(color));
        }
        if has_led {
            self.count(Skill::Conversion, points < 1.0);
        }
        self
    }

    fn count(&mut self, skill: Skill, has_slipped: bool) {
        let (slips, chances) = &mut self.0[skill as usize];
        *slips += u32::from(has_slipped);
        *chances += 1;
    }

    /// The slips, and the chances.
    pub(crate) fn get(&self, skill: Skill) -> (u32, u32) {
        self.0[skill as usize]
    }
}

/// The greatest thing that the side to move can do at once.
#[derive(Clone, Copy)]
enum Shot {
    Mate,
    /// With what it wins.
    Capture(Move, i32),
    Fork(Move),
    Nothing,
}

impl Shot {
    fn of(position: &Position) -> Self {
        (threats::mate_in_one(position).map(|_| Self::Mate))
            .or_else(|| {
                material::winning_capture(position).map(|(mv, gain)| Self::Capture(mv, gain))
            })
            .or_else(|| material::winning_fork(position).map(|(mv, _)| Self::Fork(mv)))
            .unwrap_or(Self::Nothing)
    }
}

struct Turn<'a> {
    position: &'a Position,
    played: Move,
    previous: Option<(&'a Position, Move)>,
    /// The mover's shot before the move, and the opponent's after it.
    own: Shot,
    allowed: Shot,
}

impl Turn<'_> {
    /// The shot that there was to find, and the slip that the move was. Missing comes before allowing.
    fn verdict(&self) -> (Option<Skill>, Option<Skill>) {
        let &Self { position, played, .. } = self;
        let wins_as_much = |best: Move, gain: i32| {
            played.to() == best.to()
                || material::gains(position, played, (gain - PIECE).max(PIECE), 1)
        };
        let takes_back = |mv: Move| {
            self.previous.is_some_and(|(before, last)| {
                before.captured(last).is_some() && last.to() == mv.to()
            })
        };
        let chance = match self.own {
            Shot::Mate => Some((Skill::MissedMate, position.after(played).is_checkmate())),
            Shot::Capture(mv, gain) if !takes_back(mv) => {
                Some((Skill::MissedCapture, wins_as_much(mv, gain)))
            }
            Shot::Fork(mv) => Some((Skill::MissedFork, wins_as_much(mv, PIECE))),
            _ => None,
        };
        let missed = chance.filter(|&(_, is_taken)| !is_taken).map(|(skill, _)| skill);
        (chance.map(|(skill, _)| skill), missed.or_else(|| self.allowed()))
    }

    /// What the move allows, and another would not have.
    fn allowed(&self) -> Option<Skill> {
        let &Self { position, played, .. } = self;
        let taken = material::taken(position, played);
        let is_safe = |&mv: &Move| threats::mate_in_one(&position.after(mv)).is_none();
        match self.allowed {
            Shot::Mate => position.legal_moves().iter().any(is_safe).then_some(Skill::AllowedMate),
            Shot::Capture(_, gain) => {
                material::hangs_piece(position, gain - taken).then_some(Skill::HungPiece)
            }
            Shot::Fork(_) => (taken < PIECE).then_some(Skill::AllowedFork),
            Shot::Nothing => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::game;

    #[test]
    fn each_slip_is_counted_once_and_a_trade_is_none() {
        for (pgn, color, skill, counts) in [
            ("1. d4 Nf6 2. Qd3 d5 3. Qe4 a6 4. a3 dxe4 *", Color::White, Skill::HungPiece, (1, 3)),
            (
                "1. d4 Nf6 2. Qd3 d5 3. Qe4 a6 4. a3 dxe4 *",
                Color::Black,
                Skill::MissedCapture,
                (1, 2),
            ),
            ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 *", Color::White, Skill::Tactics, (0, 4)),
            (
                "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 *",
                Color::Black,
                Skill::MissedCapture,
                (0, 0),
            ),
            ("1. f3 e5 2. g4 Nc6 *", Color::White, Skill::AllowedMate, (1, 2)),
            ("1. f3 e5 2. g4 Nc6 *", Color::Black, Skill::MissedMate, (1, 1)),
            (
                "[FEN \"r3k3/8/8/3N4/8/8/7P/4K3 w - -\"]\n\n1. h3 *",
                Color::White,
                Skill::MissedFork,
                (1, 1),
            ),
            (
                "[FEN \"r3k3/7p/8/3N4/8/8/8/4K3 b - -\"]\n\n1... h6 *",
                Color::Black,
                Skill::AllowedFork,
                (1, 1),
            ),
            (
                "[Termination \"Time won on time\"]\n\n1. e4 1-0",
                Color::Black,
                Skill::LostOnTime,
                (1, 1),
            ),
            (
                "[Termination \"Time won by resignation\"]\n\n1. e4 1-0",
                Color::Black,
                Skill::LostOnTime,
                (0, 1),
            ),
        ] {
            assert_eq!(
                Slips::of(&game(pgn))[color.index()].get(skill),
                counts,
                "{skill:?} in {pgn}"
            );
        }
    }
}
