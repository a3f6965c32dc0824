//! Reads a move as the learner dragged or typed it, and says why if the rules refuse it.

use plylab_rules::{
    Bitboard, CastlingSide, Color, Move, Piece, Position, Role, San, SanError, Square, UciMove,
    attacks,
};

use crate::error::{Answer, Refusal};
use crate::view::piece_on;

const HOW_TO_TYPE: &str = "Type a move like e4, Nf3 or O-O, or its two squares, like g1f3.";

pub(crate) fn read(position: &Position, text: &str) -> Answer<Move> {
    let is_noise = |c: char| c.is_whitespace() || "-=+#!?".contains(c);
    let text: String = text.chars().filter(|&c| !is_noise(c)).collect();
    let found = match text.to_lowercase().parse::<UciMove>() {
        Ok(squares) => squares.to_move(position).map_err(|_| why_not(position, squares)),
        Err(_) => read_san(position, &text),
    };
    found.map_err(Refusal::not_allowed)
}

fn read_san(position: &Position, text: &str) -> Result<Move, String> {
    let readings: Vec<San> = spellings(text).iter().filter_map(|text| text.parse().ok()).collect();
    if let Some(mv) = readings.iter().find_map(|san| san.to_move(position).ok()) {
        return Ok(mv);
    }
    let &san = readings.first().ok_or(HOW_TO_TYPE)?;
    let (role, origins, to, promotion, capture) = match (san, san.to_move(position)) {
        (_, Err(error @ SanError::Ambiguous(..))) => {
            return Err(format!("{error}: type both squares."));
        }
        (San::Castle(side), _) => return Err(why_not_castle(position, side)),
        (San::Normal { role, file, rank, to, promotion, capture }, _) => {
            let origins = file.map_or(Bitboard::FULL, Bitboard::file)
                & rank.map_or(Bitboard::FULL, Bitboard::rank);
            (role, origins, to, promotion, capture)
        }
    };
    let piece = role.of(position.turn());
    let mut pieces = position.pieces(piece.color, role) & origins;
    // The lessons write a move as a letter and a square, so `d5` may take and `Kg1` may castle.
    let is_capture = position.by_color(!piece.color).contains(to)
        || (role == Role::Pawn && pawn_beyond(position, to).is_some());
    if role == Role::Pawn && origins == Bitboard::FULL && !capture {
        let takers = pieces & attacks::pawn(!piece.color, to);
        pieces =
            if is_capture && takers.any() { takers } else { pieces & Bitboard::file(to.file()) };
    }
    let squares = |from| UciMove { from, to, promotion };
    let legal: Vec<Move> =
        pieces.into_iter().filter_map(|from| squares(from).to_move(position).ok()).collect();
    match legal[..] {
        [] => {}
        _ if capture && !is_capture => return Err(format!("There is nothing to take on {to}.")),
        [mv] => return Ok(mv),
        _ => return Err(format!("Two {role}s can take on {to}: type both squares.")),
    }
    // The piece that was meant is the one that comes closest to making the move.
    let misses = |from, occupied| !attacks::of(piece, from, occupied).contains(to);
    let meant = pieces.into_iter().min_by_key(|&from| {
        (misses(from, position.occupied()), misses(from, Bitboard::EMPTY), from.distance(to))
    });
    let none = || format!("You have no {role} that could go to {to}.");
    Err(meant.map_or_else(none, |from| why_not(position, squares(from))))
}

/// The SAN that `text` may stand for, whatever its case. `bc4` is first a pawn's move.
fn spellings(text: &str) -> Vec<String> {
    let mut lower = text.to_lowercase();
    match lower.replace('0', "o").as_str() {
        "oo" => return vec!["O-O".into()],
        "ooo" => return vec!["O-O-O".into()],
        _ => {}
    }
    if let Some(letter) = lower.chars().next_back().filter(char::is_ascii_alphabetic) {
        lower.pop();
        lower.extend(['=', letter.to_ascii_uppercase()]);
    }
    let mut capital = lower.clone();
    if let Some(first) = capital.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if text.starts_with('B') { vec![capital, lower] } else { vec![lower, capital] }
}

