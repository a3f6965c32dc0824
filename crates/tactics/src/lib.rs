//! Exchanges, hanging pieces, forks, pins and the golden rules.

pub mod exchange;
pub mod golden;
pub mod themes;
pub mod threats;
