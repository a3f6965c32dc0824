//! How the time and memory of `plylab analyse --evals embedded` grow with its input.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{Result, duel::timed, programs::beside};

const MEMORY_POLL: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub(crate) struct Plylab {
    /// The plylab binary [default: the one beside this]
    #[arg(long)]
    plylab: Option<PathBuf>,
}

impl Plylab {
    /// Runs `plylab analyse`, and returns its peak memory in megabytes where the system shows it.
    pub(crate) fn analyse(
        &self,
        files: &[&Path],
        out: &Path,
        arguments: &[String],
    ) -> Result<Option<u64>> {
        let program = self.plylab.clone().map_or_else(|| beside("plylab"), Ok)?;
        let mut command = Command::new(&program);
        command
            .arg("analyse")
            .args(files)
            .arg("--out")
            .arg(out)
            .args(arguments)
            .stdout(Stdio::null());
        let mut child =
            command.spawn().map_err(|cause| format!("{}: {cause}", program.display()))?;
        let mut peak = None;
        loop {
            peak = peak_megabytes(child.id()).or(peak);
            match child.try_wait()? {
                Some(status) if status.success() => return Ok(peak),
                Some(status) => return Err(format!("plylab analyse ended with {status}").into()),
                None => thread::sleep(MEMORY_POLL),
            }
        }
    }
}

fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024 / 1_000_000)
}

/// `plylab analyse --evals embedded` on one copy of a file, and on many
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games with [%eval] comments
    file: PathBuf,

    /// How many copies make the large input
    #[arg(long, default_value_t = 10)]
    copies: usize,

    #[command(flatten)]
    plylab: Plylab,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let arguments = ["--evals", "embedded"].map(String::from);
        let mut times = Vec::new();
        for copies in [1, self.copies] {
            let (out, files) = (tempfile::tempdir()?, vec![self.file.as_path(); copies]);
            let (peak, seconds) = timed(|| self.plylab.analyse(&files, out.path(), &arguments));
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
