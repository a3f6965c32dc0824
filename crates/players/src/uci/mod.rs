//! Any UCI engine, as a process.

mod audit;
mod fuzz;
mod info;
mod nodes;
mod options;
mod player;
mod process;
mod soft;
mod transcript;

use std::{
    fs::File,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Condvar, Mutex, PoisonError},
};

pub use self::audit::{Audit, Lapse, LinePattern, PvFault};
pub use self::fuzz::read_engine_output;
pub(crate) use self::options::Declared;
pub use self::options::Numeric;
pub(crate) use self::options::OptionError;
use self::{nodes::NodeWatch, player::UciPlayer, process::Process};
use crate::{
    Context, Fault, FaultKind, Limit, Player, Spec, cause::Cause, entrant::Factory,
    program::Program,
};

const MEGABYTE: u64 = 1 << 20;

/// What a process is taken to need besides its hash table, where that cannot be measured.
const UNMEASURED_BYTES: u64 = 64 * MEGABYTE;

/// A program with its arguments and options.
pub(crate) struct Uci {
    name: String,
    program: Program,
    args: Vec<String>,
    dir: Option<PathBuf>,
    options: Vec<(String, String)>,
    caps: Vec<Limit>,
    context: Context,
    node_watch: Arc<NodeWatch>,
    memory: u64,
    declared: Vec<Declared>,
    /// What the engine says of itself, if the program may only stand in front of it: a script, or
    /// something like `ssh` or `wine` that takes arguments. Then the program's hash does not tell it.
    introduction: Option<serde_json::Value>,
    /// The process that was started to check all this, until it becomes the first player.
    spare: Mutex<Option<UciPlayer>>,
}

impl Uci {
    /// Starts the program once, so that a failed handshake or a wrong option shows now.
    pub(crate) fn new(spec: &Spec, path: PathBuf, context: &Context) -> Result<Self, Cause> {
        let args = spec.arguments()?;
        let program =
            Program::snapshot(path.clone()).map_err(|cause| Cause::Copy { path, cause })?;
        let mut uci = Self {
            name: spec.name().to_owned(),
            program,
            args,
            dir: spec.setting("dir").map(PathBuf::from),
            options: spec.options.clone(),
            caps: spec.caps.clone(),
            context: context.clone(),
            node_watch: Arc::default(),
            memory: 0,
            declared: Vec::new(),
            introduction: None,
            spare: Mutex::new(None),
        };
        let first = uci.launch()?;
        uci.memory = uci.memory_of(&first);
        uci.declared.clone_from(&first.options);
        uci.tell_of_options_left_out();
        uci.introduction =
            (uci.program.is_script() || !uci.args.is_empty()).then(|| first.introduction());
        uci.spare = Mutex::new(Some(first));
        Ok(uci)
    }

    fn tell_of_options_left_out(&self) {
        let Some(audit) = &self.context.audit else { return };
        for (name, value) in &self.options {
            let lapse = match Declared::command(&self.declared, name, value) {
                Ok(_) => continue,
                Err(OptionError::Value { .. }) => Lapse::BadValue(name, value),
                Err(_) => Lapse::UnknownOption(name),
            };
            (audit.listener)(&self.name, lapse);
        }
    }

    fn launch(&self) -> Result<UciPlayer, Fault> {
        let _turn = StartingTurn::wait();
        let player = self.program.start(|path| UciPlayer::start(self.spawn(path)?, self))?;
        if self.introduction.as_ref().is_some_and(|first| *first != player.introduction()) {
            let message =
                "has another name or other options than when the run began; was it replaced?";
            return Err(Fault::new(FaultKind::Setup, message));
        }
        Ok(player)
    }

    fn spawn(&self, path: &Path) -> Result<Process, Fault> {
        let mut command = Command::new(path);
        command.args(&self.args);
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        Process::spawn(&mut command, &self.name, &self.context).map_err(|cause| {
            let is_there = cause.kind() == ErrorKind::NotFound && path.exists();
            let hint = if is_there { "; is the interpreter on its #! line missing?" } else { "" };
            Fault::new(FaultKind::Setup, format!("cannot be started: {cause}{hint}"))
        })
    }

    /// A value that names a file, such as a net or a script, stands for that file's contents. A log
    /// is written by the engine, so it stays a name.
    fn contents(&self, label: &str, value: &str) -> String {
        let is_log = value.ends_with(".log") || label.to_lowercase().contains("log");
        let path = self.dir.clone().unwrap_or_default().join(value);
        let hash =
            || Some(blake3::Hasher::new().update_reader(File::open(&path).ok()?).ok()?.finalize());
        let hash = (!is_log && path.is_file()).then(hash).flatten();
        hash.map_or_else(|| value.to_owned(), |hash| hash.to_string())
    }

    fn memory_of(&self, player: &UciPlayer) -> u64 {
        let given = self.options.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case("Hash"));
        let megabytes = given.map(|(_, value)| value.trim()).or(player.option_default("Hash"));
        let hash =
            megabytes.and_then(|text| text.parse::<u32>().ok()).map_or(0, u64::from) * MEGABYTE;
        match player.resident_memory() {
            Some(resident) if resident > hash => resident,
            // The table has not been touched yet.
            resident => hash + resident.unwrap_or(UNMEASURED_BYTES),
        }
    }
}

impl Factory for Uci {
    fn start(&self, _: Limit) -> Result<Box<dyn Player>, Fault> {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(Box::new(spare.map_or_else(|| self.launch(), Ok)?))
    }

    fn fingerprint(&self) -> String {
        let before = std::iter::once("").chain(self.args.iter().map(String::as_str));
        let args = before.zip(&self.args).map(|(flag, word)| self.contents(flag, word));
        let options = self.options.iter().map(|(name, value)| (name, self.contents(name, value)));
        let (args, options): (Vec<_>, Vec<_>) = (args.collect(), options.collect());
        let mut identity =
            serde_json::json!([self.program.hash().to_string(), args, options, self.caps]);
        if let Some(introduction) = &self.introduction {
            identity = serde_json::json!([identity, introduction]);
        }
        blake3::hash(identity.to_string().as_bytes()).to_hex()[..32].to_owned()
    }

    fn is_in_process(&self) -> bool {
        false
    }

    fn memory(&self, _: Limit) -> u64 {
        self.memory
    }

    fn declared_options(&self) -> Vec<Declared> {
        self.declared.clone()
    }
}

/// The right to be one of the few processes that are starting. Hundreds at once would starve each
/// other past the handshake's limit, and the games in progress too.
struct StartingTurn;

static STARTING: Mutex<usize> = Mutex::new(0);
static STARTED: Condvar = Condvar::new();

impl StartingTurn {
    fn wait() -> Self {
        let most = plylab_rules::cpu::cores().clamp(2, 8);
        let starting = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = STARTED.wait_while(starting, |starting| *starting >= most);
        *waited.unwrap_or_else(PoisonError::into_inner) += 1;
        Self
    }
}

impl Drop for StartingTurn {
    fn drop(&mut self) {
        *STARTING.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        STARTED.notify_one();
    }
}

/// The start of what an engine said, short enough for a message.
fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 160;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
