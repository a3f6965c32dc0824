//! Where the winner of a game first saw what the loser did not.

use plylab_rules::Eval;

/// In centipawns: the gap that counts, and the lead past which all leads are the same.
pub(super) const GAP: i32 = 100;
pub(super) const DECIDED: i32 = 300;

/// A move of the loser's is given by its place among the scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parting {
    /// The first move after which every score of the winner's is [`GAP`] below the loser's for it.
    At(usize),
    /// There is none, and the winner's reply to this move had the score furthest below it.
    Widest(usize),
    /// The winner never scored a reply below the loser's move.
    Never,
    /// No move of the loser's has a score and a reply with one.
    Unknown,
}

/// A mate counts as `most`.
pub(super) fn centipawns(score: Eval, most: i32) -> i32 {
    match score {
        Eval::Centipawns(centipawns) => centipawns.clamp(-most, most),
        Eval::Mate(moves) => most * moves.signum(),
    }
}

impl Parting {
    /// The `scores` are all from the loser's side, whose first is at the place `first`, 0 or 1.
    pub(super) fn find(scores: &[Option<Eval>], first: usize) -> Self {
        let score = |ply: usize| Some(centipawns((*scores.get(ply)?)?, DECIDED));
        let (mut lasting, mut widest, mut winners_highest) = (None, None, i32::MIN);
        for ply in (first..scores.len()).step_by(2).rev() {
            winners_highest = winners_highest.max(score(ply + 1).unwrap_or(i32::MIN));
            let Some((own, reply)) = score(ply).zip(score(ply + 1)) else { continue };
            if own - winners_highest >= GAP {
                lasting = Some(ply);
            }
            widest = widest.max(Some((own - reply, std::cmp::Reverse(ply))));
        }
        match (lasting, widest) {
            (Some(ply), _) => Self::At(ply),
            (None, Some((1.., ply))) => Self::Widest(ply.0),
            (None, Some(_)) => Self::Never,
            (None, None) => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Parting::*, *};

    fn find(text: &str, first: usize) -> Parting {
        let scores = text.split(' ').map(|word| word.parse().ok().map(Eval::Centipawns));
        Parting::find(&scores.collect::<Vec<_>>(), first)
    }

    #[test]
    fn scores_part_at_the_first_gap_that_the_winner_never_takes_back() {
        assert_eq!(find("10 0 20 -250 -260 -400", 0), At(2));
        assert_eq!(find("0 10 -150 0 10 20 -90 -50 -200 -500 -900", 1), At(5));
        assert_eq!(find("0 -120 ? ? -300 ?", 0), At(0));
    }

    #[test]
    fn a_slow_slide_a_game_long_lost_and_missing_scores_are_no_parting() {
        assert_eq!(find("0 -20 -40 -110 -130 -150", 0), Widest(2));
        assert_eq!(find("-400 -900 -950 -2000", 0), Never);
        assert_eq!(find("-10 0 -20 -20", 0), Never);
        assert_eq!([find("? 0 ? -900", 0), find("0 ? -900 ?", 0), find("5", 1)], [Unknown; 3]);
    }
}
