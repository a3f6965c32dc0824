//! Ties a report to the moves that it measured.

use plylab_engine::levels::Levels;
use plylab_rules::Game;
use plylab_stats::Rng;

const GAMES: u64 = 4;
const RATING_STEP: usize = 100;

/// A hash of some whole games of each measured level against itself. It changes with the weights,
/// and with any code that changes what a level sees or draws.
pub(crate) fn of_moves(levels: &Levels) -> String {
    let [lowest, highest] = levels.measured;
    let mut hash = 0;
    for rating in (lowest..=highest).step_by(RATING_STEP) {
        for seed in 0..GAMES {
            let mut game = Game::default();
            while game.outcome().is_none()
                && let Some(mv) = levels.pick(&game, rating, seed)
            {
                game.play(mv);
                hash = Rng::mix(hash ^ (mv.from().index() * 64 + mv.to().index()) as u64);
            }
        }
    }
    format!("{hash:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

    #[test]
    fn the_shipped_levels_play_the_moves_that_the_shipped_reports_measured() {
        for (name, report) in Levels::NAMES.iter().zip(["calibration", "calibration-lichess"]) {
            let fingerprint = of_moves(Levels::named(name).unwrap());
            let text = std::fs::read_to_string(format!("{TOP}/reports/{report}.html")).unwrap();
            assert!(
                text.contains(&fingerprint),
                "the measured levels now play as {fingerprint}, which reports/{report}.html does not \
                 describe; undo the change, or refit as docs/calibration.md says"
            );
        }
    }

    #[test]
    fn the_first_releases_levels_play_the_moves_that_its_report_measured() {
        let levels = Levels::load(format!("{TOP}/tests/fixtures/0.1.0/levels.toml")).unwrap();
        assert_eq!(of_moves(&levels), "0bd12074e164baa3");
    }

    #[test]
    fn a_slight_change_of_play_changes_the_fingerprint() {
        let mut levels = Levels::clone(Levels::shipped());
        levels.sharpness[0] += 0.02;
        assert_ne!(of_moves(&levels), of_moves(Levels::shipped()));
    }
}
