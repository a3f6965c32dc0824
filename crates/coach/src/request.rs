//! What the server and the sections both need to know of a request.

use crate::view::Seen;

pub(crate) const MAX_UPLOAD_BYTES: u64 = 16 << 20;

/// The arguments or the answer of a call that has none.
#[derive(serde::Deserialize, serde::Serialize)]
pub(crate) struct Nothing {}

/// A move in the puzzle or the drill that has this id.
#[derive(serde::Deserialize)]
pub(crate) struct Played {
    pub(crate) id: String,
    #[serde(rename = "move")]
    pub(crate) text: String,
    #[serde(default)]
    pub(crate) seen: Seen,
}
