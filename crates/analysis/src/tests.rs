//! The measures against Lichess's published values, and the review of single games.

use std::io::Cursor;

use plylab_pgn::comment::Eval::{self, Centipawns, Mate};
use plylab_pgn::{Game, Reader, Text};
use plylab_rules::Color;

use crate::review::Review;
use crate::{Judgment, WinPercent, annotate, assess, game_accuracy, move_accuracy};

pub(crate) fn game(pgn: &str) -> Game {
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
fn mistakes_that_follow_each_other_are_one_moment() {
    let game = game(
        "1. d4 {[%eval 0]} Nf6 {[%eval 0]} 2. Qd3 {[%eval 0]} d5 {[%eval 0]} 3. Qe4 {[%eval -9.0]} a6 {[%eval 0]} \
         4. a3 {[%eval -9]} a5 {[%eval -9]} 5. Qd3 {[%eval -9]} h6 {[%eval -9]} 6. h3 {[%eval -9]} h5 {[%eval -9]} \
         7. h4 {[%eval -9]} g6 {[%eval 0]} *",
    );
    let review = Review::new(&game, assess::embedded(&game, &game.scores(Default::default())));
    let moments =
        |is_wanted: fn(Color) -> bool| crate::moments::Moment::all_of(&review, is_wanted).len();
    assert_eq!(
        [moments(|_| true), moments(|it| it == Color::White), moments(|it| it == Color::Black)],
        [2, 1, 2]
    );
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
            && text.contains(
                "1. e4 $1 {[%eval -3.00] bold [%clk 0:01:00] Blunder. The engine expects"
            ),
        "{once}"
    );
    assert!(
        text.contains("f6 $4 $14 {[%eval 2.00] Blunder. ")
            && text.contains("(1... e5) {see?} (1... "),
        "{once}"
    );
    assert_eq!(annotated(&once), once);
}
