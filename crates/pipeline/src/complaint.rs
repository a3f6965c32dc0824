//! What a command's parser refuses, said of a stage's keys and not of flags.

use std::error::Error as _;

use clap::{
    Arg, Command,
    error::{ContextKind, ContextValue, ErrorKind},
};

pub(crate) struct Complaint<'a> {
    pub(crate) message: String,
    /// The key and the value at fault, if it is about one.
    pub(crate) key: Option<String>,
    pub(crate) value: Option<&'a str>,
}

/// A stage's name for a flag or a positional argument.
pub(crate) fn key_of(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).replace('_', "-")
}

impl<'a> Complaint<'a> {
    pub(crate) fn of(error: &'a clap::Error, command: &Command) -> Self {
        let context = |kind| match error.get(kind) {
            Some(ContextValue::String(text)) => std::slice::from_ref(text),
            Some(ContextValue::Strings(texts)) => texts.as_slice(),
            _ => &[],
        };
        // clap names an argument as its usage does, with brackets that depend on the place.
        let bare = |usage: &str| usage.replace(['[', ']', '<', '>'], "");
        let keys = |kind| -> Vec<String> {
            let arg = |usage: &String| {
                command.get_arguments().find(|arg| bare(&arg.to_string()) == bare(usage))
            };
            context(kind).iter().filter_map(arg).map(key_of).collect()
        };
        let listed = |keys: &[String]| format!("`{}`", keys.join("` and `"));
        let (at_fault, prior) = (keys(ContextKind::InvalidArg), keys(ContextKind::PriorArg));
        let value = context(ContextKind::InvalidValue).first().map(String::as_str);
        let (names, choices) = (listed(&at_fault), context(ContextKind::ValidValue).join(", "));
        let message = match (error.kind(), value, error.source()) {
            (_, Some(value), Some(cause)) => {
                format!("invalid value '{value}' for {names}: {cause}")
            }
            (ErrorKind::InvalidValue, Some(""), _) => format!("{names} needs a value"),
            (ErrorKind::InvalidValue, Some(value), _) => {
                format!("invalid value '{value}' for {names}; the choices are {choices}")
            }
            (ErrorKind::MissingRequiredArgument, ..) => format!("it needs {names}"),
            (ErrorKind::ArgumentConflict, ..) if at_fault == prior => {
                format!("{names} takes one value, not a list")
            }
            (ErrorKind::ArgumentConflict, ..) => {
                format!("{names} cannot be used with {}", listed(&prior))
            }
            (ErrorKind::UnknownArgument, ..) => {
                format!("'{}' is one value too many", context(ContextKind::InvalidArg).concat())
            }
            (kind, ..) => kind.to_string(),
        };
        let is_missing = error.kind() == ErrorKind::MissingRequiredArgument;
        Self { message, key: at_fault.into_iter().next().filter(|_| !is_missing), value }
    }
}
