//! The formats against the crates that define them.

use std::fs;

use bulletformat::{BulletFormat, ChessBoard};
use plylab_rules::{Color, Fen, MoveKind, Position, Variant};
use plylab_samples::{Conversion, Format, Inputs, Unfit, Watch};
use plylab_stats::Rng;
use viriformat::{
    chess::board::{Board, DrawType, GameOutcome, WinType},
    dataformat::Game,
};

const STARTS: [&str; 3] = [
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 3 12",
    "1r3kr1/pPpppp1p/8/4P3/2p5/8/PPPPPP1p/1R3KR1 b GBgb - 0 1",
    "rk4r1/pppp1ppp/8/3Pp3/8/8/PPP1PPPP/R2K3R w HAga e6 0 9",
];

/// Seeded games with every kind of move, as viriformat writes them, and their positions as text.
fn games() -> (Vec<Game>, String) {
    let (mut rng, mut games, mut text, mut kinds) =
        (Rng::new(1), Vec::new(), String::new(), [0; 4]);
    for (number, fen) in STARTS.into_iter().cycle().take(90).enumerate() {
        let mut position: Position = fen.parse().unwrap();
        let mut board = Board::new();
        board.set_from_fen(&Fen::shredder(&position).to_string(), true).unwrap();
        let mut game = Game::new(&board);
        let (outcome, result) = [
            (GameOutcome::WhiteWin(WinType::Mate), "1.0"),
            (GameOutcome::Draw(DrawType::Repetition), "0.5"),
            (GameOutcome::BlackWin(WinType::Mate), "0.0"),
        ][number / 3 % 3];
        game.set_outcome(outcome);
        for _ in 0..60 {
            let mut moves = position.legal_moves();
            if rng.chance(0.3) && moves.iter().any(|mv| mv.kind() != MoveKind::Normal) {
                moves.retain(|mv| mv.kind() != MoveKind::Normal);
            }
            let Some(&mv) = rng.choose(&moves) else { break };
            let theirs = board.parse_uci(&mv.to_uci(Variant::Chess960).to_string()).unwrap();
            let score = rng.below(2001) as i16 - 1000;
            text += &format!("{position} | {score} | {result}\n");
            game.add_move(theirs, score);
            assert!(board.make_move_simple(theirs));
            position.play(mv);
            kinds[mv.kind() as usize] += 1;
        }
        games.push(game);
    }
    assert!(kinds.iter().all(|&count| count >= 10), "{kinds:?}");
    (games, text)
}

fn convert(bytes: &[u8], from: Format, to: Format) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in"), folder.path().join("out"));
    fs::write(&input, bytes).unwrap();
    let mut inputs = Inputs::new([input]);
    inputs.format = Some(from);
    let mut conversion = Conversion::new(inputs, to, &output);
    conversion.keep = Unfit::ALL.into();
    conversion.run(&Watch::default()).unwrap();
    fs::read(output).unwrap()
}

#[test]
fn viriformats_games_are_read_as_they_were_played_and_written_back_byte_for_byte() {
    let ((games, text), mut bytes) = (games(), Vec::new());
    games.iter().for_each(|game| game.serialise_into(&mut bytes).unwrap());
    assert_eq!(String::from_utf8(convert(&bytes, Format::Viri, Format::Text)).unwrap(), text);
    assert!(convert(&bytes, Format::Viri, Format::Viri) == bytes);
}

#[test]
fn marlinformat_is_read_and_written_as_viriformat_packs_it() {
    let ((games, text), mut theirs) = (games(), Vec::new());
    for game in &games {
        let result = game.initial_position.unpack().2;
        game.visit_positions(|board, score| {
            theirs.extend(board.to_marlinformat(score as i16, result, 0).as_bytes())
        });
    }
    assert_eq!(String::from_utf8(convert(&theirs, Format::Marlin, Format::Text)).unwrap(), text);
    let ours = convert(text.as_bytes(), Format::Text, Format::Marlin);
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.chunks(32).zip(theirs.chunks(32)) {
        // viriformat keeps an en-passant square on which no pawn can capture.
        let has_no_capture = ours[24] & 127 == 64 && ours[24] & 128 == theirs[24] & 128;
        assert!(ours[..24] == theirs[..24] && ours[25..] == theirs[25..]);
        assert!(ours[24] == theirs[24] || has_no_capture);
    }
}

#[test]
fn bulletformat_is_read_and_written_as_bullet_packs_the_same_text() {
    let (_, text) = games();
    let pack = |text: &str| {
        let boards: Vec<ChessBoard> = text.lines().map(|line| line.parse().unwrap()).collect();
        ChessBoard::as_bytes_slice(&boards).to_vec()
    };
    let theirs = pack(&text);
    assert!(convert(text.as_bytes(), Format::Text, Format::Bullet) == theirs);

    let read = String::from_utf8(convert(&theirs, Format::Bullet, Format::Text)).unwrap();
    assert!(pack(&read) == theirs);
    let mover = |line: &str| line.split('|').next().unwrap().parse::<Position>().unwrap().turn();
    assert!(read.lines().all(|line| mover(line) == Color::White));
}
