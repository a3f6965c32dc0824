//! How the time and memory of `plylab analyse --evals embedded` and `pgn table` grow with the input.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use crate::{Result, duel::timed, programs::beside};

const MEMORY_POLL: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub(crate) struct Plylab {
    /// The plylab binary [default: the one beside this]
    #[arg(long)]
    plylab: Option<PathBuf>,
}

impl Plylab {
    /// Runs a command such as `pgn table`, and returns its peak memory in megabytes where the
    /// system shows it.
    pub(crate) fn run(
        &self,
        name: &str,
        files: &[&Path],
        out: &Path,
        arguments: &[String],
    ) -> Result<Option<u64>> {
        let program = self.plylab.clone().map_or_else(|| beside("plylab"), Ok)?;
        let mut command = Command::new(&program);
        command
            .args(name.split(' '))
            .args(files)
            .arg("--out")
            .arg(out)
            .args(arguments)
            .stdout(Stdio::null());
        let mut child =
            command.spawn().map_err(|cause| format!("{}: {cause}", program.display()))?;
        // On a thread of its own, so that the end of the process is seen at once.
        let (process, (running, ended)) = (child.id(), mpsc::channel::<()>());
        let watcher = thread::spawn(move || {
            let goes_on = || ended.recv_timeout(MEMORY_POLL) == Err(RecvTimeoutError::Timeout);
            std::iter::from_fn(|| goes_on().then(|| peak_megabytes(process))).flatten().last()
        });
        let status = child.wait()?;
        drop(running);
        match status {
            status if status.success() => Ok(watcher.join().ok().flatten()),
            status => Err(format!("plylab {name} ended with {status}").into()),
        }
    }
}

fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024 / 1_000_000)
}

/// `plylab analyse --evals embedded`, or `pgn table`, on one copy of a file, and on many
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games with [%eval] comments
    file: PathBuf,

    /// How many copies make the large input
    #[arg(long, default_value_t = 10)]
    copies: usize,

    /// Measure `pgn table` instead
    #[arg(long)]
    table: bool,

    #[command(flatten)]
    plylab: Plylab,

    /// More arguments for the command, such as --moves
    #[arg(last = true)]
    arguments: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let name = if self.table { "pgn table" } else { "analyse --evals embedded" };
        let mut times = Vec::new();
        for copies in [1, self.copies] {
            let (out, files) = (tempfile::tempdir()?, vec![self.file.as_path(); copies]);
            let (peak, seconds) =
                timed(|| self.plylab.run(name, &files, out.path(), &self.arguments));
            let memory = peak?.map_or("memory is measured only on Linux".into(), |peak| {
                format!("{peak} MB at most")
            });
            println!("{copies} × {}: {seconds:.1} s, {memory}", self.file.display());
            times.push(seconds);
        }
        println!("{} times the input takes {:.2} times as long", self.copies, times[1] / times[0]);
        Ok(())
    }
}
