//! What a cutechess-cli or fastchess command line asks for, as a contest.

use std::{num::NonZeroU64, path::PathBuf};

use plylab_arena::{Conditions, Contest, MAX_GAMES};
use plylab_stats::{Model, Sprt};

use super::{
    engine::Engine,
    pgn_out::PgnOut,
    words::{Flag, Refusal},
};

/// The two programs read the same flags with different defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Cutechess,
    Fastchess,
}

const FASTCHESS_FLAGS: [&str; 7] = [
    "output",
    "report",
    "log",
    "use-affinity",
    "scoreinterval",
    "autosaveinterval",
    "force-concurrency",
];

/// More processors than any system lets a thread choose from.
const MAX_CPU: usize = 4096;

impl Dialect {
    /// fastchess if the line has anything that cutechess-cli would not take.
    pub(super) fn of(flags: &[Flag<'_>]) -> Self {
        let is_fastchess = |flag: &Flag<'_>| {
            FASTCHESS_FLAGS.contains(&flag.name)
                || flag.settings().any(|setting| {
                    matches!(
                        (flag.name, setting.key),
                        ("pgnout", "file")
                            | ("sprt", "model")
                            | ("tournament", "roundrobin")
                            | ("engine" | "each", "args" | "plies")
                    )
                })
        };
        if flags.iter().any(is_fastchess) { Self::Fastchess } else { Self::Cutechess }
    }

    fn pick<T>(self, cutechess: T, fastchess: T) -> T {
        if self == Self::Cutechess { cutechess } else { fastchess }
    }
}

/// How the results are printed.
pub(super) struct Style {
    pub(super) format: Dialect,
    pub(super) pentanomial: bool,
    /// In games; 0 for only at the end.
    pub(super) rating_interval: u64,
    pub(super) score_interval: u64,
}

pub(super) struct Script {
    pub(super) dialect: Dialect,
    pub(super) contest: Contest,
    pub(super) style: Style,
    pub(super) concurrency: usize,
    /// Empty for all processors.
    pub(super) affinity: Option<Vec<usize>>,
    pub(super) seed: Option<u64>,
    pub(super) pgn_out: Option<PgnOut>,
    pub(super) log: Option<PathBuf>,
    pub(super) debug: bool,
    pub(super) out: Option<PathBuf>,
    rounds: u64,
    games_a_round: u64,
    repeats: bool,
}

