//! `plylab queue`.
