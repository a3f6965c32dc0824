//! `plylab tune` beside texel-tuner, as whole processes: loading, fitting and writing.

use std::{
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::{Result, duel::timed, programs::beside};

/// GNU time, which reports a process's peak memory.
const TIME: &str = "/usr/bin/time";
const PEER_EPOCHS: u32 = 1000;

/// Fit material and square tables to labelled positions, beside texel-tuner
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Labelled EPD lines, uncompressed
    positions: PathBuf,

    /// texel-tuner, built for the same 778 weights, 1,000 epochs and --threads
    #[arg(long, value_name = "PATH")]
    texel_tuner: Option<PathBuf>,

    /// Also fit the positions repeated this many times, to see how the cost grows
    #[arg(long, value_name = "N", value_delimiter = ',')]
    copies: Vec<u16>,

    /// Threads for plylab
    #[arg(long, default_value = "2")]
    threads: String,
}

struct Cost {
    seconds: f64,
    megabytes: f64,
    loss: f64,
}

impl Cost {
    fn print(&self, name: &str) {
        println!("{name}: {:.2} s, {:.0} MB, loss {:.7}", self.seconds, self.megabytes, self.loss);
    }
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let scratch = tempfile::tempdir()?;
        let ours = self.ours(&self.positions, scratch.path())?;
        match &self.texel_tuner {
            Some(peer) => {
                let theirs = self.theirs(peer, scratch.path())?;
                println!(
                    "plylab takes {:.3} of the time and {:.3} of the memory; its loss is {:+.7} from the peer's",
                    ours.seconds / theirs.seconds,
                    ours.megabytes / theirs.megabytes,
                    ours.loss - theirs.loss
                );
            }
            None => println!("texel-tuner is missing: give its path with --texel-tuner"),
        }
        for &copies in &self.copies {
            let repeated = scratch.path().join("repeated.epd");
            let mut file = fs::File::create(&repeated)?;
            for _ in 0..copies {
                io::copy(&mut fs::File::open(&self.positions)?, &mut file)?;
                writeln!(file)?;
            }
            let cost = self.ours(&repeated, scratch.path())?;
            let (time, memory) = (cost.seconds / ours.seconds, cost.megabytes / ours.megabytes);
            println!(
                "{copies} times the positions take {time:.1} times the time and {memory:.1} times the memory"
            );
        }
        Ok(())
    }

    /// The peer holds nothing out and has no prior, so neither has this.
    fn ours(&self, positions: &Path, scratch: &Path) -> Result<Cost> {
        let plylab = beside("plylab")?;
        let out = tempfile::tempdir_in(scratch)?;
        let words = [
            "tune",
            "--json",
            "--terms=material,pst",
            "--validation=0",
            "--prior=0",
            "--threads",
            &self.threads,
            "--out",
        ];
        let arguments = words
            .map(OsStr::new)
            .into_iter()
            .chain([out.path().as_os_str(), positions.as_os_str()]);
        let (output, seconds, megabytes) = measure(&plylab, arguments, scratch)?;
        let summary: Value = serde_json::from_str(&output)?;
        let loss = summary["train_loss"].as_f64().ok_or("plylab gave no loss")?;
        let cost = Cost { seconds, megabytes, loss };
        cost.print(&format!(
            "plylab, {} positions, {} steps",
            summary["positions"], summary["steps"]
        ));
        Ok(cost)
    }

    fn theirs(&self, peer: &Path, scratch: &Path) -> Result<Cost> {
        let sources = scratch.join("sources.csv");
        fs::write(&sources, format!("{},0,0\n", self.positions.display()))?;
        let (output, seconds, megabytes) = measure(peer, [sources.as_os_str()], scratch)?;
        let last_epoch =
            output.lines().find(|line| line.contains(&format!("Epoch {PEER_EPOCHS} ")));
        let loss = last_epoch
            .and_then(|line| line.split_once("error ")?.1.split(',').next()?.parse().ok());
        let loss =
            loss.ok_or_else(|| format!("texel-tuner printed no error for epoch {PEER_EPOCHS}"))?;
        let cost = Cost { seconds, megabytes, loss };
        cost.print(&format!("texel-tuner, {PEER_EPOCHS} epochs"));
        Ok(cost)
    }
}

/// A program's output, its seconds, and its peak memory in MB.
fn measure<'a>(
    program: &Path,
    arguments: impl IntoIterator<Item = &'a OsStr>,
    scratch: &Path,
) -> Result<(String, f64, f64)> {
    let peak = scratch.join("peak");
    let mut command = Command::new(TIME);
    command.args(["-f", "%M", "-o"]).args([&peak, program]).args(arguments).stdin(Stdio::null());
    let (output, seconds) = timed(|| command.output());
    let output = output.map_err(|cause| format!("{TIME} (GNU time): {cause}"))?;
    if !output.status.success() {
        return Err(format!(
            "{} failed: {}",
            program.display(),
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    let kibibytes: f64 = fs::read_to_string(peak)?.trim().parse()?;
    Ok((String::from_utf8_lossy(&output.stdout).into_owned(), seconds, kibibytes * 1024.0 / 1e6))
}
