use super::*;
use crate::testing::{arguments, coach, played_on};

/// Starts a drill as if these moves of both sides had been played from `fen`.
fn set_up(coach: &Coach, id: &str, fen: &str, moves: &str) {
    let mut new = Attempt::new(fen.into(), None, drill(id).unwrap().goal);
    new.moves = played_on(new.game().unwrap(), moves).moves().iter().copied().map(uci).collect();
    replace(coach, id, attempt(coach, id).as_ref(), &new).unwrap();
}

fn which(id: &str) -> Which {
    arguments(json!({ "id": id, "fresh": true }))
}

fn play(coach: &Coach, id: &str, text: &str) -> Note {
    let view = make_move(coach, arguments(json!({ "id": id, "move": text }))).unwrap();
    arguments(view["scene"]["note"].clone())
}

/// The first hint, and the last note and the moves made after following them all.
fn follow_hints(coach: &Coach, id: &str) -> (String, Note, usize) {
    let first = hint(coach, which(id)).unwrap().text;
    let notes = (1..).map(|made| (play(coach, id, &hint(coach, which(id)).unwrap().uci), made));
    let (note, made) = notes.take(60).find(|(note, _)| !matches!(note, Note::Plain(_))).unwrap();
    (first, note, made)
}

#[test]
fn best_play_reaches_the_goal_in_the_number_of_moves_promised() {
    let (_folder, coach) = coach();
    for id in ["queen", "rook", "square", "opposition", "hold"].repeat(4) {
        let best = start(&coach, which(id)).unwrap()["best"].clone();
        let (_, note, made) = follow_hints(&coach, id);
        assert!(
            matches!(note, Note::Good(_)) && (best.is_null() || best == made),
            "{id}: {note:?}"
        );
    }
}

#[test]
fn a_move_that_spoils_the_result_is_named_at_once() {
    let (_folder, coach) = coach();
    for (id, fen, text, expected) in [
        ("queen", "7k/8/8/8/8/8/8/K5Q1 w - -", "Qg6", "Stalemate"),
        ("rook", "k7/8/2K5/8/8/8/8/7R w - - 97 60", "Kb6", ""),
        ("rook", "k7/8/2K5/8/8/8/8/7R w - - 98 60", "Kb6", "fifty"),
        ("rook", "8/8/8/3k4/8/8/8/K6R w - - 90 60", "Kb2", "fifty moves now run out"),
        ("opposition", "8/4k3/8/8/4K3/8/4P3/8 w - -", "Ke3", ""),
        ("opposition", "8/8/4k3/8/4K3/4P3/8/8 w - -", "Kd3", "can no longer be won"),
        ("opposition", "8/4k3/8/8/4K3/4P3/8/8 w - -", "Kd3", "Kd3 throws away the win"),
        ("hold", "8/8/8/8/4k3/4p3/4K3/8 w - -", "Kd1", "can no longer be held"),
    ] {
        set_up(&coach, id, fen, "");
        match play(&coach, id, text) {
            Note::Bad(said) => assert!(!expected.is_empty() && said.contains(expected), "{said}"),
            note => assert_eq!(expected, "", "{note:?}"),
        }
    }
}

#[test]
fn a_hint_goes_round_the_positions_that_have_come_up_twice() {
    let (_folder, coach) = coach();
    // Kb6 Kb8 would mate fastest, but for a third visit.
    set_up(&coach, "rook", "1k6/8/1K6/8/8/8/8/7R w - -", "Kc6 Ka8 Kb6 Kb8 Kc5 Ka8");
    let (first, note, made) = follow_hints(&coach, "rook");
    assert!(
        !first.starts_with("Kb6") && first.ends_with(&format!("mates in {made} moves.")),
        "{first}"
    );
    assert!(matches!(note, Note::Good(_)), "{note:?}");
}

#[test]
fn the_engines_opinion_ends_no_drill_and_is_worded_as_one() {
    let (_folder, coach) = coach();
    let drawn = "Kf1 Kd3 Rd8+ Ke3 Rb8 Ra1+ Kg2 Rd1 Re8 Rd5 Ra8 Rd2+ Kf1 Rd1+";
    for (id, fen, moves, text, is_feared) in [
        ("philidor", "6R1/8/8/8/3kp3/8/r7/4K3 w - -", drawn, "Kg2", None),
        ("philidor", "8/8/8/8/8/1k6/1p5r/R5K1 w - -", "", "Ra8", Some(true)),
        ("lucena", "8/8/3k4/8/3P4/r7/8/R6K w - -", "", "Rb1", Some(true)),
    ] {
        set_up(&coach, id, fen, moves);
        let Note::Plain(said) = play(&coach, id, text) else { panic!("{fen} has ended") };
        assert!(said == "Your move." || said.starts_with("The engine thinks"), "{said}");
        assert!(
            is_feared.is_none_or(|is_feared| is_feared == (said != "Your move.")),
            "{fen}: {said}"
        );
    }
}

#[test]
fn a_mate_that_is_taken_back_and_played_again_counts_once() {
    let (_folder, coach) = coach();
    set_up(&coach, "rook", "k7/8/1K6/8/8/8/8/7R w - -", "");
    for _ in 0..3 {
        assert_eq!(play(&coach, "rook", "Rh8"), Note::Good("Checkmate in 1 move.".into()));
        take_back(&coach, which("rook")).unwrap();
    }
    assert_eq!(coach.store.read(|progress| progress.endgames["rook"].done), 1);
}
