//! Whole measurements, on a simulated machine whose speed drifts.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use plylab_players::{Fault, Player, Reply, Request};
use plylab_rules::{Game, Variant};

use super::*;

/// The dice of the machine, and the logarithm of how slow it is just now.
type Machine = Arc<Mutex<(Rng, f64)>>;

struct Simulated {
    reply: Reply,
    /// The logarithm of how slow this process is.
    slowness: f64,
    machine: Machine,
}

impl Player for Simulated {
    fn new_game(&mut self, _: Variant) -> Result<(), Fault> {
        Ok(())
    }

    fn set_option(&mut self, _: &str, _: &str) -> Result<(), Fault> {
        Ok(())
    }

    fn think(&mut self, _: &Request) -> Result<Reply, Fault> {
        let (rng, load) = &mut *self.machine.lock().unwrap();
        *load += 0.002 + 0.02 * rng.normal();
        let mut reply = self.reply.clone();
        reply.elapsed =
            Duration::from_secs_f64((self.slowness + *load + 0.03 * rng.normal()).exp());
        Ok(reply)
    }
}

/// The ratios of `runs` measurements, in which the second engine takes `factor` times as long.
fn ratios(factor: f64, runs: u64) -> Vec<SpeedSummary> {
    let (spec, limit) = ("builtin".parse::<Spec>().unwrap(), Limit::Nodes(10));
    let games = vec![Game::default(); 16];
    let mut real = spec.prepare(&Context::default()).unwrap().start(limit).unwrap();
    let reply = real.think(&Request::new(&games[0], limit)).unwrap();
    let run = |seed| {
        let machine = Arc::new(Mutex::new((Rng::stream(seed, 1), 0.0)));
        let start = |side: usize| -> Result<Box<dyn Player>, Fault> {
            let slowness = side as f64 * factor.ln() + 0.01 * machine.lock().unwrap().0.normal();
            Ok(Box::new(Simulated { reply: reply.clone(), slowness, machine: machine.clone() }))
        };
        let bench = Bench { specs: [&spec; 2], start: &start, games: &games, limit };
        measure(&bench, 20, seed, &Watch::default()).unwrap()
    };
    (0..runs).map(run).collect()
}

#[test]
fn an_engine_against_itself_shows_no_difference_95_times_in_100() {
    let level = ratios(1.0, 2000).iter().filter(|it| it.faster == Faster::NotShown).count();
    assert!((1870..=1930).contains(&level), "{level} of 2000");
}

#[test]
fn a_slowdown_of_three_percent_is_found_and_measured() {
    let summaries = ratios(1.03, 200);
    assert!(summaries.iter().all(|summary| summary.faster == Faster::First));
    let covered = summaries.iter().filter(|summary| summary.ratio.covers(1.03)).count();
    assert!(covered >= 180, "{covered} of 200");
}
