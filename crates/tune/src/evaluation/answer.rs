//! What a tracer prints for one position.
//!
//! ```text
//! 22 -15 0:3 1 -1 50 -75:0.5   phase, offset, then INDEX or -INDEX, with :COUNT unless that is 1
//! 4 0 scale=1,0.5 score=61 0   a factor for each phase's score, and the engine's own score
//! skip                         a position that the weights do not score
//! ```

use super::protocol::Header;
use crate::data::excerpt;
use crate::fit::{Curve, STRAIGHT, add_to};

pub(super) const SKIP: &str = "skip";

const MAX_CENTIPAWNS: f64 = 1e6;
const MAX_COUNT: f64 = 32_768.0;
const MAX_SCALE: f64 = 16.0;

/// How often one feature occurs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) feature: usize,
    pub(crate) curve: u8,
    /// For White and for Black. Neither is negative.
    pub(crate) sides: [f64; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Answer {
    /// The middlegame's share, from 0 to 1.
    pub(crate) middlegame: f64,
    pub(crate) scale: [f64; 2],
    /// The centipawns that no weight accounts for.
    pub(crate) offset: f64,
    /// The engine's own score for White.
    pub(super) score: Option<f64>,
    /// Each feature once.
    pub(crate) counts: Vec<Count>,
}

fn number(word: &str, most: f64) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.abs() <= most)
}

impl Answer {
    /// Becomes the answer in `line`.
    pub(super) fn read(&mut self, line: &str, header: &Header) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        let phase = words.next().and_then(|word| number(word, header.phase));
        let phase = phase.filter(|&phase| phase >= 0.0).ok_or_else(|| {
            format!(
                "it is not `{SKIP}` alone, and does not start with a phase from 0 to {}",
                header.phase
            )
        })?;
        let offset = words.next().and_then(|word| number(word, MAX_CENTIPAWNS));
        self.offset = offset.ok_or("the phase is not followed by an offset in centipawns")?;
        self.middlegame = if header.phase > 0.0 { phase / header.phase } else { 1.0 };
        (self.scale, self.score) = ([1.0; 2], None);
        self.counts.clear();
        for word in words {
            let bad = |form: &str| format!("{:?} is not {form}", excerpt(word));
            if let Some(score) = word.strip_prefix("score=") {
                let score = number(score, MAX_CENTIPAWNS);
                self.score = Some(score.ok_or_else(|| bad("score=CENTIPAWNS"))?);
            } else if let Some(scale) = word.strip_prefix("scale=") {
                self.scale = read_scale(scale).ok_or_else(|| {
                    bad(&format!("scale=MIDDLEGAME,ENDGAME with factors from 0 to {MAX_SCALE}"))
                })?;
            } else {
                let (feature, sides) = read_count(word)
                    .ok_or_else(|| bad("INDEX or INDEX:COUNT, with a count of at most ±32767"))?;
                let curve = *header.curve_of.get(feature).ok_or_else(|| {
                    format!("index {feature} is past the {} weights declared", header.features())
                })?;
                self.counts.push(Count { feature, curve, sides });
            }
        }
        self.counts.sort_unstable_by_key(|count| count.feature);
        self.counts.dedup_by(|repeat, first| {
            let is_repeat = repeat.feature == first.feature;
            if is_repeat {
                add_to(&mut first.sides, &repeat.sides);
            }
            is_repeat
        });
        Ok(())
    }

    /// What the middlegame's score and the endgame's are multiplied by.
    pub(crate) fn phases(&self) -> [f64; 2] {
        [self.middlegame * self.scale[0], (1.0 - self.middlegame) * self.scale[1]]
    }

    /// White's score under these weights.
    pub(super) fn evaluate(&self, weights: &[[f64; 2]], curves: &[Curve]) -> f64 {
        let mut score = self.offset;
        for (number, curve) in (STRAIGHT..).zip(curves) {
            for (phase, share) in self.phases().into_iter().enumerate() {
                let mut sums = [0.0; 2];
                for count in self.counts.iter().filter(|count| count.curve == number) {
                    add_to(
                        &mut sums,
                        &count.sides.map(|side| side * weights[count.feature][phase]),
                    );
                }
                score += share * curve.at(phase, sums).0;
            }
        }
        score
    }
}

/// One factor serves both phases.
fn read_scale(text: &str) -> Option<[f64; 2]> {
    let (middlegame, endgame) = text.split_once(',').unwrap_or((text, text));
    let factor = |word| number(word, MAX_SCALE).filter(|&factor| factor >= 0.0);
    Some([factor(middlegame)?, factor(endgame)?])
}

/// A feature, with White's count and Black's.
fn read_count(word: &str) -> Option<(usize, [f64; 2])> {
    let (sign, unsigned) = word.strip_prefix('-').map_or((1.0, word), |rest| (-1.0, rest));
    let (index, count) = match unsigned.split_once(':') {
        Some((index, count)) => (index, sign * number(count, MAX_COUNT)?),
        None => (unsigned, sign),
    };
    Some((index.parse().ok()?, [count.max(0.0), (-count).max(0.0)]))
}
