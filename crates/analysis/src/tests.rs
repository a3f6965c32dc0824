//! The measures against Lichess's published values, and single games against what a coach would say.

use std::io::Cursor;

use plylab_pgn::comment::Eval::{self, Centipawns, Mate};
use plylab_pgn::{Game, Reader, Text};
use plylab_rules::Color;

use crate::explain::Reason;
use crate::review::Review;
use crate::{Judgment, WinPercent, annotate, assess, game_accuracy, move_accuracy};

fn game(pgn: &str) -> Game {
    let text = Text::new("in", Cursor::new(pgn.to_owned())).unwrap();
    Reader::from_text(text).strict(true).collect().unwrap().0.remove(0)
}

#[test]
fn judgments_change_at_the_published_limits() {
    use Judgment::{Blunder, Inaccuracy, Mistake};
    for (before, after, judgment) in [
        // From level, 5, 10 and 15 points are 54.5, 110.1 and 168.1 centipawns.
        (Centipawns(0), Centipawns(-54), None),
        (Centipawns(0), Centipawns(-55), Some(Inaccuracy)),
        (Centipawns(0), Centipawns(-111), Some(Mistake)),
        (Centipawns(0), Centipawns(-169), Some(Blunder)),
        // With the cap this would be a drop of 3.6.
        (Centipawns(3000), Centipawns(750), Some(Inaccuracy)),
        (Centipawns(-700), Mate(-3), Some(Blunder)),
        (Centipawns(-701), Mate(-3), Some(Mistake)),
        (Centipawns(-1000), Mate(-3), Some(Inaccuracy)),
        (Mate(2), Centipawns(700), Some(Blunder)),
        (Mate(2), Centipawns(999), Some(Mistake)),
        (Mate(2), Centipawns(1000), Some(Inaccuracy)),
        (Mate(2), Mate(-1), Some(Blunder)),
        (Mate(2), Mate(9), None),
        (Mate(-5), Mate(-1), None),
    ] {
        assert_eq!(Judgment::of(before, after), judgment, "{before} to {after}");
    }
}

#[test]
fn move_accuracy_follows_the_curve() {
    assert_eq!(move_accuracy(Centipawns(0), Centipawns(50)), 100.0);
    assert_eq!(move_accuracy(Mate(3), Centipawns(1000)), 100.0);
    assert_eq!(move_accuracy(Mate(3), Mate(-1)), 0.0);
    // A drop of 9.10 points.
    assert!((move_accuracy(Centipawns(0), Centipawns(-100)) - 67.24).abs() < 0.01);
}

#[test]
fn game_accuracy_is_the_mean_of_two_means() {
    // Three half-moves have windows of two, whose deviations are 0, 5 and 20: weights 0.5, 5 and 12.
    let course = [50.0, 50.0, 60.0, 20.0].map(WinPercent);
    let (weighted, harmonic) =
        ((0.5 * 100.0 + 12.0 * 20.0) / 12.5, 2.0 / (1.0 / 100.0 + 1.0 / 20.0));
    let found = game_accuracy(&course, [(0, 100.0), (2, 20.0)]).unwrap();
    assert!((found - f64::midpoint(weighted, harmonic)).abs() < 1e-9);
    assert_eq!(game_accuracy(&course, []), None);
}

#[test]
fn each_kind_of_mistake_gets_its_reason() {
    for (fen, before, moves, reason, why) in [
        (
            "4k3/8/2p5/8/8/2N5/8/4K3 w",
            "0",
            "Nd5 {[%eval -3]}",
            Reason::HungPiece,
            "the knight on d5 to be taken by cxd5",
        ),
        (
            "4k3/8/8/3r4/8/2N5/8/4K3 w",
            "3",
            "Ke2 {[%eval -2]}",
            Reason::MissedCapture,
            "Nxd5 would have won the rook on d5",
        ),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", "#1", "Ra2 {[%eval 5]}", Reason::MissedMate, "a mate in 1"),
        (
            "r3k3/8/8/8/8/8/5PPP/1R4K1 w",
            "0",
            "Rb5 {[%eval #-2]}",
            Reason::AllowedMate,
            "a mate in 2",
        ),
        (
            "4k3/8/8/8/3n4/8/7P/R3K3 w",
            "2",
            "h3 {[%eval -2]} Nc2+",
            Reason::AllowedFork,
            "Nc2+, which forks king and rook",
        ),
        ("7k/8/8/6Q1/8/8/8/K7 w", "9", "Qg6", Reason::Stalemate, "stalemate"),
    ] {
        let game = game(&format!("[FEN \"{fen} - - 0 1\"]\n\n{{[%eval {before}]}} 1. {moves} *"));
        let review = Review::new(&game, assess::embedded(&game, &game.scores(Default::default())));
        assert_eq!(review.plies[0].grade.unwrap().serious_reason(), Some(reason), "{moves}");
        let (sentence, _) = review.case(0).unwrap().explanation();
        assert!(sentence.contains(why), "{sentence}");
    }
}

#[test]
fn the_engines_own_move_is_never_marked() {
    let game = game("1. e4 {[%eval -5]} e5 {[%eval 0]} *");
    let mut nodes = assess::embedded(&game, &game.scores(Default::default()));
    nodes[0].line = vec![game.moves[0]];
    let judgments: Vec<_> =
        Review::new(&game, nodes).plies.iter().map(|ply| ply.grade.unwrap().judgment()).collect();
    assert_eq!(judgments, [None, Some(Judgment::Blunder)]);
}

#[test]
fn a_missing_evaluation_leaves_only_its_two_moves_unjudged() {
    let game = game("1. f3 {[%eval -0.5]} e5 2. g4 {[%eval #-1]} Qh4# 0-1");
    let review = Review::new(&game, assess::embedded(&game, &game.scores(Default::default())));
    let evals: Vec<Option<Eval>> =
        review.plies.iter().map(|ply| ply.grade.map(|grade| grade.after)).collect();
    assert_eq!(evals, [Some(Centipawns(-50)), None, None, Some(Mate(1))]);
    assert_eq!(review.totals()[Color::White.index()].acpl, Some(65.0));
}

#[test]
fn an_opening_is_named_after_a_transposition() {
    let game = game("1. Nf3 Nc6 2. e4 e5 3. Bb5 h5 *");
    let opening =
        Review::new(&game, assess::embedded(&game, &game.scores(Default::default()))).opening;
    assert_eq!((opening.eco, opening.family()), (Some("C60"), Some("Ruy Lopez")));
}

#[test]
fn annotating_keeps_the_owners_notes_and_can_be_repeated() {
    let annotated = |pgn: &str| {
        let game = game(pgn);
        let mut nodes = assess::embedded(&game, &game.scores(Default::default()));
        nodes[1].line = vec![nodes[1].position.legal_moves()[0]];
        let mut out = String::new();
        annotate::write(&Review::new(&game, nodes), Some("judge"), &mut out);
        out
    };
    let once = annotated(
        "[Mine \"x\"]\n\n1. e4 $1 {bold [%eval -3] [%clk 0:01:00]} f6 $14 {[%eval 2]} (1... e5) {see?} *",
    );
    let text = once.replace('\n', " ");
    assert!(
        text.contains("[Mine \"x\"]")
            && text.contains("1. e4 $1 {[%eval -3.00] bold [%clk 0:01:00] Blunder.}"),
        "{once}"
    );
    assert!(
        text.contains("f6 $4 $14 {[%eval 2.00] Blunder. ")
            && text.contains("(1... e5) {see?} (1... "),
        "{once}"
    );
    assert_eq!(annotated(&once), once);
}
