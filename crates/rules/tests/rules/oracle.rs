//! Seeded random games, compared with shakmaty after every move.

use plylab_rules::{Color, Ending, Fen, Game, Move, Position, San, Variant};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, san::SanPlus};

const GAMES: u64 = 300;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// A back rank with the king between the rooks, half empty so that castling comes up often.
    fn back_rank(&mut self) -> String {
        let mut rank = vec!['r', 'k', 'r'];
        for piece in "qbn11".chars() {
            rank.insert(self.below(rank.len() + 1), piece);
        }
        rank.into_iter().collect()
    }
}

fn random_games(variant: Variant) {
    let mode = CastlingMode::from_chess960(variant == Variant::Chess960);
    for seed in 0..GAMES {
        let mut dice = Dice(seed);
        let fen = match variant {
            Variant::Standard => Position::default().to_string(),
            Variant::Chess960 => {
                let (black, white) = (dice.back_rank(), dice.back_rank().to_uppercase());
                format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1")
            }
        };
        let mut game = Game::new(fen.parse().unwrap(), variant);
        let mut oracle: Chess =
            fen.parse::<shakmaty::fen::Fen>().unwrap().into_position(mode).unwrap();
        let (mut seen, mut earlier_moves) = (Vec::new(), Vec::new());
        loop {
            let position = *game.position();
            let fen = shakmaty::fen::Fen::from_position(&oracle, EnPassantMode::Legal).to_string();
            compare_position(&position, &oracle, &fen);
            compare_moves(&position, &oracle, variant, &earlier_moves);
            seen.push(fen.rsplitn(3, ' ').last().unwrap().to_owned());
            let occurrences = seen.iter().filter(|&other| Some(other) == seen.last()).count();
            assert_eq!(
                game.outcome().map(|outcome| outcome.ending),
                ending(&oracle, occurrences),
                "{fen}"
            );
            if game.outcome().is_some() {
                break;
            }
            let moves = position.legal_moves();
            let mv = moves[dice.below(moves.len())];
            let uci: shakmaty::uci::UciMove = mv.to_uci(variant).to_string().parse().unwrap();
            oracle.play_unchecked(uci.to_move(&oracle).unwrap());
            game.play(mv);
            earlier_moves.truncate(60);
            earlier_moves.splice(..0, moves);
        }
    }
}

fn ending(oracle: &Chess, occurrences: usize) -> Option<Ending> {
    let rules = [
        (oracle.is_checkmate(), Ending::Checkmate),
        (oracle.is_stalemate(), Ending::Stalemate),
        (oracle.is_insufficient_material(), Ending::InsufficientMaterial),
        (oracle.halfmoves() >= 100, Ending::FiftyMoves),
        (occurrences >= 3, Ending::Repetition),
    ];
    rules.into_iter().find_map(|(applies, ending)| applies.then_some(ending))
}

fn compare_position(position: &Position, oracle: &Chess, fen: &str) {
    assert_eq!(position.to_string(), fen);
    // Equality covers the hash, the checks and the pins, which a FEN works out from scratch.
    assert_eq!(fen.parse(), Ok(*position));
    assert_eq!(Fen::shredder(position).to_string().parse(), Ok(*position));
    for (ours, theirs) in
        [(Color::White, shakmaty::Color::White), (Color::Black, shakmaty::Color::Black)]
    {
        assert_eq!(position.could_mate(ours), !oracle.has_insufficient_material(theirs), "{fen}");
    }
    let board = oracle.board();
    let waiting = board.by_color(!oracle.turn()).into_iter();
    let threats = waiting.fold(0, |all, square| all | board.attacks_from(square).0);
    assert_eq!(position.threats().0, threats, "{fen}");
}

fn compare_moves(position: &Position, oracle: &Chess, variant: Variant, earlier_moves: &[Move]) {
    let mode = CastlingMode::from_chess960(variant == Variant::Chess960);
    let legal = position.legal_moves();
    let mut ours = Vec::new();
    for &mv in &legal {
        let san = San::with_suffix(position, mv).to_string();
        assert_eq!(san.parse::<San>().unwrap().to_move(position), Ok(mv), "{position}");
        assert_eq!(mv.to_uci(variant).to_move(position), Ok(mv), "{position}");
        ours.push(format!("{} {san} {}", mv.to_uci(variant), position.is_noisy(mv)));
    }
    let describe = |mv: shakmaty::Move| {
        let san = SanPlus::from_move(oracle.clone(), mv);
        format!("{} {san} {}", mv.to_uci(mode), mv.is_capture() || mv.is_promotion())
    };
    let mut theirs: Vec<_> = oracle.legal_moves().into_iter().map(describe).collect();
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs, "{position}");

    let (noisy, quiet): (Vec<Move>, Vec<Move>) =
        legal.iter().partition(|&&mv| position.is_noisy(mv));
    let (mut staged_noisy, mut staged_quiet) = (Vec::new(), Vec::new());
    position.each_noisy_move(|mv| staged_noisy.push(mv));
    position.each_quiet_move(|mv| staged_quiet.push(mv));
    assert_eq!((staged_noisy, staged_quiet), (noisy, quiet), "{position}");
    for mv in earlier_moves {
        assert_eq!(position.is_legal(*mv), legal.contains(mv), "{mv:?} in {position}");
    }
}

#[test]
fn standard_games_agree_with_shakmaty() {
    random_games(Variant::Standard);
}

#[test]
fn chess960_games_agree_with_shakmaty() {
    random_games(Variant::Chess960);
}
