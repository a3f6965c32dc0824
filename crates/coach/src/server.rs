//! Who may ask, how much, and which function answers.

use std::net::{Ipv4Addr, TcpListener};

use hyper::{
    Method, Request, Response, StatusCode,
    header::{self, HeaderValue},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::error::{Answer, Error, Refusal};
use crate::http::{self, Site};
use crate::request::MAX_UPLOAD_BYTES;
use crate::{Coach, assets, endgames, learn, play, puzzles};

const MAX_CALL_BYTES: u64 = 16 << 10;
const UPLOAD_PATH: &str = "/api/puzzles/load";

const JSON: &str = "application/json";
const HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];
const SAFETY_HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-cache"),
];

impl Coach {
    /// Listens on this port of 127.0.0.1, or on a free one if it is 0, and gives the page's address.
    /// Requests are answered on other threads until the process ends.
    pub fn serve(self, port: u16) -> Result<String, Error> {
        let listen = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            let address = listener.local_addr()?;
            http::spawn(listener, self).map(|()| format!("http://{address}/"))
        };
        listen().map_err(|cause| Error::Listen { port, cause })
    }
}

impl Site for Coach {
    const MAX_BODY_BYTES: u64 = MAX_UPLOAD_BYTES;

    fn body_limit(path: &str) -> u64 {
        if path == UPLOAD_PATH { MAX_UPLOAD_BYTES } else { MAX_CALL_BYTES }
    }

    fn respond(&self, request: Request<Answer<Vec<u8>>>) -> Response<String> {
        let (status, (media_type, text)) = match admit(&request).and_then(|()| route(self, request))
        {
            Ok(content) => (StatusCode::OK, content),
            Err(Refusal { status, message }) => {
                (status, (JSON, json!({ "error": message }).to_string()))
            }
        };
        let mut response = Response::new(text);
        *response.status_mut() = status;
        for (name, value) in SAFETY_HEADERS.into_iter().chain([(header::CONTENT_TYPE, media_type)])
        {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}

/// Keeps other sites out. One that points its own name at this machine gives itself away by
/// `Host`, and one that posts here by `Origin`. Any port will do, so that a tunnel works.
fn admit<B>(request: &Request<B>) -> Answer<()> {
    let forbidden = |why| Err(Refusal::new(StatusCode::FORBIDDEN, why));
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    if !HOSTS.iter().any(|ours| ours.eq_ignore_ascii_case(name)) || port.parse::<u16>().is_err() {
        return forbidden("This server answers only to 127.0.0.1 and localhost.");
    }
    match text(header::ORIGIN) {
        Some(origin) if origin.strip_prefix("http://") != Some(host) => {
            forbidden("This server answers only to its own page.")
        }
        _ => Ok(()),
    }
}

fn route(coach: &Coach, request: Request<Answer<Vec<u8>>>) -> Answer<(&'static str, String)> {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let game = path.strip_prefix("/games/").and_then(|it| it.strip_suffix(".pgn")?.parse().ok());
    match (&head.method, game) {
        (&Method::GET, Some(id)) => Ok(("application/x-chess-pgn", play::pgn(coach, id)?)),
        (&Method::GET, None) => assets::get(path).ok_or_else(|| Refusal::unknown("such page")),
        (&Method::POST, _) => Ok((JSON, api(coach, path, body?)?)),
        _ => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Only GET and POST are served.")),
    }
}

fn api(coach: &Coach, path: &str, body: Vec<u8>) -> Answer<String> {
    let call = Call { coach, body: &body };
    match path {
        "/api/learn/list" => call.to(learn::list),
        "/api/learn/step" => call.to(learn::step),
        "/api/play/list" => call.to(play::list),
        "/api/play/new" => call.to(play::start),
        "/api/play/show" => call.to(play::show),
        "/api/play/move" => call.to(play::make_move),
        "/api/play/reply" => call.to(play::reply),
        "/api/play/hint" => call.to(play::hint),
        "/api/play/back" => call.to(play::take_back),
        "/api/play/resign" => call.to(play::resign),
        "/api/play/review" => call.to(play::review),
        "/api/play/retry" => call.to(play::retry),
        "/api/puzzles/show" => call.to(puzzles::show),
        "/api/puzzles/next" => call.to(puzzles::next),
        "/api/puzzles/move" => call.to(puzzles::make_move),
        "/api/puzzles/solution" => call.to(puzzles::give_up),
        "/api/endgames/list" => call.to(endgames::list),
        "/api/endgames/start" => call.to(endgames::start),
        "/api/endgames/move" => call.to(endgames::make_move),
        "/api/endgames/back" => call.to(endgames::take_back),
        "/api/endgames/hint" => call.to(endgames::hint),
        UPLOAD_PATH => Ok(json!({ "note": puzzles::upload(coach, body)? }).to_string()),
        _ => Err(Refusal::unknown("such call")),
    }
}

struct Call<'a> {
    coach: &'a Coach,
    body: &'a [u8],
}

impl Call<'_> {
    fn to<A: DeserializeOwned, R: Serialize>(
        &self,
        function: fn(&Coach, A) -> Answer<R>,
    ) -> Answer<String> {
        let arguments = serde_json::from_slice(self.body)
            .map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause))?;
        serde_json::to_string(&function(self.coach, arguments)?).map_err(Refusal::broken)
    }
}
