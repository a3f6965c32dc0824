//! The reader and the writer, from bytes to games and back.

use std::io::{BufRead, Cursor, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use plylab_rules::{Color, Position, San, Variant};

use crate::comment::{self, Eval};
use crate::*;

const TAGS: &str = "[Event \"Club\"]\n[White \"Ash\"]\n[Black \"Beech\"]\n[Result \"1-0\"]\n\n";

fn reader(bytes: impl Into<Vec<u8>>) -> Reader<'static> {
    Reader::from_text(Text::new("in", Cursor::new(bytes.into())).unwrap())
}

fn read(bytes: impl Into<Vec<u8>>) -> (Vec<Game>, Vec<String>) {
    let (games, problems) = reader(bytes).collect().unwrap();
    (games, problems.iter().map(Problem::to_string).collect())
}

fn game(movetext: &str) -> String {
    format!("{TAGS}{movetext}\n\n")
}

fn only(text: &str) -> Game {
    let (mut games, problems) = read(text);
    assert_eq!(games.len(), 1, "{text}: {problems:?}");
    games.remove(0)
}

fn sans(game: &Game) -> String {
    let sans = game.plies().map(|(position, mv)| San::new(&position, mv).to_string());
    sans.collect::<Vec<_>>().join(" ")
}

fn written(game: &Game) -> String {
    let mut text = String::new();
    game.write(&mut text);
    text
}

#[test]
fn every_notation_gives_the_same_moves() {
    let expected = "e4 d5 exd5 e5 dxe6 Nf6 exf7 Ke7 Bc4 Qd6 Nf3 Rg8 fxg8=N Kd8 O-O";
    for movetext in [
        "1.e4 d5 2.ed5 e5 3.de e.p. Nf6 4.ef7++ Ke7 5.Bc4 Qd6 6.Nf3 Rg8 7.fg8N+ Kd8 8.0-0",
        "1) e2-e4, d7-d5 2) e4:d5 e7–e5 3) d5xe6ep Ng8-f6 4) e6×f7† Ke8-e7 5) Bf1-c4 Qd8-d6 6) Ng1-f3 Rh8-g8 7) f7xg8(N)+ Ke7-d8 8) Ke1-g1",
        "e2e4 d7d5 e4d5 e7e5 d5e6 g8f6 e6f7 e8e7 f1c4 d8d6 g1f3 h8g8 f7g8n e7d8 e1h1",
        "1 E4 D5 2 EXD5 E5 3 DXE6 NF6 4 EXF7+ KE7 5 BC4 QD6 6 NF3 RG8 7 FXG8=N+ KD8 8 OO",
        "1. e4 d5 2. exd5 e5 3. dxe6 Cf6 4. exf7+ Re7 5. Fc4 Dd6 6. Cf3 Tg8 7. fxg8=C+ Rd8 8. O-O",
        "1. e4 d5 2. exd5 e5 3. dxe6 Кf6 4. exf7+ Крe7 5. Сc4 Фd6 6. Кf3 Лg8 7. fxg8=К+ Крd8 8. O-O",
        "1. e4 1…d5 2. exd5 e5 3. dxe6 ♞f6 4. exf7+ ♚e7 5. ♗c4 ♛d6 6. ♘f3 ♜g8 7. fxg8=♘+ ♚d8 8. o–o",
        "1. e2 - e4 d5 2. e x d5 e5 3. d5 : e6 N f6 4. exf7+ K e7 5. B c4 Q\nd6 6. N f3! Rg8 7. fxg8 = N Kd8 8. 0 - 0",
        "1: е4 d5 2: ехd5 е5N 3: dxe6 E.P. ♞\u{fe0f}f6 4: exf7+ Ke7 5: Bс4 [#] Qd6 6: Nf3 N Rg8 +-- 7: fxg8N Kd8 8: O-O",
    ] {
        let game = only(&game(&format!("{movetext} 1-0")));
        assert_eq!(sans(&game), expected, "{movetext}");
        assert!(!game.repairs.is_empty(), "{movetext}");
    }
}

