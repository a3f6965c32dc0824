//! The user's own process: it submits the run or joins it, and shows how it goes.

use std::{
    fs::File,
    io::{BufRead, BufReader, Seek, SeekFrom},
    path::Path,
    thread,
    time::{Duration, Instant, SystemTime},
};

use plylab_formats::{Event, Lead, Watch};
use plylab_pipeline::{
    Action, Plan, Source, Summary,
    slurm::{Job, Phase},
};

use super::{
    desk::{Desk, FORMAT, Order, Outcome, Request, Role},
    flags::ClusterFlags,
    patience::OUTAGE_PATIENCE,
};
use crate::{Failure, Finished, Runner, Status, stages};

const GLANCE: Duration = Duration::from_millis(200);
/// Slurm is asked often at first and then ever more seldom, since all its users share it.
const FIRST_POLL: Duration = Duration::from_secs(1);
const SLOWEST_POLL: Duration = Duration::from_secs(30);
/// A network file system can take this long to show a file that another machine has written.
const FILE_LAG: Duration = Duration::from_secs(60);
/// Slurm's default `KillWait` is half of this.
const CANCEL_PATIENCE: Duration = Duration::from_secs(60);
const NAME_DIGITS: usize = 12;

/// How the user's own process is done with a run.
pub(crate) enum Submission {
    Ended(Finished<Summary>),
    /// It goes on in the jobs of this name.
    Left {
        job_name: String,
    },
}

pub(crate) fn run(
    plan: &Plan,
    (source, set): (&Source, &[(String, String)]),
    out: &Path,
    flags: &ClusterFlags,
    runner: &Runner,
) -> Result<Submission, Failure> {
    let watch = runner.watch();
    let request =
        Request { name: source.name().into(), text: source.text().into(), set: set.into() };
    let desk = match running(out)? {
        Some(desk)
            if (&desk.order.request.text, &desk.order.request.set[..]) == (&request.text, set) =>
        {
            watch.note(format_args!("joining the jobs named {}", desk.order.job_name));
            desk
        }
        Some(desk) => return Err(is_busy(&desk)),
        None if plan.dry_run(out)?.iter().all(|need| need.action == Action::Skip) => {
            return stages::here(plan, out, false, runner).map(Submission::Ended);
        }
        None => submit(plan, request, out, flags, watch)?,
    };
    if flags.detach {
        return Ok(Submission::Left { job_name: desk.order.job_name });
    }
    watch.note(format_args!(
        "Ctrl-C cancels the run. If this terminal closes it goes on; {}",
        how_to_join(out)
    ));
    Watcher { desk: &desk, watch, log_bytes: 0 }.follow().map(Submission::Ended)
}

pub(crate) fn how_to_join(out: &Path) -> String {
    format!("to join it, repeat the command with --out {}", out.display())
}

/// Refuses a folder in which a cluster is at work.
pub(crate) fn refuse_if_busy(out: &Path) -> Result<(), Failure> {
    // Where Slurm cannot be asked, as on a laptop with a copy of the folder, it is not at work.
    running(out).ok().flatten().map_or(Ok(()), |desk| Err(is_busy(&desk)))
}

fn is_busy(desk: &Desk) -> Failure {
    Failure::bad_input(format_args!(
        "{} is being run on Slurm by another command; repeat that one to join it, or end it with `scancel --name {}`",
        desk.out.display(),
        desk.order.job_name
    ))
}

fn running(out: &Path) -> Result<Option<Desk>, Failure> {
    let Some(desk) = Desk::find(out)? else { return Ok(None) };
    Ok((desk.read::<Outcome>()?.is_none() && !desk.live_jobs()?.is_empty()).then_some(desk))
}

fn submit(
    plan: &Plan,
    request: Request,
    out: &Path,
    flags: &ClusterFlags,
    watch: &Watch,
) -> Result<Desk, Failure> {
    let unique = format!("{:?} {:?} {}", out.canonicalize(), SystemTime::now(), std::process::id());
    let job_name =
        format!("plylab-{}", &plylab_store::hash_bytes(unique.as_bytes())[..NAME_DIGITS]);
    let order = Order {
        format: FORMAT,
        job_name,
        request,
        resources: flags.resources(),
        tasks: flags.tasks,
    };
    let run = plan.open(out)?;
    let desk = Desk::create(out, order)?;
    // The lead may start at once, and needs the folder's lock.
    drop(run);
    let job = desk.submit(Role::Lead, None, &[])?.map_err(Failure::bad_input)?;
    watch.note(format_args!("submitted job {job}, named {}", desk.order.job_name));
    Ok(desk)
}

