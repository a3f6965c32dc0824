//! A request that is turned down.

use std::fmt::Display;

use hyper::StatusCode;

/// A status, and a sentence for the person who asked.
#[derive(Debug)]
pub struct Refusal {
    /// The HTTP status.
    pub status: StatusCode,
    /// Why.
    pub message: String,
}

/// What a request comes to.
pub type Answer<T> = Result<T, Refusal>;

impl Refusal {
    /// With any status.
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The request makes sense, but is not allowed as things stand.
    pub fn not_allowed(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// "There is no `what`."
    pub fn unknown(what: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format_args!("There is no {what}."))
    }

    /// The fault is the server's.
    pub fn broken(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}
