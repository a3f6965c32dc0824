//! Where one run stands, from its folder alone. Nothing is written, and the run is never held up.

use std::{path::Path, time::Duration};

use plylab_formats::{
    Kind,
    games::Participant,
    lab::{Conclusion, RunState, RunStatus},
    pipeline::{self, Ending},
};
use plylab_stats::Sprt;
use plylab_store::{Manifest, Run, SUMMARY_FILE, invocations, journal_path, read_summary};
use serde::Deserialize;

use crate::{Failure, cluster};

/// Copying a folder sets its files' times this close to each other, in any order.
const COPY_TIME: Duration = Duration::from_secs(5);

/// What most kinds of run have in their settings, as far as they have it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    players: Vec<Participant>,
    sprt: Option<Sprt>,
    pipeline: Option<String>,
}

/// The status of the run in `folder`. What cannot be read is its `problem`.
pub(super) fn status(folder: &Path) -> RunStatus {
    let mut status = RunStatus { folder: folder.display().to_string(), ..RunStatus::default() };
    // Asked first: a run that has let go of its folder has written everything.
    if Run::is_in_use(folder) {
        status.state = RunState::Running;
    }
    status.problem = fill(&mut status, folder).err().map(|failure| failure.message);
    status
}

fn fill(status: &mut RunStatus, folder: &Path) -> Result<(), Failure> {
    let manifest = Manifest::read(folder)?;
    let kind = Kind::named(&manifest.kind);
    describe(status, &manifest, kind);

    let invocations = invocations::read(folder)?;
    let launch = invocations.iter().rev().find_map(|invocation| invocation.launch.as_ref());
    status.command = launch.map(|launch| launch.command_line());
    status.started = invocations.first().map(|first| first.started.clone());
    status.has_current_summary = match invocations.last() {
        Some(last) => {
            (status.ended, status.machine) = (last.ended.clone(), Some(last.machine.clone()));
            last.wrote_summary && folder.join(SUMMARY_FILE).exists()
        }
        None => summary_is_last(folder),
    };
    if kind == Some(Kind::Pipeline) && cluster::refuse_if_busy(folder).is_err() {
        (status.state, status.ended) = (RunState::Running, None);
    }
    status.has_current_summary &= status.state != RunState::Running;
    if status.has_current_summary {
        conclude(status, folder, kind)?;
    }

    status.snapshot = plylab_store::read_snapshot(folder);
    count_games(status, folder, &manifest, kind)?;
    if status.state == RunState::Running {
        status.seconds_left = seconds_left(status);
    }
    Ok(())
}

fn describe(status: &mut RunStatus, manifest: &Manifest, kind: Option<Kind>) {
    let Settings { mut players, sprt, pipeline } =
        Settings::deserialize(&manifest.settings).unwrap_or_default();
    for (player, engine) in players.iter_mut().zip(&manifest.engines) {
        player.spec.clone_from(&engine.name);
    }
    let files = manifest.inputs.iter().map(|input| input.name.as_str());
    let engines = manifest.engines.iter().map(|engine| engine.name.as_str());
    status.subject = match (kind, &players[..]) {
        (Some(Kind::Match | Kind::Sprt), [first, second]) => duel(first, second),
        (Some(Kind::Match), all) => format!("{} players", all.len()),
        (_, [engine, ..]) => engine.spec.clone(),
        _ => pipeline.unwrap_or_else(|| files.chain(engines).collect::<Vec<_>>().join(", ")),
    };
    if let Some(shard) = manifest.shard {
        status.subject += &format!(" (shard {shard})");
    }
    let test = sprt.filter(|_| manifest.shard.is_none());
    status.llr_bounds = test.map(|sprt| [sprt.lower(), sprt.upper()]);
    (status.kind, status.players) = (manifest.kind.clone(), players);
}

