//! Why a good move is good, in a sentence.

use plylab_engine::Line;
use plylab_rules::{Bitboard, Move, MoveKind, Position, Role, Square};
use plylab_tactics::{exchange, themes, threats};

use crate::view::{piece_on, san};

const CENTRE: [Square; 4] = [Square::D4, Square::E4, Square::D5, Square::E5];

/// The first move of `line`, and the plainest true thing that speaks for it.
pub(crate) fn reason(position: &Position, line: &Line) -> String {
    let mv = line.moves[0];
    let why = match line.score.mate_in() {
        Some(1) => "is checkmate".into(),
        Some(moves @ 2..) => format!("starts a mate in {moves} that cannot be stopped"),
        _ => winning(position, mv)
            .or_else(|| saving(position, mv))
            .or_else(|| pressing(position, mv))
            .unwrap_or_else(|| building(position, mv)),
    };
    format!("{} {why}.", san(position, mv))
}

fn winning(position: &Position, mv: Move) -> Option<String> {
    if let Some(role) = mv.promotion() {
        return Some(format!("turns your pawn into a {role}"));
    }
    let gain = exchange::gain(position, mv);
    if let Some(victim) = position.captured(mv).filter(|_| gain > 0) {
        return Some(if gain >= exchange::value(victim) {
            format!("wins the {victim}")
        } else {
            format!("takes the {victim}, which is worth more than you can lose in return")
        });
    }
    let after = position.after(mv);
    let names = |squares: Bitboard| -> Vec<String> {
        squares.into_iter().map(|at| piece_on(&after, at)).collect()
    };
    if let Some(targets) = threats::fork(position, mv) {
        return Some(format!(
            "is a fork: it attacks the {} at once",
            names(targets).join(" and the ")
        ));
    }
    let (front, behind) = themes::skewer(position, mv).filter(|_| gain >= 0)?;
    Some(format!(
        "attacks the {}, with the {} behind it",
        piece_on(&after, front),
        piece_on(&after, behind)
    ))
}

fn saving(position: &Position, mv: Move) -> Option<String> {
    let Some(passed) = position.after_null_move() else {
        return Some("is the best way out of check".into());
    };
    let after = position.after(mv);
    if threats::mate_in_one(&passed).is_some() && threats::mate_in_one(&after).is_none() {
        return Some("stops the mate that your opponent threatens".into());
    }
    let (threat, _) = threats::best_capture(&passed)?;
    let (victim, hanging) = (threat.to(), threats::hanging(&after));
    let now = if mv.from() == victim { mv.to() } else { victim };
    (!hanging.contains(now) && !after.is_check())
        .then(|| format!("saves your {}, which is under attack", piece_on(position, victim)))
}

fn pressing(position: &Position, mv: Move) -> Option<String> {
    if let Some(victim) = position.captured(mv) {
        return Some(format!("trades your {} for the {victim}", position.mover(mv)));
    }
    let Some(again) = position.after(mv).after_null_move() else {
        return Some("gives check, so your opponent has to answer it".into());
    };
    if threats::mate_in_one(&again).is_some() {
        return Some("threatens mate".into());
    }
    let target = (threats::hanging(&again) & !threats::hanging(position)).first()?;
    Some(format!("threatens to win the {}", piece_on(&again, target)))
}

fn building(position: &Position, mv: Move) -> String {
    let is_at_home = mv.from().relative(position.turn()).rank() == 0;
    match position.mover(mv) {
        _ if mv.kind() == MoveKind::Castle => {
            "castles: the king gets to safety, and a rook comes out".into()
        }
        Role::Pawn if CENTRE.contains(&mv.to()) => "puts a pawn in the centre".into(),
        Role::Pawn if mv.to().relative(position.turn()).rank() > 4 => {
            "brings a pawn closer to promotion".into()
        }
        Role::Pawn => "gains space with a pawn".into(),
        role @ (Role::Knight | Role::Bishop) if is_at_home => {
            format!("brings your {role} into play")
        }
        role => format!("finds your {role} a better square"),
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::{Engine, Limits};
    use plylab_rules::{Game, Variant};

    use super::*;

    #[test]
    fn a_hint_names_what_the_move_does() {
        for (fen, expected) in [
            ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8# is checkmate."),
            ("4k3/p7/8/3n4/8/8/P7/3RK3 w - -", "Rxd5 wins the knight."),
            (
                "r3k3/7p/8/3N4/8/8/6PP/4K3 w - -",
                "Nc7+ is a fork: it attacks the rook on a8 and the king on e8 at once.",
            ),
        ] {
            let game = Game::new(fen.parse().unwrap(), Variant::Standard);
            let found = Engine::default().search(&game, &Limits::default().depth(6));
            assert_eq!(reason(game.position(), found.best().unwrap()), expected);
        }
    }
}
