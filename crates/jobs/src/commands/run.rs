//! `plylab run`.

use std::path::{Path, PathBuf};

use plylab_pipeline::{Need, Pipeline, Plan, Source, Summary};
use serde::Serialize;

use crate::{
    Failure, Finished, Job, Out, Runner,
    cluster::{self, ClusterFlags, Submission},
    stages::{self, Stages},
};

/// Run a pipeline: a TOML file whose stages are plylab commands
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = after_help())]
#[non_exhaustive]
pub struct PipelineJob {
    /// A TOML file, or the name of a built-in pipeline
    pub pipeline: PathBuf,

    /// Set one of its variables; a variable set twice is a list
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,

    /// Check the whole pipeline, and run nothing
    #[arg(long)]
    pub check: bool,

    /// Say which stages would be skipped, resumed or done again, and why
    #[arg(long, conflicts_with = "check")]
    pub dry_run: bool,

    /// After a stage breaks, run the stages that do not need it
    #[arg(long, conflicts_with = "on")]
    pub keep_going: bool,

    /// The folder of all its stages.
    #[command(flatten)]
    pub out: Out,

    #[command(flatten)]
    cluster: ClusterFlags,
}

fn after_help() -> String {
    format!(
        "Built-in pipelines: {}\n\nExample:\n  plylab run tune-from-pgn --set pgn=games.pgn --out runs/mine",
        plylab_pipeline::built_in().collect::<Vec<_>>().join(", ")
    )
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it must be KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

/// What a [`PipelineJob`] came to.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what the fields hold")]
pub enum PipelineOutcome {
    /// It ran to its end.
    Ran(Summary),
    /// It has so many steps, and no mistake.
    Checked { steps: usize },
    /// This is what its steps would need.
    DryRun { stages: Vec<Need> },
    /// It goes on in a cluster, in jobs of this name.
    Detached { job_name: String, out: PathBuf },
}

impl PipelineOutcome {
    /// Its summary, if it ran to its end.
    pub fn ran(&self) -> Option<&Summary> {
        if let Self::Ran(summary) = self { Some(summary) } else { None }
    }
}

impl PipelineJob {
    /// A TOML file or a built-in pipeline, to be run on this machine with its variables' defaults.
    pub fn new(pipeline: impl Into<PathBuf>) -> Self {
        let (set, check, dry_run, keep_going, out, cluster) = Default::default();
        Self { pipeline: pipeline.into(), set, check, dry_run, keep_going, out, cluster }
    }
}

impl Job for PipelineJob {
    const COMMAND: &str = "run";
    const IS_STAGE: bool = false;
    type Summary = PipelineOutcome;

    fn rehearse(&self, runner: &Runner) -> Result<(), Failure> {
        let pipeline = Pipeline::parse(Source::find(&self.pipeline)?)?;
        Ok(Plan::new(pipeline, &self.set, &Stages::new(runner)).map(drop)?)
    }

    fn work(self, runner: &Runner) -> Result<Finished<PipelineOutcome>, Failure> {
        let source = Source::find(&self.pipeline)?;
        let commands = Stages::new(runner);
        let plan = Plan::new(Pipeline::parse(source.clone())?, &self.set, &commands);
        // A stop may have cut short the start of an engine, which is then not to blame.
        let plan =
            if runner.watch().is_stopped() { return Err(Failure::interrupted()) } else { plan? };
        if self.check {
            let text = format!("{}: no mistakes found", self.pipeline.display());
            return Ok(Finished::new(text, PipelineOutcome::Checked { steps: plan.steps() }));
        }
        if self.dry_run {
            // Without --out, the run would get a new folder, which holds nothing.
            let unmade = || Path::new("runs").join(format!("{}-<new>", source.stem()));
            return dry_run(&plan, &self.out.folder.unwrap_or_else(unmade));
        }
        let out = self.out.given_or_new(&source.stem())?;
        plan.spare(&out, &commands.inputs())?;
        if !self.cluster.is_on() {
            cluster::refuse_if_busy(&out)?;
            return Ok(
                stages::here(&plan, &out, self.keep_going, runner)?.map(PipelineOutcome::Ran)
            );
        }
        match cluster::run(&plan, (&source, &self.set), &out, &self.cluster, runner)? {
            Submission::Ended(finished) => Ok(finished.map(PipelineOutcome::Ran)),
            Submission::Left { job_name } => {
                let text =
                    format!("The run goes on in the cluster; {}", cluster::how_to_join(&out));
                Ok(Finished::new(text, PipelineOutcome::Detached { job_name, out }))
            }
        }
    }
}

fn dry_run(plan: &Plan, out: &Path) -> Result<Finished<PipelineOutcome>, Failure> {
    let stages = plan.dry_run(out)?;
    let width = stages.iter().map(|need| need.stage.len()).max().unwrap_or(0);
    let line = |Need { stage, action, reason, .. }: &Need| {
        format!("{stage:width$}  {:7}  {reason}\n", action.to_string())
    };
    Ok(Finished::new(
        stages.iter().map(line).collect::<String>(),
        PipelineOutcome::DryRun { stages },
    ))
}
