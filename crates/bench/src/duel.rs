//! Two contestants measured in turns, so that a change in the machine's speed hits both.

use std::{fmt, time::Instant};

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
        mut ours: impl FnMut() -> Result<f64>,
        (peer, mut theirs): (&str, impl FnMut() -> Result<f64>),
    ) -> Result {
        let rounds: Vec<_> =
            (0..self.rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<_>>()?;
        let spread = |figure: fn(&(f64, f64)) -> f64| Spread::of(rounds.iter().map(figure));
        let (ours, theirs) = (spread(|round| round.0).median, spread(|round| round.1).median);
        let ratio = spread(|round| round.0 / round.1);
        println!(
            "{work}: plylab {ours:.2}, {peer} {theirs:.2} {unit}; ratio {ratio:.2} over {} rounds",
            self.rounds
        );
        Ok(())
    }
}

/// One figure over the rounds, of which there is at least one.
pub(crate) struct Spread {
    median: f64,
    range: [f64; 2],
}

impl Spread {
    pub(crate) fn of(figures: impl Iterator<Item = f64>) -> Self {
        let mut figures: Vec<f64> = figures.collect();
        figures.sort_by(f64::total_cmp);
        Self { median: figures[figures.len() / 2], range: [figures[0], figures[figures.len() - 1]] }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { median, range: [low, high] }, digits) = (self, f.precision().unwrap_or(0));
        write!(f, "{median:.digits$} ({low:.digits$} to {high:.digits$})")
    }
}

/// What `work` returns, and the seconds it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
