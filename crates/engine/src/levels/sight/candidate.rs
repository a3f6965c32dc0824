//! What is seen in one move.

use plylab_rules::{Bitboard, CastlingSide, Move, MoveKind, Position, Role, Square, attacks};
use plylab_tactics::exchange;

use super::scene::{Scene, reach, role_or_none, room};
use crate::levels::{
    glance,
    inputs::{Input, MOVE_INPUTS, MoveRows, class, swing},
};

const REACH_STEPS: [u32; 5] = [1, 3, 5, 8, 12];

pub(super) struct Candidate<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) mv: Move,
    pub(super) role: usize,
    /// Where the piece lands; in castling, the king.
    pub(super) to: Square,
    pub(super) after: Position,
    /// What the piece attacks before and after the move.
    pub(super) reach: [Bitboard; 2],
    /// For how many turns in a row the move was passed over.
    pub(super) waited: usize,
    exchange: i32,
    replies: u32,
    /// The balance after the shallow search.
    pub(super) score: i32,
}

pub(super) struct Answers(pub(super) MoveRows);

impl Answers {
    pub(super) fn set(&mut self, input: Input, answer: usize) {
        self.0[input as usize - Input::To as usize] = input.row(answer);
    }
}

impl<'a> Candidate<'a> {
    pub(super) fn new(scene: &'a Scene<'a>, mv: Move) -> Self {
        let (position, after) = (scene.position, scene.position.after(mv));
        let castling = mv.castling_side();
        let to = castling.map_or(mv.to(), |side| side.king_to(scene.us));
        let replies = after.count_moves();
        let is_stalemate = replies == 0 && !after.is_check();
        let was_there =
            |then: &&Position| then.is_legal(mv) && then.captured(mv) == position.captured(mv);
        Self {
            scene,
            mv,
            role: position.mover(mv).index(),
            to,
            reach: [reach(position, mv.from()), reach(&after, to)],
            waited: scene.turns.iter().take_while(was_there).count(),
            exchange: if castling.is_some() { 0 } else { exchange::gain(position, mv) },
            replies,
            score: if is_stalemate { 0 } else { glance::after_move(&after) },
            after,
        }
    }

    /// `best` is the score of the best move.
    pub(super) fn answers(&self, best: i32) -> Answers {
        let mut answers = Answers([0; MOVE_INPUTS]);
        answers.set(Input::Outcome, swing(self.score - self.scene.balance));
        answers.set(Input::Regret, swing(best - self.score));
        self.shape(&mut answers);
        let loose = self.safety(&mut answers);
        self.aggression(&mut answers);
        self.king_hunt(&mut answers);
        self.attention(&mut answers);
        self.story(loose, &mut answers);
        self.teamwork(&mut answers);
        answers
    }

    pub(super) fn captures(&self) -> usize {
        usize::from(self.scene.position.captured(self.mv).is_some())
    }

    fn is_safe(&self) -> usize {
        usize::from(self.exchange >= 0)
    }

    /// Which piece goes where.
    fn shape(&self, answers: &mut Answers) {
        let (scene, role, from, to) = (self.scene, self.role, self.mv.from(), self.to);
        let (position, us) = (scene.position, scene.us);
        let rank = |square: Square| square.relative(us).rank();
        let from_edge = |square: Square| square.file().min(7 - square.file());
        let direction = trend(rank(from), rank(to)) * 3 + trend(from_edge(from), from_edge(to));
        answers.set(Input::To, role * 64 + scene.index(to));
        answers.set(Input::From, role * 64 + scene.index(from));
        answers.set(Input::Direction, role * 9 + direction);
        answers.set(Input::Distance, role * 8 + usize::from(from.distance(to)));
        answers.set(Input::Capture, role * 7 + role_or_none(position.captured(self.mv)));
        let kind = match (self.mv.promotion(), self.mv.castling_side()) {
            (Some(Role::Queen), _) => 1,
            (Some(_), _) => 2,
            (_, Some(side)) => 3 + usize::from(side == CastlingSide::King),
            _ if self.mv.kind() == MoveKind::EnPassant => 5,
            _ => 0,
        };
        answers.set(Input::Kind, kind);
        for (input, reach) in [Input::ReachBefore, Input::ReachAfter].into_iter().zip(self.reach) {
            answers.set(
                input,
                role * 6 + class((reach & !position.by_color(us)).count(), &REACH_STEPS),
            );
        }

        let pawns = |color| self.after.pieces(color, Role::Pawn);
        let ahead = to.bit().front_span(us);
        let is_passed = ((ahead | ahead.west() | ahead.east()) & pawns(!us)).is_empty();
        let on_file =
            |color| usize::from((pawns(color) & Bitboard::file(to.file()) & !to.bit()).any());
        let is_pawn = role == Role::Pawn.index();
        let file =
            if is_pawn && is_passed { rank(to).into() } else { 8 + on_file(us) * 2 + on_file(!us) };
        answers.set(Input::File, file);
    }

