//! The worst moments: a few of each kind, kept in constant memory while any number of games go by.

use std::collections::BTreeMap;

use plylab_rules::{Color, Ending, Move, San, Variant};
use plylab_store::row;

use crate::error::Result;
use crate::explain::{Case, Reason};
use crate::measure::{Judgment, WinPercent};
use crate::review::Review;
use crate::tables::color_name;
use plylab_judge::{Question, Searcher};

/// How many moments the table holds.
const MOMENTS: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    case: Case,
    judgment: Judgment,
    loss: f64,
    variant: Variant,
    game: u64,
    ply: usize,
    /// The player, and the opponent.
    names: [String; 2],
    date: Option<String>,
}

row! {
    pub(crate) struct MomentRow {
        game: i64,
        ply: i32,
        player: String,
        opponent: String,
        color: &'static str,
        date: Option<String>,
        fen: String,
        san: String,
        uci: String,
        best_san: Option<String>,
        best_uci: Option<String>,
        win_percent_before: f64,
        win_percent_after: f64,
        judgment: &'static str,
        reason: &'static str,
        why: String,
        /// The squares that `why` speaks of.
        squares: String,
    }
}

impl Moment {
    /// The mistakes and blunders of `color`.
    pub(crate) fn all_of(review: &Review, color: Color) -> impl Iterator<Item = (Reason, Self)> {
        review.graded(color).filter_map(move |(index, _, grade)| {
            let (reason, game) = (grade.serious_reason()?, review.game);
            let moment = Self {
                case: review.case(index)?,
                judgment: grade.judgment()?,
                loss: grade.win_percent_loss(),
                variant: game.variant,
                game: game.place,
                ply: index + 1,
                names: [color, !color].map(|color| game.player(color).into()),
                date: game.date().map(|date| date.to_string()),
            };
            Some((reason, moment))
        })
    }

    /// The moment as a row. If it was judged from a file's evaluations, the engine is asked for the
    /// better move.
    pub(crate) fn row(mut self, searcher: &Searcher) -> Result<MomentRow> {
        let Case { position, played, .. } = self.case;
        if self.case.best.is_none() {
            let best = |position| {
                searcher.ask(&Question::new(position, self.variant)).map(|answer| answer.best())
            };
            self.case.best = Some(best(position)?).filter(|&best| best != played);
            if self.case.ending.is_none_or(|ending| ending == Ending::Repetition) {
                self.case.refutation = Some(best(position.after(played))?);
            }
        }
        let (why, squares) = self.case.explanation();
        let san = |mv: Move| San::with_suffix(&position, mv).to_string();
        let uci = |mv: Move| mv.to_uci(self.variant).to_string();
        let [player, opponent] = self.names;
        Ok(MomentRow {
            game: self.game as i64,
            ply: self.ply as i32,
            player,
            opponent,
            color: color_name(position.turn()),
            date: self.date,
            fen: position.to_string(),
            san: san(played),
            uci: uci(played),
            best_san: self.case.best.map(san),
            best_uci: self.case.best.map(uci),
            win_percent_before: WinPercent::of(self.case.before).0,
            win_percent_after: WinPercent::of(self.case.after).0,
            judgment: self.judgment.as_str(),
            reason: self.case.reason().as_str(),
            why,
            squares: squares
                .into_iter()
                .map(|square| square.to_string())
                .collect::<Vec<_>>()
                .join(" "),
        })
    }
}

/// The worst moments so far for each reason, the worst first.
#[derive(Default)]
pub(crate) struct Worst(BTreeMap<Reason, Vec<Moment>>);

impl Worst {
    pub(crate) fn offer(&mut self, reason: Reason, moment: Moment) {
        let kept = self.0.entry(reason).or_default();
        let place = kept.partition_point(|kept| kept.loss >= moment.loss);
        if place < MOMENTS && kept.iter().all(|kept| kept.case.position != moment.case.position) {
            kept.insert(place, moment);
            kept.truncate(MOMENTS);
        }
    }

    /// The worst of each reason, then the second worst, and so on. A dozen missed mates would be the
    /// worst by the numbers, but teach one lesson.
    pub(crate) fn into_moments(self) -> Vec<Moment> {
        let ranked = self.0.into_values().flat_map(|kept| kept.into_iter().enumerate());
        let mut ranked: Vec<(usize, Moment)> = ranked.collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.loss.total_cmp(&a.1.loss)));
        let mut moments: Vec<Moment> =
            ranked.into_iter().take(MOMENTS).map(|(_, moment)| moment).collect();
        moments.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        moments
    }
}
