//! The files through which the watcher, the leads and the tasks of a run talk to each other.

use std::{
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use plylab_formats::games::Progress;
use plylab_pipeline::{
    Summary,
    slurm::{self, Batch, Job, JobId, Phase, Resources},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Failure, Finished};

/// Within the pipeline's folder. No stage's name starts with `_`.
const FOLDER: &str = "_slurm";
/// The version of these files.
pub(super) const FORMAT: u32 = 1;

/// The command that the job scripts call.
pub(super) const COMMAND: &str = "slurm-job";

/// What one of the cluster's jobs does.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Role {
    Lead,
    Task,
}

impl Role {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Lead => "lead",
            Self::Task => "task",
        }
    }
}

/// A number that Slurm gives to the job that this process is.
pub(super) fn from_slurm<T: std::str::FromStr>(variable: &str) -> Result<T, Failure> {
    let number = env::var(variable).ok().and_then(|text| text.parse().ok());
    number.ok_or_else(|| Failure::bad_input(format!("{variable} is not set: this is no Slurm job")))
}

/// A JSON file on the desk.
pub(super) trait Paper: Serialize + DeserializeOwned {
    const FILE: &str;
}

/// What the user asked for.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) format: u32,
    /// The name of all its jobs, which no other run's have.
    pub(super) job_name: String,
    pub(super) request: Request,
    pub(super) resources: Resources,
    pub(super) tasks: u32,
}

/// The pipeline as it was submitted, so that its file may be edited meanwhile.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) name: String,
    pub(super) text: String,
    pub(super) set: Vec<(String, String)>,
}

/// One array of tasks at work on a stage.
#[derive(Serialize, Deserialize)]
pub(super) struct Round {
    pub(super) stage: String,
    /// The stage's command line.
    pub(super) arguments: Vec<String>,
    pub(super) tasks: u32,
    /// The size of the tasks' journals before it.
    pub(super) journal_bytes: u64,
    /// How many rounds in a row before it added nothing to them.
    pub(super) idle_rounds: u32,
}

/// Which of several clusters took the first job. The others have to follow it there.
#[derive(Serialize, Deserialize)]
struct Cluster(String);

impl Paper for Cluster {
    const FILE: &str = "cluster.json";
}

/// How the whole pipeline ended.
pub(super) type Outcome = Result<Finished<Summary>, Failure>;

impl Paper for Order {
    const FILE: &str = "order.json";
}

impl Paper for Round {
    const FILE: &str = "round.json";
}

/// Where the games of a round stand, as one of its tasks last saw it.
impl Paper for Progress {
    const FILE: &str = "standing.json";
}

impl Paper for Outcome {
    const FILE: &str = "outcome.json";
}

pub(super) struct Desk {
    /// The pipeline's folder.
    pub(super) out: PathBuf,
    pub(super) order: Order,
    /// Whether this process is one of the order's jobs.
    is_of_a_job: bool,
}

impl Desk {
    /// Clears away any earlier order. The stages' work is not kept here.
    pub(super) fn create(out: &Path, order: Order) -> Result<Self, Failure> {
        let folder = out.join(FOLDER);
        let cleared = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
        (cleared.and_then(|()| fs::create_dir(&folder)))
            .map_err(|cause| plylab_store::Error::Write { path: folder, cause })?;
        let desk = Self { out: out.to_owned(), order, is_of_a_job: false };
        desk.write(&desk.order).map(|()| desk)
    }

    pub(super) fn find(out: &Path) -> Result<Option<Self>, Failure> {
        let order: Option<Order> = read(out)?;
        if let Some(Order { format: found, .. }) =
            order.as_ref().filter(|order| order.format > FORMAT)
        {
            let path = out.join(FOLDER);
            return Err(plylab_store::Error::NewerFormat { path, found: (*found).into() }.into());
        }
        Ok(order.map(|order| Self { out: out.to_owned(), order, is_of_a_job: false }))
    }

    pub(super) fn open(out: &Path) -> Result<Self, Failure> {
        let missing =
            || Failure::bad_input(format!("{} was not submitted to Slurm", out.display()));
        Ok(Self { is_of_a_job: true, ..Self::find(out)?.ok_or_else(missing)? })
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.out.join(FOLDER).join(file)
    }

    pub(super) fn read<T: Paper>(&self) -> Result<Option<T>, Failure> {
        read(&self.out)
    }

    pub(super) fn write<T: Paper>(&self, paper: &T) -> Result<(), Failure> {
        Ok(plylab_store::write_json(&self.path(T::FILE), paper)?)
    }

    /// Submits a lead, or an array of `tasks`. The inner error is Slurm's.
    pub(super) fn submit(
        &self,
        role: Role,
        tasks: Option<u32>,
        after: &[JobId],
    ) -> Result<Result<JobId, slurm::Error>, Failure> {
        let program = env::current_exe().map_err(Failure::broken)?;
        let folder = env::current_dir().map_err(Failure::broken)?;
        let role = role.name();
        let log = self.path(role);
        let batch = Batch {
            name: &self.order.job_name,
            resources: &self.order.resources,
            folder: text(&folder)?,
            command: &[text(&program)?, COMMAND, role, "--", text(&self.out)?],
            log: text(&log)?,
            tasks,
            after,
        };
        let script = self.path(&format!("{role}.sh"));
        plylab_store::write_file(&script, batch.script())?;
        let cluster = self.cluster();
        let submitted = batch.submit_to(cluster.as_deref(), &script);
        if let (None, Ok((_, Some(chosen)))) = (cluster, &submitted) {
            self.write(&Cluster(chosen.clone()))?;
        }
        Ok(submitted.map(|(job, _)| job))
    }

    fn cluster(&self) -> Option<String> {
        // The first lead may start before the name has been written.
        let has_choice = self.order.resources.options.iter().any(|it| it.starts_with("--clusters"));
        let own = || env::var("SLURM_CLUSTER_NAME").ok().filter(|_| has_choice && self.is_of_a_job);
        self.read().ok().flatten().map(|Cluster(name)| name).or_else(own)
    }

    /// The order's jobs that Slurm still remembers.
    pub(super) fn jobs(&self) -> Result<Vec<Job>, slurm::Error> {
        slurm::jobs_on(self.cluster().as_deref(), &self.order.job_name)
    }

    pub(super) fn live_jobs(&self) -> Result<Vec<JobId>, slurm::Error> {
        let live = self.jobs()?.into_iter().filter(|job| job.phase() != Phase::Ended);
        Ok(live.map(|job| job.id).collect())
    }

    pub(super) fn cancel(&self, jobs: impl IntoIterator<Item = JobId>) -> Result<(), slurm::Error> {
        slurm::cancel_on(self.cluster().as_deref(), &self.order.job_name, jobs)
    }
}

fn text(path: &Path) -> Result<&str, Failure> {
    path.to_str()
        .ok_or_else(|| Failure::bad_input(format!("{} is not a UTF-8 path", path.display())))
}

fn read<T: Paper>(out: &Path) -> Result<Option<T>, Failure> {
    let path = out.join(FOLDER).join(T::FILE);
    match fs::read(&path) {
        Ok(bytes) => serde_json::from_slice(&bytes)
            .map_err(|cause| plylab_store::Error::Malformed { path, cause }.into()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(plylab_store::Error::Read { path, cause }.into()),
    }
}