    /// What the move saves, and what it leaves to be taken. It returns the pieces that then hang.
    fn safety(&self, answers: &mut Answers) -> Bitboard {
        let (scene, role, after) = (self.scene, self.role, &self.after);
        let (position, us) = (scene.position, scene.us);
        let sides = |position: &Position, square| {
            let all = position.attackers(square, position.occupied());
            (all & position.by_color(!us), all & position.by_color(us))
        };
        let (attackers, defenders) = sides(position, self.mv.from());
        let attacker = role_or_none(cheapest(position, attackers));
        answers.set(Input::Leaves, (role * 7 + attacker) * 2 + usize::from(defenders.any()));
        let (attackers, defenders) = sides(after, self.to);
        let attacker = role_or_none(cheapest(after, attackers));
        answers.set(Input::Lands, (role * 7 + attacker) * 3 + at_most(defenders, 2));
        answers.set(Input::Crowd, at_most(attackers, 3) * 4 + at_most(defenders, 3));
        answers.set(Input::Exchange, swing(self.exchange) * 2 + self.captures());

        let (mut loose, mut worst) = (Bitboard::EMPTY, None);
        after.each_noisy_move(|reply| {
            let gain = exchange::gain(after, reply);
            if gain > 0 {
                loose |= reply.to().bit();
                let rank = (gain, -exchange::value(after.mover(reply)), glance::name(reply));
                worst = worst.filter(|&(other, _)| other > rank).or(Some((rank, reply)));
            }
        });
        answers.set(Input::Loose, at_most(scene.hanging, 2) * 3 + at_most(loose, 2));
        let hangs = worst.map_or(swing(0) * 3, |((gain, ..), reply)| {
            let is_old = scene.hanging.contains(reply.to());
            swing(gain) * 3 + if reply.to() == self.to { 0 } else { 1 + usize::from(is_old) }
        });
        answers.set(Input::Hangs, hangs);
        let punisher = worst.map_or(6 * 4 * 2, |(_, reply)| {
            let [from, to] = [reply.from(), reply.to()].map(|square| square.relative(us));
            let distance = class(from.distance(to), &[2, 3, 5]);
            (after.mover(reply).index() * 4 + distance) * 2 + usize::from(to.rank() >= from.rank())
        });
        answers.set(Input::Punisher, punisher);

        let covered =
            self.reach[1] & !self.reach[0] & after.by_color(us) & !after.by_role(Role::King);
        let helped: Bitboard = covered.into_iter().filter(|&it| sides(after, it).0.any()).collect();
        let was_alone = helped.into_iter().any(|square| sides(position, square).1.is_empty());
        answers.set(
            Input::Defends,
            role_or_none(greatest(after, helped)) * 2 + usize::from(was_alone),
        );
        loose
    }

    /// What the move attacks.
    fn aggression(&self, answers: &mut Answers) {
        let (after, to) = (&self.after, self.to);
        let theirs = after.by_color(!self.scene.us);
        let threat = after
            .after_null_move()
            .map_or(0, |again| glance::score(&again) - glance::balance(&again));
        answers.set(Input::Threat, swing(threat) * 2 + self.is_safe());

        let attacked = self.reach[1] & theirs;
        let fresh = attacked & !self.reach[0] & !after.by_role(Role::King);
        let target = greatest(after, fresh);
        let is_free = target.is_some_and(|role| {
            let mut targets = (fresh & after.by_role(role)).into_iter();
            targets.any(|square| (after.attackers(square, after.occupied()) & theirs).is_empty())
        });
        answers
            .set(Input::Target, (self.role * 7 + role_or_none(target)) * 2 + usize::from(is_free));
        let pawns = after.by_role(Role::Pawn);
        answers
            .set(Input::Targets, at_most(attacked & !pawns, 2) * 3 + at_most(attacked & pawns, 2));

        let behind = |front: Bitboard| {
            let occupied = after.occupied() & !(front & self.reach[1]);
            let seen = after.piece_at(to).map(|piece| attacks::of(piece, to, occupied));
            greatest(after, seen.unwrap_or(Bitboard::EMPTY) & !self.reach[1] & theirs)
        };
        let through = match behind(theirs).filter(|&role| role != Role::Pawn) {
            Some(role) => role.index() * 2 + 1,
            None => role_or_none(behind(!theirs)) * 2,
        };
        answers.set(Input::Through, through);
    }

