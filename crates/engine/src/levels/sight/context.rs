//! How a move fits in: with the moves before it, and with the pieces around it.

use plylab_rules::{Bitboard, Role, Square, attacks};

use super::{
    candidate::{Answers, Candidate, at_most, cheapest, greatest},
    scene::{reach, role_or_none, slider_reach},
};
use crate::levels::inputs::{Input, class};

impl Candidate<'_> {
    /// What the move carries on, and what it replies to. `loose` are the pieces that hang after it.
    pub(super) fn story(&self, loose: Bitboard, answers: &mut Answers) {
        let (scene, from, to) = (self.scene, self.mv.from(), self.to);
        let (position, us) = (scene.position, scene.us);
        let age = |square| scene.plies_on(square).map(|plies| class(plies, &[3, 5, 9, 17]));
        answers.set(Input::Age, self.role * 6 + age(from).unwrap_or(5));
        let victim = self.captures() * (1 + age(to).unwrap_or(2).min(2));
        answers.set(Input::Waited, self.waited * 4 + victim);

        let follow_up = scene.own[0].map_or(0, |own| {
            let covered = reach(position, own.to());
            let is_joint = (covered & self.reach[1] & position.by_color(!us)).any();
            let is_freed = (attacks::between(from, to) | to.bit()).contains(own.from());
            usize::from(covered.contains(to)) * 4
                + usize::from(is_joint) * 2
                + usize::from(is_freed)
        });
        answers.set(Input::FollowUp, follow_up * 2 + self.captures());

        let parry = scene.menaced.map_or(6 * 2 * 4, |square| {
            let reply = match scene.last {
                Some((last, _)) if last.to() == to => 0,
                _ if square == from => 1,
                _ => 2 + usize::from(loose.contains(square)),
            };
            let role = position.role_at(square).map_or(0, Role::index);
            (role * 2 + usize::from(scene.hanging.contains(square))) * 4 + reply
        });
        answers.set(Input::Parry, parry);

        let opposite = |square: Square| square.relative(us).relative(!us);
        let is_mirrored = position.piece_at(opposite(to)) == Some(position.mover(self.mv).of(!us));
        let is_copy = scene.last.is_some_and(|(last, _)| last.to() == opposite(to));
        answers.set(Input::Mirror, usize::from(is_mirrored) * (1 + usize::from(is_copy)));
    }

    /// What the move does for the mover's other pieces, and what they do for it.
    pub(super) fn teamwork(&self, answers: &mut Answers) {
        let (scene, after, from, to) = (self.scene, &self.after, self.mv.from(), self.to);
        let (position, us, role) = (scene.position, scene.us, self.role);
        let (ours, theirs) = (after.by_color(us), after.by_color(!us));
        let [before, now] =
            [(position, from), (after, to)].map(|(at, it)| slider_reach(at, us, it));
        let opened = class(now.count() as i32 - before.count() as i32, &[-3, -1, 0, 1, 2, 4]);
        answers
            .set(Input::Opens, opened * 7 + role_or_none(greatest(after, now & !before & theirs)));

        let attackers = |square| after.attackers(square, after.occupied());
        let left = self.reach[0] & !self.reach[1] & ours & !to.bit() & !after.by_role(Role::King);
        let left: Bitboard =
            left.into_iter().filter(|&it| (attackers(it) & theirs).any()).collect();
        let is_alone = left.into_iter().any(|square| (attackers(square) & ours).is_empty());
        answers
            .set(Input::Abandons, role_or_none(greatest(after, left)) * 2 + usize::from(is_alone));
        let backer = role_or_none(cheapest(after, attackers(to) & ours));
        answers.set(Input::Backer, (role * 7 + backer) * 2 + self.captures());

        let lifted = position.occupied() ^ from.bit();
        let xray = |square| position.attackers(square, lifted) & position.by_color(!us);
        let is_bared = |&square: &Square| {
            (xray(square) & !position.attackers(square, position.occupied())).any()
        };
        let behind = attacks::queen(from, lifted) & position.by_color(us);
        let shielded = greatest(position, behind.into_iter().filter(is_bared).collect());
        answers.set(Input::Shields, role_or_none(shielded) * 2 + usize::from(role == 0));

        let (pawns, their_pawns) = (after.pieces(us, Role::Pawn), after.pieces(!us, Role::Pawn));
        let kickers = attacks::pawn(us, to).forward(us) & their_pawns;
        let near = [
            (to.bit().west() | to.bit().east()) & pawns,
            kickers,
            to.bit().forward(us) & their_pawns,
        ];
        answers
            .set(Input::Pawns, near.iter().fold(role, |all, it| all * 2 + usize::from(it.any())));

        let king = after.king(!us);
        let across = usize::from(to.file().abs_diff(king.file()).min(4));
        let short = i32::from(king.relative(us).rank()) - i32::from(to.relative(us).rank());
        answers.set(Input::KingOffset, (role * 5 + across) * 8 + (short.clamp(-3, 4) + 3) as usize);
        let checking = attacks::of(position.mover(self.mv).of(!us), king, after.occupied());
        let checks = (self.reach[1] & checking & !ours).into_iter();
        let safe = checks.filter(|&it| (attackers(it) & theirs & !king.bit()).is_empty()).collect();
        answers.set(Input::NextChecks, role * 3 + at_most(safe, 2));
    }
}
