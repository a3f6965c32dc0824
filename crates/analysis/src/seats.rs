//! The rows of `seats`. `docs/analysis-tables.md` describes every column.

use plylab_database::rows::color_name;
use plylab_pgn::TimeClass;
use plylab_rules::{Color, San, Variant};
use plylab_store::row;
use plylab_tactics::golden::GoldenRules;

use crate::clock::Timing;
use crate::explain::{Reason, numbered};
use crate::measure::WinPercent;
use crate::phase::Phase;
use crate::review::{Review, Totals, mean};

/// The shares of the starting time that part the moves by how much was left before them.
const TIME_LEFT_EDGES: [f64; 3] = [0.5, 0.25, 0.1];
/// From this Win% on a position is won, and so the other side's is lost. Almost any move is then
/// accurate, so phases and clocks are compared in the positions between.
const WON: f64 = 80.0;
/// The half-moves that a person's opening tree can reach.
const TREE_PLIES: usize = 16;

row! {
    /// One player in one game: all that the report needs, so that it never reads the moves.
    pub(crate) struct SeatRow {
        game: i64,
        player: String,
        color: &'static str,
        rating: Option<u16>,
        points: Option<f64>,
        year: Option<u16>,
        month: Option<u8>,
        day: Option<u8>,
        opening_family: Option<String>,
        moves: u32,
        accuracy: Option<f64>,
        acpl: Option<f64>,
        inaccuracies: u32,
        mistakes: u32,
        blunders: u32,
        opening_accuracy: Option<f64>,
        middlegame_accuracy: Option<f64>,
        endgame_accuracy: Option<f64>,
        time_over_50_accuracy: Option<f64>,
        time_25_to_50_accuracy: Option<f64>,
        time_10_to_25_accuracy: Option<f64>,
        time_under_10_accuracy: Option<f64>,
        hung_piece: u32,
        allowed_fork: u32,
        allowed_mate: u32,
        missed_capture: u32,
        missed_fork: u32,
        missed_mate: u32,
        stalemate: u32,
        draw: u32,
        other: u32,
        centre_pawn: Option<bool>,
        pieces_out: Option<bool>,
        castled: Option<bool>,
    }
}

impl SeatRow {
    fn new(review: &Review, color: Color, totals: &Totals, timings: &[Option<Timing>]) -> Self {
        let game = review.game;
        let undecided = review
            .graded(color)
            .filter(|(.., grade)| (WinPercent::of(grade.before).0 - 50.0).abs() < WON - 50.0);
        let undecided: Vec<(usize, f64)> =
            undecided.map(|(index, _, grade)| (index, grade.accuracy)).collect();
        let accuracy = |is_counted: &dyn Fn(usize) -> bool| {
            mean(
                undecided
                    .iter()
                    .filter(|&&(index, _)| is_counted(index))
                    .map(|&(_, accuracy)| accuracy),
            )
        };
        let in_phase = |phase| accuracy(&|index| review.plies[index].phase == phase);
        let band_of = |timing: Timing| {
            TIME_LEFT_EDGES.iter().filter(|&&edge| timing.share_left < edge).count()
        };
        let in_band = |band| accuracy(&|index| timings[index].map(band_of) == Some(band));
        let count = |reason| errors(review, color, reason);
        let (rules, date) = (GoldenRules::of(&game.start, &game.moves, color), game.date());
        Self {
            game: game.place as i64,
            player: game.player(color).into(),
            color: color_name(color),
            rating: game.rating(color),
            points: game.result.points(color),
            year: date.map(|date| date.year),
            month: date.and_then(|date| date.month),
            day: date.and_then(|date| date.day),
            opening_family: review.opening.family().map(String::from),
            moves: totals.moves,
            accuracy: totals.accuracy,
            acpl: totals.acpl,
            inaccuracies: totals.inaccuracies,
            mistakes: totals.mistakes,
            blunders: totals.blunders,
            opening_accuracy: in_phase(Phase::Opening),
            middlegame_accuracy: in_phase(Phase::Middlegame),
            endgame_accuracy: in_phase(Phase::Endgame),
            time_over_50_accuracy: in_band(0),
            time_25_to_50_accuracy: in_band(1),
            time_10_to_25_accuracy: in_band(2),
            time_under_10_accuracy: in_band(3),
            hung_piece: count(Reason::HungPiece),
            allowed_fork: count(Reason::AllowedFork),
            allowed_mate: count(Reason::AllowedMate),
            missed_capture: count(Reason::MissedCapture),
            missed_fork: count(Reason::MissedFork),
            missed_mate: count(Reason::MissedMate),
            stalemate: count(Reason::Stalemate),
            draw: count(Reason::Draw),
            other: count(Reason::Other),
            centre_pawn: rules.centre_pawn,
            pieces_out: rules.pieces_out,
            castled: rules.castled,
        }
    }
}

