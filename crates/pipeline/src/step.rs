//! A stage turned into the command line that runs it.

use std::{any::TypeId, path::PathBuf};

use clap::{Arg, Command};

use crate::{
    complaint::{Complaint, key_of},
    error::{Mistake, unknown},
    file::{STAGE_KEYS, Stage},
    scope::Scope,
};

/// The flag that names a command's run folder, which the pipeline sets.
const OUT: &str = "out";

/// Flags that mean nothing in a stage.
const NOT_KEYS: [&str; 4] = [OUT, "json", "help", "version"];

/// Commands that cannot be a stage.
const NOT_STAGES: [&str; 3] = ["run", "help", "slurm-job"];

/// One run of one stage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The name of its folder within the pipeline's: the stage's, then any generation.
    pub name: String,
    /// The command, such as `match` or `stats rate`.
    pub command: String,
    /// The whole command line, after the program's name.
    pub arguments: Vec<String>,
    /// The values in that command line, one by one.
    pub settings: Vec<Setting>,
    /// Whether the command keeps a run folder of its own.
    pub(crate) has_folder: bool,
}

/// One value of one of a stage's keys.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The flag's long name, or the positional argument's.
    pub key: String,
    /// The value, with its references filled in.
    pub value: String,
    /// Whether the command takes it as a path.
    pub is_path: bool,
    /// Whether the command takes it as an engine's spec.
    pub is_spec: bool,
    pub(crate) offset: usize,
}

impl Step {
    pub(crate) fn new(
        stage: &Stage,
        name: String,
        folder: &str,
        catalogue: &Command,
        takes_spec: &dyn Fn(&Arg) -> bool,
        scope: &Scope,
    ) -> Result<Self, Mistake> {
        let command = find_command(catalogue, &stage.command)
            .map_err(|message| Mistake::new(stage.command_offset, message))?;
        let mut arguments: Vec<_> = stage.command.split_whitespace().map(String::from).collect();
        let (mut settings, mut positionals) = (Vec::new(), Vec::new());
        for key in &stage.keys {
            let arg = find_arg(command, &key.name)
                .map_err(|message| Mistake::new(key.offset, message))?;
            let is_spec = takes_spec(arg);
            let is_path = arg.get_value_parser().type_id() == TypeId::of::<PathBuf>();
            let expand = if is_spec { Scope::expand_spec } else { Scope::expand };
            for template in &key.values {
                for value in expand(scope, template)? {
                    match arg.get_index() {
                        Some(index) => positionals.push((index, value.clone())),
                        None => {
                            arguments.extend(flag(arg, &value).map_err(|m| template.mistake(m))?)
                        }
                    }
                    let (key, offset) = (key_of(arg), template.offset);
                    settings.push(Setting { key, value, is_path, is_spec, offset });
                }
            }
        }
        let has_folder = command.get_arguments().any(|arg| arg.get_long() == Some(OUT));
        if has_folder {
            arguments.push(format!("--{OUT}={folder}"));
        }
        if !positionals.is_empty() {
            positionals.sort_by_key(|(index, _)| *index);
            arguments.push("--".to_owned());
            arguments.extend(positionals.into_iter().map(|(_, value)| value));
        }
        let step = Self { name, command: stage.command.clone(), arguments, settings, has_folder };
        let mut parser = catalogue.clone();
        match parser.try_get_matches_from_mut(&step.arguments) {
            Ok(_) => Ok(step),
            Err(error) => Err(step.explain(&error, command, stage)),
        }
    }

    /// The parser's complaint in one line, at the key that it is about.
    fn explain(&self, error: &clap::Error, command: &Command, stage: &Stage) -> Mistake {
        let Complaint { message, key, value } = Complaint::of(error, command);
        let of_key = || self.settings.iter().filter(|setting| Some(&setting.key) == key.as_ref());
        let setting = of_key().find(|setting| Some(&*setting.value) == value).or(of_key().next());
        let offset = setting.map_or(stage.offset, |setting| setting.offset);
        Mistake::new(offset, format!("stage `{}`: {message}", stage.name))
    }
}

fn find_command<'a>(catalogue: &'a Command, words: &str) -> Result<&'a Command, String> {
    let mut known = Vec::new();
    let mut pending = vec![(String::new(), catalogue)];
    while let Some((path, command)) = pending.pop() {
        if !command.has_subcommands() {
            known.push((path.trim_start().to_owned(), command));
        }
        let inner = command.get_subcommands().filter(|c| !NOT_STAGES.contains(&c.get_name()));
        pending.extend(inner.map(|inner| (format!("{path} {}", inner.get_name()), inner)));
    }
    match known.iter().find(|(path, _)| path == words) {
        Some((_, command)) => Ok(command),
        None => Err(unknown("command", words, known.iter().rev().map(|(path, _)| path.as_str()))),
    }
}

fn find_arg<'a>(command: &'a Command, key: &str) -> Result<&'a Arg, String> {
    if key == OUT {
        return Err("a stage has no `out`: its folder is under the pipeline's --out".to_owned());
    }
    let named = command.get_arguments().map(|arg| (key_of(arg), arg));
    let known: Vec<_> = named.filter(|(key, _)| !NOT_KEYS.contains(&key.as_str())).collect();
    match known.iter().find(|(known, _)| *known == key.replace('_', "-")) {
        Some((_, arg)) => Ok(arg),
        None => Err(unknown("key", key, known.iter().map(|(k, _)| k.as_str()).chain(STAGE_KEYS))),
    }
}

/// The argument for one value of a flag. The `=` keeps a value that starts with `-` a value.
fn flag(arg: &Arg, value: &str) -> Result<Option<String>, String> {
    let key = key_of(arg);
    let may_stand_alone = arg.get_num_args().is_some_and(|range| range.min_values() == 0);
    match value {
        "true" if may_stand_alone => Ok(Some(format!("--{key}"))),
        "false" if may_stand_alone => Ok(None),
        _ if arg.get_action().takes_values() => Ok(Some(format!("--{key}={value}"))),
        _ => Err(format!("`{key}` must be true or false, not `{value}`")),
    }
}
