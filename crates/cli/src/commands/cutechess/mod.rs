//! `plylab cutechess` and `plylab fastchess`: the command lines of cutechess-cli and fastchess, onto the same run.

mod config;
mod engine;
mod imported;
mod lines;
mod outputs;
mod printer;
mod script;
mod terms;
mod warnings;
mod words;

use std::{fs, io, mem, path::Path, time::SystemTime};

use plylab_arena::{Event, Host, Summary};
use plylab_jobs::{Failure, Finished, Input, Job, Runner, Status, arena_failure, write_report};
use plylab_store::Manifest;

use self::{
    outputs::Output,
    printer::Printer,
    script::{Dialect, Script},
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
  -noswap  -wait MS  -config file= outname= discard= stats=  -testEnv  -check-mate-pvs
  -tournament round-robin|gauntlet  -variant standard|fischerandom  -event TEXT  -site TEXT
  -openings file= format= order= plies= start= policy=
  -draw movenumber= movecount= score=   -resign movecount= score= twosided=   -maxmoves N
  -tb DIRS  -tbpieces N  -tbignore50  -tbadjudicate BOTH|WIN_LOSS|DRAW
  -sprt elo0= elo1= alpha= beta= model=
  -pgnout FILE [min], or file= append= min= nodes= seldepth= timeleft= match_line=
  -epdout FILE, or file= append=  -crc32 pgn=true
  -log file=  -debug  -output format=  -report penta=  -ratinginterval N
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
            "version" | "v" => {
                return Ok(Finished::new(concat!("plylab ", env!("CARGO_PKG_VERSION")), None));
            }
            _ => {}
        }
    }
    let args = config::expand(&flags).map_err(Failure::bad_input)?;
    let flags = words::flags(&args).map_err(Failure::bad_input)?;
    let mut script = Script::read(&flags, dialect(&flags)).map_err(Failure::bad_input)?;
    script.spare_inputs()?;
    script.config_out.as_deref().map_or(Ok(()), config::check_place).map_err(Failure::bad_input)?;
    script.contest.conditions.seed = seed(&script);
    run(script, &args, runner)
}

fn run(
    script: Script,
    args: &[String],
    runner: &Runner,
) -> Result<Finished<Option<Summary>>, Failure> {
    let (host, watch, mut printer) =
        (host(&script, runner)?, runner.watch(), Printer::new(&script));
    let (is_scratch, config_out) = (script.is_scratch(), script.config_to_write());
    let Script { dialect, contest, pgn_out, epd_out, has_checksum, out, .. } = script;
    let (kind, seed) = (contest.kind(), contest.conditions.seed);
    let preamble = lines::preamble(dialect, &contest);

    let prepared = contest.prepare(host, &mut |event| printer.show(event, Path::new("")));
    let prepared = prepared.map_err(arena_failure(watch))?;
    let open = |output: Option<Output>, has_checksum| {
        output.map(|output| output.open(has_checksum)).transpose().map_err(Failure::bad_input)
    };
    (printer.pgn, printer.epd) = (open(pgn_out, has_checksum)?, open(epd_out, false)?);
    let folder = out.map_or_else(|| plylab_store::fresh_folder(Path::new("runs"), kind), Ok)?;

    printer.print(preamble);
    let mut has_begun = false;
    let mut listen = |event: Event| {
        // Either of these shows that the folder has taken the run.
        let is_open = matches!(event, Event::Game { .. } | Event::Started(_));
        if is_open && !mem::replace(&mut has_begun, true) {
            printer.begin(&folder);
            if let Some(Err(cause)) =
                config_out.as_ref().map(|it| config::save(it, args, seed, &folder))
            {
                console::warn(format_args!("the configuration is not saved: {cause}"));
            }
        }
        printer.show(event, &folder);
    };
    let summary = prepared.run(&folder, watch.flag(), &mut listen).map_err(arena_failure(watch))?;
    if is_scratch && printer.failure.is_none() {
        fs::remove_dir_all(&folder).unwrap_or_else(|cause| console::warn(named(&folder, cause)));
    } else {
        console::note(write_report(&folder, summary.interrupted, watch)?);
    }
    printer.failure.take().map_or(Ok(()), Err)?;
    let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
    Ok(Finished::new(printer.ending(&summary), Some(summary)).with_status(status))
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
    let mut context = runner.context().with_audit(warnings::audit(script));
    if let Some(path) = &script.log {
        context = context.with_log(path).map_err(|cause| Failure::bad_input(named(path, cause)))?;
    }
    if script.debug {
        context = context.with_log_to(io::stdout());
    }
    let mut host = Host::new(script.concurrency);
    (host.context, host.pause) = (context, script.pause);
    if let Some(cpus) = &script.affinity {
        let affinity = plylab_players::Affinity::new(cpus, script.concurrency);
        host.affinity =
            Some(affinity.map_err(|cause| Failure::bad_input(format!("-use-affinity: {cause}")))?);
    }
    Ok(host)
}
