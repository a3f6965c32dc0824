//! The worst moments: a few of each kind, kept in constant memory while any number of games go by.

use std::{collections::BTreeMap, sync::Arc};

use plylab_database::rows::color_name;
use plylab_judge::uci_line;
use plylab_rules::{Color, Move, Position, San, Variant};
use plylab_store::row;

use crate::error::Result;
use crate::explain::{Case, Reason, numbered};
use crate::judge::Judge;
use crate::measure::{Judgment, WinPercent};
use crate::peers::Peers;
use crate::review::Review;

/// How many moments the table holds for each person.
const MOMENTS: usize = 12;
/// Mistakes are one episode if they are this many half-moves apart, or as many as the second number
/// and of one kind.
const EPISODE_PLIES: (usize, usize) = (2, 6);

/// The worst move of an episode.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    case: Case,
    judgment: Judgment,
    reason: Reason,
    loss: f64,
    index: usize,
    /// The indices of the episode's other mistakes.
    others: Vec<usize>,
    game: Arc<Record>,
}

/// What a report shows of a moment's game.
#[derive(Debug)]
struct Record {
    place: u64,
    variant: Variant,
    names: [String; 2],
    date: Option<String>,
    link: Option<String>,
    /// Those of each side, by its tags.
    peers: [Option<Peers>; 2],
    /// Whether the levels know games like it.
    is_standard: bool,
    start: Position,
    moves: Vec<Move>,
    /// White's Win% at the start and after each half-move.
    course: Vec<Option<u8>>,
}

impl Record {
    fn new(review: &Review) -> Self {
        let game = review.game;
        let evals = review
            .nodes
            .iter()
            .enumerate()
            .map(|(ply, node)| if ply == 0 { node.eval } else { node.reached });
        Self {
            place: game.place,
            variant: game.variant,
            names: Color::ALL.map(|color| game.player(color).into()),
            date: game.date().map(|date| date.to_string()),
            link: game.link().map(String::from),
            peers: Color::ALL.map(|color| Peers::by_tags(game, color)),
            is_standard: game.is_standard(),
            start: game.start,
            moves: game.moves.clone(),
            course: evals.map(|eval| Some(WinPercent::of(eval?).0.round() as u8)).collect(),
        }
    }

    /// `12...Nf6`.
    fn numbered(&self, index: usize) -> String {
        let position =
            self.moves[..index].iter().fold(self.start, |position, &mv| position.after(mv));
        numbered(&position, &self.moves[index..=index])
    }
}

/// The address of a game after so many half-moves, where its site can open it there.
pub(crate) fn link_at(link: &str, plies: usize) -> String {
    let takes_ply = link.starts_with("https://lichess.org/") && !link.contains('#');
    if takes_ply { format!("{link}#{plies}") } else { link.into() }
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
        member: Option<String>,
        /// The episode's other mistakes.
        also: Option<String>,
        link: Option<String>,
        start_fen: String,
        moves: String,
        win_percents: String,
        /// The people whom the two shares are of.
        peer_pool: Option<String>,
        peer_rating: Option<u32>,
        best_share: Option<f64>,
        played_share: Option<f64>,
    }
}

impl MomentRow {
    /// The share of peers who would play the better move. Where that is unknown, less than any.
    pub(crate) fn findability(&self) -> f64 {
        self.best_share.unwrap_or(-1.0)
    }
}

impl Moment {
    /// One for each episode of mistakes and blunders by the sides that `is_wanted`.
    pub(crate) fn all_of(review: &Review, is_wanted: impl Fn(Color) -> bool) -> Vec<Self> {
        let errors = review.plies.iter().enumerate().filter(|(_, ply)| is_wanted(ply.color));
        let errors = errors
            .filter_map(|(index, ply)| Some((index, ply.grade?.serious_reason()?, ply.grade?)));
        let errors: Vec<_> = errors.collect();
        let Some(game) = (!errors.is_empty()).then(|| Arc::new(Record::new(review))) else {
            return Vec::new();
        };
        let episodes = errors.chunk_by(|one, next| {
            next.0 - one.0 <= if one.1 == next.1 { EPISODE_PLIES.1 } else { EPISODE_PLIES.0 }
        });
        let moments = episodes.filter_map(|episode| {
            // Of two that are as bad, the first.
            let &(index, reason, grade) = (episode.iter().rev())
                .max_by(|a, b| a.2.win_percent_loss().total_cmp(&b.2.win_percent_loss()))?;
            let others =
                episode.iter().map(|error| error.0).filter(|&other| other != index).collect();
            let (case, judgment, loss) =
                (review.case(index)?, grade.judgment()?, grade.win_percent_loss());
            Some(Self { case, judgment, reason, loss, index, others, game: game.clone() })
        });
        moments.collect()
    }

    /// The moment as a row. If no line was searched for it yet, the engine is asked. Without
    /// `peers`, they are those of the mover's rating in the game.
    pub(crate) fn row(
        mut self,
        judge: &Judge,
        member: Option<&str>,
        peers: Option<Peers>,
    ) -> Result<MomentRow> {
        let (Case { position, played, .. }, game) = (self.case.clone(), &self.game);
        if self.case.best.is_empty() {
            let best = judge.line(position, game.variant)?;
            self.case.best = if best.first() == Some(&played) { Vec::new() } else { best };
            self.case.refutation = judge.line(position.after(played), game.variant)?;
        }
        let (why, best) = (self.case.explain(), self.case.best.first().copied());
        let san = |mv: Move| San::with_suffix(&position, mv).to_string();
        let uci = |mv: Move| mv.to_uci(game.variant).to_string();
        let others: Vec<_> = self.others.iter().map(|&index| game.numbered(index)).collect();
        let course = game.course.iter().map(|it| it.map_or("?".into(), |it| it.to_string()));
        let peers = peers.or(game.peers[position.turn().index()]).filter(|_| game.is_standard);
        let shares = peers
            .zip(best)
            .map(|(peers, best)| peers.shares(&game.moves[..self.index], [best, played]));
        Ok(MomentRow {
            game: game.place as i64,
            ply: self.index as i32 + 1,
            player: game.names[position.turn().index()].clone(),
            opponent: game.names[(!position.turn()).index()].clone(),
            color: color_name(position.turn()),
            date: game.date.clone(),
            fen: position.to_string(),
            san: san(played),
            uci: uci(played),
            best_san: best.map(san),
            best_uci: best.map(uci),
            win_percent_before: WinPercent::of(self.case.before).0,
            win_percent_after: WinPercent::of(self.case.after).0,
            judgment: self.judgment.as_str(),
            reason: why.reason.as_str(),
            why: why.sentence,
            squares: Vec::from_iter(why.squares.into_iter().map(|square| square.to_string()))
                .join(" "),
            member: member.map(String::from),
            also: (!others.is_empty()).then(|| others.join(", ")),
            link: game.link.as_ref().map(|link| link_at(link, self.index)),
            start_fen: game.start.to_string(),
            moves: uci_line(&game.moves, game.variant),
            win_percents: course.collect::<Vec<_>>().join(" "),
            peer_rating: shares.as_ref().map(|it| it.rating),
            best_share: shares.as_ref().map(|it| it.of_moves[0]),
            played_share: shares.as_ref().map(|it| it.of_moves[1]),
            peer_pool: shares.map(|it| it.pool),
        })
    }
}

/// The worst moments so far for each reason, the worst first.
#[derive(Default)]
pub(crate) struct Worst(BTreeMap<Reason, Vec<Moment>>);

impl Worst {
    pub(crate) fn offer(&mut self, moment: Moment) {
        let kept = self.0.entry(moment.reason).or_default();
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
