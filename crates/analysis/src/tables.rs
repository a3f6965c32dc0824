//! The rows of `games` and `moves`. `docs/analysis-tables.md` describes every column.

use std::fmt::Write;

use plylab_database::rows::{GameRow, TagRow, color_name, eval_columns};
use plylab_rules::{Ending, San};
use plylab_store::{Packed, row};

use crate::measure::Judgment;
use crate::review::{Review, Totals};

/// A row of `games`: that of `plylab pgn table`, with the judge's columns within.
pub(crate) type JudgedGame = (GameRow<'static>, (JudgeRow, TagRow<'static>));

row! {
    pub(crate) struct JudgeRow {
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

pub(crate) fn game_row(review: &Review, [white, black]: &[Totals; 2]) -> Packed<JudgedGame> {
    let judged = JudgeRow {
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
    };
    Packed::of(&(GameRow::new(review.game, review.opening), (judged, TagRow::new(review.game))))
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

pub(crate) fn move_rows(review: &Review) -> Packed<MoveRow<'static>> {
    let (game, mut rows, mut text) =
        (review.game, Packed::with_capacity(review.plies.len()), String::new());
    for (index, (ply, nodes)) in review.plies.iter().zip(review.nodes.windows(2)).enumerate() {
        let (position, next) = (&nodes[0].position, &nodes[1]);
        // A line for the FEN, and two for each of the move and the best move.
        text.clear();
        _ = writeln!(text, "{position}");
        for &mv in [&ply.mv].into_iter().chain(review.best_line(index).first()) {
            _ = writeln!(text, "{}\n{}", San::with_suffix(position, mv), mv.to_uci(game.variant));
        }
        let mut lines = text.split_terminator('\n');
        let [fen, san, uci] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let is_mate = next.outcome.is_some_and(|outcome| outcome.ending == Ending::Checkmate);
        let (eval_cp, eval_mate) =
            if is_mate { (None, Some(0)) } else { eval_columns(next.reached) };
        let fault = ply.grade.and_then(|grade| grade.fault);
        rows.push(&MoveRow {
            game: game.place as i64,
            game_id: &review.id,
            ply: index as i32 + 1,
            color: color_name(ply.color),
            player: game.player(ply.color),
            phase: ply.phase.as_str(),
            fen,
            san,
            uci,
            best_san: lines.next(),
            best_uci: lines.next(),
            eval_cp,
            eval_mate,
            win_percent_loss: ply.grade.map(|grade| grade.win_percent_loss()),
            centipawn_loss: ply.grade.map(|grade| grade.centipawn_loss()),
            accuracy: ply.grade.map(|grade| grade.accuracy),
            judgment: fault.map(|(judgment, _)| Judgment::as_str(judgment)),
            reason: fault.map(|(_, reason)| reason.as_str()),
            clock: ply.clock.map(|clock| clock.as_secs_f64()),
        });
    }
    rows
}