#[test]
fn random_games_are_read_alike_by_all_three_paths() {
    let mut luck = 1u64;
    for _ in 0..100 {
        let (mut position, mut moves, mut movetext) = (Position::default(), vec![], String::new());
        while moves.len() < 300 && position.count_moves() > 0 {
            luck = luck.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let mv =
                position.legal_moves()[(luck >> 33) as usize % position.count_moves() as usize];
            if position.turn() == Color::White {
                movetext +=
                    &format!("{}.{}", position.fullmove_number(), [" ", ""][moves.len() / 2 % 2]);
            }
            let notes = ["", "", "?!", " $14", " { [%eval 0.3] (é; 1-0) }", "?? {a}\n{ }", "!"];
            let notes = notes[(luck >> 20) as usize % notes.len()];
            movetext += &format!("{}{notes} ", San::with_suffix(&position, mv));
            if position.turn() == Color::White && notes.ends_with('}') {
                let is_answered = position.after(mv).count_moves() > 0;
                movetext.extend(is_answered.then(|| format!("{}... ", position.fullmove_number())));
            }
            moves.push(mv);
            position.play(mv);
        }
        let mut direct = Game::default();
        assert!(direct::read(&format!("{movetext}*"), &mut direct).is_some(), "{movetext}");
        assert_eq!(direct.moves, moves);
        // The first ending is too much for the direct path, and the second for the clean one.
        for ending in [" *", "\t*"] {
            let other = only(&game(&format!("{movetext}{ending}")));
            assert_eq!(
                (&other.moves, other.notes.all()),
                (&moves, direct.notes.all()),
                "{movetext}"
            );
        }
    }
}

#[test]
fn a_broken_game_is_named_and_its_neighbours_are_read() {
    for (movetext, cause) in [
        ("1. e4 e5\n2. Ke3 1-0", "14: game 2 skipped: 2.Ke3 is illegal"),
        ("1. e4 e5 2. Nf3 xyz 1-0", "13: game 2 skipped: 2...xyz is not a move"),
        ("1. e4 e5 2. d4Nf3 1-0", "2.d4Nf3 is not a move"),
        ("1. e4 e5 2. Nxf3 1-0", "2.Nxf3 is illegal"),
        ("1. d4 d5 2. Nf3 a6 3. Nd2 1-0", "3.Nd2 is ambiguous (knights on b1 and f3)"),
        ("1. e4 b5 2. a3 c5 3. d4 c4 4. b3 a6 5. nf3 h6 6. bxc4 1-0", "a bishop or the b-pawn"),
        ("1. e4 e5 2. Nf3 N c6 1-0", "2...N c6 is ambiguous (a knight, or a novelty"),
        ("1. e4 e5 2. N d4 1-0", "2.N is not a move"),
        ("1. e4 2. d5 1-0", "move number 2. stands where 1... is due"),
        ("1. e4 e5 2... d4 1-0", "move number 2... stands where 2. is due"),
        ("1. e4 {oops e5 1-0", "a comment is never closed"),
        ("1. e4 (1. d4 e5 2. Nf3 1-0", "a variation is never closed"),
        ("1. e4 ) e5 1-0", "closes no variation"),
        ("1. e4 1-0 e5", "moves follow the result"),
        ("1. e4 $300 1-0", "a number up to 255"),
        ("1. a4 b5 2. axb5 h6 3. b6 h5 4. bxa7 h4 5. axb8 1-0", "what the pawn promotes to"),
    ] {
        let (games, problems) =
            read([game("1. c4 1-0"), game(movetext), game("1. d4 {x} 1-0")].concat());
        assert_eq!(
            games.iter().map(|game| (game.number, sans(game))).collect::<Vec<_>>(),
            [(1, "c4".into()), (3, "d4".into())],
            "{movetext}"
        );
        assert!(problems.len() == 1 && problems[0].contains(cause), "{movetext}: {problems:?}");
    }
}

#[test]
fn games_are_told_apart_however_they_are_joined() {
    let one_line = "[White \"A\"] [Black \"B\"] 1. e4 e5 1-0";
    for text in [
        format!("{TAGS}1. e4 e5 1-0{TAGS}1. e4 e5 1-0"),
        format!("{TAGS}1. e4 e5\n{TAGS}1. e4 e5 1-0"),
        format!("{one_line} {one_line}"),
        game("1. e4 e5 1-0").replace('[', "[ ").repeat(2),
        format!("Round 1\n{one_line}\n-----\nRound 2: {one_line}\nBest wishes"),
        "1. e4 e5\n\n1. e4 e5 *".into(),
        format!(
            "{TAGS}1. e4 {{as in\n[Event \"Open\"]\n[Site \"Hall\"]\n}} e5 1-0\n{{late}}\n1. e4 e5 ½"
        ),
    ] {
        let (games, _) = read(text.clone());
        assert_eq!(games.iter().map(sans).collect::<Vec<_>>(), ["e4 e5"; 2], "{text}");
    }
    let (games, problems) = read(format!("{TAGS}{TAGS}1. e4 1-0"));
    assert_eq!(games.iter().map(sans).collect::<Vec<_>>(), ["", "e4"]);
    assert_eq!(problems, ["in:1: game 1: its tags are followed by no move and no result"]);
}

