//! `plylab train` beside bullet's CPU trainer, as whole processes: reading, training and writing.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use plylab_engine::nnue::Network;
use plylab_samples::{Inputs, Watch};
use plylab_stats::Mean;

use crate::{
    Result,
    duel::{Duel, timed},
    programs::beside,
};

const RECORD_BYTES: u64 = 32;
const LAMBDA: f64 = 0.85;
/// What bullet has to be built for too. Its weight decay is fixed at this one.
const SETTINGS: &str = "--plain --hidden 256 --threads 2 --batch-size 16384 --rate 0.003 \
                        --final-rate 0.00001 --weight-decay 0.01 --validation 0 --keep all";

/// Train the plain network of 256 units on two threads, beside bullet
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Shuffled bulletformat, to train on
    data: PathBuf,

    /// Positions of other games, on which both networks' loss is measured
    held_out: PathBuf,

    /// bullet's CPU trainer, built for the settings in docs/networks.md
    #[arg(long, value_name = "PATH")]
    bullet: PathBuf,

    /// The passes over the data that bullet was built for
    #[arg(long, default_value_t = 10)]
    epochs: u32,

    #[command(flatten)]
    duel: Duel,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let scratch = tempfile::tempdir()?;
        let (folder, bullet) = (scratch.path(), self.bullet.canonicalize()?);
        // bullet has these two paths built in.
        fs::create_dir(folder.join("data"))?;
        let positions = fs::copy(&self.data, folder.join("data/baseline.data"))? / RECORD_BYTES;
        let theirs = folder.join(format!("checkpoints/legacy-{}/quantised.bin", self.epochs));

        let rate = |command: &mut Command| -> Result<f64> {
            let (output, seconds) = timed(|| command.current_dir(folder).output());
            let output = output?;
            if !output.status.success() {
                return Err(
                    format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into()
                );
            }
            Ok((positions * u64::from(self.epochs)) as f64 / seconds / 1e6)
        };
        let line = format!(
            "train data/baseline.data --format bullet {SETTINGS} --lambda {LAMBDA} --epochs {} --out ours",
            self.epochs
        );
        let ours = || {
            // A finished run would only be reported again. There is none before the first round.
            let _ = fs::remove_dir_all(folder.join("ours"));
            rate(Command::new(beside("plylab")?).args(line.split_whitespace()))
        };
        self.duel.run(
            "train",
            "million positions/s",
            ours,
            ("bullet", || rate(&mut Command::new(&bullet))),
        )?;
        compare_losses([&folder.join("ours/quantised.bin"), &theirs], &self.held_out)
    }
}

/// Both files are evaluated by the engine's code. The interval takes each game as one observation.
fn compare_losses(files: [&Path; 2], held_out: &Path) -> Result {
    let networks = [Network::load(files[0])?, Network::load(files[1])?];
    let expected = |centipawns: f64| 1.0 / (1.0 + (-centipawns / 400.0).exp());
    let (mut games, mut dropped) = (Vec::new(), plylab_samples::Dropped::default());
    Inputs::new([held_out]).read(&Watch::default(), |entry| {
        let (mut losses, mut positions) = ([0.0; 2], 0.0);
        entry.each(|sample| {
            if let Some(score) = sample
                .score
                .centipawns()
                .filter(|_| !plylab_samples::drops(sample, &[], &mut dropped))
            {
                let target =
                    LAMBDA * expected(score.into()) + (1.0 - LAMBDA) * sample.result.score();
                for (loss, network) in losses.iter_mut().zip(&networks) {
                    let whites =
                        network.evaluate(&sample.position) * sample.position.turn().pick(1, -1);
                    *loss += (expected(whites.into()) - target).powi(2);
                }
                positions += 1.0;
            }
            Ok::<_, plylab_samples::Error>(())
        })?;
        games.push((losses, positions));
        Ok::<_, plylab_samples::Error>(())
    })?;
    let length = games.iter().map(|(_, positions)| positions).sum::<f64>() / games.len() as f64;
    let mean = |figure: fn([f64; 2]) -> f64| {
        games.iter().map(|&(losses, _)| figure(losses) / length).collect::<Mean>()
    };
    let (ours, theirs) = (mean(|[ours, _]| ours).mean(), mean(|[_, theirs]| theirs).mean());
    let gap =
        mean(|[ours, theirs]| ours - theirs).estimate().ok_or("too few positions are held out")?;
    println!(
        "held-out loss: plylab {ours:.6}, bullet {theirs:.6}; the gap is {:+.6} ± {:.6}",
        gap.value,
        gap.margin()
    );
    Ok(())
}
