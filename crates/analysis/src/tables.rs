//! The rows of `games`, `moves` and `seats`. `docs/analysis.md` describes every column.

use std::fmt::{Display, Write};
use std::ops::Range;

use plylab_pgn::TimeClass;
use plylab_rules::{Color, Ending, San};
use plylab_store::{Table, row};
use plylab_tactics::golden::GoldenRules;

use crate::explain::Reason;
use crate::measure::Judgment;
use crate::opening::Phase;
use crate::review::{Review, Totals, mean};
use plylab_judge::split;

/// The shares of the starting time that part the moves by how much was left before them.
const TIME_LEFT_EDGES: [f64; 3] = [0.5, 0.25, 0.1];

row! {
    pub(crate) struct GameRow {
        game: i64,
        game_id: String,
        file: String,
        line: i64,
        event: Option<String>,
        site: Option<String>,
        date: Option<String>,
        white: String,
        black: String,
        white_elo: Option<u16>,
        black_elo: Option<u16>,
        result: &'static str,
        termination: Option<String>,
        time_control: Option<String>,
        time_class: Option<&'static str>,
        eco: Option<String>,
        opening: Option<String>,
        start_fen: String,
        plies: i32,
        white_accuracy: Option<f64>,
        black_accuracy: Option<f64>,
        white_acpl: Option<f64>,
        black_acpl: Option<f64>,
        white_inaccuracies: u32,
        white_mistakes: u32,
        white_blunders: u32,
        black_inaccuracies: u32,
        black_mistakes: u32,
        black_blunders: u32,
    }
}

impl GameRow {
    pub(crate) fn new(review: &Review, [white, black]: &[Totals; 2]) -> Self {
        let game = review.game;
        let tag = |name| game.tags.known(name).map(String::from);
        Self {
            game: game.place as i64,
            game_id: review.id.clone(),
            file: game.file.to_string(),
            line: game.line as i64,
            event: tag("Event"),
            site: tag("Site"),
            date: game.date().map(|date| date.to_string()),
            white: game.player(Color::White).into(),
            black: game.player(Color::Black).into(),
            white_elo: game.rating(Color::White),
            black_elo: game.rating(Color::Black),
            result: game.result.as_str(),
            termination: tag("Termination"),
            time_control: tag("TimeControl"),
            time_class: game.time_class().map(TimeClass::as_str),
            eco: review.opening.eco.map(String::from),
            opening: review.opening.name.map(String::from),
            start_fen: game.start.to_string(),
            plies: game.moves.len() as i32,
            white_accuracy: white.accuracy,
            black_accuracy: black.accuracy,
            white_acpl: white.acpl,
            black_acpl: black.acpl,
            white_inaccuracies: white.inaccuracies,
            white_mistakes: white.mistakes,
            white_blunders: white.blunders,
            black_inaccuracies: black.inaccuracies,
            black_mistakes: black.mistakes,
            black_blunders: black.blunders,
        }
    }
}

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
    pub(crate) fn new(review: &Review, color: Color, totals: &Totals) -> Self {
        let (game, graded) = (review.game, review.graded(color));
        let in_phase = |phase| {
            mean(
                graded
                    .clone()
                    .filter(|(_, ply, _)| ply.phase == phase)
                    .map(|(.., grade)| grade.accuracy),
            )
        };
        let bands = time_bands(review, color);
        let in_band = |band| {
            mean(
                graded
                    .clone()
                    .filter(|&(index, ..)| bands[index] == Some(band))
                    .map(|(.., grade)| grade.accuracy),
            )
        };
        let count = |reason| {
            graded.clone().filter(|(.., grade)| grade.serious_reason() == Some(reason)).count()
                as u32
        };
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

/// For each half-move of `color` that has a clock, how many of [`TIME_LEFT_EDGES`] the player was
/// below when starting to think about it.
fn time_bands(review: &Review, color: Color) -> Vec<Option<usize>> {
    let mut start =
        review.game.time_control().map(|control| control.base).filter(|&base| base > 0.0);
    let mut left = start;
    // A correspondence clock starts again with every move.
    let is_daily = review.game.time_class() == Some(TimeClass::Daily);
    let bands = review.plies.iter().map(|ply| {
        let after = ply.clock.filter(|_| ply.color == color && !is_daily)?.as_secs_f64();
        let share = left.replace(after).unwrap_or(after) / *start.get_or_insert(after);
        Some(TIME_LEFT_EDGES.iter().filter(|&&edge| share < edge).count())
    });
    bands.collect()
}

pub(crate) fn color_name(color: Color) -> &'static str {
    color.pick("white", "black")
}

