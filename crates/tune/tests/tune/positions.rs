use plylab_stats::Rng;
use plylab_tune::{Error, Keep, Removed, Settings};

use crate::support::*;

/// Twelve positions. One is a check (after 4...Bb4+), and in two a capture is played or wins: a pawn
/// hangs after 2.d4, where it is taken, and then Black's does, which White takes at once.
const GAME: &str = "1. e4 {book} e5 {book} 2. d4 exd4 3. Qxd4 h6 4. Qe3 Bb4+ 5. c3 Be7 6. h3 a6";

fn games() -> String {
    let other = "1. a3 a6 2. b3 b6";
    format!(
        "{GAME} 1-0\n\n{other} 0-1\n\n[Termination \"time forfeit\"]\n\n1. h3 h6 2. g3 0-1\n\n1. c3 c6 *\n"
    )
}

fn removed(change: impl FnOnce(&mut Settings)) -> (u64, [u64; 6]) {
    let settings = settings(&["material"], |settings| {
        settings.skip_plies = 1;
        change(settings);
    });
    let input = tune(&games(), &settings).summary.input;
    let Removed { unfinished, forfeit, book, check, capture, cap, .. } = input.removed;
    (input.positions, [unfinished, forfeit, book, check, capture, cap])
}

#[test]
fn each_rule_counts_what_it_removes() {
    assert_eq!(removed(|_| {}), (10, [2, 3, 3, 1, 2, 0]));
    assert_eq!(
        removed(|settings| settings.max_per_game = 4.try_into().ok()),
        (7, [2, 3, 3, 1, 2, 3])
    );
    assert_eq!(removed(|settings| settings.resolve = true), (12, [2, 3, 3, 1, 0, 0]));
    let all = vec![Keep::Book, Keep::Checks, Keep::Captures, Keep::Forfeits];
    assert_eq!(removed(|settings| settings.keep = all), (19, [2, 0, 0, 0, 0, 0]));
}

/// Each opening is played by two players with both colours, and the first game is also repeated.
fn triples(openings: u64) -> String {
    let triples = (0..openings).map(|opening| {
        let rng = &mut Rng::stream(1, opening);
        let start = std::iter::repeat_with(|| scatter(&armies(rng), rng))
            .find(|start| start.count_moves() > 25)
            .unwrap();
        let mut game = |white: &str, black: &str| {
            let tags = format!("[White \"{white}\"]\n[Black \"{black}\"]\n");
            pgn(
                &tags,
                start,
                |_| String::new(),
                result(evaluate(&start, MATERIAL, false), rng.unit()),
                rng,
            )
        };
        let first = game("a", "b");
        [first.replace("\"a\"", "\"c\""), first, game("b", "a")]
    });
    let mut games: Vec<_> = triples.flatten().collect();
    Rng::new(2).shuffle(&mut games);
    games.concat()
}

#[test]
fn duplicates_and_pairs_are_one_cluster_and_are_held_out_together() {
    let settings = settings(&["material"], |settings| {
        settings.keep = vec![Keep::Checks, Keep::Captures];
        settings.max_per_game = 1.try_into().ok();
        settings.validation = 0.25;
    });
    let summary = tune(&triples(200), &settings).summary;
    assert_eq!(
        (summary.input.games_used, summary.input.duplicate_games, summary.input.pairs),
        (600, 200, 200)
    );
    assert_eq!((summary.clusters, summary.validation_positions), (150, 150));
}

#[test]
fn the_games_dates_change_neither_the_split_nor_the_fit() {
    let settings = settings(&["material"], |settings| settings.max_per_game = 2.try_into().ok());
    let [one_day, another] = ["2024.03.07", "2031.12.25"].map(|date| {
        let games = triples(100).replace("[FEN ", &format!("[Date \"{date}\"]\n[FEN "));
        assert!(games.contains(date));
        tune(&games, &settings).summary
    });
    assert!(one_day.validation_positions > 0);
    assert_eq!(one_day, another);
}

#[test]
fn exported_positions_give_the_same_fit() {
    let mut settings = settings(&["material"], |settings| settings.validation = 0.0);
    settings.export_positions = true;
    let from_games = tune(&triples(300), &settings);
    let from_lines = tune(&from_games.read("positions.epd"), &settings).summary;
    assert_eq!(from_lines.positions, from_games.summary.positions);
    assert_eq!(from_lines.input.games_used, from_games.summary.input.games_used);
    assert!((from_lines.train_loss - from_games.summary.train_loss).abs() < 1e-5);
}

#[test]
fn a_blank_line_is_skipped_and_a_bad_one_is_reported_with_its_number() {
    // Enough lines that the bad one is not in the first batch.
    let good = lines(9_000, 1, false, 3);
    let input = format!("\n{good}\r\n8/8/8/8/8/8/8/K6k w - - [1.5]\n{good}");
    let tuned = tune(&input, &settings(&["material"], |_| {}));
    assert_eq!((tuned.summary.positions, tuned.summary.input.bad_lines), (18_000, 1));
    assert!(
        tuned.warnings[0].contains("input:9003: \"1.5\" is not a result"),
        "{:?}",
        tuned.warnings
    );
    let strict =
        try_tune(&input, &settings(&["material"], |settings| settings.strict = true), false);
    assert!(matches!(strict, Err(Error::BadLine(text)) if text.contains("input:9003:")));
}

#[test]
fn results_on_another_scale_stop_the_run() {
    let input =
        ["1", "0", "-1"].map(|result| format!("4k3/8/8/8/8/8/4P3/4K3 w - - | 9 | {result}\n"));
    let refused = try_tune(&input.concat(), &Settings::default(), false);
    assert!(
        matches!(refused, Err(Error::BadLine(text)) if text.contains("input:3: the result is -1"))
    );
}

#[test]
fn lines_with_no_game_are_said_to_be_their_own_clusters() {
    let summary =
        tune(&lines(500, 1, false, 4).replace(" game ", " id "), &settings(&["material"], |_| {}))
            .summary;
    assert_eq!(summary.clusters + summary.validation_positions, 500);
    assert!(
        summary
            .warnings
            .iter()
            .any(|warning| warning.starts_with("500 labelled lines name no game"))
    );
}

#[test]
fn data_that_says_nothing_gives_finite_figures_and_a_warning() {
    let level = "4k3/4p3/8/8/8/8/4P3/4K3 w - - [0.5]\n";
    let always_won = "4k3/8/8/8/8/8/4P3/3QK3 w - - [1.0]\n";
    let backwards = "4k3/8/8/8/8/8/4P3/4K3 w - - [0.0]\n";
    for input in [level.repeat(2), always_won.repeat(50), backwards.repeat(50) + level] {
        let summary =
            tune(&input, &settings(&["material", "pawns"], |settings| settings.validation = 0.0))
                .summary;
        for (name, worth) in summary.piece_values.unwrap().named() {
            assert!(worth.value.is_finite() && worth.margin().is_finite(), "{name}: {worth:?}");
        }
        assert!(
            summary.warnings.iter().any(|text| text.contains("what a pawn is worth")),
            "{input}: {summary:?}"
        );
    }
}

#[test]
fn no_positions_or_a_stop_is_an_error() {
    assert!(matches!(
        try_tune("1. e4 e5 1-0", &Settings::default(), false),
        Err(Error::TooFewPositions(_))
    ));
    assert!(matches!(try_tune(&games(), &Settings::default(), true), Err(Error::Interrupted)));
}
