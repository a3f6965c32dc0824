//! Puzzles from mistakes, in the CSV format of Lichess's puzzle database.

use plylab_pgn::comment::Eval;
use plylab_rules::{Color, Move, Position, Variant};
use plylab_tactics::{themes::Theme, threats};
use serde::Serialize;

use crate::error::Result;
use crate::judge::Judge;
use crate::measure::{Judgment, WinPercent};
use crate::moments::link_at;
use crate::phase::Phase;
use crate::review::Review;
use plylab_judge::{Answer, Question, uci_line};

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

/// A position that may make a puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    id: String,
    /// The position before the opponent's move, with which a puzzle opens.
    position: Position,
    opening_move: Move,
    /// The mistake that the solver made here in the game, if that is why it is a candidate.
    missed_by: Option<Move>,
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
    /// The winning positions in which `color` made a mistake or a blunder. The format has no place
    /// for the variant, so Chess960 gives none.
    pub(crate) fn missed_by(review: &Review, color: Color) -> impl Iterator<Item = Self> {
        Self::around_mistakes(review, color, true)
    }

    /// Those of both sides, and the winning positions that their mistakes gave to the opponent.
    pub(crate) fn all_of(review: &Review) -> impl Iterator<Item = Self> {
        let both = |color| {
            Self::around_mistakes(review, color, false).chain(Self::missed_by(review, color))
        };
        Color::ALL.into_iter().flat_map(both)
    }

    fn around_mistakes(
        review: &Review,
        color: Color,
        is_before: bool,
    ) -> impl Iterator<Item = Self> {
        let graded = review.graded(color).filter(|_| review.game.variant == Variant::Standard);
        graded.filter(|(.., grade)| grade.judgment() >= Some(Judgment::Mistake)).filter_map(
            move |(index, ply, grade)| {
                // The half-moves before the solver's.
                let (plies, chances) =
                    if is_before { (index, grade.before) } else { (index + 1, -grade.after) };
                let opening = review.plies.get(plies.checked_sub(1)?)?;
                let is_winning = WinPercent::of(chances).0 >= MIN_WIN_PERCENT;
                (is_winning && review.nodes[plies].outcome.is_none()).then(|| Self {
                    id: format!("{}-{plies}", &review.id[..10]),
                    position: review.nodes[plies - 1].position,
                    opening_move: opening.mv,
                    missed_by: is_before.then_some(ply.mv),
                    phase: opening.phase,
                    url: review.game.link().map(|link| link_at(link, plies)).unwrap_or_default(),
                    opening_tags: if opening.phase == Phase::Opening {
                        opening_tags(review)
                    } else {
                        String::new()
                    },
                    loss: grade.win_percent_loss(),
                    place: (review.game.place, plies),
                })
            },
        )
    }

    /// The same for two candidates that would make the same puzzle.
    pub(crate) fn key(&self) -> u64 {
        self.position.after(self.opening_move).key()
    }

    /// The puzzle, if one move is clearly best. Mostly none is, and a search at the run's
    /// limit finds that out. The others are solved again by a deeper one.
    pub(crate) fn puzzle(&self, judge: &Judge) -> Result<Option<Puzzle>> {
        let start = self.position.after(self.opening_move);
        if start.count_moves() < 2 || clear_move(&start, judge, false)?.is_none() {
            return Ok(None);
        }
        let solved =
            solve(start, judge)?.filter(|(solution, _)| Some(solution[0]) != self.missed_by);
        Ok(solved.map(|(solution, eval)| Puzzle {
            id: self.id.clone(),
            fen: self.position.to_string(),
            moves: uci_line(&[&[self.opening_move], &solution[..]].concat(), Variant::Standard),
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
fn solve(start: Position, judge: &Judge) -> Result<Option<(Vec<Move>, Eval)>> {
    let Some(first) = clear_move(&start, judge, true)? else { return Ok(None) };
    let (mut solution, mut position) = (vec![first.best()], start.after(first.best()));
    while solution.len().div_ceil(2) < MAX_SOLVER_MOVES && position.count_moves() > 0 {
        let reply = judge
            .ask(&Question { deepenings: 1, ..Question::new(position, Variant::Standard) })?
            .best();
        let Some(next) = clear_move(&position.after(reply), judge, true)? else { break };
        solution.extend([reply, next.best()]);
        position = position.after(reply).after(next.best());
    }
    // A mating attack that has two ways to go on is no puzzle.
    let is_whole = position.is_checkmate() || !matches!(first.eval, Eval::Mate(_));
    Ok(is_whole.then_some((solution, first.eval)))
}

/// A mate in one, or a winning move that is far better than any other.
fn clear_move(position: &Position, judge: &Judge, is_deep: bool) -> Result<Option<Answer>> {
    if let Some(mate) = threats::mate_in_one(position) {
        return Ok(Some(Answer { eval: Eval::Mate(1), line: vec![mate] }));
    }
    if position.count_moves() < 2 {
        return Ok(None);
    }
    let question =
        Question { deepenings: is_deep.into(), ..Question::new(*position, Variant::Standard) };
    let best = judge.ask(&question)?;
    if WinPercent::of(best.eval).0 < MIN_WIN_PERCENT {
        return Ok(None);
    }
    let second = judge.ask(&Question { excluded: &[best.best()], ..question })?;
    Ok((WinPercent::of(best.eval).drop_to(WinPercent::of(second.eval)) >= MIN_GAP).then_some(best))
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
