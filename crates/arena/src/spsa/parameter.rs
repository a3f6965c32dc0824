//! A number to be tuned, as the user gives it, and what the engine's declaration adds.

use std::str::FromStr;

use plylab_players::{Entrant, Numeric};

use super::{Axis, MAX_PARAMETERS, list::Listing};
use crate::{Error, error::require, event::Reporter};

/// The default step, as a fraction of the parameter's range.
const STEPS_IN_RANGE: f64 = 10.0;
/// The two players of a pair are then one apart.
const LEAST_WHOLE_STEP: f64 = 0.5;
/// No number is larger than this, and no range is narrower than its inverse.
const LARGEST: f64 = 4_294_967_296.0;
/// The name that stands for every numeric option but the standard ones.
const ALL: &str = "all";
/// What the names of the options that set an engine up contain, in lower case and without spaces.
const STANDARD_PARTS: [&str; 8] =
    ["uci_", "syzygy", "nalimov", "gaviota", "multipv", "overhead", "threads", "hashsize"];
/// How others of them end, without underscores too. Many a parameter has such a word elsewhere.
const STANDARD_ENDS: [&str; 9] = [
    "hash",
    "cores",
    "minimumthinkingtime",
    "nodestime",
    "skilllevel",
    "seed",
    "contempt",
    "bookdepth",
    "bookmoves",
];
/// For `all`, a declared range only says "any number" if it is wider than 1,000 and than 100 times the
/// value.
const ANY_NUMBER: [f64; 2] = [1_000.0, 100.0];

/// A numeric UCI option, written `NAME[=START[:MIN:MAX[:STEP]]]`. What is left out comes from the
/// engine's declaration. `all` stands for every numeric option but the standard ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub(super) name: String,
    pub(super) start: Option<f64>,
    pub(super) range: Option<[f64; 2]>,
    pub(super) step: Option<f64>,
    pub(super) is_float: Option<bool>,
    pub(super) rate: Option<f64>,
    pub(super) listing: Option<Listing>,
}

pub(super) fn number(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.abs() <= LARGEST => Ok(number),
        Ok(number) if number.is_finite() => Err(format!("{} is too large", text.trim())),
        _ => Err(format!("{:?} is not a number", text.trim())),
    }
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, numbers) = text.split_once('=').unwrap_or((text, ""));
        let numbers = numbers.split(':').filter(|_| !numbers.is_empty());
        let mut parameter = Self::named(name.trim());
        match numbers.map(number).collect::<Result<Vec<_>, _>>()?[..] {
            [] => {}
            [start] => parameter.start = Some(start),
            [_, _, _, step] if step <= 0.0 => {
                return Err(format!("the step \"{step}\" is not a positive number"));
            }
            [start, min, max, ref step @ ..] if step.len() <= 1 => {
                (parameter.start, parameter.range) = (Some(start), Some([min, max]));
                parameter.step = step.first().copied();
            }
            _ => {
                return Err(
                    "a parameter is NAME, NAME=START, or NAME=START:MIN:MAX with an optional :STEP"
                        .into(),
                );
            }
        }
        Ok(parameter)
    }
}

/// Fills in what the parameters leave out, from what the engine declares.
pub(super) fn resolve(
    parameters: &[Parameter],
    engine: &Entrant,
    reporter: &mut Reporter,
) -> Result<Vec<Axis>, Error> {
    let (all, named): (Vec<_>, Vec<_>) =
        parameters.iter().partition(|&parameter| *parameter == Parameter::named(ALL));
    let mut axes: Vec<Axis> = Vec::new();
    let has = |axes: &[Axis], name: &str| axes.iter().any(|it| it.name.eq_ignore_ascii_case(name));
    for parameter in named {
        let name = &parameter.name;
        let axis = match engine.numeric_option(name) {
            _ if has(&axes, name) => Err(format!("{name} is given twice")),
            Ok(option) => parameter.resolve(&option),
            Err(error) if parameter.listing.is_none() => return Err(error.into()),
            Err(error) => Err(error.to_string()),
        };
        axes.push(axis.map_err(|cause| match &parameter.listing {
            Some(it) => Error::List { path: it.path.clone(), line: Some(it.line), cause },
            None => Error::Settings(cause),
        })?);
    }
    let options = if all.is_empty() { Vec::new() } else { engine.numeric_options() };
    for option in options.iter().filter(|option| !is_standard(&option.name)) {
        if !has(&axes, &option.name) {
            axes.extend(as_declared(option, reporter));
        }
    }
    require(!axes.is_empty(), "the engine has no numeric option to tune but the standard ones")?;
    require(axes.len() <= MAX_PARAMETERS, format!("a run tunes at most {MAX_PARAMETERS} options"))?;
    Ok(axes)
}

