//! From games and labelled lines to packed positions, in clusters, split for validation.

mod choose;
mod games;
mod load;
mod pack;
mod quiet;

use std::collections::{BTreeMap, HashMap};

use plylab_formats::tune::Input;
use plylab_stats::Rng;
use rayon::prelude::*;

use crate::evaluation::Audit;
use crate::fit::{Block, Prediction, Sample, Span, Stretch, USUAL_SCALE, sigmoid};
pub(crate) use choose::Chosen;
use choose::Origin;
use games::Identity;
pub(crate) use games::Pool;
pub(crate) use load::Loader;
pub(crate) use pack::{GAP_UNIT, Usage};
pub(crate) use plylab_samples::labelled::excerpt;

struct GameRun {
    identity: Identity,
    span: Span,
    is_held_out: bool,
}

pub(crate) struct Dataset {
    blocks: Vec<Block>,
    /// For each block, the search scores of its positions, until they are blended in.
    scores: Vec<Vec<Option<f32>>>,
    games: Vec<GameRun>,
    /// Lines with no game: those to train on, and those held out.
    lines: [Vec<Span>; 2],
    pub(crate) usage: Usage,
    pub(crate) audit: Audit,
    pub(crate) input: Input,
}

/// The games of one pool whose mean rating is in one band.
pub(crate) struct BandData<'a> {
    pub(crate) pool: Pool,
    pub(crate) lowest_rating: u16,
    pub(crate) games: usize,
    pub(crate) sample: Sample<'a>,
}

impl Dataset {
    fn new(features: usize, audit: Audit) -> Self {
        Self {
            blocks: Vec::new(),
            scores: Vec::new(),
            games: Vec::new(),
            lines: Default::default(),
            usage: Usage::new(features),
            audit,
            input: Input::default(),
        }
    }

    fn add_run(&mut self, origin: Origin, span: Span) {
        match origin {
            Origin::Game(identity) => {
                self.games.push(GameRun { identity, span, is_held_out: false })
            }
            Origin::Lines { is_held_out } => {
                self.input.lines_without_game += u64::from(span.rows);
                self.lines[usize::from(is_held_out)].push(span);
            }
        }
    }

    /// Joins duplicates and pairs into clusters, and holds out a seeded share of the clusters.
    pub(crate) fn split(&mut self, validation: f64, seed: u64) {
        let mut clusters = Clusters((0..self.games.len()).collect());
        let mut first_with_hash = HashMap::new();
        for (index, game) in self.games.iter().enumerate() {
            let first = *first_with_hash.entry(game.identity.hash).or_insert(index);
            clusters.join(first, index);
            // The lines of one game may come in several runs, which are no duplicates.
            self.input.games_used += u64::from(first == index || game.identity.is_whole);
            self.input.duplicate_games += u64::from(first != index && game.identity.is_whole);
        }
        let keys: Vec<_> = self.games.iter().map(|game| game.identity.pair).collect();
        for [first, second] in plylab_pgn::find_pairs(&keys) {
            clusters.join(first, second);
            self.input.pairs += 1;
        }

        let mut roots: Vec<_> =
            (0..self.games.len()).filter(|&game| clusters.root(game) == game).collect();
        Rng::new(seed).shuffle(&mut roots);
        let held_out =
            ((validation * roots.len() as f64).ceil() as usize).min(roots.len().saturating_sub(2));
        roots[..held_out].iter().for_each(|&root| self.games[root].is_held_out = true);
        for game in 0..self.games.len() {
            let root = clusters.root(game);
            self.games[game].is_held_out = self.games[root].is_held_out;
            self.games[game].span.cluster = Some(root as u32);
        }
    }

    /// The positions to train on, or those held out.
    pub(crate) fn sample(&self, is_held_out: bool) -> Sample<'_> {
        let games =
            self.games.iter().filter(|game| game.is_held_out == is_held_out).map(|game| game.span);
        Sample::new(&self.blocks, games.chain(self.lines[usize::from(is_held_out)].iter().copied()))
    }

    /// All rated games, by pool and then by band.
    pub(crate) fn bands(&self, width: u16) -> Vec<BandData<'_>> {
        let mut bands = BTreeMap::<_, Vec<Span>>::new();
        for game in &self.games {
            if let Some((pool, rating)) = game.identity.pool {
                bands.entry((pool, rating / width * width)).or_default().push(game.span);
            }
        }
        let bands = bands.into_iter().map(|((pool, lowest_rating), spans)| BandData {
            pool,
            lowest_rating,
            games: spans.len(),
            sample: Sample::new(&self.blocks, spans.into_iter()),
        });
        bands.collect()
    }

    /// Moves each target `lambda` of the way to the result that its search score predicts. Engines
    /// differ in what a centipawn means, so the scores get the sigmoid that suits them best.
    pub(crate) fn blend_scores(&mut self, lambda: f64) {
        let scores = std::mem::take(&mut self.scores);
        self.input.with_score = scores.iter().flatten().flatten().count() as u64;
        let measure = |scale: f64| {
            let mut sums = Stretch::default();
            for (block, scores) in self.blocks.iter().zip(&scores) {
                for (header, score) in block.headers.iter().zip(scores) {
                    let log_odds = scale * f64::from(score.unwrap_or(0.0));
                    let expected = sigmoid(log_odds);
                    let error = expected - f64::from(header.target);
                    sums.push(Prediction { log_odds, error, slope: expected * (1.0 - expected) });
                }
            }
            sums
        };
        let scale = Stretch::best_scale(USUAL_SCALE, measure).unwrap_or(USUAL_SCALE);
        self.blocks.par_iter_mut().zip(&scores).for_each(|(block, scores)| {
            for (header, &score) in block.headers.iter_mut().zip(scores) {
                let Some(score) = score else { continue };
                let gap = sigmoid(scale * f64::from(score)) - f64::from(header.target);
                header.target += (lambda * gap) as f32;
            }
        });
    }
}

/// Disjoint sets, each named by its first member.
struct Clusters(Vec<usize>);

impl Clusters {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}
