//! `plylab queue add`.

use std::{fs, str::FromStr};

use plylab_formats::lab::{JobState, Launch, QueuedJob, now};
use plylab_jobs::{
    Failure, Finished, Group, Job, Out, Runner,
    lab::{Queue, launch},
};
use plylab_players::pins;

use crate::{
    commands::{CutechessJob, DashboardJob, FastchessJob, ServeJob},
    table::plain,
};

/// Commands that would never give up their turn.
const ENDLESS: [&str; 3] = [ServeJob::COMMAND, DashboardJob::COMMAND, "queue"];
/// Commands that find `--out` among their own words.
const SCRIPTS: [&str; 2] = [CutechessJob::COMMAND, FastchessJob::COMMAND];

/// Add a command. Its revisions are pinned now, and a working tree is kept as it is now
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab queue add -- sprt --base git=main --new git=HEAD --tc 8+0.08"
)]
pub(super) struct AddJob {
    #[command(flatten)]
    queue: Queue,

    /// Run it only if this job passes: a number, or `last` for the one added last
    #[arg(long, value_name = "JOB")]
    after: Option<After>,

    /// A plylab command
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

#[derive(Clone, Copy)]
enum After {
    Job(u32),
    Last,
}

impl FromStr for After {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "last" => Ok(Self::Last),
            _ => text.parse().map(Self::Job).map_err(|_| "it is a job's number, or `last`"),
        }
    }
}

impl Job for AddJob {
    const COMMAND: &str = "queue add";
    const GROUP: Option<Group> = super::GROUP;
    const IS_STAGE: bool = false;
    const STOPS_CLEANLY: bool = false;
    type Summary = QueuedJob;

    fn work(self, runner: &Runner) -> Result<Finished<QueuedJob>, Failure> {
        let Self { queue, after, command } = self;
        let mut command: Vec<_> = command.into_iter().skip_while(|word| word == "plylab").collect();
        let job = launch::parse(&command, runner)?;
        let name = command.iter().find(|word| !word.starts_with('-')).cloned().unwrap_or_default();
        if ENDLESS.contains(&name.as_str()) {
            return Err(Failure::bad_input(format_args!("`{name}` cannot be queued")));
        }
        launch::check(&job)?;
        match launch::rehearse(&job, runner) {
            Err(failure) if after.is_some() => {
                runner.watch().warn(format_args!("{failure}; that is left to the job before it"));
            }
            rehearsed => rehearsed?,
        }
        let engine_files = launch::engine_files(&job)?;

        let job = queue.edit(|jobs| {
            let last = || jobs.jobs.iter().map(|job| job.id).max();
            let after = match after {
                None => None,
                Some(After::Job(id)) => Some(jobs.get(id)?.id),
                Some(After::Last) => Some(last().ok_or(Failure::bad_input("the queue is empty"))?),
            };
            let mut out = Out::default();
            out.folder = launch::take_out(&mut command);
            let folder =
                keeps_folder(&name, runner).then(|| out.given_or_new(&name)).transpose()?;
            folder.iter().for_each(|folder| launch::set_out(&mut command, folder));

            let (id, launch) =
                (jobs.new_id(), Launch { command, ..pins::held().unwrap_or_default() });
            fs::create_dir_all(queue.job_folder(id)).map_err(Failure::broken)?;
            plylab_store::invocations::write_diffs(&queue.job_folder(id), &launch.pins)?;
            let (state, added) = (JobState::Waiting, now());
            let job =
                QueuedJob { id, state, reason: None, after, folder, added, launch, engine_files };
            jobs.jobs.push(job.clone());
            Ok(job)
        })?;
        let job = queue.read()?.get(job.id).cloned().unwrap_or(job);
        Ok(Finished::new(text(&job, queue.has_runner()), job))
    }
}

fn keeps_folder(name: &str, runner: &Runner) -> bool {
    let program = runner.catalogue().subcommands(clap::Command::new("plylab"));
    let mut flags = program.find_subcommand(name).into_iter().flat_map(|it| it.get_arguments());
    SCRIPTS.contains(&name) || flags.any(|flag| flag.get_id() == "out")
}

fn text(job: &QueuedJob, has_runner: bool) -> String {
    let mut text = format!("Job {}: {}\n", job.id, plain(&job.launch.command_line()));
    for pin in &job.launch.pins {
        text += &format!("  {} is {}\n", plain(&pin.spelling), pin.revision);
    }
    match (&job.reason, job.after) {
        (Some(reason), _) => return text + &format!("It is skipped, as {reason}."),
        (None, Some(id)) => text += &format!("It runs if job {id} passes.\n"),
        (None, None) => {}
    }
    text + if has_runner { "" } else { "`plylab queue run` starts the queue." }
}
