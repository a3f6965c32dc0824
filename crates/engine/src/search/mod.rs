//! The search, and the state that it keeps from move to move.

mod alpha_beta;
mod bare_king;
mod budget;
mod correction;
mod evaluation;
mod found;
mod history;
mod learning;
mod limits;
mod memory;
mod moves;
mod node;
mod pace;
mod params;
mod picker;
mod pruning;
mod quiescence;
mod ranking;
mod root;
mod shortcuts;
mod singular;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod threads;

use std::{collections::TryReserveError, sync::Arc, time::Duration};

use plylab_rules::{Game, Position, cpu::Avx2};

pub(crate) use self::params::PARAMS;
use self::{
    budget::Budget, evaluation::Evaluator, pace::Pace, params::Params, table::TranspositionTable,
    threads::Worker,
};
pub use self::{
    evaluation::Evaluation,
    found::{Found, Line},
    limits::{Limits, Signals},
};
use crate::{
    Score, Weights,
    levels::{Plan, Strength},
    nnue::{Baseline, Network},
    syzygy::{SyzygyError, Tablebases},
};

pub(crate) const DEFAULT_HASH_MB: usize = 16;
pub(crate) const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);
const MIN_TABLE_ENTRIES: u64 = 2048;

/// A chess engine. On one thread and under a node or depth limit, its moves depend only on its
/// options and on the searches since [`new_game`](Self::new_game).
///
/// It uses no more of `Hash` than its limit can fill, so thousands of small ones fit in memory.
pub struct Engine {
    pub(crate) params: Params,
    pub(crate) multi_pv: usize,
    pub(crate) move_overhead: Duration,
    pub(crate) strength: Strength,
    /// Whether a node limit is taken for a soft one.
    pub(crate) has_soft_nodes: bool,
    hash_mb: usize,
    /// The evaluations that were asked for, one at most of each kind. The last plays.
    named: Vec<Evaluation>,
    table: TranspositionTable,
    tablebases: Option<Arc<Tablebases>>,
    main: Worker,
    helpers: Vec<Worker>,
}

/// One thread's search in progress, compiled for the instruction set `I`.
struct Search<'a, I> {
    isa: I,
    params: Params,
    table: &'a TranspositionTable,
    tablebases: Option<&'a Tablebases>,
    worker: &'a mut Worker,
    budget: Budget<'a>,
    pace: Pace,
    /// False when looking for a mate, which no rule of thumb may hide.
    prunes: bool,
    deepest_ply: usize,
}

/// An engine with the shipped network, and every option at its default.
impl Default for Engine {
    fn default() -> Self {
        Self { named: Vec::new(), ..Self::with_evaluation(Evaluation::default()) }
    }
}

impl Engine {
    /// An engine with the linear evaluation and these weights, and every option at its default.
    pub fn new(weights: Arc<Weights>) -> Self {
        Self::with_evaluation(Evaluation::Linear(weights))
    }

    /// The same with either kind of evaluation.
    pub fn with_evaluation(evaluation: Evaluation) -> Self {
        Self {
            params: Params::DEFAULT,
            multi_pv: 1,
            move_overhead: DEFAULT_OVERHEAD,
            strength: Strength::FULL,
            has_soft_nodes: false,
            hash_mb: DEFAULT_HASH_MB,
            table: TranspositionTable::default(),
            tablebases: None,
            main: Worker::new(&evaluation),
            helpers: Vec::new(),
            named: vec![evaluation],
        }
    }

