//! How an engine's sources become its program.

use std::{
    env::consts::EXE_SUFFIX,
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant, SystemTime},
};

use super::{
    BuildError,
    error::CommandError,
    ingredients::{NETWORK_VARIABLE, VARIABLES, network},
    pins,
    repository::forget_repository,
    tree,
};
use crate::{
    Context,
    platform::{self, Group},
};

/// In plylab's own repository this is the engine, and the rest is not built.
const OWN_ENGINE: &str = "plylab-engine";

/// The name that `make` is told to give the program.
const MAKE_EXE: &str = "engine-under-test";
const MAKE_FOLDERS: [&str; 4] = ["", "src", "source", "Source"];
const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];

const GLANCE: Duration = Duration::from_millis(10);
const SHOWN_LOG_LINES: usize = 15;

/// The `build=` and `bin=` of a spec, and where to use them.
pub(super) struct Recipe<'a> {
    pub(super) build: Option<&'a str>,
    pub(super) bin: Option<&'a str>,
    pub(super) tree: &'a Path,
    pub(super) log: &'a Path,
    pub(super) context: &'a Context,
}

impl Recipe<'_> {
    /// Builds the program and returns its path.
    pub(super) fn follow(&self) -> Result<PathBuf, BuildError> {
        let named = self.bin.map(|bin| self.tree.join(bin));
        let is_rust = self.tree.join("Cargo.toml").exists();
        let program = if let Some(line) = self.build {
            self.build_with(platform::shell(line).env("EXE", MAKE_EXE))?;
            named.unwrap_or_else(|| self.tree.join(MAKE_EXE))
        } else if is_rust && (named.is_some() || self.is_ours() || !self.makefile_takes_exe()) {
            self.cargo()?
        } else if let Some(folder) = self.make_folder() {
            // Under a name that it has used before, cargo might take the program as made already.
            let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
            let exe = if is_rust { format!("{MAKE_EXE}-{time}") } else { MAKE_EXE.into() };
            let jobs = plylab_rules::cpu::cores();
            let mut make = Command::new("make");
            make.arg("-C").arg(&folder).arg(format!("-j{jobs}"));
            make.args(network().map(|path| format!("{NETWORK_VARIABLE}={}", path.display())));
            self.build_with(make.args(named.is_none().then(|| format!("EXE={exe}"))))?;
            named.unwrap_or_else(|| folder.join(exe))
        } else {
            return Err(BuildError::NoRecipe);
        };
        let mut with_suffix = program.clone().into_os_string();
        with_suffix.push(EXE_SUFFIX);
        [program, with_suffix.into()]
            .into_iter()
            .find(|path| path.is_file())
            .ok_or_else(|| BuildError::NoProgram { bin: self.bin.map(String::from) })
    }

    fn make_folder(&self) -> Option<PathBuf> {
        let mut folders = MAKE_FOLDERS.iter().map(|folder| self.tree.join(folder));
        folders.find(|folder| MAKEFILES.iter().any(|name| folder.join(name).is_file()))
    }

    /// Whether there is a Makefile for OpenBench, which has the flags and features that its author tests.
    fn makefile_takes_exe(&self) -> bool {
        let mentions_exe = |path: PathBuf| {
            fs::read(path).is_ok_and(|text| text.windows(3).any(|word| word == b"EXE"))
        };
        self.make_folder()
            .is_some_and(|folder| MAKEFILES.iter().any(|name| mentions_exe(folder.join(name))))
    }

    fn is_ours(&self) -> bool {
        let manifest = fs::read_to_string(self.tree.join("crates/engine/Cargo.toml"));
        manifest.is_ok_and(|text| text.contains(&format!("name = \"{OWN_ENGINE}\"")))
    }

    fn cargo(&self) -> Result<PathBuf, BuildError> {
        let mut cargo = Command::new("cargo");
        cargo.args(["build", "--release", "--message-format=json-render-diagnostics"]);
        if let Some(bin) = self.bin {
            cargo.arg("--bin").arg(Path::new(bin).file_stem().unwrap_or_default());
        } else if self.is_ours() {
            cargo.args(["--package", OWN_ENGINE, "--bin", OWN_ENGINE]);
        }
        let output = self.build_with(&mut cargo)?;
        let programs = output.lines().filter_map(|line| {
            let message: serde_json::Value = serde_json::from_str(line).ok()?;
            message["executable"].as_str().map(PathBuf::from)
        });
        match &programs.collect::<Vec<_>>()[..] {
            [program] => Ok(program.clone()),
            all => Err(BuildError::Programs(all.len())),
        }
    }

    fn build_with(&self, command: &mut Command) -> Result<String, BuildError> {
        command.env("CARGO_TARGET_DIR", self.tree.join(tree::TARGET));
        for name in VARIABLES {
            match pins::variable(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.envs(network().map(|path| (NETWORK_VARIABLE, path)));
        // The sources' own toolchain file decides, and not that of a `cargo run` above us.
        command.env_remove("RUSTUP_TOOLCHAIN");
        self.run(command, None).map_err(BuildError::Failed)
    }

    /// Runs a command in the tree, and returns its output, which is also in the log.
    pub(super) fn run(
        &self,
        command: &mut Command,
        limit: Option<Duration>,
    ) -> Result<String, CommandError> {
        let name = command.get_program().display().to_string();
        let cannot = |cause| CommandError::Start { program: name.clone(), cause };
        let log = File::create(self.log).map_err(cannot)?;
        command.current_dir(self.tree).stdin(Stdio::null());
        command.stdout(log.try_clone().map_err(cannot)?).stderr(log);
        forget_repository(command);

        let (started, mut group) = (Instant::now(), Group::spawn(command).map_err(cannot)?);
        let status = loop {
            match (group.child.try_wait().map_err(cannot)?, limit) {
                (Some(status), _) => break status,
                _ if self.context.is_stopped() => return Err(CommandError::Interrupted),
                (_, Some(limit)) if started.elapsed() > limit => {
                    return Err(CommandError::TimedOut { seconds: limit.as_secs() });
                }
                _ => thread::sleep(GLANCE),
            }
        };
        let output = String::from_utf8_lossy(&fs::read(self.log).map_err(cannot)?).into_owned();
        if status.success() {
            return Ok(output);
        }
        let lines: Vec<&str> =
            output.lines().filter(|line| !line.starts_with("{\"reason\"")).collect();
        let last_lines = lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..].join("\n");
        Err(CommandError::Exit { status, log: self.log.into(), last_lines })
    }
}
