//! `plylab suite`, `speed` and `check-engine`.
