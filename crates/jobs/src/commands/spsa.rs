//! `plylab spsa`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use plylab_arena::{Conditions, Contest, Method, Parameter, Spsa, SpsaSummary, Tuned};
use plylab_formats::{Kind, Watch};
use plylab_players::Spec;

use crate::{
    Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Sharing, Status,
    games::{arena_failure, relay, write_report},
};

/// Tune an engine's numeric UCI options by games
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab spsa --param reverse_futility_margin --param futility_margin=80:20:200 \\\n    \
    --games 20000 --nodes 5000\n  plylab spsa --engine ./myengine --params spsa.txt --games 40000 --tc 8+0.08"
)]
pub(super) struct SpsaJob {
    /// The engine: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    engine: Spec,

    /// An option to tune: NAME, NAME=START or NAME=START:MIN:MAX[:STEP], or `all` for every numeric
    /// option but the standard ones. The step is a tenth of the range unless given
    #[arg(long, value_name = "OPTION", required_unless_present = "params")]
    param: Vec<Parameter>,

    /// The options to tune, as OpenBench or fishtest lists them
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,

    /// Games to play
    #[arg(long, value_name = "N")]
    games: u64,

    /// What chooses the values: a model of all the pairs so far, or plain SPSA [default: model]
    #[arg(long, value_parser = PossibleValuesParser::new(["model", "plain"])
        .map(|name| if name == "plain" { Method::Plain } else { Method::Model }))]
    method: Option<Method>,

    /// Play plain SPSA, in which a --param moves by this part of its step for each game won, at
    /// first [default: 0.02]
    #[arg(long, requires = "param")]
    rate: Option<f64>,

    /// End as invalid when more than this percentage of games are forfeits
    #[arg(long, value_name = "PERCENT", default_value_t = Contest::MAX_FORFEITS)]
    max_forfeits: f64,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    conditions: Conditions,
}

impl SpsaJob {
    fn method(&self) -> Option<Method> {
        self.method.or(self.rate.map(|_| Method::Plain))
    }

    fn spsa(&self, parameters: Vec<Parameter>) -> Spsa {
        let mut spsa =
            Spsa::new(self.engine.clone(), parameters, self.games, self.conditions.clone());
        (spsa.method, spsa.rate) = (self.method(), self.rate.unwrap_or(Spsa::RATE));
        spsa.max_forfeits = self.max_forfeits;
        spsa
    }

    /// The run, with its list read.
    fn read(&self) -> Result<Spsa, Failure> {
        self.check()?;
        let listed = self.params.as_deref().map(Parameter::read_list).transpose();
        let listed = listed.map_err(Failure::bad_input)?.unwrap_or_default();
        Ok(self.spsa([listed, self.param.clone()].concat()))
    }
}

impl Job for SpsaJob {
    const COMMAND: &str = Kind::Spsa.name();
    const WRITES: &[&str] = &[
        "games.pgn",
        "games.parquet",
        "final.epd",
        "incidents.log",
        "parameters.parquet",
        Spsa::TUNED_FILE,
    ];
    const EFFECTS: &[(&str, Effect)] = &[
        ("games", Effect::Extends),
        ("max-forfeits", Effect::KeepsWork),
        ("pgn-comments", Effect::KeepsWork),
    ];
    const IS_JOURNALLED: bool = true;
    type Summary = SpsaSummary;

    fn reads(&self) -> Vec<Input<'_>> {
        let files = Input::files(self.conditions.openings.book.iter().chain(&self.params));
        files.chain([Input::Engine(&self.engine)]).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        if self.rate.is_some() && self.method == Some(Method::Model) {
            return Err(Failure::bad_input("--rate is for --method plain; the model has none"));
        }
        // Any parameter will do for those of a list, which may be yet to come.
        let any = "all".parse().map_err(Failure::bad_input)?;
        self.spsa(vec![any]).check().map_err(Failure::bad_input)
    }

    fn effect(&self, flag: &str) -> Option<Effect> {
        let is_scheduled = self.params.is_some() && self.method() == Some(Method::Plain);
        Effect::among(Self::EFFECTS, flag).filter(|_| !(is_scheduled && flag == "games"))
    }

    fn sharing(&self) -> Result<Sharing, Failure> {
        Ok(Sharing::Tuning { spsa: self.read()?.into(), log: self.machine.log.clone() })
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<SpsaSummary>, Failure> {
        let (host, watch) = (self.machine.host(runner)?, runner.watch());
        let prepared =
            self.read()?.prepare(host, &mut relay(watch)).map_err(arena_failure(watch))?;
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary =
            prepared.run(&folder, watch.flag(), &mut relay(watch)).map_err(arena_failure(watch))?;
        finish(summary, &folder, watch)
    }
}

/// Writes the report, and words the result.
pub(crate) fn finish(
    summary: SpsaSummary,
    folder: &Path,
    watch: &Watch,
) -> Result<Finished<SpsaSummary>, Failure> {
    let report = write_report(folder, summary.interrupted, watch)?;
    let (text, status) = match &summary.flaw {
        Some(flaw) => (format!("The run is invalid: {flaw}. See incidents.log.\n"), Status::Broken),
        None if summary.interrupted => (text(&summary, folder)?, Status::Interrupted),
        None => (text(&summary, folder)?, Status::Done),
    };
    Ok(Finished::new(format!("{text}\n{report}"), summary).with_status(status))
}

fn text(summary: &SpsaSummary, folder: &Path) -> Result<String, Failure> {
    let (games, path) = (summary.games, folder.join(Spsa::TUNED_FILE));
    let results: String = summary.parameters.iter().map(result).collect();
    let setting = |it: &Tuned| format!(",option.{}={}", it.name.replace(',', ",,"), it.result());
    let settings: String = summary.parameters.iter().map(setting).collect();
    let list = fs::read_to_string(&path).map_err(Failure::broken)?;
    Ok(format!(
        "After {games} games:\n{results}\nAs a list, which is in {}:\n{list}\n\
         To test them by SPRT, add this to the engine's spec:\n  {settings}\n",
        path.display()
    ))
}

fn result(tuned: &Tuned) -> String {
    let (name, start, value) = (&tuned.name, tuned.start, tuned.result());
    let finding = match tuned.best_ci95 {
        Some([low, high]) => format!("95% interval of the best value: {low} to {high}"),
        None => "no effect seen, so this is a guess".into(),
    };
    format!("  {name}: {start} to {value} ({finding})\n")
}
