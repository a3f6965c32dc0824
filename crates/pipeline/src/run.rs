//! Running a plan: a run folder that holds one run folder for each step.

use std::{fs, path::Path};

use plylab_store::{Manifest, Resume, Run};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Error, Need, Plan, Step, plan::Visit, reuse::Survey};

/// The kind of a pipeline's run folder.
pub(crate) const KIND: &str = "pipeline";

/// How a step, or a whole pipeline, ended. A later one outweighs an earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// It did its work and, if it is a test, passed.
    #[default]
    Done,
    /// A test ran out of games.
    Undecided,
    /// A test failed.
    Failed,
    /// A test was not sound.
    Invalid,
}

/// A pipeline's `summary.json`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The pipeline's title.
    pub title: String,
    /// The worst ending of a step. A test that decides what is kept may fail or stay undecided
    /// without counting, if it passes in another generation.
    pub ending: Ending,
    /// The steps, in order.
    pub stages: Vec<StageSummary>,
    /// The files that passed their test.
    pub kept: Vec<Kept>,
    /// The two gains that the report compares.
    pub share: Option<Share>,
}

/// What one step came to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StageSummary {
    /// The stage's name.
    pub name: String,
    /// Its heading in the report, if the pipeline gives one.
    pub title: Option<String>,
    /// The command that it ran.
    pub command: String,
    /// The generation, from 1, if the stage repeats.
    pub generation: Option<u32>,
    /// Its run folder, within the pipeline's.
    pub folder: String,
    /// How it ended.
    pub ending: Ending,
    /// Whether it is a test that decides what is kept.
    pub decides: bool,
    /// The command's own summary.
    pub summary: Value,
}

/// The last file to pass its test.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Kept {
    /// Its name in the pipeline.
    pub name: String,
    /// Its copy, within the pipeline's folder.
    pub file: String,
    /// The generation that made it.
    pub generation: Option<u32>,
}

/// One stage's gain in Elo, to be shown as a share of another's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The stage that measures the part.
    pub stage: String,
    /// The stage that measures the whole.
    pub of: String,
    /// The part, in words.
    pub what: String,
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
        mut announce: impl FnMut(&Need),
        mut execute: impl FnMut(&Step) -> Result<(Ending, Value), E>,
    ) -> Result<Summary, E> {
        let mut run = self.open(out)?;
        let mut summary = Summary {
            title: self.pipeline.title.clone(),
            share: self.pipeline.share.clone(),
            ..Summary::default()
        };
        self.walk(&run.folder().to_string_lossy(), |visit| {
            let step = &visit.step;
            let survey = Survey::of(step, out, self.commands)?;
            announce(&survey.need);
            survey.begin()?;
            let outcome = match survey.outcome.clone() {
                Some(outcome) => outcome,
                None => {
                    let (ending, result) = execute(step)?;
                    give_folder(&run, step, &result)?;
                    survey.finish(ending, result, self.commands.files(&step.command))?
                }
            };
            summary.record(&run, visit, outcome.ending, outcome.summary)?;
            Ok::<_, E>(outcome.ending == Ending::Done)
        })?;
        summary.ending = summary.worst_ending();
        summary.remove_stale_copies(out);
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

impl Summary {
    /// The copy of a file that passed in the last run, and no longer does, would mislead.
    fn remove_stale_copies(&self, out: &Path) {
        let last: Value = plylab_store::read_summary(out).unwrap_or_default();
        let files = last["kept"].as_array().into_iter().flatten();
        for file in files.filter_map(|kept| Path::new(kept["file"].as_str()?).file_name()) {
            if self.kept.iter().all(|kept| file != kept.file.as_str()) {
                // It may have been removed by hand.
                let _ = fs::remove_file(out.join(file));
            }
        }
    }

    fn record(
        &mut self,
        run: &Run,
        visit: &Visit<'_>,
        ending: Ending,
        summary: Value,
    ) -> Result<(), Error> {
        let Visit { stage, generation, step, at_stake } = visit;
        for (keep, source) in at_stake.iter().filter(|_| ending == Ending::Done) {
            let source = Path::new(source);
            let file = Path::new(&keep.name).with_extension(source.extension().unwrap_or_default());
            let file = file.to_string_lossy().into_owned();
            let contents = fs::read(source)
                .map_err(|cause| plylab_store::Error::Read { path: source.to_owned(), cause })?;
            plylab_store::write_file(run.path(&file), contents)?;
            self.kept.retain(|kept| kept.name != keep.name);
            self.kept.push(Kept { name: keep.name.clone(), file, generation: *generation });
        }
        self.stages.push(StageSummary {
            name: stage.name.clone(),
            title: stage.title.clone(),
            command: step.command.clone(),
            generation: *generation,
            folder: step.name.clone(),
            ending,
            decides: !at_stake.is_empty(),
            summary,
        });
        Ok(())
    }

    fn worst_ending(&self) -> Ending {
        let ever_passed =
            |name: &str| self.stages.iter().any(|s| s.name == name && s.ending == Ending::Done);
        let counts = |stage: &&StageSummary| {
            stage.ending == Ending::Invalid || !(stage.decides && ever_passed(&stage.name))
        };
        self.stages.iter().filter(counts).map(|stage| stage.ending).max().unwrap_or_default()
    }
}