struct Watcher<'a> {
    desk: &'a Desk,
    watch: &'a Watch<'a>,
    /// How much of the leads' log has been shown.
    log_bytes: u64,
}

impl Watcher<'_> {
    fn follow(mut self) -> Outcome {
        plylab_players::end_on_hangup();
        let (mut jobs, mut poll) = (Vec::new(), FIRST_POLL);
        let (mut next_poll, mut last_answer, mut last_life) =
            (Instant::now(), Instant::now(), Instant::now());
        loop {
            let outcome = self.desk.read::<Outcome>()?;
            self.relay_log();
            if let Some(outcome) = outcome {
                return outcome;
            } else if self.watch.is_stopped() {
                return Err(self.cancel());
            }
            if Instant::now() >= next_poll {
                (next_poll, poll) = (Instant::now() + poll, poll.mul_f64(1.1).min(SLOWEST_POLL));
                match self.desk.jobs() {
                    Ok(answer) => (jobs, last_answer) = (answer, Instant::now()),
                    Err(error) if last_answer.elapsed() > OUTAGE_PATIENCE => {
                        return Err(error.into());
                    }
                    Err(_) if self.watch.is_stopped() => continue,
                    Err(error) => {
                        self.watch.warn(error);
                        continue;
                    }
                }
                if jobs.iter().any(|job| job.phase() != Phase::Ended) {
                    last_life = Instant::now();
                } else if let Some(failure) = self.lost(&jobs, last_life.elapsed()) {
                    self.relay_log();
                    return self.desk.read::<Outcome>()?.unwrap_or(Err(failure));
                }
            }
            self.show(&jobs);
            thread::sleep(GLANCE);
        }
    }

    /// No job is left and there is no outcome. Unless the last lead is known to have failed, its
    /// outcome may still be on the way.
    fn lost(&self, jobs: &[Job], silence: Duration) -> Option<Failure> {
        let last_lead = jobs.iter().filter(|job| !job.is_task).max_by_key(|job| job.id);
        let what = match last_lead.filter(|job| job.state != "COMPLETED") {
            Some(Job { id, state, .. }) if state == "FAILED" => format!(
                "job {id} failed (can its node see this folder, and plylab at the same path as here?)"
            ),
            Some(Job { id, state, .. }) => format!("job {id} ended as {state}"),
            None if silence > FILE_LAG => "the jobs have left the queue without a result".into(),
            None => return None,
        };
        Some(Failure::broken(format_args!("{what}; {}", self.how_to_resume())))
    }

    fn how_to_resume(&self) -> String {
        format!("to resume, repeat the command with --out {}", self.desk.out.display())
    }

    /// Goes on until none of our jobs is left, since a lead may be submitting more just now.
    fn cancel(&self) -> Failure {
        let (started, name) = (Instant::now(), &self.desk.order.job_name);
        self.watch.note(format_args!("cancelling the jobs named {name}"));
        let round = || {
            let jobs = self.desk.live_jobs()?;
            self.desk.cancel(jobs.iter().copied()).map(|()| jobs.is_empty())
        };
        while started.elapsed() < CANCEL_PATIENCE {
            match round() {
                Ok(true) => {
                    let message = format!("interrupted; {}", self.how_to_resume());
                    return Failure { status: Status::Interrupted, message };
                }
                Ok(false) => {}
                Err(error) => self.watch.warn(error),
            }
            thread::sleep(FIRST_POLL);
        }
        Failure::broken(format_args!("some jobs have not ended; see `squeue --name {name}`"))
    }

    /// Shows the whole lines that the leads have written since the last call.
    fn relay_log(&mut self) {
        let Ok(mut log) = File::open(self.desk.path(&format!("{}.log", Role::Lead.name()))) else {
            return;
        };
        if log.seek(SeekFrom::Start(self.log_bytes)).is_err() {
            return;
        }
        let (mut log, mut line) = (BufReader::new(log), Vec::new());
        while log.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            self.log_bytes += line.len() as u64;
            self.watch.note(String::from_utf8_lossy(&line).trim_end());
            line.clear();
        }
    }

    fn show(&self, jobs: &[Job]) {
        let count = |phase| jobs.iter().filter(|job| job.is_task && job.phase() == phase).count();
        let (running, queued) = (count(Phase::Running), count(Phase::Waiting));
        let lead = jobs.iter().filter(|job| job.phase() != Phase::Ended).min_by_key(|job| job.id);
        let lead = lead.map(|job| Lead {
            job: job.id,
            queued_for: (job.phase() != Phase::Running).then(|| job.reason.clone()),
            _non_exhaustive: (),
        });
        let games = self.desk.read().ok().flatten().filter(|_| running + queued > 0);
        self.watch.tell(Event::Cluster { running, queued, lead, games });
    }
}
