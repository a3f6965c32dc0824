//! `plylab cutechess` and `plylab fastchess`: the command lines of cutechess-cli and fastchess, onto the same run.

mod engine;
mod lines;
mod pgn_out;
mod script;
mod words;

use std::{io, path::Path, time::SystemTime};

use plylab_arena::{Event, Host, Summary};
use plylab_jobs::{Failure, Finished, Input, Job, Runner, Status, arena_failure, write_report};
use plylab_stats::{Sprt, Trinomial, Verdict};
use plylab_store::Manifest;

use self::{
    script::{Dialect, Script, Style},
    words::Flag,
};
use crate::console;

/// Play a match from a command line written for cutechess-cli or fastchess
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub(crate) struct CutechessJob {
    /// Their flags
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

/// Play a match from a command line written for fastchess, always with its defaults
#[derive(clap::Args)]
#[command(after_help = HELP.replace("plylab cutechess", "plylab fastchess"))]
pub(crate) struct FastchessJob {
    /// Its flags
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

const HELP: &str = "\
Flags:
  -engine, -each   cmd name dir arg args proto=uci tc st nodes depth timemargin restart option.X
  -rounds N  -games N  -repeat  -concurrency N  -use-affinity [CPUS]  -recover  -srand N
  -tournament round-robin|gauntlet  -variant standard|fischerandom  -event TEXT  -site TEXT
  -openings file= format= order= plies= start=
  -draw movenumber= movecount= score=   -resign movecount= score= twosided=   -maxmoves N
  -sprt elo0= elo1= alpha= beta= model=
  -pgnout FILE [min]  -log file=  -debug  -output format=  -report penta=  -ratinginterval N
  --out DIR        the run folder; the same command on the same folder resumes

Example:
  plylab cutechess -engine cmd=./new -engine cmd=./base -each tc=8+0.08 \\
    -rounds 5000 -games 2 -repeat -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05";

impl Job for CutechessJob {
    const COMMAND: &str = "cutechess";
    /// There is none of `-help` and `-version`.
    type Summary = Option<Summary>;

    fn reads(&self) -> Vec<Input<'_>> {
        vec![Input::BuiltIn]
    }

    fn work(self, runner: &Runner) -> Result<Finished<Self::Summary>, Failure> {
        play(&self.args, Dialect::of, runner)
    }
}

impl Job for FastchessJob {
    const COMMAND: &str = "fastchess";
    type Summary = Option<Summary>;

    fn reads(&self) -> Vec<Input<'_>> {
        vec![Input::BuiltIn]
    }

    fn work(self, runner: &Runner) -> Result<Finished<Self::Summary>, Failure> {
        play(&self.args, |_| Dialect::Fastchess, runner)
    }
}