impl Script {
    pub(super) fn read(flags: &[Flag<'_>], dialect: Dialect) -> Result<Self, Refusal> {
        let mut script = Self {
            dialect,
            contest: Contest::games(Vec::new(), 0, Conditions::new(None)),
            style: Style {
                format: dialect,
                pentanomial: true,
                rating_interval: dialect.pick(0, 10),
                score_interval: 1,
            },
            concurrency: 1,
            affinity: None,
            seed: None,
            pgn_out: None,
            log: None,
            debug: false,
            out: None,
            rounds: dialect.pick(1, 2),
            games_a_round: dialect.pick(1, 2),
            repeats: false,
        };
        for &flag in flags {
            script.take(flag)?;
        }
        let rules = &mut script.contest.conditions.adjudication;
        rules.counts_from_start =
            dialect == Dialect::Cutechess && (rules.draw.is_some() || rules.max_moves.is_some());
        script.take_engines(flags)?;
        script.settle_schedule()?;
        Ok(script)
    }

    /// Refuses to write the games or the log over the book or an engine's file, or into the run's own games.
    pub(super) fn spare_inputs(&self) -> plylab_store::Result<()> {
        let own_games = self.out.as_ref().map(|folder| folder.join("games.pgn"));
        let appended: Vec<_> =
            self.pgn_out.iter().map(|out| &out.path).chain(&self.log).cloned().collect();
        plylab_store::spare_inputs(own_games.as_slice(), &appended)?;
        let engines = self.contest.players.iter().flat_map(|spec| spec.files());
        let inputs: Vec<_> = engines.chain(self.contest.conditions.openings.book.clone()).collect();
        plylab_store::spare_inputs(&inputs, &[&appended, own_games.as_slice()].concat())
    }

    fn take(&mut self, flag: Flag<'_>) -> Result<(), Refusal> {
        let conditions = &mut self.contest.conditions;
        let value = flag.words.join(" ");
        match (flag.name, value.as_str()) {
            ("rounds", _) => self.rounds = flag.number::<NonZeroU64>()?.get(),
            ("games", _) => self.games_a_round = flag.number::<NonZeroU64>()?.get(),
            ("repeat", "" | "2") => self.repeats = true,
            ("concurrency", _) => self.concurrency = flag.number()?,
            ("tournament", "round-robin" | "roundrobin") => self.contest.gauntlet = false,
            ("tournament", "gauntlet") => self.contest.gauntlet = true,
            ("variant", "standard") => conditions.openings.chess960 = false,
            ("variant", "fischerandom") => conditions.openings.chess960 = true,
            ("openings", _) => take_openings(flag, conditions)?,
            ("srand", _) => self.seed = Some(flag.number()?),
            ("draw" | "resign", _) => take_adjudication(flag, self.dialect, conditions)?,
            ("maxmoves", _) => {
                conditions.adjudication.max_moves = Some(flag.number()?).filter(|&moves| moves > 0);
            }
            ("sprt", _) => self.contest.sprt = Some(sprt(flag, self.dialect)?),
            ("event", _) => conditions.event = Some(flag.text()?),
            ("site", _) => conditions.site = Some(flag.text()?),
            ("pgnout", _) => self.pgn_out = Some(PgnOut::read(flag)?),
            ("ratinginterval", _) => self.style.rating_interval = flag.number()?,
            ("scoreinterval", _) => self.style.score_interval = flag.number()?,
            ("output", "format=cutechess") => self.style.format = Dialect::Cutechess,
            ("output", "format=fastchess") => self.style.format = Dialect::Fastchess,
            ("report", "penta=true" | "penta=false") => {
                self.style.pentanomial = value == "penta=true"
            }
            ("log", _) => self.log = Some(log_file(flag)?),
            ("debug", "" | "all") => self.debug = true,
            ("use-affinity", list) => {
                self.affinity = Some(cpus(list).ok_or(flag.refuse("not a list such as 0,2,4-7"))?);
            }
            ("out", _) => self.out = Some(flag.text()?.into()),
            // These ask for what always happens.
            ("recover" | "force-concurrency", "") | ("repeat" | "seeds", "1") | ("wait", "0") => {}
            ("autosaveinterval" | "engine" | "each", _) => {}
            _ => return Err(flag.refuse("not supported; `plylab cutechess -help` lists what is")),
        }
        Ok(())
    }

    /// As in both programs, `-each` is applied last, wherever it stands.
    fn take_engines(&mut self, flags: &[Flag<'_>]) -> Result<(), Refusal> {
        let named = |name| flags.iter().filter(move |flag| flag.name == name);
        let each = || named("each").flat_map(Flag::settings);
        let engines = named("engine").map(|flag| Engine::new(flag.settings().chain(each())));
        let engines: Vec<Engine> = engines.collect::<Result<_, _>>()?;
        let [first, _, ..] = &engines[..] else {
            return Err("-engine is needed twice or more".into());
        };
        for engine in &engines {
            if engine.time_margin != first.time_margin {
                return Err("timemargin= must be the same for all engines; give it in -each".into());
            }
            if engine.restarts != first.restarts {
                return Err("restart= must be the same for all engines; give it in -each".into());
            }
            self.contest.players.push(engine.spec()?);
        }
        self.contest.conditions.time_margin = first.time_margin.map(u64::from);
        self.contest.conditions.restart = first.restarts;
        Ok(())
    }

    fn settle_schedule(&mut self) -> Result<(), Refusal> {
        if self.dialect == Dialect::Fastchess {
            self.repeats |= self.games_a_round > 1;
            self.games_a_round = self.games_a_round.max(1 + u64::from(self.repeats));
        }
        let games = self.rounds.saturating_mul(self.games_a_round);
        let contest = &mut self.contest;
        // With no book, both programs play every game from one position, which pairs them too.
        let has_book = contest.conditions.openings.book.is_some();
        contest.no_pairs = !self.repeats && (has_book || !games.is_multiple_of(2));
        if contest.sprt.is_some() && (contest.no_pairs || !games.is_multiple_of(2)) {
            return Err(
                "-sprt: the test counts pairs, so it needs -repeat and an even number of games"
                    .into(),
            );
        }
        // Scripts give an SPRT a huge number of rounds to mean no limit.
        contest.games = Some(games).filter(|&games| contest.sprt.is_none() || games <= MAX_GAMES);
        Ok(())
    }
}

fn take_openings(flag: Flag<'_>, conditions: &mut Conditions) -> Result<(), Refusal> {
    let openings = &mut conditions.openings;
    openings.book_in_order = true;
    for setting in flag.settings() {
        match (setting.key, setting.value) {
            ("file", path) => openings.book = Some(path.into()),
            ("order", order @ ("sequential" | "random")) => {
                openings.book_in_order = order != "random"
            }
            ("plies", _) => openings.book_plies = Some(setting.number()?),
            ("start", _) => openings.skip_openings = setting.number::<NonZeroU64>()?.get() - 1,
            // The file shows its own format.
            ("format", "epd" | "pgn") | ("policy", "default") => {}
            _ => return Err(setting.unsupported()),
        }
    }
    if openings.book.is_none() { Err(flag.refuse("file= is missing")) } else { Ok(()) }
}

fn take_adjudication(
    flag: Flag<'_>,
    dialect: Dialect,
    conditions: &mut Conditions,
) -> Result<(), Refusal> {
    let (mut after, mut moves, mut score, mut sides) = (0u16, 1u16, 0u16, 1);
    for setting in flag.settings() {
        match (flag.name, setting.key, setting.value) {
            ("draw", "movenumber", _) => after = setting.number()?,
            (_, "movecount", _) => moves = setting.number()?,
            (_, "score", _) => score = setting.number()?,
            ("resign", "twosided", "true") => sides = 2,
            ("resign", "twosided", "false") => sides = 1,
            _ => return Err(setting.unsupported()),
        }
    }
    let (rules, refuse) = (&mut conditions.adjudication, |cause: String| flag.refuse(cause));
    // In cutechess-cli a zero turns a rule off.
    let is_on = |number| dialect == Dialect::Fastchess || number > 0;
    if flag.name == "draw" {
        let rule = || format!("after={after},moves={moves},score={score},reset=1").parse();
        rules.draw = is_on(after).then(rule).transpose().map_err(refuse)?;
    } else {
        let rule = || format!("moves={moves},score={score},sides={sides}").parse();
        rules.resign = is_on(moves).then(rule).transpose().map_err(refuse)?;
    }
    Ok(())
}

fn sprt(flag: Flag<'_>, dialect: Dialect) -> Result<Sprt, Refusal> {
    let mut model = dialect.pick(Model::Logistic, Model::Normalized);
    let (mut elo0, mut elo1, mut alpha, mut beta) = (None, None, 0.05, 0.05);
    for setting in flag.settings() {
        match (setting.key, setting.value) {
            ("elo0", _) => elo0 = Some(setting.number()?),
            ("elo1", _) => elo1 = Some(setting.number()?),
            ("alpha", _) => alpha = setting.number()?,
            ("beta", _) => beta = setting.number()?,
            ("model", "logistic") => model = Model::Logistic,
            ("model", "normalized") => model = Model::Normalized,
            _ => return Err(setting.unsupported()),
        }
    }
    let (elo0, elo1) = elo0.zip(elo1).ok_or(flag.refuse("needs elo0= and elo1="))?;
    Sprt::new(model, elo0, elo1, alpha, beta).map_err(|cause| flag.refuse(cause))
}

fn log_file(flag: Flag<'_>) -> Result<PathBuf, Refusal> {
    let mut file = None;
    for setting in flag.settings() {
        match (setting.key, setting.value) {
            ("file", path) => file = Some(path.into()),
            // The log always has the whole exchange, and is added to after each move.
            ("level" | "engine" | "realtime", _) | ("append", "true") | ("compress", "false") => {}
            _ => return Err(setting.unsupported()),
        }
    }
    file.ok_or(flag.refuse("file= is missing"))
}

fn cpus(list: &str) -> Option<Vec<usize>> {
    let mut cpus = Vec::new();
    for item in list.split(',').filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
        cpus.extend((first <= last && last < MAX_CPU).then_some(first..=last)?);
    }
    cpus.sort_unstable();
    cpus.dedup();
    Some(cpus)
}
