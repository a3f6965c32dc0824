//! `plylab dashboard`.