/// The first reason against a move that is known to be illegal.
fn why_not(position: &Position, mv: UciMove) -> String {
    let (UciMove { from, to, .. }, us) = (mv, position.turn());
    let piece = match position.piece_at(from) {
        None => return format!("There is no piece on {from}."),
        Some(piece) if piece.color != us => {
            return format!("The {} is not yours.", piece_on(position, from));
        }
        Some(piece) => piece,
    };
    let is_towards = |rook| CastlingSide::of(from, rook) == CastlingSide::of(from, to);
    if piece.role == Role::King
        && to.rank() == from.rank()
        && from.distance(to) > 1
        && rooks_at_home(position).into_iter().any(is_towards)
    {
        return why_not_castle(position, CastlingSide::of(from, to));
    }
    let way = match piece.role {
        Role::Pawn => pawn_obstacle(position, from, to),
        _ => obstacle(position, piece, from, to),
    };
    let own = || format!("Your own {} is in the way.", piece_on(position, to));
    let is_late = piece.role == Role::Pawn
        && is_en_passant(position, from, to)
        && position.en_passant() != Some(to);
    let late = "You may take en passant only at once, just after that pawn has gone two squares.";
    let reason = (way.or_else(|| position.by_color(us).contains(to).then(own)))
        .or_else(|| danger(position, piece.role, from, to))
        .or_else(|| is_late.then(|| late.into()));
    reason.unwrap_or_else(|| match mv.promotion {
        None => format!("Say what the pawn becomes, as in {from}{to}q for a queen."),
        Some(_) => "Only a pawn that reaches the last rank is promoted.".into(),
    })
}

fn obstacle(position: &Position, piece: Piece, from: Square, to: Square) -> Option<String> {
    if attacks::of(piece, from, Bitboard::EMPTY).contains(to) {
        let blocker = (attacks::between(from, to) & position.occupied()).first()?;
        return Some(format!(
            "A {} cannot jump over the {}.",
            piece.role,
            piece_on(position, blocker)
        ));
    }
    let how = match piece.role {
        Role::Knight => "in an L: two squares one way, then one to the side",
        Role::Bishop => "only along diagonals",
        Role::Rook => "only along ranks and files",
        Role::Queen => "only along ranks, files and diagonals",
        _ => "one square at a time",
    };
    Some(format!("A {} moves {how}.", piece.role))
}

fn pawn_obstacle(position: &Position, from: Square, to: Square) -> Option<String> {
    let us = position.turn();
    let rank = |square: Square| i32::from(square.relative(us).rank());
    let reason = if attacks::pawn(us, from).contains(to) {
        if position.occupied().contains(to) || is_en_passant(position, from, to) {
            return None;
        }
        "A pawn goes diagonally only to take a piece."
    } else {
        let is_blocked = ((attacks::between(from, to) | to.bit()) & position.occupied()).any();
        match (from.file() == to.file(), rank(to) - rank(from)) {
            (_, ..=0) => "A pawn never moves backwards or sideways.",
            (false, _) => "A pawn moves straight ahead, and takes one square diagonally.",
            (_, 3..) => "A pawn moves one square, or two on its first move.",
            (_, 2) if rank(from) != 1 => "A pawn may go two squares only on its first move.",
            _ if is_blocked => "The pawn is blocked: it cannot take or jump straight ahead.",
            _ => return None,
        }
    };
    Some(reason.into())
}

/// The enemy pawn that stands as if it had just passed over `square`.
fn pawn_beyond(position: &Position, square: Square) -> Option<Square> {
    let us = position.turn();
    let is_behind = square.relative(us).rank() == 5 && !position.occupied().contains(square);
    is_behind
        .then(|| square.forward(!us))
        .filter(|&pawn| position.pieces(!us, Role::Pawn).contains(pawn))
}

/// Whether a pawn's move has the shape of a capture en passant, in time or not.
fn is_en_passant(position: &Position, from: Square, to: Square) -> bool {
    from.file() != to.file() && pawn_beyond(position, to).is_some()
}

/// The rooks in their own corners, if the king of the side to move is on his first square.
pub(crate) fn rooks_at_home(position: &Position) -> Bitboard {
    let us = position.turn();
    let corners = [Square::A1, Square::H1].map(|corner| corner.relative(us));
    let is_at_home = position.king(us) == Square::E1.relative(us);
    position.pieces(us, Role::Rook)
        & corners.into_iter().filter(|_| is_at_home).collect::<Bitboard>()
}

/// What would attack the king after the move.
fn danger(position: &Position, role: Role, from: Square, to: Square) -> Option<String> {
    let us = position.turn();
    let taken =
        if role == Role::Pawn && is_en_passant(position, from, to) { to.forward(!us) } else { to };
    let occupied = (position.occupied() & !from.bit() & !taken.bit()) | to.bit();
    let king = if role == Role::King { to } else { position.king(us) };
    let square =
        (position.attackers(king, occupied) & position.by_color(!us) & !taken.bit()).first()?;
    let attacker = piece_on(position, square);
    Some(match (role, position.checkers().contains(square)) {
        (Role::King, _) => format!("Your king would be in check there, from the {attacker}."),
        (_, true) => {
            format!("Your king is in check from the {attacker}, and that does not stop it.")
        }
        _ if taken != to => format!("Taking en passant would expose your king to the {attacker}."),
        (_, false) => {
            format!("Your {role} is pinned: moving it would expose your king to the {attacker}.")
        }
    })
}

