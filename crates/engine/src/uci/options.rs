//! The options, which the UCI binary and a built-in player set by the same names.

use std::{ops::RangeInclusive, time::Duration};

use crate::{
    Engine, SyzygyError, Weights,
    eval::WeightsError,
    levels::{Levels, LevelsError, RATINGS, Strength},
    nnue::{Network, NetworkError},
    search::{DEFAULT_HASH_MB, DEFAULT_OVERHEAD, PARAMS},
};

const HASH_MB: RangeInclusive<i32> = 1..=65_536;
const THREADS: RangeInclusive<i32> = 1..=512;
const MULTI_PV: RangeInclusive<i32> = 1..=256;
const OVERHEAD_MS: RangeInclusive<i32> = 0..=10_000;
const ELO: RangeInclusive<i32> = *RATINGS.start() as i32..=*RATINGS.end() as i32;
const SEED: RangeInclusive<i32> = 0..=i32::MAX;

/// An option that cannot be set.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// The engine has no option of this name.
    #[error("the engine has no option {0:?}")]
    Unknown(String),
    /// The value is not one that the option takes.
    #[error("option {name} takes {expected}, not {value:?}")]
    Value {
        /// The option.
        name: String,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
    /// The weights file cannot be used.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// The network cannot be used.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The levels file cannot be used.
    #[error(transparent)]
    Levels(#[from] LevelsError),
    /// The tablebases cannot be used.
    #[error(transparent)]
    Syzygy(#[from] SyzygyError),
}

/// The `option` lines that answer `uci`.
pub fn declarations() -> String {
    let spin = |name: &str, default: i32, range: RangeInclusive<i32>| {
        format!(
            "option name {name} type spin default {default} min {} max {}\n",
            range.start(),
            range.end()
        )
    };
    let mut lines = spin("Hash", DEFAULT_HASH_MB as i32, HASH_MB)
        + &spin("Threads", 1, THREADS)
        + &spin("MultiPV", 1, MULTI_PV)
        + &spin("Move Overhead", DEFAULT_OVERHEAD.as_millis() as i32, OVERHEAD_MS)
        + &spin("UCI_Elo", Strength::DEFAULT_RATING as i32, ELO)
        + &spin("Seed", 0, SEED)
        + "option name UCI_LimitStrength type check default false\n\
           option name Levels type string default <empty>\n\
           option name Ponder type check default false\n\
           option name UCI_Chess960 type check default false\n\
           option name UCI_ShowWDL type check default false\n\
           option name SoftNodes type check default false\n\
           option name Weights type string default <empty>\n\
           option name EvalFile type string default <empty>\n\
           option name SyzygyPath type string default <empty>\n\
           option name Clear Hash type button\n";
    lines.extend(PARAMS.iter().map(|param| spin(param.name, param.default, param.min..=param.max)));
    lines
}

impl Engine {
    /// Sets an option as UCI's `setoption` does. The name may be in any case.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let refuse =
            |expected| OptionError::Value { name: name.into(), expected, value: value.into() };
        let number = |range: RangeInclusive<i32>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                refuse(format!("a whole number from {} to {}", range.start(), range.end()))
            })
        };
        let truth = || {
            value.to_ascii_lowercase().parse::<bool>().map_err(|_| refuse("true or false".into()))
        };
        let file = (!matches!(value, "" | "<empty>")).then_some(value);
        match name.to_ascii_lowercase().as_str() {
            "hash" => self.set_hash(number(HASH_MB)? as usize),
            "threads" => self.set_threads(number(THREADS)? as usize),
            "multipv" => self.multi_pv = number(MULTI_PV)? as usize,
            "move overhead" => {
                self.move_overhead = Duration::from_millis(number(OVERHEAD_MS)? as u64)
            }
            "clear hash" => self.new_game(),
            "weights" => self.set_weights(file.map(Weights::load).transpose()?),
            "evalfile" => self.set_network(file.map(Network::load).transpose()?),
            "syzygypath" => self.set_tablebases(file)?,
            "uci_limitstrength" => self.strength.is_limited = truth()?,
            "uci_elo" => self.strength.rating = number(ELO)? as u32,
            "levels" if file.is_none() => self.strength.levels = None,
            "levels" => self.set_levels(Levels::shared(value)?),
            "seed" => self.strength.set_seed(number(SEED)? as u64),
            "softnodes" => self.has_soft_nodes = truth()?,
            // These change only what is said over UCI.
            "ponder" | "uci_chess960" | "uci_showwdl" => _ = truth()?,
            other => {
                let param = PARAMS.iter().find(|param| param.name == other);
                let param = param.ok_or_else(|| OptionError::Unknown(name.into()))?;
                *(param.field)(&mut self.params) = number(param.min..=param.max)?;
            }
        }
        Ok(())
    }
}
