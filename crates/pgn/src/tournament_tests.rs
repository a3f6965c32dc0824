//! What tournaments and broadcasts put in their files.

use std::io::Cursor;

use crate::{Filter, Game, GameResult, PairKey, Reader, Text, TimeClass};

fn reader(pgn: impl Into<String>) -> Reader<'static> {
    Reader::from_text(Text::new("t.pgn", Cursor::new(pgn.into())).unwrap())
}

fn read(pgn: impl Into<String>) -> (Vec<Game>, Vec<String>) {
    let (games, problems) = reader(pgn).collect().unwrap();
    (games, problems.iter().map(ToString::to_string).collect())
}

#[test]
fn a_walkovers_result_is_a_result_and_no_move() {
    for (result, moves, plies, expected) in [
        ("0-0", "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 0-0", 6, GameResult::Unknown),
        ("0-0", "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0", 7, GameResult::Unknown),
        ("0-0", "0-0", 0, GameResult::Unknown),
        ("+--", "+--", 0, GameResult::WhiteWins),
        ("--+", "--+", 0, GameResult::BlackWins),
        ("-/+", "", 0, GameResult::BlackWins),
    ] {
        let (games, problems) = read(format!("[Result \"{result}\"]\n\n{moves}\n"));
        assert_eq!(
            (games[0].moves.len(), games[0].result, problems),
            (plies, expected, vec![]),
            "{moves}"
        );
        assert_eq!((games[0].is_forfeit(), games[0].is_unplayed()), (true, plies == 0));
    }
}

#[test]
fn a_game_stands_without_a_forfeits_illegal_move_a_boards_kings_or_what_follows_a_null_move() {
    for (end, is_forfeit) in [
        ("2. a1a8 {+0.1/9, A made an illegal move} 0-1", true),
        ("2. Ke4 Kd5 0-1", false),
        ("2.\u{a0}Ke4\u{a0}0-1", false),
        ("2. Z0 Nf6 {a plan} 3. d3 0-1", false),
    ] {
        let (games, problems) = read(format!("1. e4 e5 {end}\n"));
        assert_eq!((games[0].moves.len(), games[0].result), (2, GameResult::BlackWins), "{end}");
        assert_eq!((games[0].is_forfeit(), problems.len()), (is_forfeit, 1), "{problems:?}");
    }
    for mistyped in ["2. Nf4 0-1", "2. Ke4 Nf6 0-1", "2. a1a8 {illegal} Nf6 0-1", "2. Ke4"] {
        assert!(read(format!("1. e4 e5 {mistyped}\n")).0.is_empty(), "{mistyped}");
    }
}

#[test]
fn forfeits_and_moveless_games_share_two_warnings_of_each_kind() {
    let moveless = "[Event \"a\"]\n[White \"b\"]\n[Black \"c\"]\n\n";
    let forfeit = "[Event \"a\"]\n\n1. e5 {illegal move} 0-1\n\n";
    let (games, problems) = read(format!("{moveless}{forfeit}").repeat(50));
    assert_eq!((games.len(), problems.len()), (100, 4), "{problems:?}");
    assert!(
        problems[3].starts_with("t.pgn:15: game 4: ") && problems[3].ends_with("48 more)"),
        "{problems:?}"
    );
}

#[test]
fn byes_are_unplayed_and_results_with_no_moves_make_no_pair() {
    let game = |black: &str, moves: &str| {
        read(format!("[White \"A\"]\n[Black \"{black}\"]\n\n{moves} 1-0")).0.remove(0)
    };
    assert!(game("(BYE)", "").is_unplayed());
    assert!(!game("Bye", "1. e4").is_unplayed() && !game("B", "").is_unplayed());
    assert_eq!(PairKey::of(&game("B", "")), None);
    assert!(game("B", "1. e4 {A forfeits by disconnection}").is_forfeit());
}

#[test]
fn clocks_and_the_time_control_show_each_others_unit() {
    for (control, clock, class, seconds) in [
        ("90+30", "1:23:10", TimeClass::Classical, 4990),
        ("3+2", "0:03:02", TimeClass::Blitz, 182),
        ("90+0", "0:01:30", TimeClass::Bullet, 90),
        ("15+0", "0:00:30", TimeClass::Bullet, 30),
        ("5400+30", "1:23", TimeClass::Classical, 4980),
        ("300+0", "4:58", TimeClass::Blitz, 298),
        ("5400+30", "1:23:\n10", TimeClass::Classical, 4990),
    ] {
        let (games, _) = read(format!("[TimeControl \"{control}\"]\n\n1. e4 {{[%clk {clock}]}} *"));
        let found = (games[0].time_class().unwrap(), games[0].clocks()[0].unwrap().as_secs());
        assert_eq!(found, (class, seconds), "{control} {clock}");
    }
}

#[test]
fn games_that_differ_in_result_round_time_or_ratings_are_no_duplicates() {
    let first = "[Round \"1\"]\n[UTCTime \"10:00:00\"]\n[WhiteElo \"900\"]\n\n1. e4 e5 1-0\n\n";
    for (from, to, kept) in [
        ("1-0", "0-1", 2),
        ("\"1\"", "\"2\"", 2),
        ("10:00", "10:05", 2),
        ("900", "908", 2),
        ("[WhiteElo \"900\"]\n", "", 1),
        ("e5", "e5 {copied}", 1),
    ] {
        let second = first.replace(from, to);
        let filter = Filter { drop_duplicates: true, ..Filter::default() };
        let (games, _) =
            reader(format!("{first}{second}{second}{first}")).filter(filter).collect().unwrap();
        assert_eq!(games.len(), kept, "{to}");
    }
}
