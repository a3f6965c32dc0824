//! Exchanges, hanging pieces, forks, pins and the golden rules.

pub mod exchange;
pub mod golden;
#[doc(hidden)]
pub mod material;
pub mod themes;
pub mod threats;
