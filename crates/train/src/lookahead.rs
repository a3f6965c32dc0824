//! Scores that know how the game went on: the λ-return of temporal-difference learning (Sutton, 1988).
//!
//! A shallow search sees a few plies, and a game's result is mostly noise. The scores of the next
//! positions lie between the two.

use plylab_engine::{Score, nnue::SCALE};
use plylab_rules::Color;
use plylab_samples::{ScoredGame, WhiteScore};

use crate::kernel::expected_score;

/// Past this, an expected score is 0 or 1 to three digits.
const MAX_CENTIPAWNS: f32 = 4000.0;

/// Replaces each score by a mean of itself and the later ones, which lies `plies` ahead on average:
///
/// ```text
/// mean[t] = (expected_score[t] + plies × mean[t + 1]) / (1 + plies),    mean[end] = result
/// ```
///
/// A mate stays a mate, and a position with no score gets none.
pub(crate) fn blend(game: &mut ScoredGame, plies: f32) {
    let mut mean = game.result.score() as f32;
    for (_, score) in game.moves.iter_mut().rev() {
        let own = match (score.centipawns(), score.mating_side()) {
            (Some(centipawns), _) => expected_score(centipawns.into()),
            (_, Some(side)) => side.pick(1.0, 0.0),
            _ => continue,
        };
        mean = (own + plies * mean) / (1.0 + plies);
        if score.centipawns().is_some() {
            let centipawns = f32::from(SCALE) * libm::logf(mean / (1.0 - mean));
            let centipawns = centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS).round() as i32;
            *score = WhiteScore::new(Some(Score::from_centipawns(centipawns)), Color::White);
        }
    }
}

#[cfg(test)]
mod tests {
    use plylab_stats::Outcome;

    use super::*;
    use crate::kernel::tests::random_games;

    fn blended(scores: &[Option<Score>], result: Outcome, plies: f32) -> Vec<WhiteScore> {
        let mut game = random_games(1).remove(0);
        game.moves.truncate(scores.len());
        for ((_, stored), &score) in game.moves.iter_mut().zip(scores) {
            *stored = WhiteScore::new(score, Color::White);
        }
        game.result = result;
        blend(&mut game, plies);
        game.moves.iter().map(|&(_, score)| score).collect()
    }

    #[test]
    fn a_later_score_counts_half_as_much_for_each_ply_when_the_mean_is_one_ply_ahead() {
        let scores = blended(&[Some(Score::DRAW); 3], Outcome::Win, 1.0);
        // Expected scores of 9/16, 5/8 and 3/4, which are 400 ln(9/7), 400 ln(5/3) and 400 ln 3.
        let centipawns: Vec<_> = scores.iter().map(|score| score.centipawns()).collect();
        assert_eq!(centipawns, [Some(101), Some(204), Some(439)]);
    }

    #[test]
    fn the_filter_still_sees_mates_and_missing_scores() {
        let mated = Some(Score::from_mate_in(-1));
        let scores = blended(&[Some(Score::DRAW), None, mated], Outcome::Loss, 1.0);
        assert_eq!(scores[0].centipawns(), Some(-439));
        assert_eq!((scores[1], scores[2].mating_side()), (WhiteScore::NONE, Some(Color::Black)));
    }
}
