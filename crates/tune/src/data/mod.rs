//! From games and labelled lines to packed positions, in clusters, split for validation.

mod choose;
mod games;
mod load;
mod pack;
mod quiet;

use std::collections::{BTreeMap, HashMap};

use plylab_stats::Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::fit::{Block, Prediction, Sample, Span, Stretch, USUAL_SCALE, sigmoid};
pub(crate) use choose::Chosen;
use choose::Origin;
pub use choose::Removed;
use games::Identity;
pub(crate) use games::Pool;
pub(crate) use load::Loader;
pub(crate) use pack::{GAP_UNIT, Usage};
pub(crate) use plylab_samples::labelled::excerpt;

/// What became of the input.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// Games read from PGN or viriformat.
    pub games_read: u64,
    /// Games that could not be read.
    pub games_unreadable: u64,
    /// Games that a filter left out.
    pub games_filtered: u64,
    /// Games that gave a position, those named by labelled lines among them.
    pub games_used: u64,
    /// Used games that repeat the moves of another.
    pub duplicate_games: u64,
    /// Pairs of used games that share an opening, with colours reversed.
    pub pairs: u64,
    /// Labelled lines that name no game, and the positions of a binary file that has no games. Each is taken as independent of the others.
    pub lines_without_game: u64,
    /// Labelled lines that could not be read.
    pub bad_lines: u64,
    /// Positions that the rules removed.
    pub removed: Removed,
    /// Positions chosen.
    pub positions: u64,
    /// Those whose result was blended with a search score.
    pub with_score: u64,
    /// Those for which the players' rating gap was allowed for.
    pub with_rating_gap: u64,
}

/// `2000 positions from 30 games; removed 240 book, 90 capture`.
impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let listed = |counts: &[(u64, &str)]| {
            let counts = counts.iter().filter(|(count, _)| *count > 0);
            counts.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(", ")
        };
        let Removed { unfinished, forfeit, book, check, capture, unresolved, cap } = self.removed;
        let sources = [(self.games_used, "games"), (self.lines_without_game, "labelled lines")];
        let removed = [
            (unfinished, "unfinished"),
            (forfeit, "forfeit"),
            (book, "book"),
            (check, "check"),
            (capture, "capture"),
            (unresolved, "unresolved"),
            (cap, "over the cap"),
        ];
        let skipped = [
            (self.games_filtered, "filtered games"),
            (self.games_unreadable, "unreadable games"),
            (self.bad_lines, "bad lines"),
        ];
        write!(f, "{} positions", self.positions)?;
        let parts = [
            (" from", listed(&sources)),
            ("; removed", listed(&removed)),
            ("; skipped", listed(&skipped)),
        ];
        parts
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .try_for_each(|(lead, list)| write!(f, "{lead} {list}"))
    }
}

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
    fn new(features: usize) -> Self {
        Self {
            blocks: Vec::new(),
            scores: Vec::new(),
            games: Vec::new(),
            lines: Default::default(),
            usage: Usage::new(features),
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
