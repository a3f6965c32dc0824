//! The search, and the state that it keeps from move to move.

mod alpha_beta;
mod budget;
mod found;
mod history;
mod limits;
mod params;
mod picker;
mod pruning;
mod quiescence;
mod root;
mod stack;
mod table;
#[cfg(test)]
mod tests;

use std::{collections::TryReserveError, sync::Arc, time::Duration};

use plylab_rules::{
    Game,
    cpu::{Avx2, Isa, Portable},
};

pub(crate) use self::params::PARAMS;
use self::{budget::Budget, history::History, params::Params, stack::Stack, table::Table};
pub use self::{
    found::{Found, Line},
    limits::{Clock, Limits, Signals},
};
use crate::{
    Weights,
    eval::Evaluator,
    levels::{Plan, Strength},
};

pub(crate) const DEFAULT_HASH_MB: usize = 16;
pub(crate) const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);
const MIN_TABLE_ENTRIES: u64 = 2048;

/// A chess engine. Under a node or depth limit, its moves depend only on its options and on the
/// searches since [`new_game`](Self::new_game).
///
/// It uses no more of `Hash` than its limit can fill, so thousands of small ones fit in memory.
pub struct Engine {
    pub(crate) params: Params,
    pub(crate) multi_pv: usize,
    pub(crate) move_overhead: Duration,
    pub(crate) strength: Strength,
    hash_mb: usize,
    evaluator: Evaluator,
    table: Table,
    history: History,
    stack: Stack,
}

/// One search in progress, compiled for the instruction set `I`.
struct Search<'a, I> {
    isa: I,
    engine: &'a mut Engine,
    budget: Budget<'a>,
    /// False when looking for a mate, which no rule of thumb may hide.
    prunes: bool,
    deepest_ply: usize,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Engine {
    /// An engine with these weights, and every option at its default.
    pub fn new(weights: Arc<Weights>) -> Self {
        Self {
            params: Params::DEFAULT,
            multi_pv: 1,
            move_overhead: DEFAULT_OVERHEAD,
            strength: Strength::FULL,
            hash_mb: DEFAULT_HASH_MB,
            evaluator: Evaluator::new(weights),
            table: Table::default(),
            history: History::EMPTY,
            stack: Stack::new(),
        }
    }

    /// Forgets every earlier search.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.history = History::EMPTY;
        self.strength.new_game();
    }

    /// Allocates what a search under `limits` needs, so that the search does not spend time on it.
    pub fn reserve(&mut self, limits: &Limits) -> Result<(), TryReserveError> {
        self.strength.prepare();
        self.evaluator.reserve(self.table_entries(limits));
        self.table.allocate(self.table_entries(limits))
    }

    /// About how many bytes the engine holds when it searches under `limits`.
    pub fn memory(&self, limits: &Limits) -> u64 {
        const BESIDES_THE_TABLE: u64 = 32 << 10;
        // The pawn cache adds up to a twelfth.
        let table = ((self.table_entries(limits) as u64) << 20) / Table::ENTRIES_PER_MB as u64;
        BESIDES_THE_TABLE + table + table / 12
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
        let plan = self.strength.plan(game, limits);
        let limits = match &plan {
            None => limits,
            Some(Plan::Search(limits)) => limits,
            Some(Plan::Play(found)) => {
                report(found);
                return found.clone();
            }
        };
        match Avx2::detect() {
            Some(isa) => self.search_on(isa, game, limits, signals, report),
            None => self.search_on(Portable, game, limits, signals, report),
        }
    }

    fn search_on(
        &mut self,
        isa: impl Isa,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        report: &mut dyn FnMut(&Found),
    ) -> Found {
        let budget = Budget::start(limits, self.move_overhead, signals);
        self.evaluator.reserve(self.table_entries(limits));
        self.table.grow(self.table_entries(limits));
        self.table.start_search();
        self.stack.start_search(game);
        let mut search =
            Search { isa, engine: self, budget, prunes: limits.mate.is_none(), deepest_ply: 0 };
        search.deepen(game.position(), limits, report)
    }

    fn table_entries(&self, limits: &Limits) -> usize {
        let fillable = limits.expected_nodes().saturating_mul(2).max(MIN_TABLE_ENTRIES);
        fillable.min(self.hash_mb.saturating_mul(Table::ENTRIES_PER_MB) as u64) as usize
    }

    pub(crate) fn set_hash(&mut self, megabytes: usize) {
        (self.hash_mb, self.table) = (megabytes, Table::default());
    }

    pub(crate) fn set_weights(&mut self, weights: Arc<Weights>) {
        self.evaluator = Evaluator::new(weights);
        self.new_game();
    }
}