#[test]
fn misspelt_tags_keep_their_values() {
    for (tag, value) in [
        (r#"[Event "a \"b\" \\ [c]"]"#, r#"a "b" \ [c]"#),
        (r#"[ EVENT  "The "Open"" ]"#, r#"The "Open""#),
        (r#"[Event "C:\games\"]"#, r"C:\games\"),
        ("[Event “Tom’s cup”]", "Tom’s cup"),
        ("[Event \"no bracket\"", "no bracket"),
        ("[Event \"wrapped by\ne-mail\"]", "wrapped by e-mail"),
        ("[Event Open]", "Open"),
    ] {
        let game = only(&format!("[White \"Ash\"]\n{tag}\n[Black \"Beech\"]\n\n1. e4 *"));
        assert_eq!(
            game.tags.iter().collect::<Vec<_>>(),
            [("White", "Ash"), ("Event", value), ("Black", "Beech")]
        );
    }
}

#[test]
fn odd_lines_among_the_tags_cost_the_game_nothing() {
    let odd = "[White Elo \"1500\"]\n{by Ash}\n[Eröffnung \"Englisch\"]\n[Board 3]\n";
    let game = only(&format!("[Event \"Club\"]\n{odd}[White \"Ash\"]\n\nA short one\n\n1. c4 *"));
    assert_eq!((game.player(Color::White), game.rating(Color::White)), ("Ash", Some(1500)));
    assert_eq!(
        ["Comment", "Eröffnung", "Board"].map(|name| game.tags.get(name)),
        ["by Ash", "Englisch", "3"].map(Some)
    );
    assert_eq!((game.comments(0).next(), &*sans(&game)), (Some("A short one"), "c4"));
}

#[test]
fn tags_that_cannot_be_right_get_a_warning() {
    for (tag, warning) in [
        ("[Black \"Cedar\"]", "the Black tag is `Cedar` and then `Beech`"),
        ("[Date \"2023.02.30\"]", "is taken as unknown"),
        ("[Date \"2024.13.01\"]", "is taken as unknown"),
        ("[FEN \"r3k3/8/8/8/8/8/4P3/R5K1 w KQkq e6 0 1\"]", "R5K1 w q - 0 1"),
        ("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w\"]", "4K3 w - - 0 1"),
    ] {
        let (games, problems) = read(format!("[Site \"Hall\"]\n{tag}\n{}", game("1. e4 1-0")));
        assert_eq!(games.iter().map(|game| game.variant).collect::<Vec<_>>(), [Variant::Standard]);
        assert!(problems.len() == 1 && problems[0].contains(warning), "{tag}: {problems:?}");
    }
}

#[test]
fn the_board_overrules_the_result_and_a_contradiction_is_unknown() {
    let (games, problems) =
        read(game("1. f3 e5 2. g4 Qh4# 1-0") + &game("1. e4 0-1") + &game("1. e4 *"));
    let results: Vec<_> = games.iter().map(|game| game.result).collect();
    assert_eq!(results, [GameResult::BlackWins, GameResult::Unknown, GameResult::WhiteWins]);
    assert!(
        problems.len() == 2 && problems[0].contains("checkmate") && problems[1].contains("0-1")
    );
}

#[test]
fn notes_survive_writing_and_both_paths_read_them_alike() {
    let movetext = "{start} 1. e4 $1 {a [%clk 0:01:00]} (1. d4 d5 (1... Nf6 $5 {deep}) 2. c4) ({or} 1. c4) 1... e5 1-0";
    let clean = only(&game(movetext));
    assert_eq!(clean.repairs, []);
    assert_eq!(written(&clean).split_once("\n\n").unwrap().1.trim().replace('\n', " "), movetext);
    let typed = only(&game(&movetext.replace("e4 $1", "e2-e4!")));
    assert_eq!(
        (typed.notes.all(), &typed.repairs[..]),
        (clean.notes.all(), &[Repair::Notation][..])
    );
}

#[test]
fn an_unplayable_variation_becomes_a_comment() {
    let (games, problems) = read(game("1. e4 (1. d4 Ke7) e5 (too passive) 2. Nf3 (2. -- d5) 1-0"));
    assert_eq!(games[0].comments(1).collect::<Vec<_>>(), ["(1. d4 Ke7)"]);
    assert_eq!(games[0].comments(2).collect::<Vec<_>>(), ["(too passive)"]);
    assert!(written(&games[0]).contains("(2. -- d5)"));
    assert_eq!(problems.len(), 2);
}

#[test]
fn written_text_stays_text() {
    let start: Position =
        "bqnrkrnb/pppppppp/8/8/8/8/PPPPPPPP/BQNRKRNB b KQkq - 0 7".parse().unwrap();
    let (mut text, name) = (String::new(), "a\"] \\\n[Result \"0-1");
    let mut writer = Writer::new(
        &mut text,
        &[("White", name), ("Öffnung", "?")],
        start,
        Variant::Chess960,
        GameResult::Draw,
    );
    writer.play(start.legal_moves()[0]);
    writer.comment("} 0-1 {\n\n[Event \"x\"] % and more".repeat(9));
    writer.finish();
    let game = only(&text);
    assert_eq!(
        (game.start, game.variant, game.result),
        (start, Variant::Chess960, GameResult::Draw)
    );
    assert_eq!(
        (game.player(Color::White), game.repairs.len()),
        (name.replace('\n', " ").as_str(), 0)
    );
    assert!(text.lines().all(|line| line.len() < 80 && !line.starts_with('%')), "{text}");
}

/// Many blocks of games, each with a name that is not ASCII and its own number.
fn long_input() -> String {
    (1..=6000)
        .map(|n| {
            format!(
                "[White \"Zoé {n}\"]\n[Result \"*\"]\n\n1. e4 {{{}}} e5 *\n\n",
                "é".repeat(n % 97)
            )
        })
        .collect()
}

#[test]
fn order_and_lines_are_the_same_in_any_encoding_and_on_any_threads() {
    let text = long_input();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.replace('\n', "\r").as_bytes()).unwrap();
    let utf16 = text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = text.chars().map(|c| c as u8).collect();
    let zstd = zstd::encode_all(text.as_bytes(), 1).unwrap();
    for (threads, bytes) in
        (1..).zip([text.clone().into_bytes(), gzip.finish().unwrap(), utf16, latin, zstd])
    {
        let (games, problems) = reader(bytes).threads(threads).collect().unwrap();
        assert_eq!((games.len(), problems), (6000, vec![]));
        for (n, game) in (1..).zip(&games) {
            assert_eq!(
                (game.number, game.line, game.player(Color::White)),
                (n, 5 * n - 4, &*format!("Zoé {n}"))
            );
        }
    }
}

#[test]
fn an_endless_line_is_decoded_whole() {
    let line = "é♞".repeat(100_000);
    let lines: Vec<_> =
        Text::new("in", Cursor::new(line.clone())).unwrap().lines().map(Result::unwrap).collect();
    assert!(lines == [line]);
}

#[test]
fn a_cut_archive_gives_its_whole_games_and_says_so() {
    let mut bytes = zstd::encode_all(long_input().as_bytes(), 1).unwrap();
    bytes.truncate(bytes.len() * 3 / 4);
    let (games, problems) = read(bytes);
    assert!(games.len() > 1000 && games.iter().all(|game| game.moves.len() == 2));
    assert!(problems.last().unwrap().contains("cut short"), "{problems:?}");
}

#[test]
fn games_past_a_limit_are_refused_and_the_next_is_read() {
    let deep =
        format!("1. e4 {}{} 1-0", "(1. d4 ".repeat(MAX_NESTING + 1), ")".repeat(MAX_NESTING + 1));
    let long = format!("{} 1-0", "Nf3 Nf6 Ng1 Ng8 ".repeat(MAX_PLIES / 4 + 1));
    let large = format!("1. e4 {{{}}} 1-0", "words\n".repeat(MAX_GAME_BYTES / 5));
    for movetext in [deep, long, large] {
        let (games, problems) = read(game(&movetext) + &game("1. c4 1-0"));
        assert_eq!(games.iter().map(sans).collect::<Vec<_>>(), ["c4"]);
        assert!(problems.len() == 1 && problems[0].contains("limit"), "{problems:?}");
    }
}

#[test]
fn endless_lines_of_one_token_are_read_to_their_end() {
    for token in ["(a;b) ", "[%a]", "[A \"b\"] ", "\n[A \"b\"]{", "N ", "= "] {
        let (games, _) =
            read(game(&format!("1. e4 {}", token.repeat(20_000))) + &game("1. c4 1-0"));
        assert_eq!(games.last().map(sans).as_deref(), Some("c4"), "{token}");
    }
}

#[test]
fn strict_reading_and_the_caller_can_both_end_it() {
    let error = reader(game("1. e5 1-0")).strict(true).collect().unwrap_err();
    assert_eq!(error.to_string(), "in:6: game 1 skipped: 1.e5 is illegal");
    let counts = reader(long_input()).threads(3).read(|_| (), |()| Break(()), drop).unwrap();
    assert_eq!(counts.read, 1);
}

#[test]
fn each_filter_keeps_its_games() {
    let text = [
        ("Ash", 900, "2023.12.31", "60+0", "1-0"),
        ("Beech", 1500, "2024.02.29", "300+5", "0-1"),
        ("Cedar", 2100, "2024.??.??", "1/86400", "1/2-1/2"),
        ("ash", 900, "2023.12.31", "180", "1-0"),
    ]
    .map(|(name, elo, date, control, result)| {
        format!("[White \"{name}\"]\n[WhiteElo \"{elo}\"]\n[BlackElo \"{elo}\"]\n[Date \"{date}\"]\n[TimeControl \"{control}\"]\n\n1. e4 {result}\n")
    })
    .concat();
    let kept = |filter: Filter| {
        let mut numbers = Vec::new();
        let keep = |number| {
            numbers.push(number);
            Continue(())
        };
        reader(text.clone()).filter(filter).read(|game| game.number, keep, drop).map(|_| numbers)
    };
    let none = Filter::default;
    for (filter, numbers) in [
        (Filter { players: vec!["ASH".into(), "nobody".into()], ..none() }, vec![1, 4]),
        (Filter { min_rating: Some(1000), max_rating: Some(1500), ..none() }, vec![2]),
        (Filter { since: "2024".parse().ok(), ..none() }, vec![2, 3]),
        (Filter { until: "2024-02".parse().ok(), ..none() }, vec![1, 2, 4]),
        (Filter { time_classes: vec![TimeClass::Rapid, TimeClass::Daily], ..none() }, vec![2, 3]),
        (Filter { results: vec![GameResult::Draw], ..none() }, vec![3]),
        (Filter { drop_duplicates: true, ..none() }, vec![1, 2, 3]),
    ] {
        assert_eq!(kept(filter.clone()).unwrap(), numbers, "{filter:?}");
    }
    let unknown = kept(Filter { players: vec!["Ceder".into()], ..none() }).unwrap_err().to_string();
    assert!(
        unknown.starts_with("no game has a player called `Ceder`; the nearest names are `Cedar`")
    );
}

#[test]
fn chess_com_has_its_own_time_classes() {
    for (site, classes) in [
        ("Chess.com", [TimeClass::Blitz, TimeClass::Rapid]),
        ("https://lichess.org/abcd1234", [TimeClass::Rapid, TimeClass::Classical]),
    ] {
        let class = |control| {
            only(&format!("[Site \"{site}\"]\n[TimeControl \"{control}\"]\n\n1. e4 *")).time_class()
        };
        assert_eq!(["300+5", "1800"].map(class), classes.map(Some));
    }
}

#[test]
fn dates_are_read_but_never_guessed() {
    for (text, date) in [
        ("20240307", "2024.03.07"),
        ("07.03.2024", "2024.03.07"),
        ("March 7, 2024", "2024.03.07"),
        ("7 Mar 2024", "2024.03.07"),
        ("2024-03-07T10:00:00Z", "2024.03.07"),
        ("03/07/2024", "2024.??.??"),
    ] {
        assert_eq!(text.parse::<Date>().unwrap().to_string(), date);
    }
    assert!(["2023.02.29", "????.??.??", "soon"].iter().all(|text| text.parse::<Date>().is_err()));
    assert!(read("[Date \"03/07/2024\"]\n1. e4 *").1[0].contains("day or its month first"));
}

#[test]
fn scores_and_clocks_are_read_from_comments() {
    for (text, eval) in [
        ("good [%eval #-3,20]", Some(Eval::Mate(-3))),
        ("[%eval 0.29]", Some(Eval::Centipawns(29))),
        ("-M8/30 0.1s, adjudication", Some(Eval::Mate(4))),
        ("d=30, wv=-1.5, tl=100", Some(Eval::Centipawns(-150))),
        ("[%eval nan]", None),
        ("1/2 was fair", None),
        ("book", None),
    ] {
        assert_eq!(comment::score(text, Color::Black), eval, "{text}");
    }
    assert_eq!(comment::clock("[%clk 1:02:03.5]"), Some(Duration::from_millis(3_723_500)));
    assert_eq!(comment::without_eval("a [%eval 1] b"), "a b");
}
