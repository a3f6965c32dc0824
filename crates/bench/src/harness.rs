//! Games a second beside fastchess. Every contestant plays the same games and writes their PGN, and
//! is timed from its start to its exit.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{
    Result,
    duel::{Duel, timed},
    programs::{beside, engine_spec},
};

const CORES: u32 = 2;
const FEW_NODES: u32 = 100;
const MORE_NODES: u32 = 1_000;

/// Self-play on two cores, beside fastchess and beside one core
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The fastchess program
    #[arg(long, value_name = "FILE", default_value = "fastchess")]
    fastchess: PathBuf,

    /// Games in one measurement at 100 nodes a move; at 1,000 nodes, a quarter as many
    #[arg(long, default_value_t = 2_000, value_parser = clap::value_parser!(u32).range(4..))]
    games: u32,

    #[command(flatten)]
    duel: Duel,
}

#[derive(Clone, Copy)]
enum Harness<'a> {
    Builtin { cores: u32 },
    Uci,
    Fastchess(&'a Path),
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let few = Workload::new(FEW_NODES, self.games)?;
        let more = Workload::new(MORE_NODES, self.games / 4)?;
        let builtin = Harness::Builtin { cores: CORES };
        let one_core = Harness::Builtin { cores: 1 };
        self.compare("built-in players", &few, builtin, ("one core", one_core))?;

        let version = Command::new(&self.fastchess).arg("-version").output();
        version.map_err(|cause| {
            format!("the peer is missing: {}: {cause}", self.fastchess.display())
        })?;
        let peer = ("fastchess", Harness::Fastchess(&self.fastchess));
        self.compare("built-in players", &few, builtin, peer)?;
        self.compare("built-in players", &more, builtin, peer)?;
        self.compare("over UCI", &few, Harness::Uci, peer)
    }

    fn compare(
        &self,
        players: &str,
        work: &Workload,
        ours: Harness,
        (peer, theirs): (&str, Harness),
    ) -> Result {
        let rates = self.duel.medians(
            &format!("{players}, {} nodes a move", work.nodes),
            "games/s",
            || work.rate(ours),
            (peer, || work.rate(theirs)),
        )?;
        let (ours, theirs) = (work.overhead(ours, rates[0]), work.overhead(theirs, rates[1]));
        println!("  overhead a move: plylab {ours:.1} µs, {peer} {theirs:.1} µs");
        Ok(())
    }
}

/// A set of games, and what the search alone spends on them.
struct Workload {
    folder: TempDir,
    nodes: u32,
    games: u32,
    moves: usize,
    search_seconds: f64,
}

impl Workload {
    fn new(nodes: u32, games: u32) -> Result<Self> {
        let folder = TempDir::new()?;
        let request = format!("genfens {games} seed 1 book None");
        let fens = Command::new(beside("plylab-engine")?).args([&request, "quit"]).output()?;
        let book = String::from_utf8(fens.stdout)?.replace("info string genfens ", "");
        fs::write(folder.path().join("book.epd"), book)?;

        let mut work = Self { folder, nodes, games, moves: 0, search_seconds: 0.0 };
        let (out, _) = work.play(Harness::Builtin { cores: CORES })?;
        for line in fs::read_to_string(out.path().join("journal.games"))?.lines() {
            let (_checksum, record) = line.split_once(' ').unwrap_or_default();
            let record: Value = serde_json::from_str(record)?;
            for thought in record["thoughts"].as_array().into_iter().flatten() {
                work.moves += 1;
                work.search_seconds += thought[2].as_f64().ok_or("a move has no time")? / 1e6;
            }
        }
        Ok(work)
    }

    /// Games a second.
    fn rate(&self, harness: Harness) -> Result<f64> {
        let (out, seconds) = self.play(harness)?;
        let (games, _) = plylab_pgn::Reader::new([out.path().join("games.pgn")]).collect()?;
        let moves: usize = games.iter().map(|game| game.moves.len()).sum();
        // Referees differ a little on which endings are dead.
        if moves.abs_diff(self.moves) > self.moves / 100 {
            return Err(format!("not the same games: {moves} moves, not {}", self.moves).into());
        }
        Ok(f64::from(self.games) / seconds)
    }

    /// The microseconds of a core that go to anything but search, for each move.
    fn overhead(&self, harness: Harness, rate: f64) -> f64 {
        let cores = if let Harness::Builtin { cores } = harness { cores } else { CORES };
        let core_seconds = f64::from(cores * self.games) / rate;
        1e6 * (core_seconds - self.search_seconds) / self.moves as f64
    }

    fn play(&self, harness: Harness) -> Result<(TempDir, f64)> {
        let out = TempDir::new_in(self.folder.path())?;
        let mut command = match harness {
            Harness::Builtin { cores } => self.plylab("builtin", cores)?,
            Harness::Uci => self.plylab(&engine_spec()?, CORES)?,
            Harness::Fastchess(program) => self.fastchess(program)?,
        };
        command.current_dir(out.path()).stdout(Stdio::null());
        let (output, seconds) = timed(|| command.output());
        let output = output?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{command:?} ended with {}: {complaint}", output.status).into());
        }
        Ok((out, seconds))
    }

    fn plylab(&self, spec: &str, cores: u32) -> Result<Command> {
        let Self { nodes, games, .. } = self;
        let flags = format!(
            "--games {games} --nodes {nodes} --concurrency {cores} --no-pairs \
             --book ../book.epd --book-in-order --out ."
        );
        let mut command = Command::new(beside("plylab")?);
        command.args(["match", "--engine", spec, "--engine", spec]).args(flags.split(' '));
        Ok(command)
    }

    fn fastchess(&self, program: &Path) -> Result<Command> {
        let Self { nodes, games, .. } = self;
        let flags = format!(
            "-engine name=a -engine name=b -rounds {games} -games 1 -concurrency {CORES} \
             -openings file=../book.epd format=epd order=sequential -pgnout file=games.pgn \
             -ratinginterval 0 -autosaveinterval 0 -each nodes={nodes}"
        );
        // It is started in another folder.
        let mut command = Command::new(program.canonicalize().unwrap_or(program.into()));
        command.args(flags.split(' ')).arg(format!("cmd={}", beside("plylab-engine")?.display()));
        Ok(command)
    }
}
