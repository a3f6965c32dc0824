//! Puzzles from mistakes, in the CSV format of Lichess's puzzle database.

use plylab_pgn::comment::Eval;
use plylab_rules::{Move, Position, Variant};
use plylab_tactics::{themes::Theme, threats};
use serde::Serialize;

use crate::error::Result;
use crate::measure::{Judgment, WinPercent};
use crate::opening::Phase;
use crate::review::Review;
use plylab_judge::{Answer, Question, Searcher, uci_line};

/// How far above the second-best move each move of a solution is, in Win%.
const MIN_GAP: f64 = 35.0;
/// The solver is at least this well off after the mistake, and a puzzle that is this good is crushing.
const MIN_WIN_PERCENT: f64 = 65.0;
const CRUSHING_WIN_PERCENT: f64 = 90.0;
const MAX_SOLVER_MOVES: usize = 5;
/// What Lichess gives a puzzle that nobody has tried.
const UNTRIED_RATING: u32 = 1500;
const UNTRIED_DEVIATION: u32 = 500;

/// The columns of Lichess's puzzle database.
pub const HEADER: [&str; 10] = [
    "PuzzleId",
    "FEN",
    "Moves",
    "Rating",
    "RatingDeviation",
    "Popularity",
    "NbPlays",
    "Themes",
    "GameUrl",
    "OpeningTags",
];

/// A mistake that may make a puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    id: String,
    /// The position before the mistake.
    position: Position,
    mistake: Move,
    phase: Phase,
    url: String,
    opening_tags: String,
    /// The Win% that the mistake gave away.
    pub(crate) loss: f64,
    /// The game's place in the input, and the half-move.
    pub(crate) place: (u64, usize),
}

/// One line of `puzzles.csv`, in the order of [`HEADER`].
#[derive(Debug, Serialize)]
pub(crate) struct Puzzle {
    id: String,
    fen: String,
    moves: String,
    rating: u32,
    rating_deviation: u32,
    popularity: i32,
    plays: u32,
    themes: String,
    url: String,
    opening_tags: String,
}

impl Candidate {
    /// The mistakes and blunders of both sides that leave the other one winning. The format has no
    /// place for the variant, so Chess960 gives none.
    pub(crate) fn all_of(review: &Review) -> impl Iterator<Item = Self> {
        let plies =
            review.plies.iter().enumerate().filter(|_| review.game.variant == Variant::Standard);
        plies.filter_map(|(index, ply)| {
            let grade = ply.grade.filter(|grade| grade.judgment() >= Some(Judgment::Mistake))?;
            let is_winning = WinPercent::of(-grade.after).0 >= MIN_WIN_PERCENT;
            (is_winning && review.nodes[index + 1].outcome.is_none()).then(|| Self {
                id: format!("{}-{}", &review.id[..10], index + 1),
                position: review.nodes[index].position,
                mistake: ply.mv,
                phase: ply.phase,
                url: url(review, index + 1),
                opening_tags: if ply.phase == Phase::Opening {
                    opening_tags(review)
                } else {
                    String::new()
                },
                loss: grade.win_percent_loss(),
                place: (review.game.place, index + 1),
            })
        })
    }

    /// The same for two candidates that would make the same puzzle.
    pub(crate) fn key(&self) -> u64 {
        self.position.after(self.mistake).key()
    }

    /// The puzzle, if the mistake has one clear refutation. Most do not, and a search at the run's
    /// limit finds that out. The others are solved again by a deeper one.
    pub(crate) fn puzzle(&self, searcher: &Searcher) -> Result<Option<Puzzle>> {
        let start = self.position.after(self.mistake);
        if start.count_moves() < 2 || clear_move(&start, searcher, false)?.is_none() {
            return Ok(None);
        }
        Ok(solve(start, searcher)?.map(|(solution, eval)| Puzzle {
            id: self.id.clone(),
            fen: self.position.to_string(),
            moves: uci_line(&[&[self.mistake], &solution[..]].concat(), Variant::Standard),
            rating: UNTRIED_RATING,
            rating_deviation: UNTRIED_DEVIATION,
            popularity: 0,
            plays: 0,
            themes: self.themes(start, &solution, eval).join(" "),
            url: self.url.clone(),
            opening_tags: self.opening_tags.clone(),
        }))
    }

