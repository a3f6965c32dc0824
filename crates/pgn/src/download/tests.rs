use std::{io::Cursor, time::Duration};

use plylab_rules::{Color, Eval, Variant};
use serde_json::{Value, json};

use crate::{Game, GameResult, Reader, ScoreRules, Text, TimeClass};

const PGN: &str = "[Site \"Chess.com\"]\n[Date \"2023.01.11\"]\n[White \"lichess AI level 1\"]\n\
                   [Black \"Ash\"]\n[Result \"0-1\"]\n[TimeControl \"600\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n";

fn read(text: String) -> (Vec<Game>, Vec<String>) {
    let reader = Reader::from_text(Text::new("in", Cursor::new(text)).unwrap());
    let (games, problems) = reader.collect().unwrap();
    (games, problems.iter().map(ToString::to_string).collect())
}

fn of_lichess() -> Value {
    json!({
        "id": "abcd1234", "rated": true, "variant": "standard", "speed": "blitz",
        "createdAt": 1_673_443_822_389_u64, "status": "mate", "winner": "black",
        "players": {"white": {"aiLevel": 1}, "black": {"user": {"name": "Ash"}, "rating": 1435}},
        "moves": "f3 e5 g4 Qh4#", "clocks": [18003, 18003, 17915, 367_627, 17000],
        "analysis": [{"eval": -60}, {"eval": -55}, {"mate": -1, "best": "e2e4"}],
        "clock": {"initial": 180, "increment": 2, "totalTime": 260},
    })
}

fn of_chess_com() -> Value {
    json!({"url": "https://www.chess.com/game/live/1", "pgn": PGN, "rules": "chess",
           "time_class": "blitz", "rated": true, "white": {"username": "x"}})
}

#[test]
fn a_game_of_lichess_is_that_of_its_pgn_with_its_clocks_and_scores() {
    let (games, problems) = read(format!("{}\n", of_lichess()));
    let ([game], []) = (&games[..], &problems[..]) else { panic!("{problems:?}") };
    assert_eq!((game.id(), &game.repairs[..]), (read(PGN.into()).0[0].id(), &[][..]));
    assert_eq!((game.result, game.rating(Color::Black)), (GameResult::BlackWins, Some(1435)));
    assert_eq!(
        (game.link(), game.time_of_day()),
        (Some("https://lichess.org/abcd1234"), Some("13:30:22"))
    );
    assert_eq!(game.clocks()[3].map(|left| left.as_secs_f64().round()), Some(3676.0));
    assert!(game.clocks()[2].unwrap().abs_diff(Duration::from_millis(179_150)).as_millis() == 0);
    let evals = game.scores(ScoreRules::default()).evals;
    assert_eq!(evals[2..4], [Some(Eval::Centipawns(-55)), Some(Eval::Mate(-1))]);
}

#[test]
fn a_set_up_game_is_numbered_from_its_position() {
    let mut game = of_lichess();
    game["initialFen"] = "bbrknnqr/pppppppp/8/8/4P3/8/PPPP1PPP/BBRKNNQR b KQkq - 0 7".into();
    (game["variant"], game["moves"]) = ("chess960".into(), "e5 O-O-O".into());
    let (games, problems) = read(game.to_string());
    assert_eq!((games[0].variant, games[0].moves.len(), problems), (Variant::Chess960, 2, vec![]));
}

#[test]
fn months_lists_and_lines_give_the_same_games_however_they_are_laid_out() {
    // Enough for several blocks of input.
    const COUNT: usize = 600;
    let games: Vec<Value> =
        [of_chess_com(), of_lichess()].into_iter().cycle().take(COUNT).collect();
    let month = json!({ "games": games[..COUNT / 2] });
    for text in [
        format!("{month}{month}"),
        format!("\n{:#}\n{{\"games\":[]}}", json!([month, month])),
        format!("{:#}", json!(games)),
        games.iter().map(|game| format!("{game}\r\n")).collect(),
    ] {
        let (read, problems) = read(text);
        assert_eq!((read.len(), problems), (COUNT, vec![]));
        // By its time control alone, the game of chess.com would be rapid.
        let is_same =
            |game: &Game| game.id() == read[0].id() && game.time_class() == Some(TimeClass::Blitz);
        assert!(read.iter().all(is_same));
    }
}

#[test]
fn a_bad_line_is_named_and_its_neighbours_are_read() {
    let whole = of_lichess().to_string();
    for (line, cause) in [
        (whole[..50].to_owned(), "its JSON is broken"),
        (whole.replace("g4", "g5"), "2.g5 is illegal"),
        (whole.replace("standard", "atomic"), "the variant atomic is not supported"),
        (whole.replace("\"moves\"", "\"turns\""), "no `moves`"),
        (whole.replace("1435", "\"high\""), "not as the site writes it"),
        (r#"{"rules": "bughouse"}"#.into(), "bughouse comes with no `pgn`"),
        (r#"{"archives": []}"#.into(), "not a game of chess.com or of Lichess"),
    ] {
        let (games, problems) = read(format!("{whole}\n\n{line}\n{whole}\n"));
        assert_eq!(Vec::from_iter(games.iter().map(|game| game.line)), [1, 4], "{line}");
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        assert!(
            problem.starts_with("in:3: game 2 skipped") && problem.contains(cause),
            "{problem}"
        );
    }
    let month = json!({ "games": [of_chess_com()] }).to_string();
    let (games, problems) = read(format!("{}{month}{month}", &month[..80]));
    assert!(games.len() == 2 && problems[0].ends_with("the whole month is lost"), "{problems:?}");
    let (games, problems) = read(format!("{whole}\n{}", &whole[..50]));
    assert_eq!((games.len(), &*problems[0]), (1, "in:2: game 2 skipped: its JSON is cut short"));
}