    /// Forgets every earlier search.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.workers().for_each(Worker::clear);
        self.strength.new_game();
    }

    /// Allocates what a search under `limits` needs, so that the search does not spend time on it.
    pub fn reserve(&mut self, limits: &Limits) -> Result<(), TryReserveError> {
        self.strength.prepare();
        self.table.allocate(self.table_entries(limits))
    }

    /// About how many bytes the engine holds when it searches under `limits`.
    pub fn memory(&self, limits: &Limits) -> u64 {
        let entries = self.table_entries(limits);
        let table = ((entries as u64) << 20) / TranspositionTable::ENTRIES_PER_MB as u64;
        table + ((1 + self.helpers.len()) * self.main.memory(entries)) as u64
    }

    /// The full-strength evaluation of `position` for the side to move, with no search and no correction.
    pub fn evaluate(&self, position: &Position) -> Score {
        let evaluation = self.named.last().cloned().unwrap_or_default();
        Evaluator::new(&evaluation).evaluate(Baseline, position, 0)
    }

    /// Searches the last position of `game`.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Found {
        self.search_with(game, limits, &Signals::default(), &mut |_| {})
    }

    /// The same, steered by `signals`, and calling `report` after each iteration.
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        report: &mut dyn FnMut(&Found),
    ) -> Found {
        let softened = self.has_soft_nodes.then(|| limits.softened());
        let limits = softened.as_ref().unwrap_or(limits);
        let plan = self.strength.plan(game, limits);
        let limits = match &plan {
            None => limits,
            Some(Plan::Search(limits)) => limits,
            Some(Plan::Play(found)) => {
                report(found);
                return found.clone();
            }
        };
        // The levels that search were placed with the linear evaluation, and a new network must not move them.
        let is_level = plan.is_some();
        if self.named.is_empty() && self.main.evaluator.is_linear() != is_level {
            self.install(&if is_level { Evaluation::linear() } else { Evaluation::default() });
        }
        let tablebases = self.tablebases.clone().filter(|_| !is_level && limits.mate.is_none());
        let mut search =
            |limits: &Limits, tablebases, report: &mut dyn FnMut(&Found)| match Avx2::detect() {
                Some(isa) => self.search_on(isa, game, limits, signals, tablebases, report),
                None => self.search_on(Baseline, game, limits, signals, tablebases, report),
            };
        let Some(solved) = tablebases.as_ref().and_then(|it| it.solve(game, &limits.root_moves))
        else {
            return search(limits, tablebases.as_deref(), report);
        };
        // Below a solved root every capture would look as good as any other, and hide the mate.
        let limits = limits.clone().root_moves(&solved.moves);
        solved.scored(&search(&limits, None, &mut |found| report(&solved.scored(found))))
    }

    fn table_entries(&self, limits: &Limits) -> usize {
        let fillable = limits.expected_nodes().saturating_mul(2).max(MIN_TABLE_ENTRIES);
        fillable.min(self.hash_mb.saturating_mul(TranspositionTable::ENTRIES_PER_MB) as u64)
            as usize
    }

    pub(crate) fn set_hash(&mut self, megabytes: usize) {
        (self.hash_mb, self.table) = (megabytes, TranspositionTable::default());
    }

    fn workers(&mut self) -> impl Iterator<Item = &mut Worker> {
        std::iter::once(&mut self.main).chain(&mut self.helpers)
    }

    pub(crate) fn set_threads(&mut self, threads: usize) {
        let shipped =
            if self.main.evaluator.is_linear() { Evaluation::linear } else { Evaluation::default };
        let evaluation = self.named.last().cloned().unwrap_or_else(shipped);
        self.helpers.resize_with(threads - 1, || Worker::new(&evaluation));
    }

    /// Scores that rest on the tables go with them.
    pub(crate) fn set_tablebases(&mut self, path: Option<&str>) -> Result<(), SyzygyError> {
        match path {
            Some(path) => Tablebases::open(path, &mut self.tablebases)?,
            None => self.tablebases = None,
        }
        self.table.clear();
        Ok(())
    }

    pub(crate) fn set_weights(&mut self, weights: Option<Weights>) {
        self.named.retain(|named| !named.is_linear());
        self.name(weights.map(|weights| Evaluation::Linear(weights.into())));
    }

    pub(crate) fn set_network(&mut self, network: Option<Network>) {
        self.named.retain(Evaluation::is_linear);
        self.name(network.map(|network| Evaluation::Network(network.into())));
    }

    fn name(&mut self, evaluation: Option<Evaluation>) {
        self.named.extend(evaluation);
        self.install(&self.named.last().cloned().unwrap_or_default());
        self.strength.new_game();
    }

    /// All that the searches have learnt is in terms of the last evaluation, and goes with it.
    fn install(&mut self, evaluation: &Evaluation) {
        self.workers().for_each(|worker| *worker = Worker::new(evaluation));
        self.table.clear();
    }
}
