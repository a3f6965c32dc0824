//! `plylab calibrate`.

use std::path::PathBuf;

use plylab_calibrate::{Error, Event, Implied, Settings, Summary};
use plylab_players::{Context, Spec};

use crate::{
    console::Console,
    finish::{Failure, Finished},
    flags::{Out, Threads},
};

/// Fit the levels to people's games and test them, or put any bot on the human scale
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plylab calibrate --human chesscom.pgn.zst --shape lichess.pgn.zst --out runs/levels
  plylab calibrate --human chesscom.pgn.zst --engine ./mybot,movetime=20
  plylab calibrate --results mybot-games.pgn --bot MyBot
  plylab calibrate                      the tests that need no games of people")]
pub(crate) struct Args {
    /// People's rated games of one site; plain, .gz or .zst
    #[arg(long, value_name = "FILE")]
    human: Vec<PathBuf>,

    /// More games of any site, which teach how people move; their ratings are not fitted to
    #[arg(long, value_name = "FILE", requires = "human")]
    shape: Vec<PathBuf>,

    /// Where the games came from, and their licence, for the report to say
    #[arg(long, value_name = "TEXT", requires = "human")]
    credit: Vec<String>,

    /// The games that make up the pool
    #[arg(long, value_name = "CLASS", default_value = "rapid")]
    #[arg(value_parser = ["bullet", "blitz", "rapid", "classical", "daily", "any"])]
    time_class: String,

    /// Scores the moves; with no limit, at depth 7 [default: stockfish]
    #[arg(long, value_name = "SPEC")]
    judge: Option<Spec>,

    /// Another engine, to check that the judge does not decide the rating
    #[arg(long, value_name = "SPEC")]
    second_judge: Option<Spec>,

    /// Put this bot on the human scale, in place of a fit; with no limit, at 20 ms a move
    #[arg(long, value_name = "SPEC")]
    engine: Vec<Spec>,

    /// Fit and test the levels as well as measuring each --engine
    #[arg(long)]
    fit: bool,

    /// A bot's own games against rated people, to rate it by
    #[arg(long, value_name = "FILE", requires = "bot")]
    results: Vec<PathBuf>,

    /// Its name in those games
    #[arg(long, value_name = "NAME", requires = "results")]
    bot: Option<String>,

    /// Without --human, test these levels [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    levels: Option<PathBuf>,

    /// Without --human, compare their games with these figures [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    figures: Option<PathBuf>,

    /// Keep scores, fits and games here, for other runs to reuse [default: in the run folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,

    /// Chooses the folds, the samples and every move drawn
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    sizes: Sizes,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ratings and sample sizes")]
struct Sizes {
    /// The lowest level to measure; levels are 200 apart
    #[arg(long, value_name = "ELO", default_value_t = Settings::default().lowest)]
    lowest: u32,

    /// The highest level to measure
    #[arg(long, value_name = "ELO", default_value_t = Settings::default().highest)]
    highest: u32,

    /// The level whose habits and games are tested
    #[arg(long, value_name = "ELO", default_value_t = Settings::default().focus)]
    focus: u32,

    /// Moves to judge for each level, and twice as many for the focus
    #[arg(long, value_name = "N", default_value_t = Settings::default().moves)]
    moves: usize,

    /// Moves to ask each --engine for, at each level
    #[arg(long, value_name = "N", default_value_t = Settings::default().engine_moves)]
    engine_moves: usize,

    /// The most moves to learn the shape from
    #[arg(long, value_name = "N", default_value_t = Settings::default().shape_moves)]
    shape_moves: usize,

    /// The most games that count of any one player
    #[arg(long, value_name = "N", default_value_t = Settings::default().player_games)]
    player_games: usize,

    /// Groups of players, each held out in turn
    #[arg(long, value_name = "N", default_value_t = Settings::default().folds)]
    folds: usize,

    /// Games in each step of the ladder, and of the focus level against itself
    #[arg(long, value_name = "N", default_value_t = Settings::default().games)]
    games: u64,
}

impl Args {
    pub(crate) fn settings(&self) -> Result<Settings, Failure> {
        let (mut settings, sizes) = (Settings::default(), &self.sizes);
        (settings.human, settings.shape) = (self.human.clone(), self.shape.clone());
        settings.credits.clone_from(&self.credit);
        settings.time_class = self.time_class.parse().ok();
        (settings.judge, settings.second_judge) = (self.judge.clone(), self.second_judge.clone());
        (settings.engines, settings.fit) = (self.engine.clone(), self.fit);
        (settings.results, settings.bot) = (self.results.clone(), self.bot.clone());
        (settings.levels, settings.figures) = (self.levels.clone(), self.figures.clone());
        (settings.cache, settings.seed) = (self.cache.clone(), self.seed);
        (settings.lowest, settings.highest) = (sizes.lowest, sizes.highest);
        (settings.focus, settings.folds, settings.games) = (sizes.focus, sizes.folds, sizes.games);
        (settings.moves, settings.engine_moves) = (sizes.moves, sizes.engine_moves);
        (settings.shape_moves, settings.player_games) = (sizes.shape_moves, sizes.player_games);
        settings.check()?;
        Ok(settings)
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let settings = self.settings()?;
        let folder = self.out.folder("calibrate")?;
        let (stop, notes) = (console.stop_flag(), console.clone());
        let context = Context::default().with_stop(stop).with_notes(move |note| notes.note(note));
        let bar = console.progress("", Some(1));
        let tell = |event: Event| match event {
            Event::Warning(warning) => console.warn(warning),
            Event::Progress { step, done, total } => {
                if done == 0 {
                    bar.reset();
                    bar.set_length(total);
                    bar.set_prefix(step.to_owned());
                }
                bar.set_position(done);
            }
            _ => {}
        };
        let calibrate = || plylab_calibrate::calibrate(&settings, &folder, &context, stop, &tell);
        let summary = self.threads.install(calibrate)??;
        bar.finish_and_clear();

        let report = plylab_report::write(&folder)?;
        let mut text = format!("{}{}\n", describe(&summary), report.answer);
        if summary.control.is_some() {
            text += &format!("{}\n", folder.join("levels.toml").display());
        }
        Finished::new(format!("{text}{}", report.path.display()), &summary)
    }
}

fn describe(summary: &Summary) -> String {
    let rated = |implied: &Implied| {
        let rating = implied.rating.map_or("too few players".into(), |it| {
            format!("{:4.0} ({:.0} to {:.0})", it.value, it.ci95[0], it.ci95[1])
        });
        format!("  {:30} {rating}\n", implied.name)
    };
    let mut text: String = summary.levels.iter().chain(&summary.engines).map(rated).collect();
    if !text.is_empty() {
        text = format!("Implied ratings in {}, with 95% intervals:\n{text}\n", summary.pool);
    }
    for test in &summary.tests {
        let needs = test.needs.map(|what| format!(": needs {what}")).unwrap_or_default();
        text += &format!("  {}. {:27} {}{needs}\n", test.number, test.title, test.status);
    }
    if summary.tests.is_empty() { text } else { text + "\n" }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::interrupted(),
            _ => Self::of(error.is_bad_input(), error),
        }
    }
}
