//! A parameter with nothing left out.

use serde::Serialize;

use super::list::Listing;

/// A float is sent and reported to this many digits of its step.
const STEP_DIGITS: i32 = 3;

/// A parameter with nothing left out.
#[derive(Clone, Debug, Default, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Axis {
    pub name: String,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// How far the walk moves each of the two players from the current value: a list's `C_end`.
    pub step: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_float: bool,
    /// A list's `R_end`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
    #[serde(skip)]
    pub listing: Option<Listing>,
}

impl Axis {
    /// The nearest value that the engine can be given.
    pub fn settle(&self, value: f64) -> f64 {
        let decimals = match self.is_float {
            true => STEP_DIGITS - self.step.min(self.max - self.min).log10().floor() as i32,
            false => 0,
        };
        let scale = (0..decimals).fold(1.0, |scale, _| scale * 10.0);
        // Adding 0 turns -0 into 0.
        ((value * scale).round() / scale).clamp(self.min, self.max) + 0.0
    }
}
