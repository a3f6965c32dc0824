//! Lazy SMP. Helpers search the same position with no plan of their own, and what they leave in
//! the shared table lets the main thread go deeper.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use plylab_rules::Game;

use super::{
    Engine, Found, Limits, Search, Signals,
    budget::Budget,
    correction::Corrections,
    evaluation::{Evaluation, Evaluator},
    history::History,
    pace::Pace,
    stack::Stack,
};
use crate::{nnue::Simd, syzygy::Tablebases};

/// What each thread has to itself.
pub(super) struct Worker {
    pub(super) evaluator: Evaluator,
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) stack: Stack,
}

impl Worker {
    pub(super) fn new(evaluation: &Evaluation) -> Self {
        Self {
            evaluator: Evaluator::new(evaluation),
            history: History::new(),
            corrections: Corrections::default(),
            stack: Stack::new(),
        }
    }

    /// About how many bytes it holds beside a hash table of this size.
    pub(super) fn memory(&self, table_entries: usize) -> usize {
        size_of::<Self>()
            + Stack::MEMORY
            + self.evaluator.memory(table_entries)
            + History::memory(table_entries)
            + Corrections::memory(table_entries)
    }

    /// Grows its own tables to suit a hash table of this size.
    pub(super) fn grow(&mut self, table_entries: usize) {
        self.evaluator.grow(table_entries);
        self.history.grow(table_entries);
        self.corrections.grow(table_entries);
    }

    pub(super) fn clear(&mut self) {
        self.history.clear();
        self.corrections.clear();
    }
}

/// What the threads of one search tell each other.
#[derive(Default)]
pub(super) struct SharedState {
    pub(super) is_done: AtomicBool,
    /// The nodes of all threads, each up to its last look at the clock.
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
}

impl Engine {
    pub(super) fn search_on(
        &mut self,
        isa: impl Simd,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        tablebases: Option<&Tablebases>,
        report: &mut dyn FnMut(&Found),
    ) -> Found {
        let (shared, entries) = (SharedState::default(), self.table_entries(limits));
        let budget = Budget::start(limits, self.move_overhead, signals, &shared);
        self.table.grow(entries);
        self.table.start_search();

        let (table, params, multi_pv) = (&self.table, self.params, self.multi_pv);
        let deepen = |worker: &mut Worker, budget, report: &mut dyn FnMut(&Found)| {
            worker.grow(entries);
            worker.stack.start_search(game);
            let prunes = limits.mate.is_none();
            let mut search = Search {
                isa,
                tablebases,
                params,
                table,
                worker,
                budget,
                pace: Pace::default(),
                prunes,
                deepest_ply: 0,
            };
            search.deepen(game.position(), limits, multi_pv, report)
        };
        // A level is placed by what it plays on one thread.
        let mut found = if self.helpers.is_empty() || self.strength.level().is_some() {
            deepen(&mut self.main, budget, report)
        } else {
            thread::scope(|scope| {
                // If the system has no more threads to give, the search goes on with fewer.
                let helpers = self.helpers.iter_mut().flat_map(|worker| {
                    let budget = budget.for_helper();
                    let help = move || deepen(worker, budget, &mut |_| {});
                    thread::Builder::new().spawn_scoped(scope, help)
                });
                let helpers: Vec<_> = helpers.collect();
                let found = deepen(&mut self.main, budget, report);
                shared.is_done.store(true, Relaxed);
                let helped = helpers.into_iter().flat_map(thread::ScopedJoinHandle::join);
                helped.fold(found, better)
            })
        };
        found.nodes = shared.nodes.load(Relaxed);
        found.elapsed = budget.elapsed();
        report(&found);
        found
    }
}

/// A helper's lines are taken if they are deeper, and no worse.
fn better(found: Found, helped: Found) -> Found {
    let is_better = found
        .best()
        .zip(helped.best())
        .is_some_and(|(ours, theirs)| theirs.depth > ours.depth && theirs.score >= ours.score);
    if is_better && helped.lines.len() >= found.lines.len() { helped } else { found }
}
