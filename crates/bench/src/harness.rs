//! Games a second beside fastchess. Every contestant plays the same games and writes their PGN, and
//! is timed from its start to its exit.

use std::{
    cell::Cell,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use plylab_store::{Records, journal_path};
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    Result,
    duel::{Duel, Spread, timed},
    programs::{beside, engine_spec},
};

const CORES: u32 = 2;
const BUILTIN: Harness<'static> = Harness::Builtin { cores: CORES };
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
        let one_core = Harness::Builtin { cores: 1 };
        self.compare("built-in players", &few, BUILTIN, ("one core", one_core))?;
        // Two cores that share a host may give less than twice one, whatever runs on them.
        self.duel.run(
            "built-in players, beside all that the cores can give",
            "games/s",
            || few.rate(BUILTIN),
            ("two separate runs at once", || few.rate_of_two(one_core)),
        )?;

        let version = Command::new(&self.fastchess).arg("-version").output();
        version.map_err(|cause| {
            format!("the peer is missing: {}: {cause}", self.fastchess.display())
        })?;
        let peer = ("fastchess", Harness::Fastchess(&self.fastchess));
        self.compare("built-in players", &few, BUILTIN, peer)?;
        self.compare("built-in players", &more, BUILTIN, peer)?;
        self.compare("over UCI", &few, Harness::Uci, peer)
    }

    fn compare(
        &self,
        players: &str,
        work: &Workload,
        ours: Harness,
        (peer, theirs): (&str, Harness),
    ) -> Result {
        // A machine's speed drifts, so the search's own time is taken afresh in each round.
        let latest_search = Cell::new(0.0);
        let mut overheads = [Vec::new(), Vec::new()];
        let measure = |harness, overheads: &mut Vec<f64>| {
            let run = work.measure(harness)?;
            let search = run.search_seconds.unwrap_or(latest_search.get());
            latest_search.set(search);
            overheads.push(1e6 * (run.core_seconds - search) / work.moves as f64);
            Ok(run.games_a_second)
        };
        let [our_overheads, their_overheads] = &mut overheads;
        self.duel.run(
            &format!("{players}, {} nodes a move", work.nodes),
            "games/s",
            || {
                if let Harness::Uci = ours {
                    measure(BUILTIN, &mut Vec::new())?;
                }
                measure(ours, our_overheads)
            },
            (peer, || measure(theirs, their_overheads)),
        )?;
        let [ours, theirs] = overheads.map(|overheads| Spread::of(overheads.into_iter()));
        println!("  overhead in µs a move: plylab {ours:.0}, {peer} {theirs:.0}");
        Ok(())
    }
}

/// A set of games.
struct Workload {
    folder: TempDir,
    nodes: u32,
    games: u32,
    moves: usize,
}

struct Measured {
    games_a_second: f64,
    core_seconds: f64,
    /// What the search alone took, which only a built-in player shows.
    search_seconds: Option<f64>,
}

impl Workload {
    fn new(nodes: u32, games: u32) -> Result<Self> {
        let folder = TempDir::new()?;
        let request = format!("genfens {games} seed 1 book None");
        let fens = Command::new(beside("plylab-engine")?).args([&request, "quit"]).output()?;
        let book = String::from_utf8(fens.stdout)?.replace("info string genfens ", "");
        fs::write(folder.path().join("book.epd"), book)?;

        let work = Self { folder, nodes, games, moves: 0 };
        let (out, _) = work.play(BUILTIN)?;
        Ok(Self { moves: moves_played(out.path())?, ..work })
    }

    fn measure(&self, harness: Harness) -> Result<Measured> {
        let (out, seconds) = self.play(harness)?;
        let moves = moves_played(out.path())?;
        // Referees differ a little on which endings are dead.
        if moves.abs_diff(self.moves) > self.moves / 100 {
            return Err(format!("not the same games: {moves} moves, not {}", self.moves).into());
        }
        let (cores, search_seconds) = match harness {
            Harness::Builtin { cores } => (cores, Some(search_seconds(out.path())?)),
            Harness::Uci | Harness::Fastchess(_) => (CORES, None),
        };
        let games_a_second = f64::from(self.games) / seconds;
        Ok(Measured { games_a_second, core_seconds: f64::from(cores) * seconds, search_seconds })
    }

    fn rate(&self, harness: Harness) -> Result<f64> {
        Ok(self.measure(harness)?.games_a_second)
    }

    /// Games a second of two runs at once, which share nothing.
    fn rate_of_two(&self, harness: Harness) -> Result<f64> {
        thread::scope(|scope| {
            let other = scope.spawn(|| self.rate(harness).map_err(|error| error.to_string()));
            Ok(self.rate(harness)? + other.join().map_err(|_| "a run panicked")??)
        })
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
        let spec = format!("{spec},weights=default");
        command.args(["match", "--engine", &spec, "--engine", &spec]).args(flags.split(' '));
        Ok(command)
    }

    fn fastchess(&self, program: &Path) -> Result<Command> {
        let Self { nodes, games, .. } = self;
        let flags = format!(
            "-engine name=a -engine name=b -rounds {games} -games 1 -concurrency {CORES} \
             -openings file=../book.epd format=epd order=sequential -pgnout file=games.pgn \
             -ratinginterval 0 -autosaveinterval 0 -each nodes={nodes} option.Weights=default"
        );
        // It is started in another folder.
        let mut command = Command::new(program.canonicalize().unwrap_or(program.into()));
        command.args(flags.split(' ')).arg(format!("cmd={}", beside("plylab-engine")?.display()));
        Ok(command)
    }
}

fn moves_played(out: &Path) -> Result<usize> {
    let (games, _) = plylab_pgn::Reader::new([out.join("games.pgn")]).collect()?;
    Ok(games.iter().map(|game| game.moves.len()).sum())
}

fn search_seconds(out: &Path) -> Result<f64> {
    let mut seconds = 0.0;
    for record in Records::<Value>::open(&journal_path(out, "games"))? {
        for thought in record?["thoughts"].as_array().into_iter().flatten() {
            seconds += thought[2].as_f64().ok_or("a move has no time")? / 1e6;
        }
    }
    Ok(seconds)
}
