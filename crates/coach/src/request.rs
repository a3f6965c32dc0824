//! What the server and the sections both need to know of a request.

pub(crate) const MAX_UPLOAD_BYTES: u64 = 16 << 20;

/// The arguments of a call that has none.
#[derive(serde::Deserialize)]
pub(crate) struct Nothing {}
