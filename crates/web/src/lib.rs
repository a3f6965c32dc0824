//! A web server for one person on this machine. It serves plylab's own pages, and promises nothing
//! to other programs.

#![doc(hidden)]

mod guard;
mod http;
mod refusal;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
};

use hyper::Request;
pub use refusal::{Answer, Refusal};

/// A media type, and a text of that type.
pub type Content = (&'static str, String);

/// What answers requests.
pub trait Site: Send + Sync + 'static {
    /// Its pages' Content-Security-Policy.
    const POLICY: &'static str;

    /// The most bytes that any request may have in its body.
    const MAX_BODY_BYTES: u64;

    /// The most for a request to `path`.
    fn body_limit(_path: &str) -> u64 {
        Self::MAX_BODY_BYTES
    }

    /// The body is a refusal if it is too large or was cut short.
    fn route(&self, request: Request<Answer<Vec<u8>>>) -> Answer<Content>;

    /// The body of a refusal.
    fn explain(message: String) -> Content {
        ("text/plain; charset=utf-8", message)
    }
}

/// A port that cannot be had.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on port {port}: {cause}; --port 0 picks a free one")]
pub struct ListenError {
    port: u16,
    /// What the system said.
    pub cause: io::Error,
}

/// Listens on this port of 127.0.0.1, or on a free one if it is 0, and gives the site's address.
/// Requests are answered on other threads until the process ends.
pub fn serve(site: impl Site, port: u16) -> Result<String, ListenError> {
    let listen = || {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        http::spawn(listener, site).map(|()| format!("http://{address}/"))
    };
    listen().map_err(|cause| ListenError { port, cause })
}
