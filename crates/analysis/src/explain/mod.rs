//! Why a bad move is bad, in the terms that a coach would use. The simplest large thing comes first.

mod line;
#[cfg(test)]
mod tests;

pub(crate) use plylab_formats::analyse::Reason;
use plylab_rules::{Bitboard, Ending, Eval, Move, Position, Role, San};
use plylab_tactics::material::{self, PAWN, PIECE};
use plylab_tactics::{exchange, threats};

pub(crate) use self::line::numbered;
use self::line::{Outcome, listed};

/// With a score this low many replies win, and the engine's need not be the simplest.
const HOPELESS: i32 = -600;
/// The half-moves that are shown of a line in which no material changes hands.
const QUIET_PLIES: usize = 4;

/// A bad move and what is known around it. Evaluations are from the view of its player.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) position: Position,
    pub(crate) played: Move,
    pub(crate) before: Eval,
    pub(crate) after: Eval,
    /// How the rules end the game after the move.
    pub(crate) ending: Option<Ending>,
    /// An engine's line in place of the move, and its line after it. They are empty with no engine.
    pub(crate) best: Vec<Move>,
    pub(crate) refutation: Vec<Move>,
}

#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub(crate) reason: Reason,
    /// Empty if nothing is known.
    pub(crate) sentence: String,
    /// The squares that the sentence speaks of.
    pub(crate) squares: Bitboard,
}

fn because(reason: Reason, sentence: impl Into<String>, squares: Bitboard) -> Option<Explanation> {
    Some(Explanation { reason, sentence: sentence.into(), squares })
}

/// A forced mate that a score claims.
#[derive(Clone, Copy)]
struct Mate {
    /// The moves that it takes, if that is certain. A search that finds a mate only bounds its length.
    length: Option<i32>,
    first: Option<Move>,
}

impl Mate {
    fn claimed(position: &Position, eval: Eval, line: &[Move]) -> Option<Self> {
        let Eval::Mate(at_most @ 1..) = eval else { return None };
        Some(match material::short_mate(position) {
            Some((moves, first)) => Self { length: Some(moves), first: Some(first) },
            None => Self { length: (at_most == 3).then_some(3), first: line.first().copied() },
        })
    }

    fn name(self) -> String {
        self.length.map_or("a forced mate".into(), |moves| format!("a mate in {moves}"))
    }
}

impl Case {
    pub(crate) fn explain(&self) -> Explanation {
        let next = self.position.after(self.played);
        let missed = Mate::claimed(&self.position, self.before, &self.best);
        let allowed = Mate::claimed(&next, -self.after, &self.refutation);
        let missed_mate = |mate: Option<Mate>| {
            // The engine's move is shown as the better one, and may be a slower mate.
            let is_slower = |moves| {
                moves < 3
                    && self
                        .best
                        .first()
                        .is_some_and(|&best| !material::mates(&self.position, best, moves))
            };
            let mate = Mate { length: mate?.length.filter(|&moves| !is_slower(moves)), ..mate? };
            because(Reason::MissedMate, format!("There was {}.", mate.name()), Bitboard::EMPTY)
        };
        let is_short = |mate: &Mate| mate.length.is_some();
        let found = (self.draw())
            .or_else(|| missed_mate(missed.filter(|mate| mate.length == Some(1))))
            .or_else(|| allowed_mate(&next, allowed.filter(is_short)?))
            .or_else(|| {
                let mut found = self.loose_piece(&next, !missed.as_ref().is_some_and(is_short))?;
                found.sentence.extend(allowed.map(|_| " The move also allows a forced mate."));
                Some(found)
            })
            .or_else(|| missed_mate(missed))
            .or_else(|| allowed_mate(&next, allowed?))
            .or_else(|| self.deeper(&next));
        found.unwrap_or_else(|| {
            let line = &self.refutation[..self.refutation.len().min(QUIET_PLIES)];
            let sentence = (!line.is_empty())
                .then(|| format!("The engine expects {}.", numbered(&next, line)));
            Explanation {
                reason: Reason::Other,
                sentence: sentence.unwrap_or_default(),
                squares: Bitboard::EMPTY,
            }
        })
    }

    fn draw(&self) -> Option<Explanation> {
        match self.ending? {
            Ending::Stalemate => {
                let sentence =
                    "It leaves the opponent without a legal move: stalemate, and a draw.";
                because(Reason::Stalemate, sentence, Bitboard::EMPTY)
            }
            ending => {
                because(Reason::Draw, format!("It draws the game by {ending}."), Bitboard::EMPTY)
            }
        }
    }

    /// A piece that is left to be taken or, if that counts, one that is not taken: the greater.
    fn loose_piece(&self, next: &Position, counts_missed: bool) -> Option<Explanation> {
        let missed = counts_missed.then(|| self.missed_capture()).flatten();
        let hung =
            self.hung_piece(next).filter(|hung| missed.is_none_or(|missed| hung.1 >= missed.1));
        if let Some((mv, _)) = hung {
            let (victim, capture) = (victim(next, mv), San::with_suffix(next, mv));
            return because(
                Reason::HungPiece,
                format!("It leaves {victim} to be taken by {capture}."),
                mv.to().bit(),
            );
        }
        let (mv, _) = missed?;
        let (capture, victim) = (San::with_suffix(&self.position, mv), victim(&self.position, mv));
        because(Reason::MissedCapture, format!("{capture} would have won {victim}."), mv.to().bit())
    }

