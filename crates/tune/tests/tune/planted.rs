use plylab_engine::eval::{Term, Trace, Weights};
use plylab_rules::Color;
use plylab_stats::{Estimate, Rng};
use plylab_tune::{Keep, Pieces, RatingGap, Settings};
use rayon::prelude::*;

use crate::support::*;

/// How many of the four pieces' intervals cover the truth.
fn covered(pieces: Option<Pieces>, material: [f64; 5]) -> usize {
    let pieces = pieces.unwrap().named().into_iter().zip(material).skip(1);
    pieces.filter(|((_, worth), truth)| worth.covers(truth / 100.0)).count()
}

fn assert_near(pieces: Option<Pieces>, material: [f64; 5]) {
    for ((name, worth), truth) in pieces.unwrap().named().into_iter().zip(material).skip(1) {
        let error = (worth.value - truth / 100.0).abs();
        assert!(
            error < 1.6 * worth.margin() && worth.margin() < 0.25 * worth.value,
            "{name}: {worth:?}"
        );
    }
}

fn all_positions(settings: &mut Settings) {
    settings.keep = vec![Keep::Checks, Keep::Captures];
}

#[test]
fn piece_intervals_cover_the_truth_only_when_clustered_by_game() {
    const RUNS: u64 = 200;
    let settings = settings(&["material"], |settings| settings.validation = 0.0);
    let runs = (0..RUNS).into_par_iter().map(|seed| {
        // Only the material counts, so a game's positions may as well be one line repeated.
        let games: String = lines(1_000, 1, false, seed)
            .lines()
            .map(|line| format!("{line}\n").repeat(6))
            .collect();
        let alone = games.replace(" game ", " id ");
        [games, alone].map(|input| covered(tune(&input, &settings).summary.piece_values, MATERIAL))
    });
    let hits = runs.reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    let [clustered, naive] = hits.map(|hits| hits as f64 / (4 * RUNS) as f64);
    println!("piece values: {clustered:.3} covered when clustered, {naive:.3} when not");
    assert!((0.92..0.98).contains(&clustered) && naive < 0.7, "{clustered} {naive}");
}

#[test]
fn squares_are_recovered_centred_and_covered() {
    let (mut hits, mut weights) = (0, 0);
    for seed in 0..3 {
        let settings = settings(&["material", "pst"], |settings| settings.prior = Some(1.0));
        let tuned = tune(&lines(12_000, 5, true, seed), &settings);
        assert_near(tuned.summary.piece_values, MATERIAL);
        assert!((tuned.summary.scale / SCALE - 1.0).abs() < 0.1, "{}", tuned.summary.scale);
        for row in tuned.read("weights.csv").lines().filter(|row| row.starts_with("pst.")) {
            let cells: Vec<f64> = row.split(',').filter_map(|cell| cell.parse().ok()).collect();
            for phase in cells[1..7].chunks(3).filter(|_| cells[7] > 0.0) {
                let estimate = Estimate { value: phase[0], ci95: [phase[1], phase[2]] };
                hits += u32::from(estimate.covers(square_value(cells[0] as usize)));
                weights += 1;
            }
        }
        // The material weight is the piece's whole worth, as its table averages zero.
        let fitted = Weights::load(tuned.path("weights.toml")).unwrap();
        let rook = fitted.get(Term::find("material", "rook").unwrap().offset);
        let worth = tuned.summary.middlegame_values.unwrap().rook.value;
        assert!((f64::from(rook.middlegame) - 100.0 * worth).abs() < 0.6, "{rook:?} {worth}");
    }
    let share = f64::from(hits) / f64::from(weights);
    println!("squares: {share:.3} of {weights} covered");
    assert!((0.93..0.97).contains(&share), "{share}");
}

#[test]
fn the_engine_gets_the_loss_that_the_fit_reports() {
    let input = lines(1_500, 2, true, 7);
    let tuned = tune(&input, &settings(&[], |settings| settings.validation = 0.0));
    let weights = Weights::load(tuned.path("weights.toml")).unwrap();
    let errors = input.lines().map(|line| {
        let (fen, label) = line.split_once(" c9 ").unwrap();
        let centipawns = Trace::of(&fen.parse().unwrap()).centipawns(&weights);
        let target =
            ["\"0-1", "\"1/2", "\"1-0"].iter().position(|result| label.starts_with(result));
        (1.0 / (1.0 + (-tuned.summary.scale * f64::from(centipawns)).exp())
            - target.unwrap() as f64 / 2.0)
            .powi(2)
    });
    let loss = errors.sum::<f64>() / 3_000.0;
    assert!((loss - tuned.summary.train_loss).abs() < 1e-4, "{loss} {}", tuned.summary.train_loss);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let input = lines(8_000, 6, true, 8);
    let files = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let tuned = pool.install(|| tune(&input, &Settings::default()));
        [tuned.read("summary.json"), tuned.read("weights.csv")]
    });
    assert!(files[0] == files[1]);
}

