//! `-engine` and `-each`, as a spec.

use std::{iter, path::Path};

use plylab_formats::words;
use plylab_players::{Limit, Spec};

use super::words::{Refusal, Setting};

/// One player's settings. A later one replaces an earlier.
#[derive(Default)]
pub(super) struct Engine {
    command: Option<String>,
    name: Option<String>,
    dir: Option<String>,
    arguments: Vec<String>,
    options: Vec<(String, String)>,
    time: Option<Limit>,
    depth: Option<Limit>,
    nodes: Option<Limit>,
    pub(super) time_margin: Option<u32>,
    pub(super) restarts: bool,
}

impl Engine {
    pub(super) fn new<'a>(settings: impl Iterator<Item = Setting<'a>>) -> Result<Self, Refusal> {
        let mut engine = Self::default();
        for setting in settings {
            engine.set(setting)?;
        }
        Ok(engine)
    }

    fn set(&mut self, setting: Setting<'_>) -> Result<(), Refusal> {
        let limit =
            |key, text: &str| Limit::parse(key, text).map_err(|cause| setting.refuse(cause));
        match (setting.key, setting.value) {
            ("cmd", command) => self.command = Some(command.into()),
            ("name", name) => self.name = Some(name.into()),
            ("dir", dir) => self.dir = Some(dir.into()),
            ("arg", argument) => self.arguments.push(argument.into()),
            ("args", line) => {
                self.arguments.extend(words::split(line).ok_or(setting.refuse("unclosed quote"))?);
            }
            ("tc", "inf" | "infinite") => self.time = None,
            ("tc", clock) => {
                self.time =
                    Some(limit("tc", clock.trim_start_matches("inf/").trim_end_matches('s'))?)
            }
            ("st", _) => {
                let milliseconds = (1000.0 * setting.number::<f64>()?).round();
                self.time = Some(limit("movetime", &milliseconds.to_string())?);
            }
            ("depth" | "plies", depth) => self.depth = Some(limit("depth", depth)?),
            ("nodes", nodes) => self.nodes = Some(limit("nodes", nodes)?),
            ("timemargin", _) => self.time_margin = Some(setting.number()?),
            ("restart", mode @ ("on" | "off" | "auto")) => self.restarts = mode == "on",
            // A UCI engine claims no results, so there is nothing to trust.
            ("proto", "uci") | ("trust", "") => {}
            (key, value) => {
                let name = key.strip_prefix("option.").ok_or_else(|| setting.unsupported())?;
                self.options.push((name.into(), value.into()));
            }
        }
        Ok(())
    }

    pub(super) fn is_timed(&self) -> bool {
        self.time.is_some()
    }

    pub(super) fn spec(&self) -> Result<Spec, Refusal> {
        let command = self.command.as_deref().ok_or("-engine: cmd= is missing")?;
        let refuse =
            |reason: &dyn ToString| format!("-engine cmd={command}: {}", reason.to_string());
        let mut limits = [self.time, self.nodes, self.depth].into_iter().flatten();
        let limit = limits.next().ok_or_else(|| refuse(&"needs tc=, st=, nodes= or depth="))?;

        let mut words = self.words(command);
        let program = words.remove(0);
        words.extend_from_slice(&self.arguments);
        let arguments = words.iter().map(|word| words::quote(word)).collect::<Vec<_>>().join(" ");

        let settings = [
            self.name.as_ref().map(|name| format!("name={name}")),
            self.dir.as_ref().map(|dir| format!("dir={dir}")),
            (!arguments.is_empty()).then(|| format!("args={arguments}")),
            Some(limit.to_string()),
        ];
        let options = self.options.iter().map(|(name, value)| format!("option.{name}={value}"));
        let fields = iter::once(program).chain(settings.into_iter().flatten()).chain(options);
        let text = fields.map(|field| field.replace(',', ",,")).collect::<Vec<_>>().join(",");
        let spec = text.parse::<Spec>().and_then(|spec| limits.try_fold(spec, Spec::capped));
        spec.map_err(|cause| refuse(&cause))
    }

    /// The program and any arguments after it, as in `cmd="python3 bot.py"`. There is at least one.
    fn words(&self, command: &str) -> Vec<String> {
        let exists = |dir: &str| Path::new(dir).join(command).exists();
        let is_whole =
            !command.contains(' ') || exists("") || self.dir.as_deref().is_some_and(exists);
        let words = words::split(command).filter(|words| !is_whole && !words.is_empty());
        words.unwrap_or_else(|| vec![command.to_owned()])
    }
}
