//! Running a plan: a run folder that holds one run folder for each step.

use std::{fs, path::Path};

use plylab_formats::pipeline::Setback;
use plylab_store::{Manifest, Resume, Run};
use serde_json::{Map, Value, json};

use crate::{
    Action, Ending, Error, Kept, Need, Plan, StageSummary, Step, Summary,
    gate::Gate,
    guard::is_a_stages_file,
    plan::Visit,
    reuse::{Outcome, Survey, need},
};

/// The kind of a pipeline's run folder.
pub(crate) const KIND: &str = plylab_formats::Kind::Pipeline.name();

/// What follows from a step's error.
#[derive(Debug)]
pub enum Mishap<E> {
    /// The run ends with this error, and has no summary.
    Abort(E),
    /// The step is broken, and the summary says so.
    Broke {
        /// The error, in words.
        reason: String,
        /// Whether the steps that do not need it still run.
        keep_going: bool,
    },
}

impl Plan<'_> {
    fn manifest(&self) -> Result<Manifest, Error> {
        let variables = self.variables.iter().map(|(name, values)| match &values[..] {
            [value] => (name.clone(), json!(value)),
            values => (name.clone(), json!(values)),
        });
        let variables: Map<_, _> = variables.collect();
        let seed = variables.get("seed").and_then(|seed| seed.as_str()?.parse().ok());
        let settings = json!({ "pipeline": self.pipeline.source.name, "vars": variables });
        Ok(Manifest::new(KIND, seed.unwrap_or(0), &settings)?)
    }

    /// Takes the pipeline's own folder. Its manifest describes the last run that reached its end.
    pub fn open(&self, out: &Path) -> Result<Run, Error> {
        if out.to_str().is_none() {
            return Err(Error::Request(format!("{} is not a UTF-8 path", out.display())));
        }
        let earlier = Manifest::read(out).ok().filter(|earlier| earlier.kind == KIND);
        Ok(Run::open(out, earlier.map_or_else(|| self.manifest(), Ok)?, &Resume::new())?)
    }

    /// Tells `announce` what each step under `out` needs. Unless it is current, `execute` then runs
    /// it, and gives its ending and summary. An error stops the run; a test's verdict does not.
    pub fn run<E: From<Error>>(
        &self,
        out: &Path,
        announce: impl FnMut(&Need),
        execute: impl FnMut(&Step) -> Result<(Ending, Value), E>,
    ) -> Result<Summary, E> {
        self.run_through(out, announce, execute, |_, error| Mishap::Abort(error))
    }

    /// The same, but that `weigh` says what follows from a step's error.
    #[doc(hidden)]
    pub fn run_through<E: From<Error>>(
        &self,
        out: &Path,
        mut announce: impl FnMut(&Need),
        mut execute: impl FnMut(&Step) -> Result<(Ending, Value), E>,
        mut weigh: impl FnMut(&Step, E) -> Mishap<E>,
    ) -> Result<Summary, E> {
        let mut run = self.open(out)?;
        let mut summary = Summary {
            title: self.pipeline.title.clone(),
            share: self.pipeline.share.clone(),
            ..Summary::default()
        };
        let (mut gate, mut halted_by) = (Gate::default(), None);
        let mut take = |step: &Step, announce: &mut dyn FnMut(&Need)| {
            let survey = Survey::of(step, out, self.commands)
                .inspect_err(|_| announce(&need(step, Action::Run, "")))?;
            announce(&survey.need);
            survey.begin()?;
            if let Some(outcome) = survey.outcome.clone() {
                return Ok(outcome);
            }
            let (ending, result) = execute(step)?;
            give_folder(&run, step, &result)?;
            Ok(survey.finish(ending, result, self.commands.files(&step.command))?)
        };
        self.walk(&run.folder().to_string_lossy(), |visit| {
            let step = &visit.step;
            let (broke, reason) = if let Some(stage) = &halted_by {
                (false, format!("the run ended at `{stage}`"))
            } else if let Some(reason) = gate.bars(visit, out) {
                announce(&need(step, Action::Skip, &reason));
                (false, reason)
            } else {
                match take(step, &mut announce).map_err(|error| weigh(step, error)) {
                    Ok(Outcome { ending, summary: result, .. }) => {
                        record(&mut summary, &run, visit, ending, result)?;
                        gate.ended(visit, ending == Ending::Done);
                        return Ok(ending == Ending::Done);
                    }
                    Err(Mishap::Abort(error)) => return Err(error),
                    Err(Mishap::Broke { reason, keep_going }) => {
                        halted_by = (!keep_going).then(|| step.name.clone());
                        (true, reason)
                    }
                }
            };
            gate.lacks(visit);
            let stage = step.name.clone();
            summary.setbacks.push(Setback { stage, broke, reason, _non_exhaustive: () });
            Ok(false)
        })?;
        summary.ending = worst_ending(&summary);
        remove_stale_copies(&summary, out)?;
        run.replace_manifest(self.manifest()?).map_err(Error::from)?;
        run.write_summary(&summary).map_err(Error::from)?;
        Ok(summary)
    }
}