fn why_not_castle(position: &Position, side: CastlingSide) -> String {
    let us: Color = position.turn();
    let king = position.king(us);
    let rooks = position.castling_rooks() & position.by_color(us);
    let is_attacked =
        |square| (position.attackers(square, position.occupied()) & position.by_color(!us)).any();
    let reason = match rooks.into_iter().find(|&rook| CastlingSide::of(king, rook) == side) {
        None => "it takes a king and a rook that have never moved",
        Some(rook) if (attacks::between(king, rook) & position.occupied()).any() => {
            "the squares between king and rook must be empty"
        }
        _ if position.is_check() => "your king is in check",
        _ if is_attacked(side.rook_to(us)) => "your king would pass through check",
        _ if is_attacked(side.king_to(us)) => "your king would end in check",
        _ => return "To castle, move the king exactly two squares towards the rook.".into(),
    };
    format!("You cannot castle: {reason}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::uci;

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

    fn answer(fen: &str, text: &str) -> String {
        read(&fen.parse().unwrap(), text).map_or_else(|refusal| refusal.message, uci)
    }

    #[test]
    fn moves_are_read_as_people_type_them() {
        let fen = "4k3/P7/8/8/2p5/1P6/8/4KB1R w K -";
        for (text, expected) in [
            ("bxc4", "b3c4"),
            ("Bxc4", "f1c4"),
            ("bd3", "f1d3"),
            (" H1-H8 ", "h1h8"),
            ("rh8+", "h1h8"),
            ("a8n", "a7a8n"),
            ("a8=R", "a7a8r"),
        ] {
            assert_eq!(answer(fen, text), expected);
        }
        assert_eq!(answer("4k3/8/8/8/8/8/8/R3K3 w Q -", "0-0-0"), "e1c1");
        for (fen, text, expected) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - -", "d5", "e4d5"),
            ("4k3/8/8/3p4/3PP3/8/8/4K3 w - -", "d5", "e4d5"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "d6", "e5d6"),
            ("3rk3/2P5/8/8/8/8/8/4K3 w - -", "d8q", "c7d8q"),
            ("4k3/8/8/8/8/8/8/R3K2R w KQ -", "Kg1", "e1g1"),
            ("r3k2r/8/8/8/8/8/8/4K3 b kq -", "kc8", "e8c8"),
        ] {
            assert_eq!(answer(fen, text), expected);
        }
    }

    #[test]
    fn an_illegal_move_says_why() {
        for (fen, text, reason) in [
            ("4kr2/8/8/8/8/8/8/4K2R w K -", "e1g1", "would pass through check"),
            ("4k1r1/8/8/8/8/8/8/4K2R w K -", "O-O", "would end in check"),
            ("k3r3/8/8/8/8/8/8/4K2R w K -", "O-O", "your king is in check"),
            ("k7/8/8/8/8/8/8/4K2R w - -", "O-O", "never moved"),
            ("k3r3/8/8/8/8/8/4N3/4K3 w - -", "Nc3", "pinned"),
            ("k3r3/8/8/8/8/8/P7/4K3 w - -", "a3", "in check from the rook on e8"),
            ("k3r3/8/8/8/8/8/4K3/8 w - -", "Ke1", "in check there"),
            ("k7/4P3/8/8/8/8/8/4K3 w - -", "e8", "what the pawn becomes"),
            ("4k3/8/8/8/8/8/4K3/R6R w - -", "Rd1", "ambiguous"),
            ("4k3/8/8/3p4/2P1P3/8/8/4K3 w - -", "d5", "Two pawns can take on d5"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - -", "e5d6", "en passant only at once"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - -", "exd6", "en passant only at once"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - -", "d6", "en passant only at once"),
            (
                "4k3/8/8/K2pP2r/8/8/8/8 w - d6",
                "exd6",
                "en passant would expose your king to the rook",
            ),
            ("k3r3/8/8/3p4/4P3/8/8/4K3 w - -", "d5", "Your pawn is pinned"),
            ("7k/8/8/8/8/8/8/4K3 w - -", "e1g1", "A king moves one square at a time"),
            ("7k/8/8/8/8/8/8/4K3 w - -", "Kc1", "A king moves one square at a time"),
            ("k7/8/8/8/8/8/8/4K2R w - -", "e1h1", "never moved"),
            (START, "Kg1", "must be empty"),
            (START, "g1g2", "in an L"),
            (START, "Ne2", "Your own pawn on e2"),
            (START, "O-O", "must be empty"),
            (START, "Bc4", "cannot jump over the pawn on e2"),
            (START, "e5", "two on its first move"),
            (START, "e2d3", "only to take"),
            (START, "Nxf3", "nothing to take"),
            (START, "g1g3", "in an L"),
            (START, "e7e5", "not yours"),
            (START, "é", "Type a move"),
            (START, "", "Type a move"),
        ] {
            assert!(answer(fen, text).contains(reason), "{text}: {}", answer(fen, text));
        }
    }
}