    /// Lichess's names for what the solution shows.
    fn themes(&self, start: Position, solution: &[Move], eval: Eval) -> Vec<String> {
        let solver_moves = solution.len().div_ceil(2);
        let length = ["oneMove", "short", "long", "veryLong"][(solver_moves - 1).min(3)];
        let mut themes = vec![self.phase.as_str(), length];
        let shown = Theme::ALL.iter().filter(|theme| theme.is_shown(&start, solution));
        themes.extend(shown.map(|theme| theme.tag()));
        // A solution stops where several moves win, which may be before a fork is cashed in.
        themes.extend(
            threats::fork(&start, solution[0])
                .filter(|_| solver_moves == 1 && !matches!(eval, Eval::Mate(_)))
                .map(|_| Theme::Fork.tag()),
        );
        let position = solution.iter().fold(start, |position, &mv| position.after(mv));
        let mate_in = format!("mateIn{solver_moves}");
        match (position.is_checkmate(), WinPercent::of(eval).0) {
            (true, _) => themes.extend(["mate", &mate_in]),
            (_, CRUSHING_WIN_PERCENT..) => themes.push("crushing"),
            _ => themes.push("advantage"),
        }
        themes.sort_unstable();
        themes.dedup();
        themes.into_iter().map(String::from).collect()
    }
}

/// The solver's clear moves with the best replies between them, and what the first is worth.
fn solve(start: Position, searcher: &Searcher) -> Result<Option<(Vec<Move>, Eval)>> {
    let Some(first) = clear_move(&start, searcher, true)? else { return Ok(None) };
    let (mut solution, mut position) = (vec![first.best()], start.after(first.best()));
    while solution.len().div_ceil(2) < MAX_SOLVER_MOVES && position.count_moves() > 0 {
        let reply = searcher
            .ask(&Question { is_deep: true, ..Question::new(position, Variant::Standard) })?
            .best();
        let Some(next) = clear_move(&position.after(reply), searcher, true)? else { break };
        solution.extend([reply, next.best()]);
        position = position.after(reply).after(next.best());
    }
    // A mating attack that has two ways to go on is no puzzle.
    let is_whole = position.is_checkmate() || !matches!(first.eval, Eval::Mate(_));
    Ok(is_whole.then_some((solution, first.eval)))
}

/// A mate in one, or a winning move that is far better than any other.
fn clear_move(position: &Position, searcher: &Searcher, is_deep: bool) -> Result<Option<Answer>> {
    if let Some(mate) = threats::mate_in_one(position) {
        return Ok(Some(Answer { eval: Eval::Mate(1), line: vec![mate] }));
    }
    if position.count_moves() < 2 {
        return Ok(None);
    }
    let question = Question { is_deep, ..Question::new(*position, Variant::Standard) };
    let best = searcher.ask(&question)?;
    if WinPercent::of(best.eval).0 < MIN_WIN_PERCENT {
        return Ok(None);
    }
    let second = searcher.ask(&Question { excluded: &[best.best()], ..question })?;
    Ok((WinPercent::of(best.eval).drop_to(WinPercent::of(second.eval)) >= MIN_GAP).then_some(best))
}

/// The game's address, if a tag has one. Lichess can open a game at a half-move.
fn url(review: &Review, ply: usize) -> String {
    let mut addresses =
        ["Link", "Site"].into_iter().filter_map(|name| review.game.tags.known(name));
    match addresses
        .find(|address| address.starts_with("https://") || address.starts_with("http://"))
    {
        Some(address) if address.starts_with("https://lichess.org/") && !address.contains('#') => {
            format!("{address}#{ply}")
        }
        address => address.unwrap_or_default().into(),
    }
}

/// `Sicilian_Defense Sicilian_Defense_Najdorf_Variation`.
fn opening_tags(review: &Review) -> String {
    let variation = review.opening.name.and_then(|name| name.split(',').next());
    let mut tags: Vec<String> = [review.opening.family(), variation]
        .into_iter()
        .flatten()
        .map(|name| {
            let kept = name.replace(|c: char| !c.is_alphanumeric() && c != ' ' && c != '-', "");
            kept.trim_start_matches([' ', '-']).replace(' ', "_")
        })
        .collect();
    tags.dedup();
    tags.join(" ")
}
