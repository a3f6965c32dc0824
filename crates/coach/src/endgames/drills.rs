//! The drills: the idea of each, and its start positions. The learner has White.

use plylab_endgames::{Tables, Verdict};
use plylab_rules::{Bitboard, Color, Move, Piece, Position, Role, Square};
use plylab_stats::Rng;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Goal {
    Mate,
    /// To make a queen that survives the reply.
    Promote,
    Draw,
}

#[derive(Serialize)]
pub(crate) struct Drill {
    pub(super) id: &'static str,
    pub(crate) title: &'static str,
    pub(crate) icon: &'static str,
    idea: &'static str,
    pub(super) goal: Goal,
    #[serde(skip)]
    start: Start,
}

enum Start {
    /// These pieces anywhere, if the test passes.
    Scattered(&'static str, fn(&Position, &Tables) -> bool),
    /// A textbook position, on one of several files.
    Textbook(fn(&mut Rng) -> [(char, Square); 5]),
}

pub(super) static DRILLS: [Drill; 10] = [
    Drill {
        id: "two-rooks",
        title: "Two rooks",
        icon: "white-rook",
        idea: "Climb a ladder. One rook guards a rank, so that the king cannot come back, and the other checks on the next. Then they swap jobs, until the king runs out of board. When he comes near a rook, slide it to the far side.",
        goal: Goal::Mate,
        start: Start::Scattered("KRRk", is_a_long_mate),
    },
    Drill {
        id: "queen",
        title: "Queen",
        icon: "white-queen",
        idea: "Keep the queen a knight's move from the king, and follow him as his box shrinks. Once he is on the edge, stop: leave him two squares, or it is stalemate. Walk your own king up, and mate.",
        goal: Goal::Mate,
        start: Start::Scattered("KQk", is_a_long_mate),
    },
    Drill {
        id: "rook",
        title: "Rook",
        icon: "white-rook",
        idea: "Fence the king in with the rook, and bring your own king up. When the kings face each other, a check drives him back a rank; on the edge, it is mate. If they do not, wait with the rook until he steps opposite your king.",
        goal: Goal::Mate,
        start: Start::Scattered("KRk", is_a_long_mate),
    },
    Drill {
        id: "square",
        title: "Pawn: the square",
        icon: "black-pawn",
        idea: "Picture a square with one side from the pawn to where it promotes. If your king can step into that square and the other king is far away, he catches the pawn. It shrinks with each push, so go diagonally and waste no move.",
        goal: Goal::Draw,
        start: Start::Scattered("Kkp", is_a_race),
    },
    Drill {
        id: "opposition",
        title: "Pawn: the opposition",
        icon: "white-pawn",
        idea: "Lead with the king, not the pawn. Face the other king with one square between you, and he must give way: you have the opposition. When he steps aside, go forward on the other side. Promote, and mate.",
        goal: Goal::Mate,
        start: Start::Scattered("KPk", is_won_by_opposition),
    },
    Drill {
        id: "hold",
        title: "Pawn: holding the draw",
        icon: "white-king",
        idea: "Stay in front of the pawn. When the other king steps forward, face him. When you must give way, go straight back, so that you can face him again on either side. It ends in stalemate, or the pawn falls.",
        goal: Goal::Draw,
        start: Start::Scattered("Kkp", is_held_by_one_move),
    },
    Drill {
        id: "queen-pawn",
        title: "Queen against a pawn",
        icon: "black-pawn",
        idea: "Come closer with checks, until the king has to stand in front of his pawn. That blocks it for one move, which you use to bring your king a step nearer. Repeat, win the pawn, and mate.",
        goal: Goal::Mate,
        start: Start::Scattered("KQkp", is_about_to_promote),
    },
    Drill {
        id: "two-bishops",
        title: "Two bishops",
        icon: "white-bishop",
        idea: "Side by side, the bishops make a wall that the king cannot cross. Push him to the edge with your king's help, then along it to a corner. Put your king a knight's move from that corner, check him into it, and mate with the other bishop. Beware of stalemate.",
        goal: Goal::Mate,
        start: Start::Scattered("KBBk", is_a_long_mate),
    },
    Drill {
        id: "lucena",
        title: "Lucena: the bridge",
        icon: "white-rook",
        idea: "Your king is stuck in front of his pawn, and would be checked for ever if he came out. Check the other king a file further away, and lift your rook to the fourth rank. Then walk out, and block the last check with the rook.",
        goal: Goal::Promote,
        start: Start::Textbook(lucena),
    },
    Drill {
        id: "philidor",
        title: "Philidor: the third rank",
        icon: "black-rook",
        idea: "Keep your king in front of the pawn and your rook on your third rank, so that the other king cannot advance. Once the pawn steps onto that rank, he has no shelter: take the rook to the far end, and check from behind.",
        goal: Goal::Draw,
        start: Start::Textbook(philidor),
    },
];

impl Drill {
    /// A fresh position, with White to move.
    pub(super) fn start(&self, tables: &Tables, rng: &mut Rng) -> Position {
        loop {
            let position =
                match self.start {
                    Start::Scattered(letters, suits) => {
                        let scatter = |letter| (letter, Square::from_index(rng.index(64)));
                        set_up(letters.chars().map(scatter))
                            .filter(|position| !position.is_check() && suits(position, tables))
                    }
                    Start::Textbook(pieces) => {
                        let mirror = if rng.chance(0.5) { 7 } else { 0 };
                        set_up(pieces(rng).map(|(letter, at)| {
                            (letter, Square::new(at.file() ^ mirror, at.rank()))
                        }))
                    }
                };
            if let Some(position) = position {
                return position;
            }
        }
    }
}

fn set_up(pieces: impl IntoIterator<Item = (char, Square)>) -> Option<Position> {
    let pieces =
        pieces.into_iter().filter_map(|(letter, at)| Some((Piece::from_letter(letter)?, at)));
    Position::from_pieces(Color::White, pieces)
}

fn pawn(position: &Position) -> Square {
    position.by_role(Role::Pawn).first().unwrap_or(Square::A1)
}

fn is_on_edge(square: Square) -> bool {
    (Bitboard::BACK_RANKS | Bitboard::file(0) | Bitboard::file(7)).contains(square)
}

/// The moves that keep the best result, be it a win or a draw.
fn sound_moves(position: &Position, tables: &Tables) -> Vec<Move> {
    let result = |verdict: Verdict| verdict.cmp(&Verdict::Draw);
    let best = tables.probe(position).map(result);
    let moves = tables.moves(position).unwrap_or_default().into_iter();
    moves.filter(|&(_, verdict)| Some(result(verdict)) == best).map(|(mv, _)| mv).collect()
}

fn is_a_long_mate(position: &Position, tables: &Tables) -> bool {
    let king = position.king(Color::Black);
    let is_clear = position.by_color(Color::White).into_iter().all(|at| at.distance(king) > 1);
    is_clear && !is_on_edge(king) && matches!(tables.probe(position), Some(Verdict::Win(5..)))
}

/// White's king is one step outside the square, and Black's is too far back to help.
fn is_a_race(position: &Position, tables: &Tables) -> bool {
    let (pawn, king) = (pawn(position), position.king(Color::White));
    (3..=5).contains(&pawn.rank())
        && king.file().abs_diff(pawn.file()) == pawn.rank() + 1
        && position.king(Color::Black).distance(pawn) > pawn.rank()
        && tables.probe(position) == Some(Verdict::Draw)
}

fn is_won_by_opposition(position: &Position, tables: &Tables) -> bool {
    let theirs = position.king(Color::Black);
    let faces = |to: Square| to.file() == theirs.file() && to.rank() + 2 == theirs.rank();
    matches!(tables.probe(position), Some(Verdict::Win(_)))
        && matches!(sound_moves(position, tables)[..], [mv] if position.mover(mv) == Role::King && faces(mv.to()))
}

fn is_held_by_one_move(position: &Position, tables: &Tables) -> bool {
    let (pawn, king) = (pawn(position), position.king(Color::White));
    let is_blockade = king.rank() < pawn.rank() && king.file().abs_diff(pawn.file()) <= 1;
    is_blockade
        && !is_on_edge(pawn)
        && pawn.rank() >= 3
        && position.king(Color::Black).distance(pawn) == 1
        && tables.probe(position) == Some(Verdict::Draw)
        && sound_moves(position, tables).len() == 1
}

/// A knight's or centre pawn: against the others, the queen often cannot win.
fn is_about_to_promote(position: &Position, tables: &Tables) -> bool {
    let (pawn, king) = (pawn(position), position.king(Color::Black));
    [Square::B2, Square::D2, Square::E2, Square::G2].contains(&pawn)
        && king.distance(pawn) == 1
        && king.rank() == 1
        && position.by_color(Color::White).into_iter().all(|at| at.rank() >= 5)
        && matches!(tables.probe(position), Some(Verdict::Win(10..)))
}

fn lucena(rng: &mut Rng) -> [(char, Square); 5] {
    let (file, rank) = (1 + rng.below(3) as u8, 1 + rng.below(2) as u8);
    [
        ('K', Square::new(file, 7)),
        ('P', Square::new(file, 6)),
        ('R', Square::new(file + 1, 0)),
        ('k', Square::new(file + 2, 7)),
        ('r', Square::new(file - 1, rank)),
    ]
}

fn philidor(rng: &mut Rng) -> [(char, Square); 5] {
    let (file, rank) = (3 + rng.below(2) as u8, 5 + rng.below(3) as u8);
    [
        ('K', Square::new(file, 0)),
        ('R', Square::new(rng.below(2) as u8, rank)),
        ('k', Square::new(file + 1, 3)),
        ('p', Square::new(file, 3)),
        ('r', Square::H2),
    ]
}