row! {
    pub(crate) struct MoveRow<'a> {
        game: i64,
        game_id: &'a str,
        ply: i32,
        color: &'a str,
        player: &'a str,
        phase: &'a str,
        fen: &'a str,
        san: &'a str,
        uci: &'a str,
        best_san: Option<&'a str>,
        best_uci: Option<&'a str>,
        eval_cp: Option<i32>,
        eval_mate: Option<i32>,
        win_percent_loss: Option<f64>,
        centipawn_loss: Option<i32>,
        accuracy: Option<f64>,
        judgment: Option<&'a str>,
        reason: Option<&'a str>,
        clock: Option<f64>,
    }
}

/// A game's move rows, with their text in one piece, on their way from a worker to the table.
pub(crate) struct MoveRows {
    text: String,
    /// Each row without the text that it does not own, and where its FEN, SAN, UCI, best SAN and
    /// best UCI lie in `text`.
    rows: Vec<(MoveRow<'static>, [Range<usize>; 5])>,
}

impl MoveRows {
    pub(crate) fn new(review: &Review) -> Self {
        let (game, mut text) = (review.game, String::new());
        let mut add = |value: Option<&dyn Display>| {
            let start = text.len();
            let _ = value.map(|value| write!(text, "{value}"));
            start..text.len()
        };
        let rows = review.plies.iter().zip(review.nodes.windows(2)).zip(1..).map(
            |((ply, nodes), number)| {
                let (position, best, next) =
                    (&nodes[0].position, nodes[0].line.first().copied(), &nodes[1]);
                let spans = [
                    add(Some(position)),
                    add(Some(&San::with_suffix(position, ply.mv))),
                    add(Some(&ply.mv.to_uci(game.variant))),
                    add(best.map(|mv| San::with_suffix(position, mv)).as_ref().map(|san| san as _)),
                    add(best.map(|mv| mv.to_uci(game.variant)).as_ref().map(|uci| uci as _)),
                ];
                let is_mate =
                    next.outcome.is_some_and(|outcome| outcome.ending == Ending::Checkmate);
                let (eval_cp, eval_mate) =
                    if is_mate { (None, Some(0)) } else { split(next.reached) };
                let fault = ply.grade.and_then(|grade| grade.fault);
                let row = MoveRow {
                    game: game.place as i64,
                    game_id: "",
                    ply: number,
                    color: color_name(ply.color),
                    player: "",
                    phase: ply.phase.as_str(),
                    fen: "",
                    san: "",
                    uci: "",
                    best_san: None,
                    best_uci: None,
                    eval_cp,
                    eval_mate,
                    win_percent_loss: ply.grade.map(|grade| grade.win_percent_loss()),
                    centipawn_loss: ply.grade.map(|grade| grade.centipawn_loss()),
                    accuracy: ply.grade.map(|grade| grade.accuracy),
                    judgment: fault.map(|(judgment, _)| Judgment::as_str(judgment)),
                    reason: fault.map(|(_, reason)| reason.as_str()),
                    clock: ply.clock.map(|clock| clock.as_secs_f64()),
                };
                (row, spans)
            },
        );
        let rows = rows.collect();
        Self { text, rows }
    }

    pub(crate) fn write(
        self,
        game: &GameRow,
        table: &mut Table<MoveRow<'static>>,
    ) -> plylab_store::Result<()> {
        self.rows.into_iter().try_for_each(|(row, spans)| {
            let [fen, san, uci, best_san, best_uci] = spans.map(|span| &self.text[span]);
            let [best_san, best_uci] =
                [best_san, best_uci].map(|text| Some(text).filter(|text| !text.is_empty()));
            let player =
                if row.color == color_name(Color::White) { &game.white } else { &game.black };
            table.push(&MoveRow {
                game_id: &game.game_id,
                player,
                fen,
                san,
                uci,
                best_san,
                best_uci,
                ..row
            })
        })
    }
}
