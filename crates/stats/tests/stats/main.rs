//! The statistics against reference figures and seeded simulations.
//! `--nocapture` shows the rates that the simulations measure.

mod anchors;
mod error_rates;
mod intervals;
mod ratings;
mod sprt;
