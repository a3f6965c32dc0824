//! How long a player may think.

use std::{fmt, str::FromStr, time::Duration};

use clap::{Arg, ArgGroup, ArgMatches, Command};
use plylab_rules::Clock;

const MAX_NODES: u64 = 1_000_000_000_000;
/// A week, which also keeps milliseconds within the 32 bits that most engines read them into.
const MAX_SECONDS: f64 = 604_800.0;

/// The limit on each move of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Nodes for each move.
    Nodes(u64),
    /// Plies for each move.
    Depth(u32),
    /// Time for each move.
    MoveTime(Duration),
    /// A clock for the game.
    Clock(TimeControl),
    /// Nodes for each move, after which no iteration starts. The one in progress finishes.
    SoftNodes(u64),
}

/// A clock, written `[MOVES/]TIME[+INCREMENT]` in seconds: `8+0.08`, `40/60`, `2:30+1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The moves after which `base` is added again.
    pub period: Option<u32>,
    /// The time to start with.
    pub base: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

/// A limit that is malformed or out of range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct LimitError {
    text: String,
    expected: String,
}

impl Limit {
    /// The words that [`parse`](Self::parse) takes for the limits that UCI has.
    pub const KEYS: [&str; 4] = ["nodes", "depth", "movetime", "tc"];

    /// The deepest that a limit may be.
    #[doc(hidden)]
    pub const MAX_DEPTH: u64 = 255;

    /// The limit `key=text`, where the key is one of [`KEYS`](Self::KEYS) or `soft-nodes`.
    pub fn parse(key: &str, text: &str) -> Result<Self, LimitError> {
        let count = |unit: &str, max: u64| {
            let count = text.parse().ok().filter(|count| (1..=max).contains(count));
            count.ok_or_else(|| LimitError {
                text: text.into(),
                expected: format!("a number of {unit} from 1 to {max}"),
            })
        };
        match key {
            "nodes" => count("nodes", MAX_NODES).map(Self::Nodes),
            "soft-nodes" => count("nodes", MAX_NODES).map(Self::SoftNodes),
            "depth" => count("plies", Self::MAX_DEPTH).map(|depth| Self::Depth(depth as u32)),
            "movetime" => count("milliseconds", 1000 * MAX_SECONDS as u64)
                .map(|ms| Self::MoveTime(Duration::from_millis(ms))),
            "tc" => text.parse().map(Self::Clock),
            _ => Err(LimitError { text: key.into(), expected: "a kind of limit".into() }),
        }
    }

    /// Whether the moves depend on the machine's speed.
    pub fn is_timed(&self) -> bool {
        self.typical_time().is_some()
    }

    /// The same limit with its times multiplied by `factor`. Engines are told whole milliseconds.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        let scale = |time: Duration| match time {
            Duration::ZERO => time,
            _ => Duration::from_millis(((time.as_secs_f64() * 1e3 * factor).round() as u64).max(1)),
        };
        match self {
            Self::Nodes(_) | Self::SoftNodes(_) | Self::Depth(_) => self,
            Self::MoveTime(time) => Self::MoveTime(scale(time)),
            Self::Clock(TimeControl { period, base, increment }) => {
                Self::Clock(TimeControl { period, base: scale(base), increment: scale(increment) })
            }
        }
    }

    /// About how long a move takes, if the limit is one of time.
    pub fn typical_time(&self) -> Option<Duration> {
        const TYPICAL_MOVES: u32 = 40;
        match *self {
            Self::Nodes(_) | Self::SoftNodes(_) | Self::Depth(_) => None,
            Self::MoveTime(time) => Some(time),
            Self::Clock(clock) => {
                Some(clock.base / clock.period.unwrap_or(TYPICAL_MOVES).max(1) + clock.increment)
            }
        }
    }
}

/// As a spec writes it: `nodes=1000`.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "nodes={nodes}"),
            Self::SoftNodes(nodes) => write!(f, "soft-nodes={nodes}"),
            Self::Depth(depth) => write!(f, "depth={depth}"),
            Self::MoveTime(time) => write!(f, "movetime={}", time.as_millis()),
            Self::Clock(control) => write!(f, "tc={control}"),
        }
    }
}

impl serde::Serialize for Limit {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Limit {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let (key, value) = text.split_once('=').unwrap_or((&text, ""));
        Self::parse(key, value).map_err(serde::de::Error::custom)
    }
}

/// Each flag, the name of its value, and its help.
const FLAGS: [(&str, &str, &str); 5] = [
    ("nodes", "N", "Nodes for each move"),
    ("soft-nodes", "N", "Nodes for each move, after which the iteration in progress finishes"),
    ("depth", "N", "Plies for each move"),
    ("movetime", "MS", "Milliseconds for each move"),
    ("tc", "CLOCK", "A clock in seconds, such as 8+0.08 or 40/60"),
];
const FLAG_GROUP: &str = "limit";

/// One flag for each kind of limit, of which at most one is given. Flatten it as an `Option`.
impl clap::Args for Limit {
    fn group_id() -> Option<clap::Id> {
        Some(FLAG_GROUP.into())
    }

    fn augment_args(command: Command) -> Command {
        let flags = FLAGS.map(|(key, value_name, help)| {
            (Arg::new(key).long(key).value_name(value_name).help(help).group(FLAG_GROUP))
                .help_heading("Limit (one of them, unless every player has its own)")
                .value_parser(move |text: &str| Self::parse(key, text))
        });
        command.group(ArgGroup::new(FLAG_GROUP)).args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Limit {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = FLAGS.iter().find_map(|(key, ..)| matches.get_one(key).copied());
        given.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::MissingRequiredArgument))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches).unwrap_or(*self);
        Ok(())
    }
}

impl TimeControl {
    /// The clock before the first move.
    pub fn full_clock(self) -> Clock {
        Clock { remaining: self.base, increment: self.increment, moves_to_go: self.period }
    }
}

impl FromStr for TimeControl {
    type Err = LimitError;

    fn from_str(text: &str) -> Result<Self, LimitError> {
        let parse = || {
            let (period, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
            let (base, increment) = (60 * seconds(minutes)? + seconds(base)?, seconds(increment)?);
            // With no base, as in `0+1`, the first move has the increment.
            let base = if base.is_zero() { increment } else { base };
            (base >= Duration::from_millis(1)).then_some(Self { period, base, increment })
        };
        let expected = "a time control in seconds, such as 8+0.08 or 40/60, of at most a week";
        parse().ok_or_else(|| LimitError { text: text.into(), expected: expected.into() })
    }
}

fn seconds(text: &str) -> Option<Duration> {
    let seconds =
        text.parse::<f64>().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds))?;
    Some(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// As PGN's `TimeControl` tag writes it.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        if let Some(moves) = self.period {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if !self.increment.is_zero() {
            write!(f, "+{}", seconds(self.increment))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_exactly() {
        for (text, written) in
            [("8+0.08", "8+0.08"), ("40/60", "40/60"), ("40/2:30.5+1.14", "40/150.5+1.14")]
        {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), written);
        }
        for text in ["", "0", "-1", "0/60", "8+", "inf", "nan", "1e300", "8+0,08"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