row! {
    /// The rest of a seat's columns. Those from `member` on are filled only for a named person.
    pub(crate) struct RecordRow {
        lost_material: u32,
        lost_pawn: u32,
        missed_material: u32,
        site: Option<&'static str>,
        time_class: Option<&'static str>,
        is_chess960: bool,
        time_of_day: Option<String>,
        was_winning: bool,
        was_losing: bool,
        lost_on_time: Option<bool>,
        seconds_a_move: Option<f64>,
        member: Option<String>,
        first_moves: Option<String>,
        first_error_ply: Option<i32>,
        first_error_fen: Option<String>,
        first_error: Option<String>,
        first_error_best: Option<String>,
    }
}

impl RecordRow {
    fn new(
        review: &Review,
        color: Color,
        timings: &[Option<Timing>],
        member: Option<&str>,
    ) -> Self {
        let game = review.game;
        let chances: Vec<f64> =
            review.graded(color).map(|(.., grade)| WinPercent::of(grade.before).0).collect();
        // One chance that the player never saw is no won game.
        let lasts = |holds: fn(f64) -> bool| {
            chances.windows(2).any(|turns| turns.iter().all(|&it| holds(it)))
        };
        let own_timings = timings.iter().zip(&review.plies).filter(|(_, ply)| ply.color == color);
        let first_error = (review.graded(color).filter(|_| member.is_some()))
            .find(|(.., grade)| grade.serious_reason().is_some())
            .map(|(index, ply, _)| (index, &review.nodes[index].position, ply.mv));
        let first_moves = || {
            let sans = game
                .plies()
                .take(TREE_PLIES)
                .map(|(position, mv)| San::with_suffix(&position, mv).to_string());
            sans.collect::<Vec<_>>().join(" ")
        };
        Self {
            lost_material: errors(review, color, Reason::LostMaterial),
            lost_pawn: errors(review, color, Reason::LostPawn),
            missed_material: errors(review, color, Reason::MissedMaterial),
            site: game.site(),
            time_class: game.time_class().map(TimeClass::as_str),
            is_chess960: game.variant == Variant::Chess960,
            time_of_day: game.time_of_day().map(String::from),
            was_winning: lasts(|chances| chances >= WON),
            was_losing: lasts(|chances| chances <= 100.0 - WON),
            lost_on_time: game.tags.known("Termination").map(|_| game.flagged() == Some(color)),
            seconds_a_move: mean(own_timings.filter_map(|(timing, _)| timing.as_ref()?.seconds)),
            member: member.map(String::from),
            first_moves: (member.is_some() && game.start == Default::default()).then(first_moves),
            first_error_ply: first_error.map(|(index, ..)| index as i32 + 1),
            first_error_fen: first_error.map(|(_, position, _)| position.to_string()),
            first_error: first_error.map(|(_, position, mv)| numbered(position, &[mv])),
            first_error_best: first_error.and_then(|(index, position, _)| {
                Some(San::with_suffix(position, *review.best_line(index).first()?).to_string())
            }),
        }
    }
}

/// The row of one player in one game, who may be the person called `member`.
pub(crate) fn row(
    review: &Review,
    color: Color,
    totals: &Totals,
    timings: &[Option<Timing>],
    member: Option<&str>,
) -> (SeatRow, RecordRow) {
    (SeatRow::new(review, color, totals, timings), RecordRow::new(review, color, timings, member))
}

/// The mistakes and blunders of one kind.
fn errors(review: &Review, color: Color, reason: Reason) -> u32 {
    review.graded(color).filter(|(.., grade)| grade.serious_reason() == Some(reason)).count() as u32
}