#[test]
fn other_terms_are_zero_or_else_frozen() {
    let input = lines(3_000, 2, true, 9);
    let first = tune(&input, &settings(&["material", "pst"], |_| {}));
    let start = Weights::load(first.path("weights.toml")).unwrap();
    let refit = tune(
        &input,
        &settings(&["material"], |settings| settings.weights = Some(first.path("weights.toml"))),
    );
    let alone = tune(&input, &settings(&["pst.knight"], |_| {}));
    let load = |tuned: &Tuned, file| Weights::load(tuned.path(file)).unwrap();
    let of = |weights: &Weights, group, name| {
        Term::find(group, name).unwrap().indexes().map(|i| weights.get(i)).collect::<Vec<_>>()
    };

    assert_ne!(of(&start, "pst", "rook"), of(&Weights::zero(), "pst", "rook"));
    assert_eq!(of(&load(&refit, "weights.toml"), "pst", "rook"), of(&start, "pst", "rook"));
    assert_near(refit.summary.piece_values, MATERIAL);
    assert_eq!(
        of(&load(&alone, "weights.toml"), "material", "rook"),
        of(&Weights::zero(), "material", "rook")
    );

    let values = load(&first, "piece-values.toml");
    assert_eq!(of(&values, "material", "rook"), of(&start, "material", "rook"));
    assert_eq!(of(&values, "pst", "rook"), of(&Weights::zero(), "pst", "rook"));
}

#[test]
fn too_many_weights_for_the_games_get_both_warnings() {
    let tuned =
        tune(&lines(150, 4, false, 10), &settings(&[], |settings| settings.prior = Some(0.01)));
    for warning in ["likely overfitting", "too little data"] {
        assert!(
            tuned.summary.warnings.iter().any(|text| text.starts_with(warning)),
            "{:?}",
            tuned.summary.warnings
        );
    }
    assert_eq!(
        tune(&lines(3_000, 1, false, 10), &settings(&["material"], |_| {})).summary.warnings,
        [""; 0]
    );
}

#[test]
fn scores_in_either_notation_lead_to_the_values_that_they_hold() {
    const SCORED: [f64; 5] = [100.0, 330.0, 330.0, 470.0, 1000.0];
    for is_lichess in [false, true] {
        let games = (0..1_500).map(|game| {
            let rng = &mut Rng::stream(11, game);
            let start = scatter(&armies(rng), rng);
            let pawns = evaluate(&start, SCORED, false) / 100.0;
            let comment = |mover: Color| match is_lichess {
                true => format!("{{[%eval {pawns:.2}]}}"),
                false => format!("{{{:+.2}/20 1.5s}}", mover.pick(pawns, -pawns)),
            };
            // An `[%eval]` before the first move is that of the start position.
            let text =
                pgn("", start, comment, result(evaluate(&start, MATERIAL, false), rng.unit()), rng);
            text.replacen(
                "\n\n",
                &format!("\n\n{}", if is_lichess { comment(Color::White) } else { String::new() }),
                1,
            )
        });
        let settings = settings(&["material"], |settings| settings.lambda = 1.0);
        let summary = tune(&games.collect::<String>(), &settings).summary;
        assert_eq!(summary.input.with_score, summary.positions);
        for ((name, worth), truth) in summary.piece_values.unwrap().named().into_iter().zip(SCORED)
        {
            assert!((worth.value - truth / 100.0).abs() < 0.02, "{name}: {worth:?}");
        }
    }
}

/// Games in which a rating point is worth a centipawn, and pieces have other values below 1000.
fn rated_games(site: &str, games: u64) -> String {
    let games = (0..games).map(|game| {
        let rng = &mut Rng::stream(12, game);
        let (mean, gap) = (*rng.choose(&[500, 2100]).unwrap(), 20 * (rng.below(31) as i32 - 15));
        let (white, black) = (mean + gap / 2, mean - gap / 2);
        let tags = format!("[Site \"{site}\"]\n[WhiteElo \"{white}\"]\n[BlackElo \"{black}\"]\n[TimeControl \"300\"]\n");
        let start = scatter(&armies(rng), rng);
        let lead = evaluate(&start, if mean < 1000 { BEGINNERS } else { MATERIAL }, false) + f64::from(gap);
        pgn(&tags, start, |_| String::new(), result(lead, rng.unit()), rng)
    });
    games.collect()
}

const BEGINNERS: [f64; 5] = [100.0, 420.0, 260.0, 400.0, 1100.0];

#[test]
fn each_rating_band_of_each_pool_gets_its_own_values() {
    let settings = settings(&["material"], |settings| {
        all_positions(settings);
        settings.band_width = 200.try_into().ok();
    });
    let summary = tune(
        &(rated_games("https://lichess.org/x", 8_000) + &rated_games("Chess.com", 50)),
        &settings,
    )
    .summary;
    let names: Vec<_> = summary
        .bands
        .iter()
        .map(|band| (band.pool.as_str(), band.ratings[0], band.piece_values.is_some()))
        .collect();
    let (lichess, chess_com) = ("Lichess blitz", "chess.com blitz");
    assert_eq!(
        names,
        [
            (lichess, 400, true),
            (lichess, 2000, true),
            (chess_com, 400, false),
            (chess_com, 2000, false)
        ]
    );
    assert_near(summary.bands[0].piece_values, BEGINNERS);
    assert_near(summary.bands[1].piece_values, MATERIAL);
    let lead = summary.rating_lead.unwrap();
    assert!((lead.value - 1.0).abs() < 1.6 * lead.margin() && lead.margin() < 0.2, "{lead:?}");
}

#[test]
fn chess_com_ratings_are_not_used_even_when_asked_for() {
    let settings = settings(&["material"], |settings| settings.rating_gap = RatingGap::All);
    let summary = tune(&rated_games("Chess.com", 200), &settings).summary;
    assert_eq!((summary.input.with_rating_gap, summary.rating_lead), (0, None));
}