fn is_standard(name: &str) -> bool {
    let name = name.to_lowercase().replace(' ', "");
    let is_end = |end: &&str| name.replace('_', "").ends_with(end) && !name.ends_with("scores");
    name == "level"
        || STANDARD_PARTS.iter().any(|part| name.contains(part))
        || STANDARD_ENDS.iter().any(is_end)
}

/// An option that `all` takes. Without a range that means something, it is tuned between 0 and twice
/// its value, which leaves no room for a value of 0.
fn as_declared(option: &Numeric, reporter: &mut Reporter) -> Option<Axis> {
    let (value, mut parameter) = (option.value?, Parameter::named(&option.name));
    let [min, max] = option.bounds.unwrap_or([-LARGEST, LARGEST]);
    let is_vague = max - min > ANY_NUMBER[0].max(ANY_NUMBER[1] * value.abs());
    if is_vague {
        parameter.range = Some([(value - value.abs()).max(min), (value + value.abs()).min(max)]);
    }
    let (name, axis) = (&option.name, parameter.resolve(option).ok());
    let advice = format!("--param {name}=START:MIN:MAX gives it a range");
    match &axis {
        None => reporter
            .warn(format!("{name} has no range that suits its value, and is left out; {advice}")),
        Some(Axis { min, max, .. }) if is_vague => reporter.warn(format!(
            "{name} takes nearly any number, and is tuned from {min} to {max}; {advice}"
        )),
        Some(_) => {}
    }
    axis
}

impl Parameter {
    fn named(name: &str) -> Self {
        let (start, range, step, is_float, rate, listing) = Default::default();
        Self { name: name.into(), start, range, step, is_float, rate, listing }
    }

    fn resolve(&self, option: &Numeric) -> Result<Axis, String> {
        let name = &self.name;
        let (Some(start), Some([min, max])) =
            (self.start.or(option.value), self.range.or(option.bounds))
        else {
            return Err(format!("{name} is declared with no range: give {name}=START:MIN:MAX"));
        };
        if let Some([least, most]) = option.bounds.filter(|it| min < it[0] || max > it[1]) {
            return Err(format!("the engine takes {name} only from {least} to {most}"));
        }
        let has_fraction = [start, min, max].iter().any(|number| number.fract() != 0.0);
        let step_in_range = self.step.unwrap_or((max - min) / STEPS_IN_RANGE);
        let is_float = match self.is_float {
            Some(is_float) => is_float,
            // A list's whole number may start from a fraction, where an earlier run ended.
            None if option.is_whole && self.listing.is_some() => false,
            None if option.is_whole => has_fraction,
            // A string that reads `2` may well be a float, as its step then shows.
            None => option.is_fractional || has_fraction || step_in_range < LEAST_WHOLE_STEP,
        };
        if is_float && option.is_whole {
            return Err(format!("the engine takes only whole numbers for {name}"));
        }
        let [low, high] = if is_float { [min, max] } else { [min.ceil(), max.floor()] };
        if high - low < LARGEST.recip() || !(min..=max).contains(&start) {
            return Err(format!(
                "{name} must start within a range of several values, and {start} is not in {min} to {max}"
            ));
        }
        let least_step = if is_float { LARGEST.recip() } else { LEAST_WHOLE_STEP };
        let step = match self.step {
            Some(step) if self.listing.is_none() && !is_float => step,
            step => step.unwrap_or((high - low) / STEPS_IN_RANGE).max(least_step),
        };
        let (name, start, listing) = (name.clone(), start.clamp(low, high), self.listing.clone());
        Ok(Axis { name, start, min: low, max: high, step, is_float, rate: self.rate, listing })
    }
}
