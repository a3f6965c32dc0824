//! The tuner on games whose results are drawn from known weights.
//! `--nocapture` shows the coverage that the simulations measure.

#[cfg(unix)]
mod curves;
mod planted;
mod positions;
mod support;