    /// The capture that the move allows, and what the two moves lose together, if that is a piece
    /// that another move would have kept.
    fn hung_piece(&self, next: &Position) -> Option<(Move, i32)> {
        let engines =
            self.refutation.first().and_then(|&mv| Some((mv, material::piece_won(next, mv)?)));
        // The board's own finding may be a trap that the engine sees through.
        let is_sound = |&(_, gain): &(Move, i32)| {
            self.refutation.is_empty()
                || matches!(self.after, Eval::Mate(..0) | Eval::Centipawns(..=HOPELESS))
                || Outcome::of(next, &self.refutation, 0).net >= gain - PAWN
        };
        let (capture, gain) = [material::winning_capture(next).filter(is_sound), engines]
            .into_iter()
            .flatten()
            .max_by_key(|&(_, gain)| gain)?;
        let loss = gain - material::taken(&self.position, self.played);
        material::hangs_piece(&self.position, loss).then_some((capture, loss))
    }

    /// The capture of a piece in place of the move, unless the move wins it too.
    fn missed_capture(&self) -> Option<(Move, i32)> {
        let (capture, gain) = match self.best.first() {
            Some(&best) => (best, material::piece_won(&self.position, best)?),
            None => material::winning_capture(&self.position)?,
        };
        let is_won_anyway = capture.to() == self.played.to()
            || material::gains(&self.position, self.played, gain - PAWN, 1);
        (!is_won_anyway).then_some((capture, gain))
    }

    /// What takes more than one move to show: a fork, or any other way in which material goes.
    fn deeper(&self, next: &Position) -> Option<Explanation> {
        let (here, first) = (&self.position, self.best.first().copied());
        if self.refutation.is_empty() {
            let allowed = material::winning_fork(next).map(|fork| allowed_fork(next, fork));
            let missed = || material::winning_fork(here).filter(|&(mv, _)| mv != self.played);
            return allowed.or_else(|| Some(missed_fork(here, missed()?)));
        }
        // If the move takes back the piece that the better move does, that is no gain of either.
        let taken = here.captured(self.played).map_or(0, exchange::value);
        let takes_back = taken > 0
            && first.is_some_and(|best| {
                best.to() == self.played.to() && exchange::gain(here, best) >= taken
            });
        let line = [&[self.played], &self.refutation[..]].concat();
        let lost = Outcome::of(here, &line, usize::from(takes_back));
        let missed = first.map(|_| Outcome::of(here, &self.best, usize::from(takes_back)));
        let swing = missed.as_ref().map_or(0, |missed| missed.net) - lost.net;
        // Material that goes whatever is played explains nothing.
        let explains = |change: i32| change >= PAWN && swing >= PAWN && 2 * swing >= change;

        let missed = missed.filter(|missed| explains(missed.net) && missed.net > -lost.net);
        if let Some((missed, best)) = missed.zip(first) {
            if let Some(targets) = threats::fork(here, best).filter(|_| missed.net >= PIECE) {
                return Some(missed_fork(here, (best, targets)));
            }
            let deed =
                missed.spoils().map_or("promotes a pawn".into(), |spoils| format!("wins {spoils}"));
            let sentence = format!("The engine {deed} with {}.", numbered(here, &missed.moves));
            return because(Reason::MissedMaterial, sentence, Bitboard::EMPTY);
        }
        let reply = *lost.moves.get(1).filter(|_| explains(-lost.net))?;
        if let Some(targets) = threats::fork(next, reply).filter(|_| -lost.net >= PIECE) {
            return Some(allowed_fork(next, (reply, targets)));
        }
        let deed =
            lost.spoils().map_or("lets a pawn promote".into(), |spoils| format!("loses {spoils}"));
        let sentence =
            format!("It {deed} in the engine's line: {}.", numbered(next, &lost.moves[1..]));
        because(
            if -lost.net >= PIECE { Reason::LostMaterial } else { Reason::LostPawn },
            sentence,
            Bitboard::EMPTY,
        )
    }
}

fn allowed_mate(next: &Position, mate: Mate) -> Option<Explanation> {
    let sentence = match (mate.length, mate.first.map(|mv| San::with_suffix(next, mv))) {
        (Some(1), Some(first)) => format!("It allows mate at once, by {first}."),
        (_, Some(first)) => format!("It allows {}, starting with {first}.", mate.name()),
        (_, None) => format!("It allows {}.", mate.name()),
    };
    because(Reason::AllowedMate, sentence, Bitboard::EMPTY)
}

fn allowed_fork(next: &Position, (mv, squares): (Move, Bitboard)) -> Explanation {
    let sentence =
        format!("It allows {}, which forks {}.", San::with_suffix(next, mv), names(next, squares));
    Explanation { reason: Reason::AllowedFork, sentence, squares }
}

fn missed_fork(here: &Position, (mv, squares): (Move, Bitboard)) -> Explanation {
    let sentence =
        format!("{} would have forked {}.", San::with_suffix(here, mv), names(here, squares));
    Explanation { reason: Reason::MissedFork, sentence, squares }
}

fn victim(position: &Position, capture: Move) -> String {
    format!("the {} on {}", position.captured(capture).unwrap_or(Role::Pawn), capture.to())
}

fn names(position: &Position, squares: Bitboard) -> String {
    let mut roles: Vec<Role> =
        squares.into_iter().filter_map(|square| position.role_at(square)).collect();
    roles.sort_by(|a, b| b.cmp(a));
    match roles[..] {
        [one, other] if one == other => format!("both {one}s"),
        _ => listed(roles.iter().map(Role::to_string).collect()),
    }
}
