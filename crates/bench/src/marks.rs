//! How well `plylab analyse` finds the moves that Lichess marked.

use std::{fs, ops::ControlFlow::Continue, path::PathBuf, time::Instant};

use plylab_pgn::{Date, Filter, Game, Note, Reader, Writer};
use plylab_stats::Z95;

use crate::{Result, analyse::Plylab};

/// Each mark's glyph and name.
const MARKS: [(u8, &str); 3] = [(4, "blunders"), (2, "mistakes"), (6, "inaccuracies")];

/// Precision and recall of `plylab analyse` for Lichess's own marks
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games with Lichess's marks and [%eval] comments
    file: PathBuf,

    /// The first year, month or day to take games from
    #[arg(long, default_value = "2021")]
    since: Date,

    /// The last one
    #[arg(long)]
    until: Option<Date>,

    /// How many games to take, in the order of their ids [default: all]
    #[arg(long)]
    games: Option<usize>,

    /// How many to pass over first
    #[arg(long, default_value_t = 0)]
    skip: usize,

    /// Keep the run in this folder, so that it can be resumed; it is then not timed
    #[arg(long)]
    out: Option<PathBuf>,

    #[command(flatten)]
    plylab: Plylab,

    /// More arguments for `plylab analyse`, such as --evals embedded
    #[arg(last = true)]
    arguments: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let mut filter = Filter::default();
        (filter.since, filter.until) = (Some(self.since), self.until);
        let mut games = Vec::new();
        let keep = |game| {
            games.push(game);
            Continue(())
        };
        Reader::new([&self.file]).filter(filter).read(
            |game| (game.id(), marks(game), unmarked(game)),
            keep,
            drop,
        )?;
        games.sort_by_key(|&(id, ..)| id);
        games.drain(..self.skip.min(games.len()));
        games.truncate(self.games.unwrap_or(usize::MAX));

        let folder = tempfile::tempdir()?;
        let input = folder.path().join("unmarked.pgn");
        let out = self.out.clone().unwrap_or_else(|| folder.path().join("run"));
        fs::write(&input, games.iter().map(|(.., pgn)| pgn.as_str()).collect::<String>())?;
        let started = Instant::now();
        self.plylab.run("analyse", &[&input], &out, &self.arguments)?;
        let seconds = started.elapsed().as_secs_f64();

        let mut ours = Vec::new();
        let keep = |marks| {
            ours.push(marks);
            Continue(())
        };
        Reader::new([out.join("games.pgn")]).strict(true).read(marks, keep, drop)?;
        let pairs: Vec<(&Marks, &Marks)> =
            games.iter().map(|(_, theirs, _)| theirs).zip(&ours).collect();
        let plies: usize = ours.iter().map(Vec::len).sum();
        println!("{} games, {plies} half-moves", ours.len());
        if self.out.is_none() {
            println!("{seconds:.0} s: {:.2} s for 40 moves", seconds * 80.0 / plies as f64);
        }
        for (nag, name) in MARKS {
            compare(name, &pairs, |mark| mark == nag);
        }
        compare("all three, each as its kind", &pairs, |_| true);
        Ok(())
    }
}

/// The glyph of each half-move that has one of the three.
type Marks = Vec<Option<u8>>;

fn marks(game: &Game) -> Marks {
    let mark = |note: &Note| MARKS.iter().map(|&(nag, _)| nag).find(|&nag| *note == Note::Nag(nag));
    (1..=game.moves.len()).map(|ply| game.notes(ply).find_map(mark)).collect()
}

/// The game as PGN with its comments alone.
fn unmarked(game: &Game) -> String {
    let (mut pgn, tags) = (String::new(), game.tags.iter().collect::<Vec<_>>());
    let mut writer = Writer::new(&mut pgn, &tags, game.start, game.variant, game.result);
    for (ply, &mv) in (1..).zip(&game.moves) {
        writer.play(mv);
        game.comments(ply).for_each(|comment| writer.comment(comment));
    }
    writer.finish();
    pgn
}

/// Prints precision and recall for the marks that `is_counted`.
fn compare(name: &str, games: &[(&Marks, &Marks)], is_counted: impl Fn(u8) -> bool) {
    let count = |marks: &mut dyn Iterator<Item = &Option<u8>>| {
        marks.flatten().filter(|&&mark| is_counted(mark)).count() as f64
    };
    let (mut precision, mut recall) = (Vec::new(), Vec::new());
    for (theirs, ours) in games {
        let agreed =
            count(&mut theirs.iter().zip(*ours).filter(|(a, b)| a == b).map(|(mark, _)| mark));
        precision.push((agreed, count(&mut ours.iter())));
        recall.push((agreed, count(&mut theirs.iter())));
    }
    println!("{name}: precision {}, recall {}", share(&precision), share(&recall));
}

/// A ratio of sums over games. The marks of one game go together, so its interval counts games.
fn share(games: &[(f64, f64)]) -> String {
    let (hits, total) = games.iter().fold((0.0, 0.0), |sum, game| (sum.0 + game.0, sum.1 + game.1));
    let share = hits / total;
    let error =
        games.iter().map(|(hits, total)| (hits - share * total).powi(2)).sum::<f64>().sqrt()
            / total;
    format!("{:.2}% ± {:.2} of {total}", 100.0 * share, 100.0 * Z95 * error)
}
