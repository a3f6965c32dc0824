//! A number to be tuned, as the user gives it.

use std::{ops::RangeInclusive, str::FromStr};

use serde::Serialize;

/// The default step, as a fraction of the parameter's range.
const STEPS_IN_RANGE: f64 = 10.0;

/// A whole-number UCI option, written `NAME[=START[:MIN:MAX[:STEP]]]`. What is left out comes from
/// the engine's declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    name: String,
    start: Option<i64>,
    range: Option<RangeInclusive<i64>>,
    step: Option<f64>,
}

/// A parameter with nothing left out.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Axis {
    pub(super) name: String,
    pub(super) start: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    /// How far each of the two players is moved from the current value.
    pub(super) step: f64,
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, numbers) = text.split_once('=').unwrap_or((text, ""));
        let whole = |text: &str| {
            text.trim()
                .parse::<i32>()
                .map(i64::from)
                .map_err(|_| format!("{text:?} is not a whole number"))
        };
        let mut parameter = Self { name: name.trim().into(), start: None, range: None, step: None };
        match numbers.split(':').collect::<Vec<_>>()[..] {
            [""] => {}
            [start] => parameter.start = Some(whole(start)?),
            [start, min, max, ref step @ ..] if step.len() <= 1 => {
                (parameter.start, parameter.range) =
                    (Some(whole(start)?), Some(whole(min)?..=whole(max)?));
                if let [step] = step {
                    let number =
                        step.parse::<f64>().ok().filter(|step| step.is_finite() && *step > 0.0);
                    parameter.step =
                        Some(number.ok_or_else(|| {
                            format!("the step {step:?} is not a positive number")
                        })?);
                }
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

impl Parameter {
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Fills in what was left out, from the option's declared default and range.
    pub(super) fn resolve(
        &self,
        default: i64,
        declared: RangeInclusive<i64>,
    ) -> Result<Axis, String> {
        let (name, start) = (&self.name, self.start.unwrap_or(default));
        let (min, max) = self.range.clone().unwrap_or(declared.clone()).into_inner();
        if !declared.contains(&min) || !declared.contains(&max) {
            return Err(format!(
                "the engine takes {name} only from {} to {}",
                declared.start(),
                declared.end()
            ));
        }
        if min >= max || !(min..=max).contains(&start) {
            return Err(format!(
                "{name} must start within a range of several values, and {start} is not in {min} to {max}"
            ));
        }
        let (start, min, max) = (start as f64, min as f64, max as f64);
        Ok(Axis {
            name: name.clone(),
            start,
            min,
            max,
            step: self.step.unwrap_or(((max - min) / STEPS_IN_RANGE).max(0.5)),
        })
    }
}