fn play(
    args: &[String],
    dialect: fn(&[Flag<'_>]) -> Dialect,
    runner: &Runner,
) -> Result<Finished<Option<Summary>>, Failure> {
    let flags = words::flags(args).map_err(Failure::bad_input)?;
    for flag in &flags {
        match flag.name {
            "help" => return Ok(Finished::new(HELP, None)),
            "version" => {
                return Ok(Finished::new(concat!("plylab ", env!("CARGO_PKG_VERSION")), None));
            }
            _ => {}
        }
    }
    let mut script = Script::read(&flags, dialect(&flags)).map_err(Failure::bad_input)?;
    script.spare_inputs()?;
    script.contest.conditions.seed = seed(&script);
    let (host, kind) = (host(&script, runner)?, script.contest.kind());
    let Script { dialect, contest, style, pgn_out, out, .. } = script;

    let watch = runner.watch();
    let mut printer = Printer::new(&style, contest.sprt, contest.players.len());
    let preamble = lines::preamble(dialect, &contest);
    let prepared = contest.prepare(host, &mut |event| printer.show(event));
    let prepared = prepared.map_err(arena_failure(watch))?;
    let pgn_file = pgn_out.as_ref().map(|out| out.open().map_err(|e| named(&out.path, e)));
    let pgn_file = pgn_file.transpose().map_err(Failure::bad_input)?;
    let folder = out.map_or_else(|| plylab_store::fresh_folder(Path::new("runs"), kind), Ok)?;

    printer.print(preamble);
    let summary = prepared.run(&folder, watch.flag(), &mut |event| printer.show(event));
    let summary = summary.map_err(arena_failure(watch))?;
    if let Some((out, file)) = pgn_out.zip(pgn_file) {
        out.write(file, &folder).map_err(|cause| Failure::broken(named(&out.path, cause)))?;
    }
    console::note(write_report(&folder, summary.interrupted, watch)?);
    printer.failure.map_or(Ok(()), Err)?;
    let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
    Ok(Finished::new(lines::ending(&style, &summary), Some(summary)).with_status(status))
}

fn named(path: &Path, cause: io::Error) -> String {
    format!("{}: {cause}", path.display())
}

/// Without `-srand`, scripts expect other openings each time, but a resumed run needs its own.
fn seed(script: &Script) -> u64 {
    let resumed = || Some(Manifest::read(script.out.as_ref()?).ok()?.seed);
    let fresh = || SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| now.subsec_nanos().into());
    script.seed.or_else(resumed).unwrap_or_else(fresh)
}

fn host(script: &Script, runner: &Runner) -> Result<Host, Failure> {
    let mut context = runner.context();
    if let Some(path) = &script.log {
        context = context.with_log(path).map_err(|cause| Failure::bad_input(named(path, cause)))?;
    }
    if script.debug {
        context = context.with_log_to(io::stdout());
    }
    let mut host = Host::new(script.concurrency);
    host.context = context;
    if let Some(cpus) = &script.affinity {
        let affinity = plylab_players::Affinity::new(cpus, script.concurrency);
        host.affinity =
            Some(affinity.map_err(|cause| Failure::bad_input(format!("-use-affinity: {cause}")))?);
    }
    Ok(host)
}

/// Prints each game and each interval's ratings as they are counted.
struct Printer<'a> {
    style: &'a Style,
    sprt: Option<Sprt>,
    is_duel: bool,
    /// The two players of a duel, from its first game, and the results of the first of them.
    names: [String; 2],
    results: Trinomial,
    rated_games: u64,
    failure: Option<Failure>,
}

impl<'a> Printer<'a> {
    fn new(style: &'a Style, sprt: Option<Sprt>, players: usize) -> Self {
        let (names, results) = Default::default();
        Self { style, sprt, is_duel: players == 2, names, results, rated_games: 0, failure: None }
    }

    /// A full disk behind stdout must not cost the games, so it is reported after them.
    fn print(&mut self, line: String) {
        if self.failure.is_none() {
            self.failure = console::print(line).err();
        }
    }

    fn names(&self) -> [&str; 2] {
        self.names.each_ref().map(String::as_str)
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => console::warn(warning),
            Event::Game { record, names } => {
                self.print(lines::finished_game(record, names));
                if record.number == 1 {
                    self.names = names.map(String::from);
                }
                let is_white = record.players[0] == 0;
                self.results.add(if is_white { record.result } else { record.result.reversed() });
                if self.is_duel && record.number.is_multiple_of(self.style.score_interval) {
                    self.print(lines::score(self.names(), &self.results));
                }
            }
            Event::Progress(progress) => {
                let interval = |games: u64| games.checked_div(self.style.rating_interval);
                if let Some(duel) = &progress.duel
                    && interval(progress.games) > interval(self.rated_games)
                {
                    self.rated_games = progress.games;
                    let test = self.sprt.as_ref().zip(progress.llr);
                    let test = test.map(|(sprt, llr)| (sprt, llr, Verdict::Undecided));
                    self.print(lines::ratings(self.style, self.names(), duel, test));
                }
            }
            _ => {}
        }
    }
}