    /// What the move does to the opponent's king.
    fn king_hunt(&self, answers: &mut Answers) {
        let (scene, after, to) = (self.scene, &self.after, self.to);
        let (us, king) = (scene.us, after.king(!scene.us));
        let check = match (self.replies, after.is_check()) {
            (0, true) => 3,
            (0, false) => 4,
            (_, true) => 1 + usize::from(!after.checkers().contains(to)),
            (_, false) => 0,
        };
        answers.set(Input::Check, check * 2 + self.is_safe());
        answers.set(Input::Replies, class(self.replies, &[2, 3, 5, 10, 25]));
        answers.set(Input::NearKing, self.role * 8 + usize::from(to.distance(king)));
        let approach = trend(self.mv.from().distance(king), to.distance(king));
        answers.set(Input::Approach, approach * 8 + usize::from(to.distance(after.king(us))));

        let besieged = self.reach[1] & attacks::king(king);
        let is_shared = |&square: &Square| {
            (after.attackers(square, after.occupied()) & after.by_color(us)).many()
        };
        let shared = besieged.into_iter().filter(is_shared).collect();
        answers.set(Input::Siege, at_most(besieged, 3) * 3 + at_most(shared, 2));
        let mut flights = 0;
        after.each_move_between(king.bit(), attacks::king(king), |_| flights += 1);
        answers.set(Input::Flights, flights.min(5));
        let room = scene.room.map_or(6 * 3, |before| {
            let now = room(after, !us);
            class(now, &[3, 5, 9, 17, 30]) * 3 + trend(before, now)
        });
        answers.set(Input::Room, room);
    }

    /// Where the last moves have drawn the eye.
    fn attention(&self, answers: &mut Answers) {
        let (scene, from, to) = (self.scene, self.mv.from(), self.to);
        let near =
            |square: Square, mv: Option<Move>| mv.map_or(8, |mv| square.distance(mv.to()).into());
        let last = scene.last.map(|(mv, _)| mv);
        let was_capture = scene.last.is_some_and(|(_, captured)| captured.is_some());
        answers.set(Input::NearLast, near(to, last) * 2 + usize::from(was_capture));
        let answer = last.map_or(0, |last| {
            let menaced = reach(scene.position, last.to());
            usize::from(menaced.contains(from)) * 4
                + usize::from(menaced.contains(to)) * 2
                + usize::from(self.reach[1].contains(last.to()))
        });
        answers.set(Input::Answers, answer);

        answers.set(Input::NearOwn, near(to, scene.own[0]));
        let again = match scene.own {
            [Some(own), _] if own.to() == from => 1 + usize::from(own.from() == to),
            [_, Some(own)] if own.to() == from => 3,
            _ => 0,
        };
        answers.set(Input::Again, self.role * 4 + again);
        answers.set(Input::Stale, usize::from(self.waited > 0) * 2 + self.captures());
        let earlier = scene.game.repeatable_keys().iter().filter(|&&key| key == self.after.key());
        answers.set(Input::Repeats, earlier.count().min(2));
    }
}

/// 0 for a fall, 1 for no change and 2 for a rise.
fn trend<T: Ord>(before: T, after: T) -> usize {
    (after.cmp(&before) as isize + 1) as usize
}

pub(super) fn at_most(squares: Bitboard, most: usize) -> usize {
    (squares.count() as usize).min(most)
}

pub(super) fn cheapest(position: &Position, pieces: Bitboard) -> Option<Role> {
    Role::ALL.into_iter().find(|&role| (pieces & position.by_role(role)).any())
}

pub(super) fn greatest(position: &Position, pieces: Bitboard) -> Option<Role> {
    Role::ALL.into_iter().rfind(|&role| (pieces & position.by_role(role)).any())
}
