//! What a cutechess-cli or fastchess command line asks for, as a contest.

use std::{num::NonZeroU64, path::PathBuf, time::Duration};

use plylab_arena::{Conditions, Contest, MAX_GAMES};
use plylab_rules::cpu::cores;

use super::{
    config,
    engine::Engine,
    outputs::{Output, PgnForm},
    terms::{sprt, take_adjudication, take_openings, take_tablebases},
    words::{Flag, Refusal},
};

/// The two programs read the same flags with different defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Cutechess,
    Fastchess,
}

const FASTCHESS_FLAGS: [&str; 12] = [
    "tbadjudicate",
    "config",
    "crc32",
    "testEnv",
    "check-mate-pvs",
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
                        ("pgnout" | "epdout", "file")
                            | ("sprt", "model")
                            | ("tournament", "roundrobin")
                            | ("engine" | "each", "args" | "plies")
                    )
                })
        };
        if flags.iter().any(is_fastchess) { Self::Fastchess } else { Self::Cutechess }
    }

    pub(super) fn pick<T>(self, cutechess: T, fastchess: T) -> T {
        if self == Self::Cutechess { cutechess } else { fastchess }
    }
}

/// How the results are printed.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) format: Dialect,
    pub(super) pentanomial: bool,
    /// In games, or in pairs where fastchess counts those; 0 for only at the end.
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
    pub(super) pause: Duration,
    pub(super) pgn_out: Option<Output>,
    pub(super) pgn_form: PgnForm,
    pub(super) has_checksum: bool,
    pub(super) epd_out: Option<Output>,
    /// `-config outname=`.
    pub(super) config_out: Option<PathBuf>,
    has_config: bool,
    /// Whether OpenBench or fishtest reads the output.
    pub(super) is_test_env: bool,
    pub(super) checks_mates: bool,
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
            pause: Duration::ZERO,
            pgn_out: None,
            pgn_form: PgnForm::default(),
            has_checksum: false,
            epd_out: None,
            config_out: None,
            has_config: false,
            is_test_env: false,
            checks_mates: false,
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
        script.check_policy(flags)?;
        Ok(script)
    }

    /// Whether the run folder goes when the run ends. A worker starts thousands of runs, keeps their
    /// results itself, and never resumes one.
    pub(super) fn is_scratch(&self) -> bool {
        self.is_test_env && self.out.is_none() && !self.has_config
    }

    pub(super) fn config_to_write(&self) -> Option<PathBuf> {
        let is_written = self.dialect == Dialect::Fastchess && !self.is_scratch();
        is_written.then(|| self.config_out.clone().unwrap_or_else(|| config::DEFAULT_NAME.into()))
    }

    /// Refuses to write the games or the log over the book or an engine's file, or into the run's own games.
    pub(super) fn spare_inputs(&self) -> plylab_store::Result<()> {
        let own = |folder: &PathBuf| ["games.pgn", "final.epd"].map(|name| folder.join(name));
        let own_games: Vec<_> = self.out.iter().flat_map(own).collect();
        let outputs = self.pgn_out.iter().chain(&self.epd_out).map(|out| &out.path);
        let appended: Vec<_> = outputs.chain(&self.log).cloned().collect();
        plylab_store::spare_inputs(&own_games, &appended)?;
        let engines = self.contest.players.iter().flat_map(|spec| spec.files());
        let inputs: Vec<_> = engines.chain(self.contest.conditions.openings.book.clone()).collect();
        plylab_store::spare_inputs(&inputs, &[appended, own_games].concat())
    }

    fn take(&mut self, flag: Flag<'_>) -> Result<(), Refusal> {
        let conditions = &mut self.contest.conditions;
        let value = flag.words.join(" ");
        match (flag.name, value.as_str()) {
            ("rounds", _) => self.rounds = flag.number::<NonZeroU64>()?.get(),
            ("games", _) => self.games_a_round = flag.number::<NonZeroU64>()?.get(),
            ("repeat", "" | "2") => self.repeats = true,
            ("concurrency", _) => self.concurrency = concurrency(flag)?,
            ("noswap", "") => self.contest.no_swap = true,
            ("wait", _) => self.pause = Duration::from_millis(flag.number::<u32>()?.into()),
            ("tournament", "round-robin" | "roundrobin") => self.contest.gauntlet = false,
            ("tournament", "gauntlet") => self.contest.gauntlet = true,
            ("variant", "standard") => conditions.openings.chess960 = false,
            ("variant", "fischerandom") => conditions.openings.chess960 = true,
            ("openings", _) => take_openings(flag, conditions)?,
            ("srand", _) => self.seed = Some(flag.number()?),
            ("draw" | "resign", _) => take_adjudication(flag, self.dialect, conditions)?,
            ("tb" | "tbpieces" | "tbignore50" | "tbadjudicate", _) => {
                take_tablebases(flag, conditions)?
            }
            ("maxmoves", _) => {
                conditions.adjudication.max_moves = Some(flag.number()?).filter(|&moves| moves > 0);
            }
            ("sprt", _) => self.contest.sprt = Some(sprt(flag, self.dialect)?),
            ("event", _) => conditions.event = Some(flag.text()?),
            ("site", _) => conditions.site = Some(flag.text()?),
            ("pgnout", _) => {
                self.pgn_form = PgnForm::default();
                self.pgn_out = Some(Output::read(flag, self.dialect, Some(&mut self.pgn_form))?);
                conditions.pgn_comments.clone_from(&self.pgn_form.fields);
            }
            ("epdout", _) => self.epd_out = Some(Output::read(flag, self.dialect, None)?),
            ("crc32", "pgn=true" | "pgn=false") => self.has_checksum = value == "pgn=true",
            ("config", _) => {
                let outname = flag.settings().next().map(|setting| setting.value.into());
                (self.has_config, self.config_out) = (true, outname.or(self.config_out.take()));
            }
            ("testEnv", "") => self.is_test_env = true,
            ("check-mate-pvs", "") => self.checks_mates = true,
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
            ("recover" | "force-concurrency", "") | ("repeat" | "seeds", "1") => {}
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
        // The margin means nothing to an engine that is not timed.
        let time_margin =
            engines.iter().find(|engine| engine.is_timed()).unwrap_or(first).time_margin;
        for engine in &engines {
            if engine.is_timed() && engine.time_margin != time_margin {
                return Err("timemargin= must be the same for all engines; give it in -each".into());
            }
            if engine.restarts != first.restarts {
                return Err("restart= must be the same for all engines; give it in -each".into());
            }
            self.contest.players.push(engine.spec()?);
        }
        self.contest.conditions.time_margin = time_margin.map(u64::from);
        self.contest.conditions.restart = first.restarts;
        Ok(())
    }

    /// To fastchess, `policy=round` is its only way. To cutechess-cli it means one opening for all of
    /// a round's games, which is the same only if a round is one pair or one game.
    fn check_policy(&self, flags: &[Flag<'_>]) -> Result<(), Refusal> {
        let is_same = self.dialect == Dialect::Fastchess
            || (self.contest.players.len() == 2
                && self.games_a_round == 1 + u64::from(!self.contest.no_pairs));
        let mut settings = flags.iter().filter(|it| it.name == "openings").flat_map(Flag::settings);
        match settings.find(|setting| (setting.key, setting.value) == ("policy", "round")) {
            Some(policy) if !is_same => {
                Err(policy.refuse("needs two engines, with `-games 2 -repeat` or one game a round"))
            }
            _ => Ok(()),
        }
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

/// 0 is all the cores, and a negative number leaves that many free.
fn concurrency(flag: Flag<'_>) -> Result<usize, Refusal> {
    let number: isize = flag.number()?;
    let games =
        if number > 0 { number.unsigned_abs() } else { cores().saturating_add_signed(number) };
    if games > 0 {
        Ok(games)
    } else {
        Err(flag.refuse(format!("leaves none of the {} cores", cores())))
    }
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
