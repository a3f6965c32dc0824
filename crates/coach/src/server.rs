//! HTTP: who may ask, how much, and which function answers. Each connection has its own thread.

use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode, header};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::error::{Answer, Error, Refusal};
use crate::request::MAX_UPLOAD_BYTES;
use crate::{Coach, assets, endgames, learn, play, puzzles};

const MAX_BODY_BYTES: u64 = 16 << 10;
const MAX_DISCARDED_BYTES: u64 = 2 * MAX_UPLOAD_BYTES;
const UPLOAD_PATH: &str = "/api/puzzles/load";
const MAX_CONNECTIONS: usize = 128;
/// Longer than browsers keep an idle connection, so that it is they who close it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(360);
/// A free port can be taken between finding it and listening on it.
const FREE_PORT_TRIES: u32 = 8;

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
        let coach = Arc::new(self);
        let mut tries = 1;
        loop {
            match listen(Arc::clone(&coach), port) {
                Ok(port) => return Ok(format!("http://{}:{port}/", Ipv4Addr::LOCALHOST)),
                Err(cause)
                    if port == 0
                        && cause.kind() == ErrorKind::AddrInUse
                        && tries < FREE_PORT_TRIES =>
                {
                    tries += 1;
                }
                Err(cause) => return Err(Error::Listen { port, cause }),
            }
        }
    }
}

fn listen(coach: Arc<Coach>, port: u16) -> io::Result<u16> {
    let port = match port {
        0 => TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port(),
        given => given,
    };
    Server::new(move |request| respond(&coach, request))
        .bind((Ipv4Addr::LOCALHOST, port))
        .with_global_timeout(IDLE_TIMEOUT)
        .with_max_concurrent_connections(MAX_CONNECTIONS)
        .spawn()?;
    Ok(port)
}

fn respond(coach: &Coach, request: &mut Request<Body>) -> Response<Body> {
    let (status, (media_type, text)) = match admit(request).and_then(|()| route(coach, request)) {
        Ok(content) => (StatusCode::OK, content),
        Err(Refusal { status, message }) => {
            (status, (JSON, json!({ "error": message }).to_string()))
        }
    };
    discard_body(request);
    let mut response = Response::new(Body::from(text));
    *response.status_mut() = status;
    for (name, value) in SAFETY_HEADERS.into_iter().chain([(header::CONTENT_TYPE, media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A client reads the refusal only if its body is read first, but a huge one is hung up on.
fn discard_body(request: &mut Request<Body>) {
    let body = request.body_mut();
    let is_read = body.len().is_none_or(|declared| declared <= MAX_DISCARDED_BYTES)
        && io::copy(&mut body.take(MAX_DISCARDED_BYTES + 1), &mut io::sink())
            .is_ok_and(|bytes| bytes <= MAX_DISCARDED_BYTES);
    if !is_read {
        *request.body_mut() = Body::empty();
        request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
}

/// Keeps other sites out. One that points its own name at this machine gives itself away by
/// `Host`, and one that posts here by `Origin`. Any port will do, so that a tunnel works.
fn admit(request: &Request<Body>) -> Answer<()> {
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

fn route(coach: &Coach, request: &mut Request<Body>) -> Answer<(&'static str, String)> {
    let path = request.uri().path().to_owned();
    let game = path.strip_prefix("/games/").and_then(|it| it.strip_suffix(".pgn")?.parse().ok());
    match (request.method(), game) {
        (&Method::GET, Some(id)) => Ok(("application/x-chess-pgn", play::pgn(coach, id)?)),
        (&Method::GET, None) => assets::get(&path).ok_or_else(|| Refusal::unknown("such page")),
        (&Method::POST, _) => {
            let limit = if path == UPLOAD_PATH { MAX_UPLOAD_BYTES } else { MAX_BODY_BYTES };
            Ok((JSON, api(coach, &path, read_body(request.body_mut(), limit)?)?))
        }
        _ => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Only GET and POST are served.")),
    }
}

fn read_body(body: &mut Body, limit: u64) -> Answer<Vec<u8>> {
    let mut bytes = Vec::new();
    let declared = body.len().unwrap_or(0);
    if declared <= limit {
        let read = body.take(limit + 1).read_to_end(&mut bytes);
        read.map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause))?;
    }
    if declared.max(bytes.len() as u64) > limit {
        let message = format!("The request is larger than the limit of {} KiB.", limit >> 10);
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(bytes)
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
