//! Two contestants measured in turns, so that a change in the machine's speed hits both.

use std::time::Instant;

use crate::Result;

#[derive(clap::Args)]
pub(crate) struct Duel {
    /// How often to measure each side
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
}

impl Duel {
    /// Prints each side's median rate, and the median and range of the rounds' ratios.
    pub(crate) fn run(
        &self,
        work: &str,
        unit: &str,
        ours: impl FnMut() -> Result<f64>,
        peer: (&str, impl FnMut() -> Result<f64>),
    ) -> Result {
        self.medians(work, unit, ours, peer).map(drop)
    }

    /// The same, and returns our median rate and the peer's.
    pub(crate) fn medians(
        &self,
        work: &str,
        unit: &str,
        mut ours: impl FnMut() -> Result<f64>,
        (peer, mut theirs): (&str, impl FnMut() -> Result<f64>),
    ) -> Result<[f64; 2]> {
        let rounds: Vec<_> =
            (0..self.rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<_>>()?;
        let sorted = |figure: fn(&(f64, f64)) -> f64| {
            let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let (ours, theirs, ratios) = (sorted(|r| r.0), sorted(|r| r.1), sorted(|r| r.0 / r.1));
        let (middle, last) = (rounds.len() / 2, rounds.len() - 1);
        println!(
            "{work}: plylab {:.2}, {peer} {:.2} {unit}; ratio {:.2} ({:.2} to {:.2} over {} rounds)",
            ours[middle], theirs[middle], ratios[middle], ratios[0], ratios[last], self.rounds
        );
        Ok([ours[middle], theirs[middle]])
    }
}

/// What `work` returns, and the seconds it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
