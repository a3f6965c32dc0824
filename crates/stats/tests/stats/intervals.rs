use plylab_stats::{EloEstimate, Pentanomial, Rng, Trinomial, elo, wilson};

const MATCHES: u32 = 1_000;

/// The chances of `[LL, LD, DD + WL, WD, WW]`.
const PLAYERS: [(&str, [f64; 5]); 5] = [
    ("level", [0.04, 0.24, 0.44, 0.24, 0.04]),
    ("drawish", [0.0, 0.03, 0.9, 0.07, 0.0]),
    ("one game a pair", [0.0, 0.01, 0.1, 0.85, 0.04]),
    ("far stronger", [0.0, 0.01, 0.04, 0.15, 0.8]),
    ("no draws", [0.16, 0.0, 0.48, 0.0, 0.36]),
];

/// The shares of simulated matches whose intervals of Elo and of normalized Elo hold the true ones.
fn coverage(chances: [f64; 5], pairs: u64, estimate: fn(&Pentanomial) -> EloEstimate) -> [f64; 2] {
    let moment = |power| (0..5).map(|i| chances[i] * (i as f64 / 4.0).powi(power)).sum::<f64>();
    let (mean, variance) = (moment(1), moment(2) - moment(1).powi(2));
    let truth =
        [elo::from_score(mean), elo::NORMALIZED_PER_SIGMA * (mean - 0.5) / (2.0 * variance).sqrt()];
    let (mut rng, mut covered) = (Rng::new(pairs), [0.0; 2]);
    for _ in 0..MATCHES {
        let mut cells = [0; 5];
        (0..pairs).for_each(|_| cells[rng.weighted(&chances)] += 1);
        let found = estimate(&Pentanomial::new(cells));
        for (figure, [low, high]) in [found.elo_ci95, found.nelo_ci95].into_iter().enumerate() {
            covered[figure] += f64::from((low..=high).contains(&truth[figure]));
        }
    }
    covered.map(|count| count / f64::from(MATCHES))
}

#[test]
fn intervals_keep_their_coverage_from_five_pairs_up() {
    for (name, chances) in PLAYERS {
        for pairs in [5, 10, 20, 50, 200, 1_000] {
            let [elo, nelo] = coverage(chances, pairs, Pentanomial::estimate);
            let [normal, _] = coverage(chances, pairs, Pentanomial::normal_estimate);
            println!("{name}, {pairs} pairs: Elo {elo:.3}, nElo {nelo:.3}; normal {normal:.3}");
            assert!(elo >= 0.925 && nelo >= 0.9, "{name}, {pairs} pairs: {elo}, {nelo}");
        }
    }
    assert!(coverage(PLAYERS[1].1, 5, Pentanomial::normal_estimate)[0] < 0.6);
}

#[test]
fn without_draws_the_interval_is_wilsons() {
    let found = Trinomial::new([3, 0, 12]).estimate().elo_ci95;
    for (found, expected) in found.into_iter().zip(wilson(12, 15).ci95.map(elo::from_score)) {
        assert!((found - expected).abs() < 0.2, "{found}, not {expected}");
    }
}

#[test]
fn results_that_are_all_alike_leave_doubt() {
    // With k pairs alike, a share of z² / (k + z²) of the others could be two wins or two losses.
    let share = |pairs: f64| 3.8415 / (pairs + 3.8415);
    let drawn = Pentanomial::new([0, 0, 10, 0, 0]).estimate().elo_ci95[1];
    assert!((drawn - elo::from_score(0.5 + share(10.0) / 2.0)).abs() < 1.0, "{drawn}");
    let ahead = Pentanomial::new([0, 0, 0, 8, 0]).estimate().elo_ci95[0];
    assert!((ahead - elo::from_score(0.75 * (1.0 - share(8.0)))).abs() < 1.0, "{ahead}");
    let los = Pentanomial::new([0, 0, 0, 0, 1]).estimate().los;
    assert!((los - 0.84).abs() < 0.01, "{los}");
}