/// A command that keeps no run folder gets one, with its summary.
fn give_folder(run: &Run, step: &Step, summary: &Value) -> Result<(), Error> {
    if !step.has_folder {
        let settings = json!({ "arguments": step.arguments.join(" ") });
        let manifest = Manifest::new(&step.command, 0, &settings)?;
        let resume = Resume::new().may_change("arguments");
        Run::open(&run.path(&step.name), manifest, &resume)?.write_summary(summary)?;
    }
    Ok(())
}

/// The copy of a file that passed in the last run, and no longer does, would mislead.
fn remove_stale_copies(pipeline: &Summary, out: &Path) -> Result<(), Error> {
    let last: Summary = plylab_store::read_summary(out).unwrap_or_default();
    for file in last.kept.iter().filter_map(|kept| Path::new(&kept.file).file_name()) {
        let is_stale = pipeline.kept.iter().all(|kept| file != kept.file.as_str());
        if is_stale && is_a_stages_file(out, &out.join(file)) {
            plylab_store::remove_file(&out.join(file))?;
        }
    }
    Ok(())
}

fn record(
    pipeline: &mut Summary,
    run: &Run,
    visit: &Visit<'_>,
    ending: Ending,
    summary: Value,
) -> Result<(), Error> {
    let Visit { stage, generation, step, at_stake } = visit;
    for (keep, source) in at_stake.iter().filter(|_| ending == Ending::Done) {
        let file = keep.file_for(source).to_string_lossy().into_owned();
        let source = Path::new(source);
        let contents = fs::read(source)
            .map_err(|cause| plylab_store::Error::Read { path: source.to_owned(), cause })?;
        plylab_store::write_file(run.path(&file), contents)?;
        pipeline.kept.retain(|kept| kept.name != keep.name);
        pipeline.kept.push(Kept {
            name: keep.name.clone(),
            file,
            generation: *generation,
            _non_exhaustive: (),
        });
    }
    pipeline.stages.push(StageSummary {
        name: stage.name.clone(),
        title: stage.title.clone(),
        command: step.command.clone(),
        generation: *generation,
        folder: step.name.clone(),
        ending,
        decides: !at_stake.is_empty(),
        summary,
        _non_exhaustive: (),
    });
    Ok(())
}

fn worst_ending(pipeline: &Summary) -> Ending {
    if pipeline.is_broken() {
        return Ending::Invalid;
    }
    let ever_passed =
        |name: &str| pipeline.stages.iter().any(|s| s.name == name && s.ending == Ending::Done);
    let counts = |stage: &&StageSummary| {
        stage.ending == Ending::Invalid || !(stage.decides && ever_passed(&stage.name))
    };
    pipeline.stages.iter().filter(counts).map(|stage| stage.ending).max().unwrap_or_default()
}
