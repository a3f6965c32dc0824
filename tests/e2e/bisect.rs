//! `plylab bisect`.