/// `Prune late moves (3f9c2ab41d vs main), 8+0.08`.
fn duel(first: &Participant, second: &Participant) -> String {
    let names = format!("{} vs {}", first.name, second.name);
    let limit = (first.search() == second.search()).then(|| format!(", {}", first.search()));
    let title = match first.source.as_ref().filter(|source| !source.modified) {
        Some(source) => format!("{} ({names})", source.subject),
        None => names,
    };
    title + &limit.unwrap_or_default()
}

/// For a folder with no record of its invocations: whether it has played no game since its summary.
fn summary_is_last(folder: &Path) -> bool {
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let Some(summary) = changed(&folder.join(SUMMARY_FILE)) else { return false };
    changed(&journal_path(folder, "games")).is_none_or(|journal| journal <= summary + COPY_TIME)
}

/// Reads how the run ended from its summary.
fn conclude(status: &mut RunStatus, folder: &Path, kind: Option<Kind>) -> Result<(), Failure> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Ended {
        interrupted: bool,
        verdict: Option<Conclusion>,
        flaw: Option<String>,
    }
    let Ended { interrupted, verdict, flaw } = match kind {
        Some(Kind::Pipeline) => {
            Ended { verdict: of_pipeline(&read_summary(folder)?), ..Ended::default() }
        }
        Some(Kind::Match | Kind::Sprt | Kind::Spsa | Kind::Datagen) => read_summary(folder)?,
        _ => {
            #[derive(Deserialize)]
            struct Stopped {
                interrupted: bool,
            }
            let interrupted = read_summary(folder).is_ok_and(|it: Stopped| it.interrupted);
            Ended { interrupted, ..Ended::default() }
        }
    };
    if !interrupted {
        // A flaw only casts doubt on a match.
        let is_invalid = kind == Some(Kind::Spsa) && flaw.is_some();
        status.verdict = verdict.or(is_invalid.then_some(Conclusion::Invalid));
        status.state = RunState::Finished;
    }
    Ok(())
}

fn of_pipeline(summary: &pipeline::Summary) -> Option<Conclusion> {
    match summary.ending {
        _ if summary.is_broken() => Some(Conclusion::Broken),
        Ending::Done => None,
        Ending::Undecided => Some(Conclusion::Undecided),
        Ending::Failed => Some(Conclusion::Failed),
        Ending::Invalid => Some(Conclusion::Invalid),
    }
}

fn count_games(
    status: &mut RunStatus,
    folder: &Path,
    manifest: &Manifest,
    kind: Option<Kind>,
) -> Result<(), Failure> {
    use plylab_formats::games::{Progress, Summary};
    #[derive(Deserialize)]
    struct Counted {
        games: u64,
    }
    let snapshot = status.snapshot.as_ref();
    let checkpoint = snapshot.and_then(|snapshot| snapshot.checkpoint.as_ref());
    let is_finished = status.state == RunState::Finished;
    let progress = match (kind, snapshot) {
        (Some(Kind::Match | Kind::Sprt), None) if is_finished => {
            let Summary { games, duel, test, .. } = read_summary(folder)?;
            Progress { duel, llr: test.map(|test| test.llr), ..Progress::of_games(games, games) }
        }
        (Some(Kind::Spsa | Kind::Datagen | Kind::Analyse | Kind::Bisect), _) if is_finished => {
            let Counted { games } = read_summary(folder)?;
            Progress::of_games(games, games)
        }
        (Some(Kind::Match | Kind::Sprt | Kind::Spsa | Kind::Datagen), _) => {
            plylab_arena::standing_since(folder, manifest, checkpoint)
                .map_err(Failure::bad_input)?
        }
        _ => return Ok(()),
    };
    status.set_progress(progress);
    Ok(())
}

fn seconds_left(status: &RunStatus) -> Option<f64> {
    let snapshot = status.snapshot.as_ref()?;
    let (done, total) = match &status.progress {
        Some(progress) => (progress.games, progress.expected_games),
        None => (snapshot.done, snapshot.total?),
    };
    Some(total.saturating_sub(done) as f64 / snapshot.per_second?)
}
