//! How much may be asked, and which function answers.

use hyper::{Method, Request, StatusCode, Uri};
use plylab_web::{Content, Site};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::error::{Answer, Error, Refusal};
use crate::request::MAX_UPLOAD_BYTES;
use crate::review::{self, missed, retry};
use crate::{Coach, assets, endgames, games, learn, next, play, puzzles};

const MAX_CALL_BYTES: u64 = 16 << 10;
const LOAD_PUZZLES: &str = "/api/puzzles/load";
const LOAD_GAMES: &str = "/api/games/load";

const JSON: &str = "application/json";

impl Coach {
    /// Listens on this port of 127.0.0.1, or on a free one if it is 0, and gives the page's address.
    /// Requests are answered on other threads until the process ends.
    pub fn serve(self, port: u16) -> Result<String, Error> {
        plylab_web::serve(self, port).map_err(|error| Error::Listen { port, cause: error.cause })
    }
}

impl Site for Coach {
    const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";
    const MAX_BODY_BYTES: u64 = MAX_UPLOAD_BYTES;

    fn body_limit(path: &str) -> u64 {
        if [LOAD_PUZZLES, LOAD_GAMES].contains(&path) { MAX_UPLOAD_BYTES } else { MAX_CALL_BYTES }
    }

    fn route(&self, request: Request<Answer<Vec<u8>>>) -> Answer<Content> {
        route(self, request)
    }

    fn explain(message: String) -> Content {
        (JSON, json!({ "error": message }).to_string())
    }
}

fn route(coach: &Coach, request: Request<Answer<Vec<u8>>>) -> Answer<Content> {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let game = path.strip_prefix("/games/").and_then(|it| it.strip_suffix(".pgn")?.parse().ok());
    match (&head.method, game) {
        (&Method::GET, Some(id)) => Ok(("application/x-chess-pgn", coach.game(id)?.pgn()?)),
        (&Method::GET, None) => assets::get(path).ok_or_else(|| Refusal::unknown("such page")),
        (&Method::POST, _) => Ok((JSON, api(coach, &head.uri, body?)?)),
        _ => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Only GET and POST are served.")),
    }
}

fn api(coach: &Coach, uri: &Uri, body: Vec<u8>) -> Answer<String> {
    let call = Call { coach, body: &body };
    match uri.path() {
        "/api/next" => call.to(next::show),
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
        "/api/play/review" => call.to(review::review),
        "/api/play/reviewing" => call.to(review::share_done),
        "/api/play/retry" => call.to(retry::retry),
        "/api/play/delete" => call.to(play::delete),
        "/api/games/list" => call.to(play::list_imported),
        "/api/missed/show" => call.to(missed::show),
        "/api/missed/move" => call.to(missed::answer),
        "/api/puzzles/show" => call.to(puzzles::show),
        "/api/puzzles/next" => call.to(puzzles::next),
        "/api/puzzles/move" => call.to(puzzles::make_move),
        "/api/puzzles/solution" => call.to(puzzles::give_up),
        "/api/endgames/list" => call.to(endgames::list),
        "/api/endgames/start" => call.to(endgames::start),
        "/api/endgames/move" => call.to(endgames::make_move),
        "/api/endgames/back" => call.to(endgames::take_back),
        "/api/endgames/hint" => call.to(endgames::hint),
        LOAD_GAMES => Ok(json!(games::import::upload(coach, uri.query(), body)?).to_string()),
        LOAD_PUZZLES => Ok(json!({ "note": puzzles::upload(coach, body)? }).to_string()),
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
