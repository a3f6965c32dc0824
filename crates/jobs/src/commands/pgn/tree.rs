//! `plylab pgn tree`.

use std::ops::ControlFlow::Continue;

use indicatif::HumanCount;
use plylab_database::tree::{self, Node, Record, Tree, Visit};
use plylab_formats::reading::excerpt;
use plylab_pgn::Counts;
use plylab_rules::Position;
use serde::Serialize;

use super::GROUP;
use crate::{Failure, Finished, Group, Input, Job, Reading, Runner, Status, reading};

const EXAMPLES: &str = "\
Examples:
  plylab pgn tree club.pgn --line \"e4 e5 Nf3\"
  plylab pgn tree games.json --player rival --color black --line d4";

/// List the moves that were played in a position, with their games and scores
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TreeJob {
    /// The moves that lead to the position, from the start or from --position
    #[arg(long, value_name = "MOVES")]
    line: Option<String>,

    #[command(flatten)]
    games: Reading,
}

#[derive(Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    counts: Counts,
    /// Whose the scores are: the named player's, or else those of the side to move.
    score_for: String,
    #[serde(flatten)]
    node: Node,
}

impl TreeJob {
    fn root(&self) -> Result<Position, Failure> {
        let start = self.games.filter.position.map(|wanted| wanted.0).unwrap_or_default();
        let Some(line) = &self.line else { return Ok(start) };
        tree::after_line(start, line)
            .map_err(|why| Failure::bad_input(format_args!("--line: {why}")))
    }
}

impl Job for TreeJob {
    const COMMAND: &str = "pgn tree";
    const GROUP: Option<Group> = Some(GROUP);
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        self.games.inputs()
    }

    fn check(&self) -> Result<(), Failure> {
        self.root().and_then(|_| reading::check(&self.games.filter))
    }

    fn work(mut self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        let (root, mut tree) = (self.root()?, Tree::default());
        // A game counts if it reaches the root, even by another way than through `--position`.
        self.games.filter.position = None;
        let filter = &self.games.filter;
        if !filter.players.is_empty() && filter.color.is_none() {
            runner.watch().warn("these moves are the player's and the opponents' together; add --color to part them");
        }
        let add = |visit: Option<Visit>| {
            visit.iter().for_each(|visit| tree.add(visit));
            Continue(())
        };
        let counts = self.games.read(runner.watch(), |game| Visit::of(game, &root, filter), add)?;
        if runner.watch().is_stopped() {
            return Err(Failure::interrupted());
        }
        let score_for =
            filter.players.first().map_or(root.turn().pick("White", "Black"), String::as_str);
        let status = if counts.read == 0 { Status::BadInput } else { Status::Done };
        let summary = Summary { counts, score_for: score_for.into(), node: tree.node(&root) };
        Ok(Finished::new(describe(&summary), summary).with_status(status))
    }
}

fn describe(Summary { counts, score_for, node }: &Summary) -> String {
    let mut text = format!("{counts}\n{}\n", node.fen);
    if node.record.games == 0 {
        return text + "No game reaches this position.";
    }
    text += &format!(
        "The score is for {}, with its 95% interval. Elo is the mean of those who made the move.\n\n\
         Move         Games  Share  White  Draw  Black  Score             Elo  Opening\n",
        excerpt(score_for)
    );
    let rows = node.moves.iter().map(|branch| (&*branch.san, &branch.record));
    text.extend(
        rows.chain([("All", &node.record)])
            .map(|(name, record)| row(name, record, node.record.games)),
    );
    match node.record.games - node.moves.iter().map(|branch| branch.record.games).sum::<u64>() {
        0 => text,
        ended => format!("{text}\n{} of the games ended in this position.", HumanCount(ended)),
    }
}

fn row(name: &str, record: &Record, all: u64) -> String {
    let percent = |part: u64, whole: u64| match whole {
        0 => "-".into(),
        _ => format!("{:.0}%", 100.0 * part as f64 / whole as f64),
    };
    let results = [record.white_wins, record.draws, record.black_wins];
    let [white, draws, black] = results.map(|games| percent(games, results.iter().sum()));
    let score =
        record.score.zip(record.score_ci95).map_or("    -".into(), |(score, [low, high])| {
            format!("{:4.0}% ({:.0} to {:.0})", 100.0 * score, 100.0 * low, 100.0 * high)
        });
    let (games, share) = (HumanCount(record.games).to_string(), percent(record.games, all));
    let rating = record.mean_rating.map_or("-".into(), |rating| rating.to_string());
    let (eco, opening) = (record.eco.unwrap_or(""), record.opening.unwrap_or(""));
    let line = format!(
        "{name:7} {games:>10} {share:>6} {white:>6} {draws:>5} {black:>6}  {score:17}{rating:>4}  {eco} {opening}"
    );
    format!("{}\n", line.trim_end())
}
